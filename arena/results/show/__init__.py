"""A stage as a show for a room: what gets how long, and what there is to tell."""
