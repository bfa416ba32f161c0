"""The web front end. Each route parses, calls one method of `api.visit`, and answers."""
