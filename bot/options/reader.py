"""The one tolerant reader.

Discord ends a value only at the next declared `name:`, so `skill:+1 crowbar` arrives as one value,
and a line typed without Tab arrives whole in its first option. Any value may therefore hold bare
words and further `key:value` pairs.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from itertools import pairwise
from typing import Any, ClassVar, Generic, Self, TypeAlias, TypeVar, cast, overload

from bot.errors import Refusal
from bot.table.table import Table
from bot.text import listed, nearest, quote, tidy
from rules.dice.keyboard import plain

T = TypeVar("T")
Suggestions: TypeAlias = Sequence[str] | Callable[[Table], list[str]]

_COMMAND = re.compile(r"^/[a-z]+(?: [a-z]+)? (?=[a-z]+ ?:)")
_SEPARATOR = re.compile(r"[\s;\"]|(?<!\d),|,(?!\d{3}\b)|\.(?!\S)")
_KEY = re.compile(r"([a-z]+)\s*[:=]")


class Unreadable(Exception):
    """A value is not of its option's kind. The message says what the option takes."""


class Option(Generic[T]):
    """Declared on an `Options` class. On an instance it is the value read, or None."""

    kind: Any = str
    """The type that Discord is told."""

    def __init__(
        self,
        description: str,
        read: Callable[[str], T],
        suggestions: Suggestions = (),
        *,
        aliases: Sequence[str] = (),
        bare: Sequence[str] = (),
        required: bool = False,
    ) -> None:
        self.description, self.read, self.suggestions = description, read, suggestions
        self.aliases, self.bare, self.required = aliases, bare, required
        self.name = ""

    def __set_name__(self, owner: type, attribute: str) -> None:
        """A second name gets a copy. A Python keyword is declared with an underscore: `for_`."""
        name = attribute.removesuffix("_")
        bound = self if self.name in ("", name) else copy(self)
        bound.name = name
        setattr(owner, attribute, bound)

    @overload
    def __get__(self, options: None, owner: type) -> Self: ...
    @overload
    def __get__(self, options: Options, owner: type) -> T | None: ...
    def __get__(self, options: Options | None, owner: type) -> Self | T | None:
        return self if options is None else options.given.get(self.name)

    def take(self, text: str, options: Options) -> None:
        """Read this option's own text, and the bare words among it."""
        words = _SEPARATOR.sub(" ", plain(text)).split()
        own = []
        for position, word in enumerate(words):
            if word in options.bare_words and not (position == 0 and word in self.bare):
                options.bare_words[word].take_word(word, options)
            else:
                own.append(word)
        if own:
            options.put(self, self._read_words(own, options))
        elif self.name not in options.given and self is not next(iter(options.declared.values())):
            # Only the first option catches words that were not meant for it.
            raise self.needs_a_value()

    def read_alone(self, text: str) -> T:
        """The value in a form's blank or a spreadsheet's cell, which holds no other option."""
        typed = " ".join(_SEPARATOR.sub(" ", plain(tidy(text))).split())
        if not typed:
            raise self.needs_a_value()
        try:
            return self.read(typed)
        except Unreadable as takes:
            raise Refusal(f"`{self.name}` takes {takes}, not {quote(text)}.") from None

    def needs_a_value(self) -> Refusal:
        return Refusal(f"`{self.name}` needs a value. {self.description}.")

    def take_word(self, word: str, options: Options) -> None:
        options.put(self, self.read(word))

    def take_picked(self, picked: Any, options: Options) -> None:
        """Take what Discord's own picker gave: a user, a channel or a file."""
        options.given[self.name] = picked

    def offers(self, word: str) -> bool:
        return not callable(self.suggestions) and word in self.suggestions and word[0].isalpha()

    def reads(self, text: str) -> bool:
        try:
            self.read(text)
        except (Unreadable, Refusal):
            return False
        return True

    def _read_words(self, words: list[str], options: Options) -> T:
        typed = " ".join(words)
        try:
            return self.read(typed)
        except Unreadable as unreadable:
            takes = str(unreadable)
        for count in range(min(len(words) - 1, 4), 0, -1):
            if self.reads(" ".join(words[:count])):
                raise options.unknown(words[count:])
        if (
            _KEY.match(typed)
            or words[0] in options.keys
            or nearest(typed, options.bare_words.keys() - self.bare, 0.8)
        ):
            raise options.unknown(words)
        examples = () if callable(self.suggestions) else self.suggestions
        match = nearest(typed, [each for each in examples if each[0].isalpha()])
        hint = f" Did you mean `{self.name}:{match}`?" if match else ""
        raise Refusal(f"`{self.name}` takes {takes}, not {quote(typed)}.{hint}")


class Options:
    """A command's options: the class declares them, and an instance holds one reading."""

    declared: ClassVar[dict[str, Option[Any]]] = {}
    keys: ClassVar[dict[str, Option[Any]]] = {}
    bare_words: ClassVar[dict[str, Option[Any]]] = {}
    _pair: ClassVar[re.Pattern[str]]

    def __init_subclass__(cls) -> None:
        inherited = {
            name: each
            for base in cls.__bases__
            for name, each in getattr(base, "declared", {}).items()
        }
        own = {each.name: each for each in vars(cls).values() if isinstance(each, Option)}
        cls.declared = inherited | own
        options = cls.declared.values()
        cls.keys = {key: each for each in options for key in (each.name, *each.aliases)}
        cls.bare_words = {word: each for each in options for word in each.bare}
        cls._pair = re.compile(rf'"[^"]*"|(?<![^\W\d])({"|".join(cls.keys)})\s*[:=]')

    def __init__(self, values: Mapping[str, object]) -> None:
        self.given: dict[str, Any] = {}
        for name, value in values.items():
            if isinstance(value, str):
                self._read(self.declared[name], tidy(value))
            elif value is not None:
                self.declared[name].take_picked(value, self)

    @classmethod
    def from_blanks(cls, blanks: Mapping[str, str]) -> Self:
        """Each text is one option's value, as in a form or a spreadsheet's row."""
        options = cls({})
        for name, text in blanks.items():
            if tidy(text):
                options.given[name] = cls.declared[name].read_alone(text)
        return options

    def need(self, option: Option[T]) -> T:
        """A value the command cannot do without, in whichever option it was typed."""
        if option.name not in self.given:
            raise option.needs_a_value()
        return cast("T", self.given[option.name])

    def put(self, option: Option[T], value: T) -> None:
        if self.given.setdefault(option.name, value) != value:
            raise Refusal(f"There are two values for `{option.name}`, and they differ. Give one.")

    @classmethod
    def pairs(cls, option: Option[Any], text: str) -> Iterator[tuple[Option[Any], int, int]]:
        """Each option in `text`, which began as `option`'s, with its value's start and end."""
        start = 0
        for found in cls._pair.finditer(plain(text)):
            if found[1]:
                yield option, start, found.start()
                option, start = cls.keys[found[1]], found.end()
        yield option, start, len(text)

    def _read(self, first: Option[Any], text: str) -> None:
        if pasted := _COMMAND.match(plain(text)):
            text = text[pasted.end() :]
        for option, start, end in self.pairs(first, text):
            value = text[start:end].strip(" ,;")
            if value:
                option.take(value, self)
            elif start:
                raise option.needs_a_value()

    def unknown(self, words: list[str]) -> Refusal:
        """Name the first of `words`, and the nearest right form."""
        forms = [quote(form) for form in self._right_forms(words)]
        hint = f" Did you mean {listed(forms, 'or')}?" if forms else ""
        return Refusal(f"{quote(words[0])} is not understood there.{hint}")

    def _right_forms(self, words: list[str]) -> list[str]:
        parts = re.split("[ :=]+", " ".join(words))
        word = parts[0]
        for key, value in pairwise([*parts[:2], *(parts[2:3] or ["…"])]):
            if key in self.keys and key not in self.bare_words:
                return [f"{key}:{value}"]
        if re.fullmatch(r"[-+]?\d+", word):
            likely = ["strength", "modifier"] if word[0] in "+-" else ["strength"]
            return [f"{name}:{word}" for name in likely if name in self.declared]
        if takers := [each.name for each in self.declared.values() if each.offers(word)]:
            return [f"{name}:{word}" for name in takers]
        if match := nearest(word, [*self.bare_words, *self.keys], 0.7):
            return [match if match in self.bare_words else f"{match}:{[*parts, '…'][1]}"]
        return [f"who:{word}"] if "who" in self.declared else []
