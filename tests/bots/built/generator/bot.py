"""The build writes this file."""
