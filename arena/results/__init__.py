"""Standings, profiles, match lists and exports, as plain data. Nothing here prints."""
