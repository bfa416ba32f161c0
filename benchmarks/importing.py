"""`arena import` of a Canvas download, for a class and for one ten times as large."""

import os
import tempfile
import time
import zipfile
from pathlib import Path
from subprocess import DEVNULL, Popen

from processes import Watch
from runs import ARENA, INSTANT, require_success

for students in (30, 300):
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(Path(folder, "class.zip"), "w") as download:
            for n in range(students):
                download.writestr(f"student{n}_{n}_{n}0_bot.py", f"{INSTANT}MARK = {n}")
                download.writestr(f"student{n}_{n}_{n}1_weights.npy", os.urandom(1 << 20))
        words = [ARENA, "--home", "home", "import", "class.zip"]
        began = time.perf_counter()
        run = Popen(words, cwd=folder, stdout=DEVNULL, stderr=DEVNULL)
        peak = Watch(run, 0.2).mb["scheduler"]
        require_success(run)
        print(f"{students} students: {time.perf_counter() - began:.0f} s, {peak:.0f} MB")
