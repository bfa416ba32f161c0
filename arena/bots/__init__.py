"""A bot from its file, folder or archive to a frozen copy: read, name, check and submit."""
