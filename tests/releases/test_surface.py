"""What a release offered to programs is still there."""

import pytest
from asking import ask, ask_term, read_notes
from kept import each_release, each_server, released, served_again, unpacked
from surface import answered_fields, server_surface, surface

pytestmark = pytest.mark.slow


def promised(path):
    return set(path.read_text().splitlines())


@each_release
def test_no_command_field_or_signature_has_gone(release, tmp_path):
    unpacked(release / "home.zip", tmp_path)
    answers = {words: ask(tmp_path, words) for words in released(release / "answers.zip")}
    assert promised(release / "surface.txt") - surface(tmp_path, answers) == set()


@each_server
def test_no_route_of_the_api_field_or_metric_has_gone(release, tmp_path):
    with served_again(unpacked(release / "served-home.zip", tmp_path)) as server:
        notes = read_notes(tmp_path)
        answers = ask_term(server, notes, released(release / "served-answers.zip"))
        offered = server_surface(server.client(notes["tokens"]["admin"])) | answered_fields(answers)
    assert promised(release / "served-surface.txt") - offered == set()
