"""Options that say what to roll, and may run on into a label."""

import re

from bot.errors import Refusal
from bot.model import limits
from bot.model.orders import Against
from bot.options.reader import Options, Suggestions
from bot.options.text import FreeText, doubt_of_name, refuse_if_meant_hidden, trailing_flags
from bot.text import quote
from rules import dice
from rules.dice.keyboard import plain

_HIDDEN_BESIDE_DICE = re.compile(r"^hidden\b[\s,]*|[\s,]hidden\s*(?=#)")
_MODIFIER = re.compile(r"\s*(?:(\+|\bplus\b)|-|\bminus\b)\s*(\d{1,9})\b")
_TARGET = re.compile(
    rf"""
    (?P<name>.*?) [\s,:]*
    (?: (?P<level> ^-?\d{{1,9}}\b | (?<=[\s,:])\d{{1,9}}\b ) | (?={_MODIFIER.pattern}) | $ )
    (?P<modifiers> (?:{_MODIFIER.pattern})* )
    [\s,:]* (?P<words>.*)
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(r"(?<![\w-])[-+]?\d+(?!\w)|\+\s*\d")
_VERSUS = re.compile(r"\s+(?:vs\.?|versus|against)(?:\s+|$)")


class Notation(FreeText[dice.Expression]):
    def __init__(self, description: str, suggestions: Suggestions) -> None:
        super().__init__(description, dice.parse, suggestions)

    def take(self, text: str, options: Options) -> None:
        if found := _HIDDEN_BESIDE_DICE.search(plain(text)):
            options.put(options.declared["hidden"], True)
            text = f"{text[: found.start()]} {text[found.end() :]}"
        expression = dice.parse(text)
        options.put(self, expression)
        if label := expression.label:
            options.declared["label"].take(label, options)
            if not text.removesuffix(label).rstrip().endswith("#"):
                refuse_if_meant_hidden(label, options)


class Target(FreeText[Against]):
    """`12`, `Ogre 12`, `DX-2 climb` or `Hidden Lore (Demons)`. Only its last words can be bare."""

    def __init__(
        self, description: str, suggestions: Suggestions, *, required: bool = False
    ) -> None:
        super().__init__(description, _against, suggestions, required=required)

    def take(self, text: str, options: Options) -> None:
        if "second" in options.declared and (versus := _VERSUS.search(plain(text))):
            if other := text[versus.end() :]:
                options.declared["second"].take(other, options)
            text = text[: versus.start()]
        text, flags = trailing_flags(text, options)
        for flag in flags:
            options.put(flag, True)
        against = _against(self.within(limits.LABEL, text))
        refuse_if_meant_hidden(against.words, options)
        for words in (against.words, against.name if against.level is not None else ""):
            if doubt := doubt_of_name(words, options):
                raise Refusal(doubt)
        options.put(self, against)


def _against(text: str) -> Against:
    found = _TARGET.fullmatch(plain(text).rstrip(". "))
    assert found, "every part of the pattern is optional"
    name, words = (text[slice(*found.span(part))] for part in ("name", "words"))
    level = int(found["level"]) if found["level"] else None
    modifier = sum(
        int(n) * (1 if plus else -1) for plus, n in _MODIFIER.findall(found["modifiers"])
    )
    if abs(level or 0) > limits.ST or abs(modifier) > limits.STAT:
        raise Refusal(
            f"The limit is {limits.ST:,} for a target and ±{limits.STAT:,} for a modifier."
        )
    if level is None and not name:
        raise Refusal(f"{quote(text)} is no target. Give a number, an attribute or a skill.")
    if _NUMBER.search(plain(f"{name} {words}")):
        raise Refusal(
            f"There is a stray number in {quote(text)}. "
            "Write `12`, `12+2` or, in a contest, `12 vs 14`."
        )
    # GURPS writes a level as Broadsword-14, and a penalty as Stealth-2.
    if (
        level is None
        and re.fullmatch(r"-\d\d", found["modifiers"])
        and found.start("modifiers") == len(name)
    ):
        return Against(text, name, -modifier, 0, words, hyphened=True)
    return Against(text, name, level, modifier, words)
