-- Every table has an AUTOINCREMENT id. It is never reused, so a row that an old backup has and
-- the database lacks is one that was deleted. The checks also let the start-up check see damage.

CREATE TABLE preferences (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    value TEXT NOT NULL CHECK (json_valid(value))
);

CREATE TABLE agenda (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL CHECK (kind IN ('timer', 'alarm', 'reminder')),
    name TEXT NOT NULL,
    length INTEGER NOT NULL,  -- seconds, as a timer was first asked for
    timing TEXT NOT NULL CHECK (json_valid(timing))  -- a countdown, a paused one or a schedule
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
    expiry TEXT CHECK (expiry IS NULL OR json_valid(expiry)),  -- a countdown
    occasion TEXT CHECK (occasion IS NULL OR json_valid(occasion)),  -- a timer, alarm or reminder
    asker INTEGER NOT NULL DEFAULT 0,  -- the task whose question it is
    peer TEXT NOT NULL DEFAULT '',  -- the program whose signal it is
    failures INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    report TEXT NOT NULL,  -- until the task has ended, what to say if it never does
    ended INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE task_histories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    messages TEXT NOT NULL CHECK (json_valid(messages))
);

CREATE TABLE list_items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    list TEXT NOT NULL,
    item TEXT NOT NULL
);
CREATE INDEX list_items_by_list ON list_items (list);

CREATE TABLE facts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL,
    meaning BLOB NOT NULL  -- its embedding, a signed byte a dimension; empty if it came without one
);
CREATE INDEX facts_by_width ON facts (length(meaning));
