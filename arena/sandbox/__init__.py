"""Start, confine, pause and end a bot's process. docs/internals/sandbox.md has the threat model."""
