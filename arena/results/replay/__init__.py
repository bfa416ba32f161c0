"""One match, played back from its record: its positions, its words and its logs."""
