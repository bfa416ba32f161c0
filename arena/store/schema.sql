-- The whole of today's store. Every fact has an id, and refers to the others by id; a name is only
-- a label. A column that holds JSON says so. Times are ISO text, or seconds since 1970 if REAL.

-- People and their bots

CREATE TABLE authors (  -- a person or a team
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    is_team INTEGER NOT NULL,
    id TEXT NOT NULL,  -- as the roster has it
    name TEXT NOT NULL,
    listed INTEGER NOT NULL,  -- a team that is not is a group: people who handed in together
    signed_up INTEGER NOT NULL,
    email TEXT NOT NULL,
    username TEXT NOT NULL,
    section TEXT NOT NULL,
    dropped TEXT,
    other_ids TEXT NOT NULL,  -- these three are JSON lists
    aliases TEXT NOT NULL,
    senders TEXT NOT NULL  -- how course sites have named them
);

CREATE TABLE author_keys (  -- so that a request reads only the few authors that it needs
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    author INTEGER NOT NULL REFERENCES authors ON DELETE CASCADE,
    PRIMARY KEY (kind, key, author)
) WITHOUT ROWID;

CREATE TABLE former_words (  -- names, ids and addresses that were corrected, for an erasure to find
    author INTEGER NOT NULL REFERENCES authors ON DELETE CASCADE,
    word TEXT NOT NULL,
    PRIMARY KEY (author, word)
) WITHOUT ROWID;

CREATE TABLE erasures (  -- so that a download does not bring them back
    id INTEGER PRIMARY KEY,
    secret TEXT NOT NULL,
    hashes TEXT NOT NULL  -- JSON: of their keys and names, keyed with that secret
);

CREATE TABLE bots (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    public_name TEXT UNIQUE,  -- NULL unless it was ever called after a person
    author INTEGER REFERENCES authors ON DELETE CASCADE,
    is_former INTEGER NOT NULL DEFAULT 0,  -- from before a roster showed that two authors were one
    withdrawn TEXT,
    withdrawn_for TEXT  -- 'team' or 'drop'; NULL if that was by hand
);

CREATE TABLE former_names (  -- so that an old link or script still finds the bot
    name TEXT PRIMARY KEY,
    bot INTEGER NOT NULL REFERENCES bots ON DELETE CASCADE
);

CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    bot INTEGER NOT NULL REFERENCES bots ON DELETE CASCADE,
    version INTEGER NOT NULL,
    hash TEXT NOT NULL,
    program TEXT NOT NULL,  -- JSON
    signed_as TEXT NOT NULL,  -- in its bot.yaml, if the bot has no author
    submitted TEXT NOT NULL,
    source TEXT,
    git_commit TEXT,  -- if it came from a repository
    dropped TEXT,  -- when its code was deleted, to make room
    withdrawn TEXT,  -- when this version alone was
    UNIQUE (bot, version)
);

-- A term

CREATE TABLE milestones (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    position INTEGER NOT NULL,
    is_served INTEGER NOT NULL DEFAULT 0,
    deadline TEXT,  -- these four only on a server. A deadline is written with its place
    late_until TEXT,
    late_per_day REAL NOT NULL DEFAULT 0,
    run INTEGER REFERENCES events ON DELETE SET NULL
);

CREATE TABLE former_milestone_names (  -- so that the address of a published result still works
    name TEXT PRIMARY KEY,
    milestone INTEGER NOT NULL REFERENCES milestones ON DELETE CASCADE
);

CREATE TABLE memberships (
    milestone INTEGER REFERENCES milestones ON DELETE CASCADE,  -- NULL for today's
    team INTEGER NOT NULL REFERENCES authors ON DELETE CASCADE,
    person INTEGER NOT NULL REFERENCES authors ON DELETE CASCADE
);

CREATE TABLE departures (  -- from a team; a correction is none
    milestone INTEGER REFERENCES milestones ON DELETE CASCADE,  -- NULL for today's
    team INTEGER NOT NULL REFERENCES authors ON DELETE CASCADE,
    person INTEGER NOT NULL REFERENCES authors ON DELETE CASCADE,
    last_hand_in INTEGER NOT NULL  -- the highest number so far
);

CREATE TABLE hand_ins (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    author INTEGER REFERENCES authors ON DELETE CASCADE,  -- NULL if it could be by either of two
    sender INTEGER REFERENCES authors ON DELETE SET NULL,
    milestone INTEGER REFERENCES milestones,
    is_named INTEGER NOT NULL,
    route TEXT NOT NULL,
    sent TEXT,
    received TEXT NOT NULL,
    late INTEGER NOT NULL,
    batch TEXT,
    is_old INTEGER NOT NULL,
    version INTEGER REFERENCES versions ON DELETE CASCADE,  -- with neither this nor a reason,
    reason TEXT,  -- it waits for its job
    is_unclear INTEGER NOT NULL,
    name TEXT NOT NULL,
    prefix TEXT NOT NULL,
    job INTEGER REFERENCES jobs ON DELETE SET NULL
);

CREATE TABLE imported (  -- a digest of each upload of a course site's, to know it if it comes again
    digest TEXT NOT NULL,
    hand_in INTEGER NOT NULL REFERENCES hand_ins ON DELETE CASCADE,
    PRIMARY KEY (digest, hand_in)
) WITHOUT ROWID;

CREATE TABLE extensions (
    id INTEGER PRIMARY KEY,
    milestone INTEGER REFERENCES milestones ON DELETE CASCADE,  -- on a server
    run INTEGER REFERENCES runs ON DELETE CASCADE,  -- with none
    author INTEGER NOT NULL REFERENCES authors ON DELETE CASCADE,
    until TEXT NOT NULL,
    from_file INTEGER NOT NULL,
    UNIQUE (milestone, author, from_file)
);

CREATE TABLE disqualifications (
    id INTEGER PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES authors ON DELETE CASCADE,
    bot INTEGER REFERENCES bots ON DELETE SET NULL,  -- if it follows from that bot leaving the ladder
    milestone INTEGER NOT NULL REFERENCES milestones,
    onward INTEGER NOT NULL,
    why TEXT,
    is_shown INTEGER NOT NULL
);

CREATE TABLE runs (  -- what a scheduled event has to do with the class
    event INTEGER PRIMARY KEY REFERENCES events ON DELETE CASCADE,
    deadline TEXT,  -- these three are its file's
    late_per_day REAL NOT NULL,
    file TEXT,  -- in which an extension may be given later
    last_hand_in INTEGER NOT NULL,  -- the highest number when it was made
    published INTEGER NOT NULL DEFAULT 0,
    decks_seen INTEGER NOT NULL DEFAULT 0  -- those below this number may have been
);

CREATE TABLE selections (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    milestone INTEGER REFERENCES milestones,
    section TEXT
);

CREATE TABLE run_people (  -- the class, when the run was made
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    person INTEGER NOT NULL REFERENCES authors ON DELETE CASCADE,
    section TEXT NOT NULL,
    place TEXT NOT NULL,
    -- An event of no milestone has one of its own, which is settled by these three.
    author INTEGER REFERENCES authors ON DELETE SET NULL,
    hand_in INTEGER REFERENCES hand_ins ON DELETE SET NULL,
    was_withdrawn INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run, person)
);

CREATE TABLE grades_before_upgrade (  -- until the organiser has been told which of them changed
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    person INTEGER NOT NULL REFERENCES authors ON DELETE CASCADE,
    status TEXT NOT NULL,
    entrant INTEGER REFERENCES entrants ON DELETE SET NULL,
    penalty REAL NOT NULL
);

-- Matches

CREATE TABLE events (  -- a log of matches
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,  -- 'scheduled', 'ladder', 'challenges', 'league', or an author's command
    created TEXT NOT NULL,
    version TEXT NOT NULL,  -- of the arena
    seed TEXT NOT NULL,
    settings TEXT NOT NULL,  -- JSON
    planned INTEGER NOT NULL
);

CREATE TABLE entrants (  -- in the order of their ids
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    name TEXT NOT NULL,  -- under which it played, as its matches hold it
    bot INTEGER REFERENCES bots ON DELETE SET NULL,
    signed_as TEXT NOT NULL DEFAULT '',  -- in its bot.yaml, unless it was submitted
    suffix TEXT,  -- it is shown as its bot's name and this; or, if NULL, as it played
    version INTEGER NOT NULL DEFAULT 0,
    program TEXT,  -- JSON. NULL on a ladder, which plays the bot's active version
    broken TEXT,
    start_log BLOB,
    house INTEGER,  -- its place among a ladder's house bots
    baseline INTEGER,  -- its place among the baselines
    marks REAL,
    is_ranked INTEGER NOT NULL DEFAULT 1,
    deck INTEGER NOT NULL DEFAULT 0,  -- in a benchmark, which cards it gets
    disqualified TEXT,  -- from this event alone
    why TEXT,
    stopped TEXT,
    replaced TEXT,  -- in an event of no milestone, by a release before 0.2.0
    benched TEXT,
    pardons INTEGER NOT NULL DEFAULT 0,  -- how often its forfeits were forgiven
    UNIQUE (event, name)
);

CREATE TABLE league_versions (  -- any other entrant of a league is a sample that fills its tables
    entrant INTEGER PRIMARY KEY REFERENCES entrants ON DELETE CASCADE,
    note TEXT,
    is_own INTEGER NOT NULL  -- whether it may run where there is no sandbox
);

CREATE TABLE cuts (
    event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    stage INTEGER NOT NULL,  -- from 2
    field TEXT NOT NULL,  -- JSON: entrants' ids, as in every such list
    disqualified TEXT NOT NULL,
    rounds INTEGER NOT NULL,
    tables INTEGER NOT NULL,
    matches INTEGER NOT NULL,
    PRIMARY KEY (event, stage)
);

CREATE TABLE tables (
    event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    number INTEGER NOT NULL,
    round INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    first_match INTEGER NOT NULL,
    seating TEXT NOT NULL,  -- JSON
    disqualified TEXT NOT NULL,  -- JSON
    drawn TEXT,  -- JSON, on a ladder
    PRIMARY KEY (event, number)
) WITHOUT ROWID;

CREATE TABLE protections (
    event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    protection TEXT NOT NULL,  -- JSON
    PRIMARY KEY (event, protection)
) WITHOUT ROWID;

CREATE TABLE matches (
    event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    number INTEGER NOT NULL,
    summary BLOB NOT NULL,  -- JSON: all that the standings read
    PRIMARY KEY (event, number)
) WITHOUT ROWID;

CREATE TABLE records (
    event INTEGER NOT NULL,
    match INTEGER NOT NULL,
    record BLOB NOT NULL,  -- compressed JSON, as are the other BLOBs
    seeds TEXT,  -- JSON, by seat; only where the event keeps no secret
    PRIMARY KEY (event, match),
    FOREIGN KEY (event, match) REFERENCES matches ON DELETE CASCADE
);

CREATE TABLE logs (
    event INTEGER NOT NULL,
    match INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    log BLOB NOT NULL,
    PRIMARY KEY (event, match, seat),
    FOREIGN KEY (event, match) REFERENCES matches ON DELETE CASCADE
);

CREATE TABLE costly_moves (
    event INTEGER NOT NULL,
    match INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    moves BLOB NOT NULL,
    PRIMARY KEY (event, match, seat),
    FOREIGN KEY (event, match) REFERENCES matches ON DELETE CASCADE
);

CREATE TABLE seats (  -- of a ladder, so that a bot's matches are found without reading the rest
    entrant INTEGER NOT NULL REFERENCES entrants ON DELETE CASCADE,
    match INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    version INTEGER NOT NULL,
    faults INTEGER NOT NULL,
    place INTEGER NOT NULL,  -- as it is shown: if every seat forfeited, all are last
    PRIMARY KEY (entrant, match)
) WITHOUT ROWID;

CREATE TABLE rating_history (
    entrant INTEGER NOT NULL REFERENCES entrants ON DELETE CASCADE,
    match INTEGER NOT NULL,  -- the last that the rating rests on
    point TEXT NOT NULL,  -- JSON
    PRIMARY KEY (entrant, match)
) WITHOUT ROWID;

CREATE TABLE freezes (
    event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    moment REAL NOT NULL,
    board TEXT NOT NULL,  -- JSON: the last match, and each bot's version, by its id
    PRIMARY KEY (event, moment)
);

-- A server

CREATE TABLE server (  -- one row
    url TEXT NOT NULL,  -- as users last reached it
    names TEXT,  -- 'public' or 'real', as its file last said
    lifted REAL  -- the freeze that an admin lifted
);

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    login TEXT NOT NULL UNIQUE,
    author INTEGER UNIQUE REFERENCES authors ON DELETE CASCADE,  -- NULL for an admin with no bot
    admin INTEGER NOT NULL DEFAULT 0,
    staff INTEGER NOT NULL DEFAULT 0,
    password TEXT,
    subject TEXT UNIQUE,  -- a provider's issuer, a space, and its `sub`
    signed_in REAL
);

CREATE TABLE credentials (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash TEXT NOT NULL UNIQUE,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    kind TEXT NOT NULL,
    label TEXT NOT NULL,
    expires REAL NOT NULL
);

CREATE TABLE drafts (  -- what the editor saved. An author's draft is their last that is not aside
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    author INTEGER NOT NULL REFERENCES authors ON DELETE CASCADE,
    person INTEGER REFERENCES authors ON DELETE SET NULL,
    saved REAL,
    began REAL,  -- the first of the small saves that it stands for
    tab TEXT NOT NULL DEFAULT '',  -- the page that sent it
    sequence INTEGER NOT NULL DEFAULT 0,  -- among that page's saves
    is_aside INTEGER NOT NULL DEFAULT 0,  -- since the draft had been changed elsewhere
    text TEXT NOT NULL
);
CREATE INDEX drafts_by_author ON drafts (author, revision);
CREATE INDEX drafts_by_person ON drafts (person);

CREATE TABLE jobs (  -- all that the worker is asked to do
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    number INTEGER NOT NULL,  -- by which users know it, among those of its kind
    author INTEGER REFERENCES authors ON DELETE CASCADE,
    milestone INTEGER REFERENCES milestones ON DELETE CASCADE,
    asked REAL NOT NULL,
    request TEXT NOT NULL,  -- JSON
    state TEXT NOT NULL DEFAULT 'waiting',
    turn INTEGER NOT NULL DEFAULT 0,  -- it was last begun after every job of a lower
    attempts INTEGER NOT NULL DEFAULT 0,
    not_before REAL NOT NULL DEFAULT 0,
    reason TEXT,
    seconds REAL NOT NULL DEFAULT 0,
    result TEXT,  -- JSON
    UNIQUE (kind, number)
);

CREATE TABLE job_files (  -- committed, backed up and erased with their job
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    name TEXT NOT NULL,
    data BLOB NOT NULL,
    UNIQUE (job, name)
);

CREATE TABLE actions (
    number INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    who TEXT NOT NULL,
    what TEXT NOT NULL,
    whom TEXT,
    author INTEGER REFERENCES authors ON DELETE SET NULL,  -- whom it concerns
    details TEXT,
    why TEXT
);

CREATE TABLE changes (count INTEGER NOT NULL);  -- one row, which triggers keep: see schema.py

CREATE INDEX author_keys_by_author ON author_keys (author);
CREATE INDEX bots_by_author ON bots (author);
CREATE INDEX former_names_by_bot ON former_names (bot);
CREATE INDEX memberships_by_person ON memberships (person, milestone);
CREATE INDEX memberships_by_team ON memberships (team, milestone);
CREATE INDEX departures_by_person ON departures (person);
CREATE INDEX departures_by_team ON departures (team);
CREATE INDEX hand_ins_by_author ON hand_ins (author, number);
CREATE INDEX hand_ins_by_sender ON hand_ins (sender);
CREATE INDEX hand_ins_by_version ON hand_ins (version);
CREATE INDEX hand_ins_by_prefix ON hand_ins (prefix);
CREATE INDEX hand_ins_by_job ON hand_ins (job);
CREATE INDEX imported_by_hand_in ON imported (hand_in);
CREATE INDEX run_people_by_hand_in ON run_people (hand_in);
CREATE INDEX entrants_by_bot ON entrants (bot, event);
CREATE INDEX seats_with_faults ON seats (entrant, match) WHERE faults > 0;
CREATE INDEX credentials_by_account ON credentials (account);
CREATE INDEX credentials_by_expiry ON credentials (expires);
CREATE INDEX jobs_by_author ON jobs (author, kind, id);
CREATE INDEX jobs_by_state ON jobs (kind, state);
CREATE INDEX jobs_by_turn ON jobs (turn);
CREATE INDEX actions_by_author ON actions (author);

INSERT INTO server (url) VALUES ('');
INSERT INTO changes (count) VALUES (0);
