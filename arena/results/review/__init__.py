"""Which habits cost a bot its points."""
