-- Everything hangs from `tables`, so that erasing one takes all its data with it.
-- JSON columns hold the types in bot/model. Ids that buttons or entries may outlive are
-- AUTOINCREMENT, so a stale one finds nothing rather than something else.

CREATE TABLE tables (
    id INTEGER PRIMARY KEY,     -- the channel, thread or DM
    parent_id INTEGER,          -- a thread's channel
    settings TEXT,              -- NULL: the parent's, or the defaults
    feature TEXT,
    current_door INTEGER,
    hidden_door INTEGER,        -- current for hidden GM rolls, until the table moves on
    has_secrets INTEGER NOT NULL -- in the ledger or the settings
) STRICT;
CREATE INDEX threads ON tables (parent_id) WHERE parent_id IS NOT NULL;

CREATE TABLE seats (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    who_id INTEGER NOT NULL,
    is_role INTEGER NOT NULL,
    PRIMARY KEY (table_id, who_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE undelivered (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    user_id INTEGER NOT NULL,   -- the GM whose DM failed; 0 for the GMs' channel
    PRIMARY KEY (table_id, user_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE characters (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server_id INTEGER NOT NULL, -- or the DM
    user_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    used INTEGER NOT NULL,      -- the interaction that last used it
    sheet TEXT NOT NULL,
    UNIQUE (server_id, user_id, key)
) STRICT;

CREATE TABLE players (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    is_gm INTEGER NOT NULL,     -- when last seen, since others' roles cannot be looked up
    character_id INTEGER REFERENCES characters ON DELETE SET NULL,
    PRIMARY KEY (table_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX players_by_character ON players (character_id) WHERE character_id IS NOT NULL;

-- A character, saved or not, as they stand at one table.
CREATE TABLE actors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    key TEXT NOT NULL,          -- '' for a user playing as themself
    name TEXT NOT NULL,
    met INTEGER NOT NULL,       -- whether players know of them
    stats TEXT NOT NULL,
    fatigue TEXT NOT NULL,
    last_door INTEGER,
    last_hidden_door INTEGER,
    UNIQUE (table_id, user_id, key)
) STRICT;

CREATE TABLE doors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    obstacle TEXT NOT NULL,
    name TEXT,                  -- NULL unless prepared
    secret INTEGER NOT NULL,
    note TEXT,
    state TEXT NOT NULL CHECK (state IN ('shut', 'open', 'left')),
    met INTEGER,                -- the entry in which players last met it; NULL if they never have
    key TEXT
) STRICT;
CREATE UNIQUE INDEX prepared_doors ON doors (table_id, key) WHERE key IS NOT NULL;
CREATE INDEX doors_by_meeting ON doors (table_id, met);

CREATE TABLE tries (
    door_id INTEGER NOT NULL REFERENCES doors ON DELETE CASCADE,
    actor_id INTEGER NOT NULL,  -- actors are only ever deleted along with all their table's tries
    system TEXT NOT NULL,
    tries TEXT NOT NULL,
    PRIMARY KEY (door_id, actor_id, system)
) STRICT, WITHOUT ROWID;

-- The log outlives the doors and actors it speaks of, so those ids are not foreign keys.
CREATE TABLE ledger (
    id INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    ref INTEGER NOT NULL,
    at INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    sight TEXT NOT NULL CHECK (sight IN ('open', 'screened', 'unseen')),
    record TEXT NOT NULL,
    actor_id INTEGER,
    door_id INTEGER,
    before TEXT,                -- NULL unless it can be undone
    revealed INTEGER NOT NULL,
    void INTEGER NOT NULL
) STRICT;
CREATE INDEX ledger_by_ref ON ledger (ref);
CREATE INDEX ledger_for_gms ON ledger (table_id);
CREATE INDEX ledger_for_players ON ledger (table_id) WHERE sight != 'unseen' OR revealed > 0;
CREATE INDEX ledger_to_undo ON ledger (actor_id) WHERE before IS NOT NULL;

-- Recent interactions, so that one delivered twice is applied once.
CREATE TABLE applied (id INTEGER PRIMARY KEY) STRICT;

CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;
