"""What `/forget` asks, and what it and `crowbar erase` report."""

from discord import ButtonStyle

from bot.cards.buttons import Action, Button
from bot.cards.card import PrivateCard
from bot.model.results import SOMEONE, Erased
from bot.text import listed, plural

_QUESTION = f"""\
Forget you, in **every** server and DM? This cannot be undone.
- Your characters, NPCs included, are deleted, with your name and id.
- Your rolls stay in other people's logs as “{SOMEONE}”, without their labels.
- A table that only you have used is deleted, with any dungeon in it. `/door export` saves one.
- You lose every GM's seat that you hold by name. Where you are the last GM, the secrets stay \
locked until a member with Manage Server seats another, and outside a server for good. \
To hand over, `/gm add` the next GM first.
- Messages already posted in Discord stay, and so does your name in a GM's own notes."""

UNFINISHED = (
    "Crowbar could not finish forgetting you, because the database is {}. "
    "It will when it next starts, or you can give `/forget` again."
)


def question(asked: int, seal: int) -> PrivateCard:
    """The card that asks a user to confirm `/forget`."""
    yes = Button("Yes, forget me", Action.FORGET, asked, ButtonStyle.danger, seal)
    return PrivateCard(_QUESTION, buttons=[yes, Button("Cancel", Action.CANCEL, asked)])


def forgotten(erased: Erased) -> PrivateCard:
    """The card that tells a user that they have been forgotten.

    It counts no entries or tables, since a GM's hidden rolls would be among them.
    """
    return PrivateCard(
        f"Crowbar has forgotten you, and deleted {plural(erased.characters, 'saved character')}. "
        "If you play again, you start afresh."
    )


def report(erased: Erased) -> str:
    """What `crowbar erase` prints for the host about what it removed."""
    counts = {
        plural(erased.characters, "saved character"): erased.characters,
        plural(erased.seats, "GM seat"): erased.seats,
        plural(erased.tables, "table"): erased.tables,
        plural(erased.entries, "log entry", "log entries"): erased.entries,
    }
    deleted = [words for words, count in counts.items() if count]
    lines = [f"Deleted {listed(deleted)}."] if deleted else []
    if erased.reworded:
        entries = plural(erased.reworded, "log entry", "log entries")
        lines.append(f"Took the user's names and id out of {entries}.")
    if erased.places:
        lines.append(f"Took the user out of {plural(erased.places, 'table')} that others use.")
    if erased.lingers:
        lines.append(
            "Another program is using the database, so old data lingers in its -wal file. "
            "Crowbar empties that file as soon as it can."
        )
    return "\n".join(lines) or "Nothing is stored under that id."
