"""Options that are not a plain value: bare words, free text, dice, and Discord's pickers."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from bot.errors import Refusal
from bot.model import limits
from bot.model.orders import Against, Name
from bot.options import values
from bot.options.reader import Option, Options, Suggestions, Unreadable
from bot.text import nearest, quote
from rules import dice
from rules.dice.keyboard import plain

T = TypeVar("T")

_LAST_WORD = re.compile(r"(?:^|[\s,;(\[])[(\[]?([a-z]+)[.,;!)\]]*$")
_STRAY_KEY = re.compile(r"\b([a-z]+)\s*:")
_STARTS_WITH_NUMBER = re.compile(r"^\d+\b")
_HOLDS_NUMBER = re.compile(r"(?<![\w-])[-+]?\d+(?!\w)|\+\s*\d")
_MODIFIER = re.compile(r"\s*([-+])\s*(\d{1,9})\b")
_LEVEL = re.compile(
    rf"(?:(.*?[^-+\s,:])[\s,:]+)??(-?\d{{1,9}})((?:{_MODIFIER.pattern})*)(?:\s+(\D+))?"
)


class Flag(Option[bool]):
    """A yes/no option whose name is also a bare word."""

    def __init__(
        self,
        description: str,
        read: Callable[[str], bool] = values.yes_or_no,
        aliases: Sequence[str] = (),
    ) -> None:
        super().__init__(description, read, ("yes", "no"), aliases=aliases)

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self.bare = name, (name, *self.aliases)
        read = self.read
        self.read = lambda text: text in self.bare or read(text)

    def offers(self, word: str) -> bool:  # noqa: ARG002
        return False


class Picked(Option[T]):
    """Chosen in Discord's own picker."""

    def __init__(self, description: str, kind: Any, *, required: bool = True) -> None:
        super().__init__(description, self._typed, required=required)
        self.kind = kind

    def _typed(self, _: str) -> T:
        raise Unreadable("a choice from Discord's own list")


class Note(Option[str]):
    """Free text, which is never searched for bare words."""

    def __init__(self, description: str, suggestions: Suggestions = ()) -> None:
        super().__init__(description, str, suggestions)

    def take(self, text: str, options: Options) -> None:
        options.put(self, _within(limits.NOTE, self, _unquoted(text)))


class Named(Option[Name]):
    def __init__(
        self,
        description: str,
        suggestions: Suggestions = (),
        *,
        required: bool = False,
        most: int = limits.NAME,
    ) -> None:
        super().__init__(description, Name, suggestions, required=required)
        self._most = most

    def take(self, text: str, options: Options) -> None:
        options.put(
            self, Name(_within(self._most, self, _unquoted(text)), _doubt(self, text, options))
        )


class Label(Option[str]):
    def __init__(self, description: str) -> None:
        super().__init__(description, str)

    def take(self, text: str, options: Options) -> None:
        rest, flags = _trailing_flags(text, options)
        if flags and not rest:
            for flag in flags:
                options.put(flag, True)
        elif doubt := _doubt(self, text, options):
            raise Refusal(doubt)
        else:
            options.put(self, _within(limits.LABEL, self, _unquoted(text)))


class Notation(Option[dice.Expression]):
    """Dice, whose own label is handed to the command's `label`."""

    _HIDDEN = re.compile(r"^hidden\b[\s,]*|[\s,]+hidden\s*(?=#)")

    def __init__(self, description: str, suggestions: Suggestions) -> None:
        super().__init__(description, dice.parse, suggestions)

    def take(self, text: str, options: Options) -> None:
        if found := self._HIDDEN.search(plain(text)):
            options.put(options.declared["hidden"], True)
            text = f"{text[: found.start()]} {text[found.end() :]}"
        expression = dice.parse(text)
        options.put(self, expression)
        if expression.label:
            options.declared["label"].take(expression.label, options)


class Target(Option[Against]):
    """`12`, `Ogre 12`, `DX-2` or `Hidden Lore (Demons)`. Only its last words can be bare ones."""

    def __init__(
        self, description: str, suggestions: Suggestions, *, required: bool = False
    ) -> None:
        super().__init__(description, _against, suggestions, required=required)

    def take(self, text: str, options: Options) -> None:
        text, flags = _trailing_flags(text, options)
        for flag in flags:
            options.put(flag, True)
        if not text:
            raise self.needs_a_value()
        against = _against(_within(limits.LABEL, self, _unquoted(text)))
        if against.level is not None and (doubt := _doubt(self, against.name, options)):
            raise Refusal(doubt)
        options.put(self, against)


def _against(text: str) -> Against:
    typed = plain(text)
    if found := _LEVEL.fullmatch(typed):
        name = " ".join(text[slice(*found.span(group))] for group in (1, 6) if found[group])
        level, modifiers = int(found[2]), found[3]
    else:
        start = next(
            (
                m.start()
                for m in _MODIFIER.finditer(typed)
                if not _MODIFIER.sub("", typed[m.start() :])
            ),
            len(text),
        )
        name, level, modifiers = text[:start], None, typed[start:]
    modifier = sum(int(sign + digits) for sign, digits in _MODIFIER.findall(modifiers))
    if abs(level or 0) > limits.ST or abs(modifier) > limits.STAT:
        raise Refusal(
            f"The limit is {limits.ST:,} for a target and ±{limits.STAT:,} for a modifier."
        )
    if level is None and not name:
        raise Refusal(f"{quote(text)} is a modifier. Give the number or skill that it changes.")
    if (_STARTS_WITH_NUMBER if level is None else _HOLDS_NUMBER).search(plain(name)):
        raise Refusal(
            f"There is a stray number in {quote(text)}. Give one target, as in `12` or `12+2`."
        )
    return Against(text, name, level, modifier)


def _unquoted(text: str) -> str:
    return text[1:-1].strip() if _quoted(text) else text


def _quoted(text: str) -> bool:
    ends = plain(text[:1] + text[-1:])
    return len(text) > 2 and ends in ('""', "''") and ends[0] not in plain(text[1:-1])


def _within(limit: int, option: Option[Any], text: str) -> str:
    if not text:
        raise option.needs_a_value()
    if len(text) > limit:
        raise Refusal(f"`{option.name}` is too long: the limit is {limit:,} characters.")
    return text


def _trailing_flags(text: str, options: Options) -> tuple[str, list[Flag]]:
    flags = []
    while found := _LAST_WORD.search(plain(text)):
        flag = options.bare_words.get(found[1])
        if not isinstance(flag, Flag):
            break
        flags.append(flag)
        text = text[: found.start()].rstrip(" ,;")
    return text, flags


def _doubt(option: Option[Any], text: str, options: Options) -> str | None:
    """Why `text` may hold an option as well. Guessing wrong could make a secret public."""
    if _quoted(text):
        return None
    in_quotes = f"If it is part of the {option.name}, put the whole {option.name} in quotes."
    if flags := _trailing_flags(text, options)[1]:
        word = flags[0].name
        return (
            f"{quote(text)} ends in `{word}`, which is ambiguous. "
            f"For the option, type `{word}:yes`. {in_quotes}"
        )
    suspects = [(word, options.keys) for word in _STRAY_KEY.findall(plain(text))]
    if "hidden" in options.declared and (last := _LAST_WORD.search(plain(text))):
        suspects.append((last[1], {"hidden": options.declared["hidden"]}))
    for word, known in suspects:
        if (match := nearest(word, known, 0.82)) and match[0] == word[0]:
            return f"Did you mean `{match}` by {quote(word)}? {in_quotes}"
    return None
