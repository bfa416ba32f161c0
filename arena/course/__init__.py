"""A class: its roster, a course site's download, the gradebook and the feedback."""
