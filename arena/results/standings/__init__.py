"""Who ranks where: in one event, on a ladder, and across events."""
