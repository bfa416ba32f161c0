"""A served competition: what a request may do, and in `worker`, what goes on behind.

It knows no HTTP.
"""
