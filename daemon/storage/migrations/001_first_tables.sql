-- Every table has an AUTOINCREMENT id. It is never reused, so a row that an old backup has and
-- the database lacks is one that was deleted.

CREATE TABLE preferences (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    value TEXT NOT NULL  -- JSON
);

CREATE TABLE agenda (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL CHECK (kind IN ('timer', 'alarm', 'reminder')),
    name TEXT NOT NULL,
    length INTEGER NOT NULL,  -- seconds, as a timer was first asked for
    timing TEXT NOT NULL  -- JSON: a countdown, a paused one or a schedule
);

CREATE TABLE notices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    state TEXT NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'missed', 'failed')),
    label TEXT NOT NULL,
    text TEXT NOT NULL,
    priority TEXT NOT NULL CHECK (priority IN ('normal', 'high')),
    key TEXT,
    rings INTEGER NOT NULL,
    through_model INTEGER NOT NULL,
    expiry TEXT,  -- JSON: a countdown
    occasion TEXT,  -- JSON: the timer, alarm or reminder that it announces
    failures INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE list_items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    list TEXT NOT NULL,
    item TEXT NOT NULL
);
CREATE INDEX list_items_by_list ON list_items (list);
