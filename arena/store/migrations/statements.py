"""The statements that made versions 2 and 3 of the store. They are never edited."""

VERSION_2 = (
    "ALTER TABLE entrants ADD COLUMN version INTEGER",  # 0 if not submitted; NULL if not recorded
    "ALTER TABLE entrants ADD COLUMN stopped TEXT",  # when, or NULL
    "ALTER TABLE entrants ADD COLUMN why TEXT",  # it was disqualified
    "ALTER TABLE submissions ADD COLUMN source TEXT",
    "CREATE TABLE authors (number INTEGER PRIMARY KEY, facts TEXT NOT NULL)",
    # `author` is NULL where the sender could not be told from another.
    "CREATE TABLE hand_ins (number INTEGER PRIMARY KEY, author INTEGER, facts TEXT NOT NULL)",
    "ALTER TABLE tables ADD COLUMN stage INTEGER NOT NULL DEFAULT 1",
    """
    CREATE TABLE cuts (
        event INTEGER NOT NULL REFERENCES events,
        stage INTEGER NOT NULL,  -- from 2
        facts TEXT NOT NULL,
        PRIMARY KEY (event, stage)
    )
    """,
    "ALTER TABLE tables ADD COLUMN drawn TEXT",
    "ALTER TABLE tables ADD COLUMN disqualified TEXT NOT NULL DEFAULT '[]'",
    "ALTER TABLE entrants ADD COLUMN benched TEXT",  # when, or NULL
    "ALTER TABLE submissions ADD COLUMN dropped TEXT",  # when its code went, or NULL
    """
    -- Each seat of a standing event, so that a bot's matches are found without reading the rest.
    CREATE TABLE seats (
        event INTEGER NOT NULL,
        name TEXT NOT NULL,
        match INTEGER NOT NULL,
        seat INTEGER NOT NULL,
        version INTEGER NOT NULL,
        faults INTEGER NOT NULL,
        PRIMARY KEY (event, name, match)
    ) WITHOUT ROWID
    """,
    "CREATE INDEX seats_with_faults ON seats (event, name, match) WHERE faults > 0",
    """
    CREATE TABLE rating_history (
        event INTEGER NOT NULL,
        name TEXT NOT NULL,
        match INTEGER NOT NULL,  -- the last that the rating rests on
        facts TEXT NOT NULL,
        PRIMARY KEY (event, name, match)
    ) WITHOUT ROWID
    """,
    """
    CREATE TABLE accounts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        login TEXT NOT NULL UNIQUE,
        author INTEGER UNIQUE,  -- NULL for an admin who has no bot
        admin INTEGER NOT NULL DEFAULT 0,
        password TEXT
    )
    """,
    """
    CREATE TABLE credentials (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        hash TEXT NOT NULL UNIQUE,
        account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
        kind TEXT NOT NULL,
        label TEXT NOT NULL,
        expires REAL NOT NULL
    )
    """,
    """
    CREATE TABLE uploads (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        author INTEGER NOT NULL,
        arrived REAL NOT NULL,
        filename TEXT NOT NULL,
        size INTEGER NOT NULL,
        status TEXT NOT NULL DEFAULT 'queued',
        attempts INTEGER NOT NULL DEFAULT 0,
        counts INTEGER NOT NULL DEFAULT 1,  -- towards the quota
        reason TEXT,
        version INTEGER,
        hash TEXT
    )
    """,
    "CREATE INDEX uploads_by_author ON uploads (author, id)",
    "CREATE INDEX uploads_by_status ON uploads (status)",
    """
    CREATE TABLE upload_files (
        upload INTEGER PRIMARY KEY REFERENCES uploads ON DELETE CASCADE,
        data BLOB NOT NULL
    )
    """,
    """
    CREATE TABLE challenges (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        author INTEGER NOT NULL,
        asked REAL NOT NULL,
        seating TEXT NOT NULL,
        status TEXT NOT NULL DEFAULT 'queued',
        attempts INTEGER NOT NULL DEFAULT 0,
        first_match INTEGER
    )
    """,
    "CREATE TABLE actions (at REAL NOT NULL, admin TEXT NOT NULL, what TEXT NOT NULL, whom TEXT)",
    "CREATE TABLE server (facts TEXT NOT NULL)",
)

VERSION_3 = (
    "CREATE TABLE former_authors (number INTEGER PRIMARY KEY)",  # so that none is used again
    """
    CREATE TABLE freezes (
        event INTEGER NOT NULL REFERENCES events,
        moment REAL NOT NULL,
        facts TEXT NOT NULL,
        PRIMARY KEY (event, moment)
    )
    """,
    "ALTER TABLE challenges ADD COLUMN reason TEXT",  # why it failed
    "CREATE INDEX challenges_by_author ON challenges (author, id)",
    "CREATE INDEX challenges_by_status ON challenges (status)",
    "CREATE INDEX challenges_by_match ON challenges (first_match)",
    "CREATE INDEX credentials_by_account ON credentials (account)",
    "CREATE INDEX credentials_by_expiry ON credentials (expires)",
    "CREATE TABLE milestones (name TEXT PRIMARY KEY, position INTEGER NOT NULL)",
    # What a bot was called before its author's name was corrected.
    "CREATE TABLE former_names (name TEXT PRIMARY KEY, bot TEXT NOT NULL)",
    """
    -- A digest of each upload that was imported, so that it is known when it comes again.
    CREATE TABLE imported (
        digest TEXT NOT NULL,
        hand_in INTEGER NOT NULL,
        PRIMARY KEY (digest, hand_in)
    ) WITHOUT ROWID
    """,
    "ALTER TABLE submissions ADD COLUMN behind INTEGER",  # the version that stayed the latest
    "ALTER TABLE submissions ADD COLUMN withdrawn_for TEXT",  # 'team' or 'drop'; NULL if by hand
    "ALTER TABLE entrants ADD COLUMN replaced TEXT",  # when another took its place, or NULL
    "ALTER TABLE events ADD COLUMN terms TEXT NOT NULL DEFAULT '{}'",  # on which it is graded
    """
    -- A later deadline for one author. Those from a file are written afresh as the server starts.
    CREATE TABLE extensions (
        milestone TEXT NOT NULL,
        author INTEGER NOT NULL,
        deadline TEXT NOT NULL,
        from_file INTEGER NOT NULL,
        PRIMARY KEY (milestone, author)
    )
    """,
    """
    CREATE TABLE drafts (
        author INTEGER PRIMARY KEY,
        text TEXT NOT NULL,
        revision INTEGER NOT NULL
    )
    """,
    "ALTER TABLE records ADD COLUMN seeds TEXT",  # by seat; only where the event keeps no secret
    """
    CREATE TABLE tries (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        author INTEGER NOT NULL,
        asked REAL NOT NULL,
        filename TEXT NOT NULL,
        against TEXT NOT NULL,
        status TEXT NOT NULL DEFAULT 'queued',
        reason TEXT,
        deals INTEGER NOT NULL DEFAULT 0,
        margin REAL,
        low REAL,
        high REAL,
        seconds REAL NOT NULL DEFAULT 0,
        replays BLOB,
        records BLOB,  -- for a review
        file BLOB  -- until it begins
    )
    """,
    "CREATE INDEX tries_by_author ON tries (author, id)",
    "CREATE INDEX tries_by_status ON tries (status)",
    """
    CREATE TABLE reviews (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        author INTEGER NOT NULL,
        asked REAL NOT NULL,
        try_id INTEGER,  -- or else it is of their ladder matches
        last_match INTEGER NOT NULL,  -- of the ladder, that they could see when they asked
        status TEXT NOT NULL DEFAULT 'queued',
        reason TEXT,
        seconds REAL NOT NULL DEFAULT 0,
        findings BLOB
    )
    """,
    "CREATE INDEX reviews_by_author ON reviews (author, id)",
    "CREATE INDEX reviews_by_status ON reviews (status)",
    """
    CREATE TABLE costly_moves (
        event INTEGER NOT NULL,
        match INTEGER NOT NULL,
        seat INTEGER NOT NULL,
        moves BLOB NOT NULL,
        PRIMARY KEY (event, match, seat)
    )
    """,
    "ALTER TABLE uploads ADD COLUMN milestone TEXT",  # if one was asked for
    "ALTER TABLE uploads ADD COLUMN sent TEXT",  # only if an admin handed it in for its author
    "ALTER TABLE accounts ADD COLUMN staff INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE accounts ADD COLUMN signed_in REAL",  # last
    "ALTER TABLE accounts ADD COLUMN subject TEXT",  # a provider's issuer, a space, and its `sub`
    "CREATE UNIQUE INDEX accounts_by_subject ON accounts (subject)",
    "ALTER TABLE actions ADD COLUMN author INTEGER",  # whom it concerns
    "ALTER TABLE actions ADD COLUMN details TEXT",
    "ALTER TABLE actions ADD COLUMN why TEXT",
    "CREATE INDEX actions_by_author ON actions (author)",
)
