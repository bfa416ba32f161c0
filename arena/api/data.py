"""The data that the use cases take and give, where that is defined beside code that uses the store.

A door imports it from here, so that import-linter can refuse every other path to the database.
"""

from arena.bots.check import Checked
from arena.bots.intake import Receipt
from arena.bots.submit import HandedIn
from arena.course.importing import Imported, Request
from arena.events.dry_run import DryRun
from arena.results.bot_results import BotLogs
from arena.results.exports import ExportedRecord, export_record
from arena.results.matches import MatchFilter, MatchRow, match_row
from arena.results.progress import Progress
from arena.results.publication import EVERY_MATCH
from arena.results.version_list import ListedVersion
from arena.store.authors import Author
from arena.store.hand_ins import HandIn

__all__ = [
    "EVERY_MATCH",
    "Author",
    "BotLogs",
    "Checked",
    "DryRun",
    "ExportedRecord",
    "HandIn",
    "HandedIn",
    "Imported",
    "ListedVersion",
    "MatchFilter",
    "MatchRow",
    "Progress",
    "Receipt",
    "Request",
    "export_record",
    "match_row",
]
