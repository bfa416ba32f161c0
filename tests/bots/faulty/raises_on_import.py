"""startup x1 forfeit: line 3, in <module>"""

raise RuntimeError("not today")
