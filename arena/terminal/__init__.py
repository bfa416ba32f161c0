"""How results look in a terminal, or in a pipe."""
