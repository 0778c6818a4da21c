"""The GM's own cards: prepared doors, settings and confirmations."""

from discord import ButtonStyle

from bot.cards import status, words
from bot.cards.buttons import Action, Button, pager
from bot.cards.card import Colour, Drawing, Field, PrivateCard, sentence
from bot.model.answers import DoorList, PreparedDoor, SettingsShown
from bot.model.settings import Delivery, System
from bot.text import escape

UNDELIVERED = PrivateCard(
    "A card for the GM could not be delivered. Nothing is lost: it is behind its **GM view** "
    "button and in `/log`. Check that you accept DMs, or that the channel in `/gm settings` "
    "exists, is private and lets Crowbar post."
)
_QUESTIONS = {
    Action.RESET: (
        "Start a fresh game? Attempts, fatigue and what there is to find are cleared, and "
        "prepared doors are shut and out of sight again. Seats, settings and the log stay."
    ),
    Action.ERASE: (
        "Delete all of this table's data: its log, doors, secrets, settings and GM seats? "
        "This cannot be undone. Saved characters belong to their players, and stay."
    ),
}


def door(prepared: PreparedDoor, done: str) -> PrivateCard:
    fields = [words.passage("Your note", prepared.note)] if prepared.note else []
    lines = [f"{sentence(prepared.description)}.", f"{sentence(_standing(prepared))}."]
    footer = "" if prepared.shown else "Players learn of it when you /door show it."
    title = f"{done}: {words.name(prepared.name)}"
    return PrivateCard(drawing=Drawing(title, lines, fields, Colour.SCREEN, footer))


def doors(page: DoorList) -> PrivateCard:
    lines = [
        f"**{escape(each.name, 90)}**: {each.description}; {_standing(each)}"
        + (f" · {escape(each.note, 60)}" if each.note else "")
        for each in page.doors
    ]
    drawing = Drawing(
        "Prepared doors", lines or ["None. `/door add` prepares one."], colour=Colour.SCREEN
    )
    return PrivateCard(
        drawing=drawing,
        buttons=pager(Action.DOOR_PAGE, page.number, more=page.more, back="Back", forward="More"),
    )


def _standing(prepared: PreparedDoor) -> str:
    strength = "secret strength" if prepared.secret else "known strength"
    return f"{prepared.state}, {strength}, {'shown' if prepared.shown else 'not shown yet'}"


def settings(shown: SettingsShown) -> PrivateCard:
    table = shown.settings
    rows: list[tuple[str, object, str]] = [
        ("system", table.system, "what door buttons and help use")
    ]
    rows.append(("method", table.method, "how feats and searches are rolled"))
    rows.append(("test", table.test, "the number a Test must reach"))
    rows.append(("monsters", table.monsters, "monsters come on 3d6 at or under this"))
    if table.system is System.GURPS or table.noise or table.stuck:
        rows.append(("noise", _yes(table.noise), "a failed `/force` brings a monster check"))
        rows.append(("stuck", _yes(table.stuck), "stuck doors give way to `/force`, noisily"))
    where = f"to <#{table.channel}>" if table.delivery is Delivery.CHANNEL else "to you"
    rows.append(("delivery", table.delivery, f"how hidden results get {where}"))
    rows.append(("screen", _yes(table.screen), "your own rolls are hidden unless you say"))
    lines = [f"`{name}` **{value}**: {meaning}" for name, value, meaning in rows]
    footer = "This thread follows its channel until you change a setting here." * shown.inherited
    fields = [Field("GMs", status.seats(shown.seats), inline=False)]
    return PrivateCard(drawing=Drawing("Table settings", lines, fields, Colour.SCREEN, footer))


def confirmation(action: Action, ref: int) -> PrivateCard:
    yes = Button(f"Yes, {action}", action, ref, ButtonStyle.danger)
    return PrivateCard(_QUESTIONS[action], buttons=[yes, Button("Cancel", Action.CANCEL, ref)])


def _yes(on: bool) -> str:
    return "yes" if on else "no"
