"""Read what people type and save, as they really do: text, YAML, CSV and names."""
