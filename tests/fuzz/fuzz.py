"""python tests/fuzz/fuzz.py zmtp|reply [libFuzzer's flags, such as -max_total_time=600]"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["arena", "swoop", "targets"]):
    import targets

name = sys.argv.pop(1)
with tempfile.TemporaryDirectory() as corpus:
    for number, seed in enumerate(targets.SEEDS[name]):
        Path(corpus, str(number)).write_bytes(seed)
    atheris.Setup([*sys.argv, corpus], getattr(targets, name))
    atheris.Fuzz()
