"""An event's results as a server shows them: its site, and each author's own result."""

import io
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

from arena.course.feedback import Feedback
from arena.results.publication import Publication
from arena.site.feedback_pages import feedback_templates, write_feedback
from arena.site.pages import Frame, site_files

_MENU = (
    ("/", "Leaderboard"),
    ("/matches", "Matches"),
    ("/play", "Play"),
    ("/start", "How to start"),
    ("/account", "Account"),
)


def write_results(event: Publication, pages: Iterable[Feedback], name: str, folder: Path) -> None:
    """`name` is the competition's."""
    files = site_files(event, frame=Frame(name, _MENU))
    for path, data in files:
        _write(folder / "public" / path, data)
    template = feedback_templates().get_template("own-result.html")
    for page in pages:
        _write(
            folder / "own" / f"{page.result.entry.number}.html",
            template.render(vars(page)).encode(),
        )


def zip_feedback(pages: Iterable[Feedback]) -> bytes:
    packed = io.BytesIO()
    with (
        tempfile.TemporaryDirectory(prefix="arena-") as folder,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        write_feedback(pages, Path(folder))
        for path in sorted(Path(folder).iterdir()):
            archive.write(path, path.name)
    return packed.getvalue()


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
