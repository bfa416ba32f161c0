"""A course that is run from the CLI, with matches of one deal."""

import json

from classes import bot, zipped
from harness import Shell

QUICK = "rules: {target: 1}\ntransport: stdio\n"
BASELINES = """
  - {name: easy, bot: "sample:random", ranked: false, marks: 3}
  - {name: hard, bot: "sample:greedy", ranked: false, marks: 2}
"""


class Course(Shell):
    def __init__(self, folder):
        super().__init__(folder)
        self.write("quick.yaml", QUICK)

    def roster(self, *rows, header="id,name,team,section", flags=(), status=0):
        """A row may leave out its last cells."""
        lines = [row + "," * (header.count(",") - row.count(",")) for row in rows]
        self.write("class.csv", "\n".join([header, *lines]))
        return self("roster", "class.csv", *flags, status=status)

    def download(self, files, *flags, status=0):
        (self.folder / "class.zip").write_bytes(zipped(files))
        return self("import", "class.zip", "--event", "quick.yaml", *flags, status=status)

    def import_marks(self, milestone, marks, *flags):
        """`marks` tells each author's code apart."""
        files = {f"inbox/{who}/bot.py": bot(mark) for who, mark in marks.items()}
        return self.download(files, "--milestone", milestone, "--from", "plain", *flags)

    def hand_in(self, source, *flags, status=0):
        self.write("sent.py", source)
        return self("submit", "sent.py", "--event", "quick.yaml", *flags, status=status)

    def benchmark(self, name, bots="submitted", more="", cycles=2):
        text = f"format: benchmark\n{QUICK}cycles: {cycles}\nseed: a secret for this course\n"
        self.write(f"{name}.yaml", f"{text}{more}\nbots:\n  - {bots}{BASELINES}")
        return self("run", f"{name}.yaml")

    def book(self, *words):
        """By id."""
        rows = json.loads(self("gradebook", *words, "--format", "json").stdout)["students"]
        return {row["id"]: row for row in rows}

    def played(self, event):
        """By id, the mark in the code that each is graded on."""
        out = self.folder / f"code-{len(list(self.folder.glob('code-*')))}"
        self("export", event, "--code", out)
        sources = {path.parent.name: path.read_text() for path in out.glob("*/*.py")}
        return {
            id: sources[row["bot"]].split("MARK = '")[1].split("'")[0]
            for id, row in self.book(event).items()
            if row["status"] == "accepted"
        }
