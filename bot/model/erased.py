"""What was removed, when a user was forgotten or a channel erased."""

from dataclasses import dataclass

NOBODY = 0
SOMEONE = "Someone"
"""These stand for a forgotten user's id and names."""


@dataclass(slots=True)
class Erased:
    characters: int = 0
    seats: int = 0
    tables: int = 0
    entries: int = 0
    """Deleted, with their tables."""
    reworded: int = 0
    """Entries that stay, in other people's games."""
    places: int = 0
    """Tables that stay, without the user."""
    lingers: bool = False
    """Another program was reading the database, so its -wal file could not be emptied."""
