-- Every change of schema is here. `convert` then changes the JSON, in the same transaction.

-- How many doors a GM has improvised in this game. Such a door has a name, but no key.
ALTER TABLE tables ADD COLUMN improvised INTEGER NOT NULL DEFAULT 0;

-- The levels that format 2 kept apart join the other typed stats.
UPDATE actors SET stats = json_set(stats, '$.levels', json(levels)) WHERE levels != '{}';
ALTER TABLE actors DROP COLUMN levels;

-- An alert is kept after it has been sent, for the other GMs of a role and for the panel's list.
ALTER TABLE alerts ADD COLUMN sent INTEGER NOT NULL DEFAULT FALSE;

-- `missed` now holds each card from its roll's transaction until it has been shown. That includes
-- a GM's copy by DM or in their channel, which is part 9.
INSERT INTO missed SELECT table_id, user_id, 0, 9, 0, 0 FROM undelivered;
DROP TABLE undelivered;

-- For each stat or skill, the id of the interaction that last saved it. That outranks older typing.
ALTER TABLE characters ADD COLUMN saved_at TEXT NOT NULL DEFAULT '{}';
-- A door's buttons go on with the character whom their presser last used there.
CREATE INDEX ledger_by_door ON ledger (door_id, user_id)
    WHERE actor_id IS NOT NULL AND sight != 'unseen' AND NOT void;

-- The interaction that last imported a file. A GM's older buttons for the key are out of date.
ALTER TABLE tables ADD COLUMN imported INTEGER NOT NULL DEFAULT 0;
-- A room's card says whether the party has been there before.
CREATE INDEX ledger_by_room ON ledger (table_id, lower(json_extract(record, '$.room')), ref)
    WHERE json_valid(record) AND json_extract(record, '$.type') = 'room';

-- One hidden thing that someone has found. A note outlives its door or secret, so those ids are not
-- foreign keys.
CREATE TABLE discoveries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    number INTEGER NOT NULL,    -- on the GM's panel
    source TEXT NOT NULL,
    thing_id INTEGER,           -- its door or secret; NULL if nothing prepared stands for it
    room TEXT NOT NULL,         -- the key of the party's room at the time, or ''
    door_id INTEGER,
    what TEXT,
    works TEXT,
    works_told TEXT,
    told INTEGER NOT NULL,
    explained INTEGER NOT NULL, -- whether the table has been told how it works
    withdrawn INTEGER NOT NULL,
    UNIQUE (table_id, number)
) STRICT;
CREATE INDEX discoveries_by_thing ON discoveries (table_id, source, thing_id);
CREATE INDEX discoveries_by_room ON discoveries (table_id, room, door_id);
CREATE INDEX discoveries_by_door ON discoveries (door_id) WHERE door_id IS NOT NULL;

-- A trap or a sound has no id of its own, so the next one on that door must not pass for it.
CREATE TRIGGER withdraw_discoveries AFTER UPDATE OF spec ON doors BEGIN
    UPDATE discoveries SET withdrawn = TRUE
    WHERE door_id = new.id AND thing_id IS NOT NULL AND source IN ('trap', 'sound')
        AND json_extract(new.spec, '$.' || source) IS NULL;
END;

CREATE TABLE finders (
    discovery_id INTEGER NOT NULL REFERENCES discoveries ON DELETE CASCADE,
    actor_id INTEGER NOT NULL REFERENCES actors ON DELETE CASCADE,
    table_id INTEGER NOT NULL,
    entry_id INTEGER NOT NULL,  -- the search. The row counts for nothing once that is undone.
    which INTEGER NOT NULL,     -- the thing's place among that search's finds
    state TEXT NOT NULL CHECK (state IN ('waiting', 'dismissed', 'noted', 'told')),
    explained INTEGER NOT NULL DEFAULT FALSE,
    PRIMARY KEY (discovery_id, actor_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX finders_by_actor ON finders (actor_id);
CREATE INDEX waiting_finders ON finders (table_id) WHERE state = 'waiting';

-- The rooms whose cards have **My result**.
CREATE TABLE searched_rooms (
    id INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    room TEXT NOT NULL,
    UNIQUE (table_id, room)
) STRICT;

-- A room's card lists its searches, however many other rolls have been made.
CREATE INDEX ledger_searches ON ledger (table_id)
    WHERE sight != 'unseen' AND json_valid(record) AND json_extract(record, '$.type') = 'look';
