"""A person at a table with bots, on a server or on their own machine. It knows no competition."""
