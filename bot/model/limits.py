"""Limits on what is typed and stored. Those on dice are in `rules.dice`."""

from rules.dice.notation import MAX_LABEL

# The largest numbers.
ST = 10_000
STAT = 1_000

# The longest texts, in characters.
NAME = 80
NAME_AND_ROOM = 2 * NAME + len(" ()")
LABEL = MAX_LABEL
NOTE = 1_000

# How many things are kept.
CHARACTERS = 100
SKILLS = 2_000
ATTACKS = 200
DOORS = 1_000
SECRETS = 1_000
ROOMS = 1_000  # That have a text or a note.
IN_A_ROOM = 50
FINDS = 10_000  # In one game. The oldest is then forgotten.
FINDS_IN_A_PLACE = 250  # More than can be prepared in one room.
RECENT_DOORS = 2_000  # An unnamed door is dropped once this many others have come after it.

# The work of one command.
ROLLS = 5  # Different rolls in one line, such as an attack and its damage.
AT_ONCE = 40  # Characters in one command, so that every result fits on a card.
PARTY_BULK = 150_000  # See `Sheet.bulk`: 40 sheets, each with 60 skills and 6 attacks.
SUGGESTED_LETTERS = 20_000  # Autocomplete reads this much of the names on a sheet.

# What a card shows.
LISTED = 200  # Nothing limits how many people roll at a table, so lists of them stop here.
MEANINGS = 5  # The most choices that one question offers.
BUTTON = 32  # The characters of a button's label that a phone shows.
DOORS_WITH_BUTTONS = 20  # On a room's card, which leaves a row for Search.
DOORS_IN_MENUS = 100  # Under a bare `/door show`.
LIKE_BUTTONS = 10_000  # How many buttons of one kind a card's ids can tell apart.
LOG_PAGES = 1_000

# Uploaded files.
DUNGEON_BYTES = 3 * 2**20
SHEET_BYTES = 8 * 2**20
SHEET_DEPTH = 64
SHEET_ELEMENTS = 400_000
READER_BYTES = 300 * 2**20  # The memory of the process that reads a file.

AN_HOUR_OF_IDS = 3_600_000 << 22  # A Discord id starts with its time in milliseconds.
