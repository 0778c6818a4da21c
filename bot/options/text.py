"""Free text: names, labels and notes.

It is not searched for bare words, since a door may be called Hidden Vault. But where it may have
swallowed an option it is questioned, because a lost `hidden` makes a secret public.
"""

import re
from collections.abc import Iterable
from typing import TypeVar

from bot.errors import Refusal
from bot.model import limits
from bot.model.orders import Name
from bot.options.kinds import Flag
from bot.options.reader import Option, Options, Suggestions
from bot.text import nearest, quote, tidy
from rules.dice.keyboard import plain

T = TypeVar("T")

_LAST_WORD = re.compile(r"(?:^|[\s,;(\[])[(\[]?([a-z]+)[.,;!)\]]*$")
_KEY = re.compile(r"\b([a-z]+)\s*:")
_NO_PART_OF_A_NAME = re.compile(r"\b[a-z]+:\S+|(?<=\s)[-+]\d+$|\b(?:st|dx|iq|ht|fp|str) \d+\b")
_MEANS_HIDDEN = re.compile(r"hidden\b|(?i:(secret(ly)?|private(ly)?|whisper|blind|gm)($|:)|hide:)")


class FreeText(Option[T]):
    def within(self, limit: int, text: str) -> str:
        """`text` without its quotes."""
        text = text[1:-1].strip() if _quoted(text) else text
        if not text:
            raise self.needs_a_value()
        if len(text) > limit:
            raise Refusal(f"`{self.name}` is too long: the limit is {limit:,} characters.")
        return text


class Note(FreeText[str]):
    def __init__(self, description: str, suggestions: Suggestions = ()) -> None:
        super().__init__(description, str, suggestions)

    def read_alone(self, text: str) -> str:
        return self.within(limits.NOTE, tidy(text))

    def take(self, text: str, options: Options) -> None:
        options.put(self, self.within(limits.NOTE, text))


class Named(FreeText[Name]):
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

    def read_alone(self, text: str) -> Name:
        return Name(self.within(self._most, tidy(text)))

    def take(self, text: str, options: Options) -> None:
        options.put(self, Name(self.within(self._most, text), doubt_of_name(text, options)))


class Label(FreeText[str]):
    def __init__(self, description: str) -> None:
        super().__init__(description, str)

    def take(self, text: str, options: Options) -> None:
        rest, flags = trailing_flags(text, options)
        if flags and not rest:
            for flag in flags:
                options.put(flag, True)
        elif doubt := _doubt(text, options):
            raise Refusal(doubt)
        else:
            options.put(self, self.within(limits.LABEL, text))


def trailing_flags(text: str, options: Options) -> tuple[str, list[Flag]]:
    flags = []
    while found := _LAST_WORD.search(plain(text)):
        flag = options.bare_words.get(found[1])
        if not isinstance(flag, Flag):
            break
        flags.append(flag)
        text = text[: found.start()].rstrip(" ,;")
    return text, flags


def refuse_if_meant_hidden(words: str, options: Options) -> None:
    """For words that run on from a roll, where an option is as likely as a label."""
    found = _MEANS_HIDDEN.match(words)
    if found and trailing_flags(words, options)[0] and options.given.get("hidden") is None:
        raise Refusal(
            _question(f"Did you mean `hidden` by {quote(found[0])}? If so, type `hidden:yes`.")
        )


def doubt_of_name(text: str, options: Options) -> str | None:
    if doubt := _doubt(text, options):
        return doubt
    if not _quoted(text) and (stray := _NO_PART_OF_A_NAME.search(plain(text))):
        return _question(
            f"{quote(stray[0])} would become part of a name. Options go as `key:value`."
        )
    return None


def _doubt(text: str, options: Options) -> str | None:
    if _quoted(text):
        return None
    if flags := trailing_flags(text, options)[1]:
        word = flags[0].name
        return _question(
            f"{quote(text)} ends in `{word}`, which is ambiguous. "
            f"For the option, type `{word}:yes`."
        )
    suspects: list[tuple[str, Iterable[str]]] = [
        (word, options.keys) for word in _KEY.findall(plain(text))
    ]
    if "hidden" in options.declared and (last := _LAST_WORD.search(plain(text))):
        suspects.append((last[1], ["hidden"]))
    for word, known in suspects:
        if (match := nearest(word, known, 0.82)) and match[0] == word[0]:
            return _question(f"Did you mean `{match}` by {quote(word)}?")
    return None


def _question(text: str) -> str:
    return f"{text} If it is only text, put the whole text in quotes."


def _quoted(text: str) -> bool:
    ends = plain(text[:1] + text[-1:])
    return len(text) > 2 and ends in ('""', "''") and ends[0] not in plain(text[1:-1])
