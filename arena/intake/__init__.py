"""Read what people hand in, as they really write it: text, YAML, names and bots."""
