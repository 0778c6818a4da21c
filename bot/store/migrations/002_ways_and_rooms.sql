-- A door is a spec and a condition. Its rooms are repeated beside the spec, to be indexed.
ALTER TABLE doors RENAME COLUMN obstacle TO spec;
ALTER TABLE doors ADD COLUMN condition TEXT NOT NULL DEFAULT '{}';
ALTER TABLE doors ADD COLUMN room TEXT;
ALTER TABLE doors ADD COLUMN other_room TEXT;
UPDATE doors SET
    spec = json_set(spec, '$.secret', json(iif(secret, 'true', 'false')), '$.note', note),
    condition = json_object('state', state);
ALTER TABLE doors DROP COLUMN secret;
ALTER TABLE doors DROP COLUMN note;
ALTER TABLE doors DROP COLUMN state;
CREATE INDEX doors_by_room ON doors (table_id, room) WHERE room IS NOT NULL;
CREATE INDEX doors_by_other_room ON doors (table_id, other_room) WHERE other_room IS NOT NULL;

ALTER TABLE tries RENAME COLUMN system TO way;

ALTER TABLE tables ADD COLUMN room TEXT;    -- where the party is
ALTER TABLE tables ADD COLUMN began INTEGER NOT NULL DEFAULT 0; -- the interaction that last reset it

CREATE TABLE features (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    room_key TEXT NOT NULL,
    key TEXT NOT NULL,
    room TEXT NOT NULL,
    feature TEXT NOT NULL,
    UNIQUE (table_id, room_key, key)
) STRICT;

-- Others' roles cannot be looked up, so this is the seated role that a user last had.
ALTER TABLE players ADD COLUMN gm_role INTEGER;
UPDATE players SET gm_role = (
    SELECT who_id FROM seats JOIN tables ON seats.table_id IN (tables.id, tables.parent_id)
    WHERE tables.id = players.table_id AND is_role ORDER BY seats.table_id = tables.id DESC
) WHERE is_gm;
ALTER TABLE players DROP COLUMN is_gm;

-- Set once the owner has played that character here. A GM sees no other sheet.
ALTER TABLE actors ADD COLUMN character_id INTEGER REFERENCES characters ON DELETE CASCADE;
ALTER TABLE actors ADD COLUMN in_party INTEGER; -- NULL unless a GM has said
ALTER TABLE actors ADD COLUMN levels TEXT NOT NULL DEFAULT '{}';
UPDATE actors SET character_id = (
    SELECT played.id FROM players
    JOIN characters chosen ON chosen.id = players.character_id
    JOIN characters played USING (server_id)
    WHERE players.table_id = actors.table_id AND players.user_id = actors.user_id
    AND played.user_id = actors.user_id AND played.key = actors.key
);
CREATE INDEX actors_by_character ON actors (character_id) WHERE character_id IS NOT NULL;
CREATE INDEX actors_by_name ON actors (table_id, key, name);

-- One that was last used as a GM is never played by default where its owner is no GM.
ALTER TABLE characters ADD COLUMN as_gm INTEGER NOT NULL DEFAULT 0;
UPDATE characters SET as_gm = 1
    WHERE user_id IN (SELECT who_id FROM seats WHERE NOT is_role)
    AND NOT EXISTS (SELECT 1 FROM actors WHERE character_id = characters.id AND met);

-- A sheet's long lists are kept last, so that the rest can be read without them.
ALTER TABLE characters ADD COLUMN lists TEXT NOT NULL DEFAULT '{}';
UPDATE characters SET
    lists = json_object('skills', json_extract(sheet, '$.skills')),
    sheet = json_remove(sheet, '$.skills');

ALTER TABLE ledger ADD COLUMN stand_in TEXT;
ALTER TABLE ledger ADD COLUMN trap TEXT;
CREATE INDEX ledger_without_actor ON ledger (table_id, user_id)
    WHERE before IS NOT NULL AND actor_id IS NULL;
-- Finding where a run of unseen entries began takes no longer when the run is long.
ALTER TABLE ledger ADD COLUMN known INTEGER AS (sight != 'unseen' OR revealed > 0);
ALTER TABLE ledger ADD COLUMN way TEXT AS (json_extract(before, '$.door.system'));
DROP INDEX ledger_to_undo;
CREATE INDEX ledger_to_undo ON ledger (actor_id, known) WHERE before IS NOT NULL;
CREATE INDEX ledger_by_way ON ledger (actor_id, door_id, way, known) WHERE before IS NOT NULL;

CREATE TABLE alerts (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    user_id INTEGER NOT NULL,   -- 0 for whichever GM seated by role comes first
    ref INTEGER NOT NULL,
    PRIMARY KEY (table_id, user_id, ref)
) STRICT, WITHOUT ROWID;

-- A user who is part way to being forgotten, so that the work can be taken up after a crash.
CREATE TABLE forgetting (
    user_id INTEGER NOT NULL,
    table_id INTEGER NOT NULL,  -- one that is still to do; 0 stands for the work as a whole
    name TEXT NOT NULL,         -- one they went by there, or ''
    PRIMARY KEY (user_id, table_id, name)
) STRICT, WITHOUT ROWID;
