"""startup x1 forfeit: defines no subclass of Bot"""
