"""Describe, create, play and verify an event; and compare two bots."""
