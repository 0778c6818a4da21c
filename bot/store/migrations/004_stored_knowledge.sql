-- Every change of schema is here. `format_4.py` then converts the JSON, in the same transaction.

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
