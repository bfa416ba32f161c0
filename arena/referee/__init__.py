"""One match: the authoritative game, the clock, the faults, and the link to each bot."""
