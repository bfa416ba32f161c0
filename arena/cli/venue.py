"""Where an event's matches are played: on this machine, or on a cluster."""

import os
from collections.abc import Collection, Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.options import notice, open_referees
from arena.errors import BadInput

if TYPE_CHECKING:
    from arena.records import Entrant, Settings
    from arena.referee.pool import Referees

cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Play on this Dask scheduler, such as tcp://HOST:8786."
)


class Venue:
    def __init__(self, jobs: int | None, cluster: str | None, sandbox: bool) -> None:
        self._jobs, self._cluster, self.sandbox = jobs, cluster, sandbox
        self._here: Referees | None = None
        if cluster is not None:
            try:
                from arena.cluster.referees import check_address
            except ModuleNotFoundError as error:
                raise BadInput(
                    f"--cluster needs Dask, and {error.name} is not installed. "
                    "In Swoop Arena's checkout, run: pip install '.[cluster]'"
                ) from None
            check_address(cluster)

    def flags(self) -> list[str]:
        """Those that `resume` needs, to carry on in the same place."""
        cluster = ["--cluster", self._cluster] if self._cluster else []
        return cluster if self.sandbox else [*cluster, "--no-sandbox"]

    def here(self, shelf: Path) -> "Referees":
        """Bots are first tried here even for a cluster, so that no worker can fail one."""
        self._here = self._here or open_referees(shelf, None if self._cluster else self._jobs)
        return self._here

    def referees(
        self,
        shelf: Path,
        entrants: Iterable["Entrant"],
        settings: "Settings",
        disqualified: Collection[str] = (),
    ) -> "Referees":
        """They are closed when the command ends, if not before."""
        if self._cluster is None:
            return self.here(shelf)

        from arena.cluster.outpost import Needs
        from arena.cluster.referees import ClusterReferees

        self.here(shelf).close()
        starters = tuple(entrant for entrant in entrants if entrant.broken is None)
        needs = Needs(
            os.urandom(8).hex(), starters, frozenset(disqualified), settings, self.sandbox
        )
        referees = ClusterReferees(self._cluster, shelf, needs, self._jobs, notice)
        return click.get_current_context().with_resource(closing(referees))
