"""Places in, Elo and its intervals out. Pure; docs/ratings.md has the method."""
