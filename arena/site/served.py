"""An event's results as a server shows them: its site, and each author's own result."""

import io
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

from arena.counting.effects import basis_of_mark
from arena.course.feedback import Feedback
from arena.results.publication import Publication
from arena.site.feedback_pages import feedback_templates, write_feedback
from arena.site.pages import site_files


def write_results(event: Publication, pages: Iterable[Feedback], name: str, folder: Path) -> None:
    """`name` is the competition's."""
    files = site_files(event, frame=name)
    for path, data in files:
        _write(folder / "public" / path, data)
    template = feedback_templates().get_template("own-result.html")
    for page in pages:
        html = template.render(vars(page)).encode()
        mark = f"{basis_of_mark(page.result.counts)}\n{page.mark or ''}"
        for person in page.people:
            _write(folder / "own" / f"{person}.html", html)
            _write(folder / "own" / f"{person}.mark", mark.encode())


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
