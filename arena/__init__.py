"""Swoop Arena, the tournament runner. Its interface is the `arena` command, not these modules."""
