"""The web front end. Each route parses, calls its use case in `competition`, and answers."""
