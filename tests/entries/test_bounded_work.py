"""What we do with a stranger's files outside their clock is linear and bounded in all."""

import ast
import sys

from classes import zipped
from harness import bot_source, write

from arena.bots import layout
from arena.bots.copies import fingerprint
from arena.sandbox.sources import read_source


def parsed_bytes(monkeypatch, work):
    sizes = []
    parse = ast.parse
    with monkeypatch.context() as patch:
        patch.setattr(ast, "parse", lambda source: sizes.append(len(source)) or parse(source))
        work()
    return sum(sizes)


def test_the_scan_for_a_warm_start_compares_no_statement_with_every_other(tmp_path, monkeypatch):
    comparisons = []
    monkeypatch.setattr(ast.If, "__eq__", lambda *pair: comparisons.append(1), raising=False)
    write(tmp_path / "bot.py", bot_source(top="if 0:0\n" * 300 + "import numpy"))
    assert "numpy" in read_source(str(tmp_path), sys.path).packages
    assert len(comparisons) <= 300


def test_the_scan_for_a_warm_start_reads_only_so_much(tmp_path, monkeypatch):
    write(tmp_path / "bot.py", "".join(f"import m{n % 40}\n" for n in range(400)))
    for number in range(40):
        write(tmp_path / f"m{number}.py", ")" + " " * 100_000)
    assert 200_000 < parsed_bytes(monkeypatch, lambda: read_source(str(tmp_path), [])) <= 256 << 10


def test_the_search_for_copies_parses_only_so_much(monkeypatch):
    files = {f"m{number}.py": b"#" * 400_000 + b"%d" % number for number in range(40)}
    assert 500_000 < parsed_bytes(monkeypatch, lambda: fingerprint(files)) <= 1 << 20


def test_the_search_for_a_bot_opens_only_so_many_archives(monkeypatch):
    opened = []
    read = layout.read_archive
    monkeypatch.setattr(layout, "read_archive", lambda *given: opened.append(1) or read(*given))
    data = zipped({"notes.txt": ""})
    files = {f"{'in/' * depth}{n}.zip": data for depth in range(20) for n in range(8)}
    files["in/" * 20 + "bot.py"] = bot_source().encode()
    assert list(layout.find_bot(files).files) == ["bot.py"]
    assert len(opened) == 8
