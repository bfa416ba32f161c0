"""A served competition: accounts, uploads, the ladder and the final. It knows no HTTP."""
