"""The application. Both doors, the commands and the server, come here for everything.

It owns the store and the pool, and hands them to the use cases. Each method takes data and gives
data, and none prints.
"""
