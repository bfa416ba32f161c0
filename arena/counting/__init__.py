"""Which hand-in counts, for whom, and how late. It does no I/O, and nothing it gives is stored."""
