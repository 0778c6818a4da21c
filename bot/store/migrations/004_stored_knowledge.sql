-- Every change of schema is here. `format_4.py` then converts the JSON, in the same transaction.

-- How many doors a GM has improvised in this game. Such a door has a name, but no key.
ALTER TABLE tables ADD COLUMN improvised INTEGER NOT NULL DEFAULT 0;
