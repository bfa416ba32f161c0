"""The static web site of an event. It is built from summaries and moves, and never from logs."""
