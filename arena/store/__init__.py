"""The home folder: one SQLite database, and the frozen copies of the bots."""
