"""startup x1 forfeit: no `ready` within start_ms"""

import time

time.sleep(600)
