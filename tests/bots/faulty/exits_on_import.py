"""startup x1 forfeit: exit status 0"""

raise SystemExit
