"""Places in, Elo and its intervals out. Pure; docs/reference/ratings.md has the method."""
