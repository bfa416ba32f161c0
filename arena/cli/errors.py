"""How the command line reports an error: its exit status, and advice about its own flags."""

from arena.errors import ArenaError, BadInput, Remedy

_ADVICE = {
    Remedy.OTHER_HOME: "Another home can be chosen with `arena --home DIR …`, or ARENA_HOME.",
    Remedy.START_AN_EVENT: "Start one with `arena demo` or `arena run FILE`, or name another "
    "home with `arena --home DIR …`.",
    Remedy.START_A_LEAGUE: "`arena league BOT` begins one.",
    Remedy.PLAY_THE_LEAGUE: "`arena league --matches N` plays more of it.",
    Remedy.TEST_AN_ENGINE: "To test an engine of your own, use `arena export --steps`.",
    Remedy.NAME_THE_EVENT: "The name goes after the command, or after --event if it has that.",
    Remedy.SEE_PROGRESS: "`arena results` shows how far it is.",
    Remedy.UNDO_WITHDRAWAL: "`arena withdraw --undo` brings it back.",
    Remedy.NAME_THE_BOT: "Use --name.",
    Remedy.NAME_THE_AUTHOR: "Say whose it is with --for, or give it another --name.",
    Remedy.HAND_IN_FOR_THEM: "Take it in with `arena submit FILE --for ID --milestone NAME`.",
    Remedy.NAME_EACH_BOT: "Submit each on its own, with --name.",
    Remedy.TRUST_THE_BOTS: "Or, if you trust every one of these bots, add --no-sandbox.",
    Remedy.FEWER_JOBS: "Lower --jobs.",
    Remedy.PULL: "`arena pull` fetches your matches from a server, as the event `pulled`.",
    Remedy.CHECK_THE_BOT: "`arena check` shows what goes wrong.",
    Remedy.KEEP_THE_PRIOR: "Leave out --no-prior.",
    Remedy.SORT_BY_ELO: "Leave out --sort.",
    Remedy.LIST_MATCHES: "`arena matches` lists an event's matches.",
    Remedy.SEE_AN_EXPORT: "`arena export --format csv` writes an example.",
    Remedy.NAME_THE_ENCODING: "Name another with --encoding, such as cp1251, or save it as UTF-8.",
    Remedy.SAY_WHO_WINS: "If they are scores, add --high-wins or --low-wins.",
    Remedy.IMPORT_A_CLASS: "A course site's download of a whole class is for `arena import`.",
    Remedy.OTHER_OUTPUT: "Another place can be chosen with --out.",
    Remedy.OTHER_KEY_FILE: "Choose another with --key, outside the site.",
    Remedy.RESUME_IT: "`arena resume` finishes it.",
    Remedy.SERVE_IT: "Start that with `arena serve`.",
}


def explained(error: ArenaError) -> str:
    return f"{error} {_ADVICE[error.remedy]}" if error.remedy else str(error)


def exit_status(error: ArenaError) -> int:
    return 2 if isinstance(error, BadInput) else 1
