"""A made-up class, packed as each course site packs it."""

import io
import json
import zipfile

from harness import bot_source

SITES = (
    *("moodle", "canvas", "blackboard", "gradescope"),
    *("brightspace", "autolab", "github", "plain"),
)


def bot(mark, choose="pass"):
    return bot_source(choose, f"MARK = {mark!r}")


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def roster(names):
    rows = (f"{77100 + n},{name},u_{n}@example.edu" for n, name in enumerate(names))
    return "\n".join(["id,name,email", *rows])


def packed(site, uploads, week=1):
    """`uploads` holds a name and files for each student, in the order of the roster."""
    found, metadata = {}, {}
    for n, (name, files) in enumerate(uploads):
        attempt = f"Week_{week}_u_{n}_attempt_2026-10-0{week}-09-00-00"
        submission = f"submission_{week}00{n}"
        if site == "blackboard":
            found[f"{attempt}.txt"] = f"Name: {name} (u_{n})\r\n"
        metadata[submission] = {":submitters": [{":name": name, ":sid": 77100 + n}]}
        for k, (file, data) in enumerate(files.items()):
            again = file.replace(".", "-1.", 1) if week > 1 else file
            surname_first = "".join(reversed(name.lower().split()))
            path = {
                "moodle": f"{name}_{week}0{n}_assignsubmission_file/{file}",
                "canvas": f"{surname_first}_{77100 + n}_{week}{n:03}{k:03}_{again}",
                "blackboard": f"{attempt}_{file}",
                "gradescope": f"assignment_1_export/{submission}/{file}",
                "brightspace": f"{500 + n}-{week}7 - {name} - Oct {week}, 2026 926 PM/{file}",
                "autolab": f"u_{n}@example.edu_{week}_{file}",
                "github": f"week-{week}-submissions/week-{week}-u_{n}/{file}",
                "plain": f"inbox/{name}/{file}",
            }[site]
            found[path] = data
    if site == "brightspace":
        found["index.html"] = "<html></html>"
    if site == "gradescope":
        found["assignment_1_export/submission_metadata.yml"] = json.dumps(metadata)
    return found


def import_files(arena, files, *flags, status=0):
    """Gives the entries, by author."""
    (arena.folder / "class.zip").write_bytes(zipped(files))
    said = arena("import", "class.zip", "--format", "json", *flags, status=status)
    return {entry["bot"] or entry["author"]: entry for entry in json.loads(said.stdout)["entries"]}


def grades(arena, *words):
    rows = json.loads(arena("gradebook", *words, "--format", "json").stdout)["students"]
    return {row["name"]: row for row in rows}
