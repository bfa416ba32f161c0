"""Who sits with whom. Pure: bots are the numbers from 0, and all chance comes from a seed."""
