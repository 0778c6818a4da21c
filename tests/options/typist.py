"""Typing a line at a fresh table, and telling whether it did what another line does."""

import json
import re
from typing import NamedTuple

import pytest

from bot.cards.card import Action, read_id
from bot.demo.client import Entered
from tests.reference import REFERENCE
from tests.sheets.samples import armed

_HERO = "/character set name:Vryce the Bold st:14 dx:12 iq:10 ht:11 will:12 per:13 fp:12 skill:+1"
_TIRING = "/fp change:-5"
# What the player has typed at the table, after any import.
_SCENES = {
    "tired": [_TIRING],
    "hero": [_HERO],
    "archer": [_HERO, "/character set skills:Bow 14, Fast-Draw (Arrow) 13"],
    "weary": [_HERO, _TIRING],
    "keeper": [_HERO, _TIRING],
}


class Typist(NamedTuple):
    game: object
    user: object
    table: object

    def type(self, line):
        return self.game.type(self.user, line, at=self.table)

    def paste(self, line):
        return self.game.type(self.user, line, at=self.table, entered=Entered.PASTED)

    def thumb(self, line):
        return self.game.type(self.user, line, at=self.table, entered=Entered.ON_A_PHONE)


async def typist(game, who):
    """New people at a new table, so that one game serves several tries."""
    if who in ("thief", "tired") and REFERENCE is None:
        pytest.skip("CROWBAR_REFERENCE is unset: no third-party sheets")
    table = game.guild.create_text_channel("table")
    gm, player = (Typist(game, game.table.join(name), table) for name in ("GM", "Alice"))
    await gm.type("/gm claim")
    if who in ("thief", "tired", "armed"):
        data = json.dumps(armed()).encode()
        if who != "armed":
            data = (REFERENCE / "sheets" / "v5_exceptional_gnomish_thief.gcs").read_bytes()
        await game.send(player.user, "character import", {"file": ("a.gcs", data)}, at=table)
    for line in _SCENES.get(who, ()):
        await player.type(line)
    if who == "keeper":
        await gm.type("/door add name:Crypt of Kings lock:heavy")
        await gm.type("/door add name:Oak door stuck:yes")
        await gm.type("/door show name:Oak door")
    return gm if who in ("gm", "keeper") else player


def meanings(answer):
    return [label for label, each in answer.buttons.items() if read_id(each)[0] == Action.MEANT]


async def effect(game, action, shown=None):
    """The answer, and what it rolled and showed. None if it was only a private word."""
    before, sizes, randint = game.dump(), [], game.dice.randint
    game.dice.randint = lambda low, high: sizes.append(high) or randint(low, high)
    answer = await action
    game.dice.randint = randint
    if answer.result.modal:
        return answer, [answer.form.title]
    confirms = "Cancel" in answer.buttons
    only_words = answer.private and not (answer.title or answer.message.attachments or confirms)
    if only_words and (game.dump(), sizes) == (before, []):
        return answer, None
    return answer, [sizes, *map(shown or _shown, answer.cards)]


def _shown(card):
    # A check by name says more than the same check by number.
    if card.title and card.title.endswith(("succeeds", "fails")):
        return card.private, card.fields
    return card.private, re.sub(r"<@\d+>", "@", card.text)


def without_labels(card):
    """What a card shows of its dice and their result, whatever the roll is called."""
    return card.private, card.fields, re.findall(r"^`[^`]+`|hidden roll", card.text, re.MULTILINE)


async def outcome(game, who, line, means, send=Typist.type, *, shown=None):
    """`ran`, `asked` if one tap then does it, `refused`, or `misread`. Every button must work."""
    wanted = None
    if means != "asks":
        answer, wanted = await effect(game, (await typist(game, who)).type(means), shown)
        assert wanted, answer
    person = await typist(game, who)
    answer, got = await effect(game, send(person, line), shown)
    if got:
        return "ran" if got == wanted else "misread", answer
    effects = []
    for tap, label in enumerate(meanings(answer)):
        if tap:
            person = await typist(game, who)
            answer = await send(person, line)
        pressed, got = await effect(game, game.press(person.user, answer, label), shown)
        assert got or meanings(pressed) or pressed.menu, f"{label} does nothing: {pressed}"
        effects.append(got)
    is_a_tap_away = wanted in effects if wanted else bool(effects)
    return "asked" if is_a_tap_away else "refused", answer
