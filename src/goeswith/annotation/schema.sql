-- Format 1 of a study. Lists and objects are JSON; times are Unix seconds.

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE products (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    category TEXT NOT NULL,
    image TEXT NOT NULL  -- a web address, or a file name in the study's images folder
);

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,  -- also the order in which they are offered
    items TEXT NOT NULL,
    shopper INTEGER,  -- counts from 0 in this study, and leads back to nobody
    day INTEGER,
    bundle TEXT,  -- the id of a bundle that is to be judged
    honeypot INTEGER NOT NULL,
    batch INTEGER,  -- NULL until a batch takes it, and for honeypots
    wanted INTEGER NOT NULL DEFAULT 0,  -- how many more workers it needs
    truth TEXT  -- the owner's answer to a honeypot
);
CREATE INDEX pool ON sessions (id) WHERE wanted > 0;
CREATE INDEX honeypots ON sessions (id) WHERE honeypot;

CREATE TABLE workers (id TEXT PRIMARY KEY, profile TEXT NOT NULL);

CREATE TABLE tasks (
    id INTEGER PRIMARY KEY,
    ticket TEXT NOT NULL UNIQUE,  -- the secret in the task's address
    worker TEXT NOT NULL REFERENCES workers,
    code TEXT NOT NULL,
    verdict TEXT NOT NULL,
    active REAL NOT NULL,  -- when it was started or last answered
    seconds REAL NOT NULL DEFAULT 0,
    score REAL,
    reliable INTEGER,
    feedback TEXT
);
CREATE INDEX open_tasks ON tasks (active) WHERE verdict = 'open';
CREATE INDEX tasks_by_worker ON tasks (worker);

CREATE TABLE answers (
    task INTEGER NOT NULL REFERENCES tasks,
    position INTEGER NOT NULL,
    session INTEGER NOT NULL REFERENCES sessions,
    bundles TEXT,  -- NULL until answered
    PRIMARY KEY (task, position)
) WITHOUT ROWID;
CREATE INDEX answers_by_session ON answers (session);

CREATE TABLE pairs (
    first TEXT NOT NULL REFERENCES products,
    second TEXT NOT NULL REFERENCES products,
    complementary INTEGER NOT NULL,
    PRIMARY KEY (first, second)
);
