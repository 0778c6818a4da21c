"""Limits on what is typed and stored. Those on dice are in `rules.dice`."""

from rules.dice.notation import MAX_LABEL

ST = 10_000
STAT = 1_000
NAME = 80
LABEL = MAX_LABEL
NOTE = 1_000
CHARACTERS = 100
DOORS = 1_000
SECRETS = 1_000
SKILLS = 2_000
ATTACKS = 200
SHEET_BYTES = 8 * 2**20
SHEET_DEPTH = 64
SHEET_ELEMENTS = 400_000
