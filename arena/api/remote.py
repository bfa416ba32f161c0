"""What a command can ask of a server with no home of its own."""

from arena.bots.server_client import fetch_event_file

__all__ = ["fetch_event_file"]
