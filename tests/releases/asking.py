"""Questions for a release's home, through only what any release offers: commands and HTTP.

A question is the words of a command, or `WHO PATH as FORMAT` for a request to the server.
"""

import json
import shlex

from harness import Shell


def ask(folder, words):
    return Shell(folder)(*shlex.split(words)).stdout


def is_request(question):
    return question.endswith((" as json", " as csv"))


def ask_server(server, notes, question):
    """`notes` holds the tokens, the admin's session, and a match from before the freeze."""
    who, path, _, _ = question.split()
    client = server.client(notes["tokens"].get(who))
    if not path.startswith("/api/") and who != "visitor":
        client.cookies.set("arena_session", notes["sessions"][who])
    return client.get(path.format(match=notes["match"])).raise_for_status().text


def ask_term(server, notes, questions):
    folder = server.arena.folder
    return {
        one: ask_server(server, notes, one) if is_request(one) else ask(folder, one)
        for one in questions
    }


def read_notes(folder):
    return json.loads((folder / "notes.json").read_text())
