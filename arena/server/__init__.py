"""The web front end. Each route parses, calls one use case of `competition`, and answers."""
