-- Every change of schema is here. `format_4.py` then converts the JSON, in the same transaction.

-- How many doors a GM has improvised in this game. Such a door has a name, but no key.
ALTER TABLE tables ADD COLUMN improvised INTEGER NOT NULL DEFAULT 0;

-- The levels that format 2 kept apart join the other typed stats.
UPDATE actors SET stats = json_set(stats, '$.levels', json(levels)) WHERE levels != '{}';
ALTER TABLE actors DROP COLUMN levels;
