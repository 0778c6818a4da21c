"""Damage that takes a character to work out, such as `sw+2 cut`, and the option of `/bash`."""

import re

from bot.model import limits
from bot.model.params import SheetDamage
from bot.options.rolls.spoken import Spellings, respelled, with_dice_in_figures
from bot.options.rolls.targets import RollText
from bot.parsing.option import Suggestions
from bot.parsing.passage import LineContext
from bot.parsing.readings import Reading
from rules.dice.keyboard import plain
from rules.dice.words import Words
from rules.gurps import Damage

_ANY_ST = Damage(1)
_BASIC_DAMAGE_FIRST: Spellings = {
    r"^(\d+d6?(?: ?[-+] ?\d+)?) ?(?:\+|plus) ?(sw(?:ing)?|thr(?:ust)?)\b": r"\2+\1",  # 1d+thr
    r"^(sw(?:ing)?|thr(?:ust)?) plus ": r"\1+",
}
_BY_NAME = re.compile(
    r"(?P<after>[^#]+) (?:damage|dmg)|(?:damage|dmg) (?:with |for )?(?:my )?(?P<before>.+)"
)
_WITH = re.compile(r"^(?:with |using )?(?:my |an? |the )?(?=\S)", re.IGNORECASE)
_THE_DOOR = re.compile(
    r"(?:(?:it|the door|down|in|open)\b[ ,.]*)+(?:for )?(?=$|with |using |\d|sw|thr)"
)


class DamageText(RollText[str]):
    """The option of `/bash`: damage, or an attack by name. It takes a sheet to tell which."""

    most = limits.LABEL

    def __init__(self, description: str, suggestions: Suggestions) -> None:
        super().__init__(description, lambda text: _WITH.sub("", text), suggestions)

    def whole(self, text: str, line: LineContext) -> list[Reading]:
        if door := _THE_DOOR.match(plain(text)):
            text = text[door.end() :]
        if not self.is_stored(text, line):
            text = _in_notation(with_dice_in_figures(text))
        return super().whole(text, line) if text else [Reading()]


def damage_from_st(text: str) -> tuple[str, str] | None:
    """Return the swing or thrust damage that `text` starts with, and the rest, if it has any."""
    if not re.match(r"(?:\d+d[-+\d ]*(?:plus )?)?(?:sw|thr)", plain(text)):
        return None
    text = _in_notation(text)
    found = Damage.leading(text, _ANY_ST, _ANY_ST) if text[0].isalpha() else None
    return found and (text.removesuffix(found[1]).strip(), found[1].lstrip(",:; "))


def sheet_damage(text: str) -> SheetDamage | None:
    """Return the damage that `text` asks for, if it is `axe damage` or such as `sw+2 cut`."""
    if found := _BY_NAME.fullmatch(plain(text)):
        return SheetDamage(text[slice(*found.span(found.lastgroup or 0))])
    return SheetDamage(text) if damage_from_st(text) else None


def _in_notation(text: str) -> str:
    """Return `text` with damage that is said in words, such as `swing plus two`, as `swing+2`."""
    in_figures = Words.read(text).sub("MODIFIER", lambda modifier: f" {modifier.signed:+}")
    return respelled(in_figures, _BASIC_DAMAGE_FIRST)
