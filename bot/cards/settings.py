"""Cards about a table or a user: settings, the party, and confirming what cannot be undone."""

from discord import ButtonStyle

from bot.cards import words
from bot.cards.card import (
    Action,
    Button,
    ButtonMenu,
    Colour,
    Drawing,
    Field,
    PrivateCard,
    PublicCard,
)
from bot.model.results import SOMEONE, Erased, SettingsShown
from bot.model.settings import Delivery, Reset, Seat, System, TableSettings, Tell
from bot.text import escape, name_hash, plural
from rules.oldschool import Method

_QUESTIONS = {
    (Action.RESET, Reset.GAME): (
        "**Start a fresh game?** Characters start rested, with no attempts. Prepared doors are "
        "mended, shut and out of sight, what was found is hidden again, and a secret with no room "
        "is cleared. Seats, settings and the log stay."
    ),
    (Action.RESET, Reset.ATTEMPTS): (
        "**Clear everyone's counts of attempts, for a new evening?** All else stays as it is."
    ),
    (Action.RESET, Reset.DUNGEON): (
        "**Delete every door, room and secret here?** This cannot be undone, so `/door export` "
        "first if you may want them. The party, seats, settings and the log stay."
    ),
    (Action.ERASE, 0): (
        "**Delete all of this table's data?** That is its log, doors, secrets, settings and seats. "
        "This cannot be undone. Saved characters belong to their players, and stay."
    ),
    (Action.UNSEAT, 0): (
        "That is the last GM's seat, and this table holds secrets. Once it is empty, only a member "
        "with Manage Server can fill it again. To hand over, `/gm add` the next GM first."
    ),
}
RESET_DONE = {
    Reset.GAME: "The GM has started a fresh game at this table.",
    Reset.ATTEMPTS: "The GM has cleared the counts of attempts.",
    Reset.DUNGEON: "The GM has cleared this table's doors and rooms.",
}
SETTING_CHANGES: dict[str, dict[str, object]] = {
    "Play GURPS": {"system": System.GURPS},
    "Play old-school rules": {"system": System.PERCENTILE},
    "Roll feats and searches on d100": {"method": Method.PERCENTILE},
    "Roll feats and searches by die size": {"method": Method.DIE},
    "Roll feats and searches as a Test": {"method": Method.TEST},
    "Monsters on 6: fairly safe": {"monsters": 6, "monsters_die": None},
    "Monsters on 9": {"monsters": 9, "monsters_die": None},
    "Monsters on 12": {"monsters": 12, "monsters_die": None},
    "Monsters on 15: infested": {"monsters": 15, "monsters_die": None},
    "Monsters on 1 in 6": {"monsters": 1, "monsters_die": 6},
    "Noise brings a monster check": {"noise": True},
    "Noise brings no monster check": {"noise": False},
    "Stuck doors give way": {"stuck": True},
    "Stuck doors hold": {"stuck": False},
    "Pass on finds myself": {"tell": Tell.GM},
    "Tell finders at once": {"tell": Tell.AUTO},
    "Hidden results: keep them under GM view": {"delivery": Delivery.BUTTON},
    "Hidden results: send them by DM": {"delivery": Delivery.DM},
    "Hidden results: send only alerts by DM": {"delivery": Delivery.ALERTS},
    "Hide my rolls": {"screen": True},
    "Show my rolls": {"screen": False},
}
"""The choices of the settings card's menu, by their labels."""
_FORGET_QUESTION = f"""\
Forget you, in **every** server and DM? This cannot be undone.
- Your characters, NPCs included, are deleted, with your name and id.
- Your rolls stay in other people's logs as “{SOMEONE}”, without their labels.
- A table that only you have used is deleted, with any dungeon in it. `/door export` saves one.
- You lose every GM's seat that you hold by name. Where you are the last GM, the secrets stay \
locked until a member with Manage Server seats another, and outside a server for good. \
To hand over, `/gm add` the next GM first.
- Messages already posted in Discord stay, and so does your name in a GM's own notes."""

NOT_YET_FORGOTTEN = (
    "Crowbar could not finish forgetting you, because the database is {}. "
    "It will when it next starts, or you can give `/forget` again."
)


def settings(shown: SettingsShown) -> PrivateCard:
    table = shown.settings
    die = f"a d{table.monsters_die}" if table.monsters_die else "3d6"
    rating = words.monster_rating(table.monsters, table.monsters_die)
    where = f"to <#{table.channel}>" if table.delivery is Delivery.CHANNEL else "to you"
    rows: list[tuple[str, object, str]] = [
        ("system", table.system, "What door buttons and help use"),
        ("method", table.method, "How old-school feats and searches are rolled"),
        ("test", words.number(table.test), "The number that a Test must reach"),
        ("monsters", rating, f"They come on {die}, at or under {words.number(table.monsters)}"),
        ("noise", _yes_or_no(table.noise), "Bashing or failed forcing brings a monster check"),
        ("stuck", _yes_or_no(table.stuck), "Stuck doors give way to a failed roll, noisily"),
        ("tell", table.tell, "Who passes on what a search finds"),
        ("delivery", table.delivery, f"How hidden results get {where}"),
        ("screen", _yes_or_no(table.screen), "Your own rolls are hidden unless you say"),
    ]
    lines = words.warnings(shown.warnings)
    lines += [f"`{name}` **{value}**\n-# {meaning}" for name, value, meaning in rows]
    footer = "For another number or a channel, type it: /gm settings test:12 #gm-only"
    if shown.inherited:
        footer = f"This thread follows its channel until you change a setting here.\n{footer}"
    fields = [Field("GMs", words.mentions(shown.seats), inline=False)]
    drawing = Drawing("Table settings", lines, fields, Colour.SCREEN, footer)
    return PrivateCard(drawing=drawing, menus=[_changes_to(table)])


def _changes_to(table: TableSettings) -> ButtonMenu:
    """The menu of the choices that would change a table's settings."""
    choices = [
        Button(label, Action.SETTING, name_hash(label))
        for label, changes in SETTING_CHANGES.items()
        if any(getattr(table, name) != value for name, value in changes.items())
    ]
    return ButtonMenu("Change a setting", choices)


def _yes_or_no(on: bool) -> str:
    return "yes" if on else "no"


def confirmation(action: Action, ref: int, which: int = 0) -> PrivateCard:
    """The card that asks a GM to confirm a reset, an erasure or giving up the last seat."""
    yes = Button(f"Yes, {action}", action, ref, ButtonStyle.danger, int(which))
    cancel = Button("Cancel", Action.CANCEL, ref)
    return PrivateCard(_QUESTIONS[action, which], buttons=[yes, cancel])


def seated(seat: Seat) -> PublicCard:
    return PublicCard(f"{seat.mention} is now a GM at this table.")


def unseated(seat: Seat) -> PublicCard:
    return PublicCard(f"{seat.mention} is no longer a GM at this table.")


def roster(members: list[tuple[str, int]]) -> PrivateCard:
    if members:
        lines = [f"**{escape(name)}**: <@{user_id}>" for name, user_id in members]
        footer = "To roll for one of them, add character to your command."
    else:
        lines = ["Nobody yet. A character joins when a player chooses it or rolls with it here."]
        footer = ""
    title = words.list_title("The party", members)
    return PrivateCard(drawing=Drawing(title, lines, colour=Colour.SCREEN, footer=footer))


def confirm_forgetting(asked: int, seal: int) -> PrivateCard:
    yes = Button("Yes, forget me", Action.FORGET, asked, ButtonStyle.danger, seal)
    return PrivateCard(_FORGET_QUESTION, buttons=[yes, Button("Cancel", Action.CANCEL, asked)])


def forgotten(erased: Erased) -> PrivateCard:
    """The card that tells a user that they have been forgotten.

    It counts no entries or tables, since a GM's hidden rolls would be among them.
    """
    return PrivateCard(
        f"Crowbar has forgotten you, and deleted {plural(erased.characters, 'saved character')}. "
        "If you play again, you start afresh."
    )
