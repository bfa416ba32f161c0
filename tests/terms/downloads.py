"""The steps of a home that import a course site's download."""

import json
from dataclasses import dataclass, field
from zipfile import ZipFile

from model import Milestone
from stand_in import NAMESAKES, PEOPLE, SOURCES


@dataclass(eq=False)
class Download:
    files: dict
    milestone: Milestone
    senders: set
    again: list = field(default_factory=list)  # its hand-ins that were taken in a second time


class Importing:
    def import_class(self, place, codes, hours_ago=None):
        """`codes` is by person. With a time it is Gradescope's download, and else Moodle's."""
        m = self.milestone(place)
        allowed = self.present if self.has_roster else {*PEOPLE[:3]} - self.erased
        by_author = {}
        for person in sorted(allowed & codes.keys()):
            is_doubtful = hours_ago is None and person in NAMESAKES and {*NAMESAKES} <= self.people
            author = None if is_doubtful else self.model.author(person, m)
            by_author.setdefault(author, {})[person] = codes[person]
        if not by_author:
            return
        download, metadata = Download({}, m, set()), {}
        for at, (author, theirs) in enumerate(by_author.items()):
            is_unclear = not author or (hours_ago is None and len({*theirs.values()}) > 1)
            for turn, (person, code) in enumerate(theirs.items(), 1):
                sent = None
                if hours_ago is not None:  # a team's members send theirs a day apart
                    sent = self.ago(hours_ago + at + 24 * (len(theirs) - turn))
                name, number = "Sam Lee" if person in NAMESAKES else person, next(self.numbers)
                folder = f"{name}_{number}_assignsubmission_file"
                if sent:
                    folder = f"submission_{number}"
                    senders = [{":name": name, ":sid": person}]
                    metadata[folder] = {":submitters": senders, ":created_at": sent.isoformat()}
                    download.files["submission_metadata.yml"] = json.dumps(metadata)
                download.files[f"{folder}/bot.py"] = SOURCES[code]
                download.senders |= {*NAMESAKES} if person in NAMESAKES else {person}
                self.people.add(person)
                verdict = "unclear" if is_unclear else None
                self.note(author and person, m, code, sent, verdict, download=download)
        self.downloads.append(download)
        self.import_again(-1, is_new=True)

    def import_again(self, which, is_new=False):
        if not self.downloads:
            return
        download = self.downloads[which % len(self.downloads)]
        if is_new or not download.senders & self.erased:
            with ZipFile(self.folder / "class.zip", "w") as archive:
                for name, content in download.files.items():
                    archive.writestr(name, content)
            self.door.import_class(self.folder / "class.zip", download.milestone.name)
            self._note_what_has_become_clear(download)

    def _note_what_has_become_clear(self, download):
        """Members' different code is taken in, once a correction has put them in other teams."""
        m, before, again = download.milestone, list(self.model.hand_ins), object()
        for at, h in enumerate(before):
            if h.download is not download or h.verdict != "unclear" or not h.author:
                continue
            codes = {
                one.code for one in before if (one.download, one.author) == (download, h.author)
            }
            is_settled = any(
                (one.author, one.milestone, one.verdict) == (h.author, m, "accepted")
                for one in before[at:]
            )
            is_here = h.sender in self.present or h.sender in m.teams
            is_good = codes == {h.code} and h.code != "broken"
            if is_good and is_here and not (is_settled or h in download.again):
                self.note(h.sender, m, h.code, None, download=again)
                download.again.append(h)
