"""A real Dask scheduler and real workers on loopback, each in its own folder."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

DASK = str(Path(sys.executable).with_name("dask"))
# Without a host, Dask may probe an outside address to find its own.
_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    def __init__(self, folder, *flags, env=None):
        self.folder, self._env, self._started = Path(folder), env or {}, []
        file = self.folder / "scheduler/address.json"
        words = ("scheduler", "--port", "0", "--scheduler-file", file, *flags)
        self.scheduler = self._start("scheduler", words, {})
        self._await(self.scheduler, lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def worker(self, name, threads=1, env=None, before=()):
        """Its process is the worker itself, with no nanny. `before` starts its command."""
        words = ("worker", self.address, "--name", name, "--nthreads", str(threads), "--no-nanny")
        words += ("--local-directory", self.folder / name)
        process = self._start(name, words, env or {}, before)
        self._await(process, lambda: "Registered to" in self.log(name))
        return process

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def close(self):
        for process in reversed(self._started):
            if process.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def _start(self, name, words, env, before=()):
        (self.folder / name).mkdir(parents=True)
        with (self.folder / f"{name}.log").open("w") as log:
            process = subprocess.Popen(
                [*(before or [DASK]), *words, *_LOOPBACK],
                cwd=self.folder / name,
                env=os.environ | self._env | env,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._started.append(process)
        return process

    def _await(self, process, condition):
        for _ in range(3000):
            if condition():
                return
            if process.poll() is not None:
                break
            time.sleep(0.02)
        self.close()
        raise RuntimeError(f"{process.args} did not start; its log is in {self.folder}")
