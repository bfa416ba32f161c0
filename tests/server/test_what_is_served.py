"""What a server tells a browser and an author's tools of itself."""

import mimetypes
import sys


def test_scripts_are_served_as_scripts_whatever_the_registry_says(serve):
    mimetypes.add_type("text/plain", ".js")
    assert "javascript" in serve().visitor.get("/static/play.js").headers["content-type"]


def test_a_server_says_which_python_plays(serve):
    visitor = serve().visitor
    python = visitor.api("versions")["python"]
    assert (
        python == f"3.{sys.version_info.minor}"
        and f"Python {python}." in visitor.get("/start").text
    )
