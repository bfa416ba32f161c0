"""Start, confine, pause and end a bot's process. docs/sandbox.md has the threat model."""
