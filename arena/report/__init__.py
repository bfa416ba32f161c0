"""What people and programs read: standings, progress, replays and exports."""
