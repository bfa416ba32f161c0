"""Swoop Arena, the tournament runner. Its interface is the `arena` command, not these modules."""

__version__ = "0.1.0"
