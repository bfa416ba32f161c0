"""Share the tables of `evaluate` between processes, with the bots just as the caller has them.

loky needs no `if __name__` guard, and is safe beside threads and on macOS, where a fork is not.
"""

import pickle
import sys
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import cache
from pathlib import Path
from types import ModuleType

Play = Callable[[int], float]
_CHUNK = 10  # tables at most, so that progress shows and all end at about the same time
_sent = list[bytes]()  # in a worker


def on_all_cores(
    play: Play, tables: int, jobs: int | None, bots: Iterable[object]
) -> Generator[float, None, None]:
    """What the workers cannot play is played here, where a bot's exception has its whole stack."""
    import loky

    done = 0
    jobs = min(tables, jobs or loky.cpu_count())
    if jobs > 1:
        try:
            for margin in _in_workers(_by_value(play, bots), tables, jobs):
                yield margin
                done += 1
        except loky.process_executor.TerminatedWorkerError:
            raise RuntimeError("a bot ended its process, or ran out of memory") from None
        except Exception as error:
            warnings.warn(f"evaluate goes on with one job, after {error!r}", stacklevel=3)
    yield from map(play, range(done, tables))


def _in_workers(play: bytes, tables: int, jobs: int) -> Iterator[float]:
    import loky

    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    workers = loky.ProcessPoolExecutor(jobs, env=threads, initializer=_keep, initargs=[play])
    try:
        yield from workers.map(_play, range(tables), chunksize=min(_CHUNK, tables // jobs))
    finally:
        workers.shutdown(wait=False, kill_workers=True)


def _keep(play: bytes) -> None:
    _sent.append(play)


_unpickled = cache(pickle.loads)  # in a task, since loky would hide an initializer's exception


def _play(number: int) -> float:
    return float(_unpickled(_sent[0])(number))


def _by_value(play: Play, bots: Iterable[object]) -> bytes:
    """A worker that imported the author's modules would miss what was set in them since."""
    import cloudpickle

    modules = _authors_modules(bots)
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(play))
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _authors_modules(bots: Iterable[object]) -> list[ModuleType]:
    """Those that were imported from the working folder, the script's, or a bot's."""
    folders = {Path.cwd(), _folder(sys.modules.get("__main__"))}
    for bot in bots:
        maker = getattr(bot, "func", bot)  # inside a functools.partial
        folders.add(_folder(sys.modules.get(getattr(maker, "__module__", ""))))
    modules = []
    for name, module in list(sys.modules.items()):
        if "." in name or name in ("swoop", "arena") or name in sys.stdlib_module_names:
            continue
        folder = _folder(module)
        if folder is None or folder not in folders:
            continue
        if folder.name not in ("site-packages", "dist-packages") and module.__name__ == name:
            modules.append(module)
    return modules


def _folder(module: ModuleType | None) -> Path | None:
    """The folder from which it was imported."""
    facts = vars(module) if isinstance(module, ModuleType) else {}
    if top := facts.get("__name__", "").rpartition(".")[0]:
        return _folder(sys.modules.get(top))
    place = next(iter(facts.get("__path__") or ()), facts.get("__file__"))
    return Path(place).resolve().parent if place else None
