"""Free text: names, labels and notes.

It is kept as typed, since a door may be called Hidden Vault. But options may have run on after it,
and where that is in doubt it is asked, because a lost `hidden` makes a secret public.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from bot.model import limits
from bot.model.orders import Name
from bot.options import grammar
from bot.options.kinds import Flag, Verbatim, quoted
from bot.options.option import Suggestions
from bot.options.passage import SIGNED, Line, Passage
from bot.options.readings import GUESS, Reading, joined, reading_of
from bot.options.secrecy import may_mean_hidden
from bot.options.vocabulary import COURTESIES, FILLER
from bot.text import MENTION, key, quote
from rules.dice.keyboard import plain

T = TypeVar("T")

_LONGEST_TAIL = 50
_IN_QUOTES = "Text in quotes is never asked about."
_BEFORE_OPTIONS = re.compile(r"(?:[ ,;:(\[-]+(?:with|has|is|and|using)(?: an?)?)?[ ,;:(\[-]*$")
_NO_PART_OF_A_NAME = re.compile(r"\b[a-z]+:\S+|(?<=\s)[-+]\d+$|\b(?:st|dx|iq|ht|fp|str) ?\d+\b")
_TITLE = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+)+")
_QUOTED_FIRST = re.compile(r'"[^"]+"(?=[\s,;])')


class Tail(NamedTuple):
    """Options that the end of some text could be."""

    head: str
    typed: str
    readings: list[Reading]

    @property
    def only_flags(self) -> bool:
        return all(isinstance(each.option, Flag) for each in self.readings[0].settings)


class FreeText(Verbatim[T]):
    runs_on = False
    """Its text starts with a roll, after which an option is as likely as a label."""

    def readings(self, text: str, line: Line) -> list[Reading]:
        if quoted(text) or self.is_stored(text, line):
            return self.whole(text, line)
        if first := _QUOTED_FIRST.match(plain(text)):
            rest = text[first.end() :]
            after = grammar.read(Passage(rest, line.vocabulary.words(rest), None, line))
            if not after[0].fault:
                return joined(self.whole(text[: first.end()], line), after)
        if (tail := self.tail(text, line)) is None:
            return self._unless_hidden(text, line)
        head = self._unless_hidden(tail.head, line) if tail.head else [Reading()]
        if tail.readings[0].plain and self.sheds(tail, line):
            return joined(head, tail.readings)
        names = {each.option.name for each in tail.readings[0].settings}
        why = (
            f"{quote(tail.typed)} may be for `{'`, `'.join(sorted(names))}`, or be part of "
            f"{'a name' if self.is_name else 'the text'}. {_IN_QUOTES}"
        )
        both = joined(head, tail.readings) + self.whole(text, line)
        return [
            each.doubted(why)._replace(cost=each.cost if each.fault else GUESS) for each in both
        ]

    def whole(self, text: str, line: Line) -> list[Reading]:  # noqa: ARG002
        """The readings of `text`, once it is known to hold no other option."""
        return reading_of(self, text)

    def sheds(self, tail: Tail, line: Line) -> bool:  # noqa: ARG002
        """Whether `tail` is plainly options, and no part of the text."""
        return any(character.isdigit() for character in tail.typed) and not tail.only_flags

    def has_the_whole_line(self, line: Line) -> bool:
        """It is the first option, and the line has no colons to say where it ends."""
        return self is line.vocabulary.options[0] and len(line.keyed) == 1

    def is_stored(self, text: str, line: Line) -> bool:
        return key(text) in map(key, line.names.get(self.name, ()))

    def tail(self, text: str, line: Line) -> Tail | None:
        words = line.vocabulary.words(text)[-_LONGEST_TAIL:]
        passage = Passage(text, words, None, line)
        starts = [at for at in range(len(words)) if self._may_start_options(passage, at)]
        if not starts:
            return None
        line.spend(len(words))
        chart = grammar.phrases(passage, grammar.OPTIONS)
        if ":" in plain(text):
            slips = grammar.slips(passage)
            chart = [
                each + (slips[at] if passage[at + 1] == ":" else [])
                for at, each in enumerate(chart)
            ]
        best = grammar.from_each_word(chart)
        tails = (each for at in starts for each in self._tail_from(passage, at, best[at]))
        return next(tails, None)

    def _tail_from(self, text: Passage, at: int, readings: list[Reading]) -> Iterator[Tail]:
        start = text.words[at].start
        before = text.text[:start]
        joiner = _BEFORE_OPTIONS.search(plain(before[-20:]))
        head = before[: len(before) - len(joiner[0])] if joiner else before
        elsewhere = set(text.line.keyed) - {self.name}
        readings = [
            each
            for each in readings
            if any(setting.text != text.text for setting in each.settings)
            and not each.fault
            and elsewhere.isdisjoint(each.values)
            and (not each.sets(self) if head else each.sets(self) or not self.required)
        ]
        if readings:
            tail = Tail(head, text.text[start:], readings)
            last = next(word.text for word in reversed(text.words) if word.text not in COURTESIES)
            # Neither `the hidden door` nor `Hidden Vault` holds an option.
            describes = tail.only_flags and last in FILLER
            if not (describes or _TITLE.fullmatch(tail.typed)):
                yield tail

    def _may_start_options(self, text: Passage, at: int) -> bool:
        word, first = text[at], at == 0
        if word in text.vocabulary.keys and text.typed(at, at + 1) == word:
            # `Vryce skills Traps 13` and `remove Grog`, but not `Guard room 2` or `Fire trap door`.
            other = text.vocabulary.keys[word][0]
            if isinstance(other, Verbatim) and self.is_name and text.is_new(at + 1):
                return not other.is_name or (first and (other is not self or word == "name"))
        if text[at + 1] == ":" and text.vocabulary.slip_for(word):
            return True
        alone = self.is_name and (SIGNED.fullmatch(word) or (first and word[0].isdigit()))
        rules = (*grammar.MARKED, grammar.value_alone) if alone else grammar.MARKED
        return any(not each.reading.fault for rule in rules for each in rule(text, at))

    def _unless_hidden(self, text: str, line: Line) -> list[Reading]:
        whole = self.whole(text, line)
        suspect = may_mean_hidden(text, line, runs_on=self.runs_on)
        if suspect is None or self.is_stored(text, line):
            return whole
        hidden, start, end = suspect
        rest = f"{text[:start].rstrip(' ,;([')} {text[end:].lstrip(' ,;)].')}".strip()
        without = self.whole(rest, line) if rest else [Reading()]
        why = f"{quote(text[start:end])} may mean `hidden`, or be only text. {_IN_QUOTES}"
        secret = joined(reading_of(hidden, "yes"), without)
        if all(each.fault for each in secret):
            secret = joined(reading_of(hidden, "yes"), whole)
        return [each.doubted(why) for each in secret + whole]


class Note(FreeText[str]):
    """Prose, which is never cut or asked about."""

    is_prose = True

    def __init__(
        self, description: str, suggestions: Suggestions = (), *, catches: bool = False
    ) -> None:
        super().__init__(description, str, suggestions)
        self.catches = catches

    def readings(self, text: str, line: Line) -> list[Reading]:
        """Only a line that is nothing but options, such as `/gm secret bonus 10`, is not prose."""
        if self.has_the_whole_line(line):
            tail = self.tail(text, line)
            if tail and not tail.head and tail.readings[0].plain and self.sheds(tail, line):
                return tail.readings
        return self.whole(text, line)


class Named(FreeText[Name]):
    is_name = True

    def __init__(
        self,
        description: str,
        suggestions: Suggestions = (),
        *,
        most: int = limits.NAME,
        **words: Any,
    ) -> None:
        super().__init__(description, Name, suggestions, **words)
        self.most = most

    def whole(self, text: str, line: Line) -> list[Reading]:
        readings = reading_of(self, text)
        stray = _NO_PART_OF_A_NAME.search(MENTION.sub("", plain(text)))
        if not stray or quoted(text) or self.is_stored(text, line):
            return readings
        why = f"{quote(stray[0])} would become part of a name. {_IN_QUOTES}"
        return [each.doubted(why) for each in readings]

    def sheds(self, tail: Tail, line: Line) -> bool:
        """`Grog ST 14` and `Cellar heavy lock` do. `The Heavy Bar` and `Ogre -2` may be names."""
        has_a_value = super().sheds(tail, line) and not SIGNED.fullmatch(plain(tail.typed))
        if self.has_the_whole_line(line):
            return has_a_value or not tail.typed.split()[0].istitle()
        return bool(tail.head) and (has_a_value or not any(map(str.isalpha, tail.head)))


class Label(FreeText[str]):
    most = limits.LABEL
    catches = True

    def __init__(self, description: str) -> None:
        super().__init__(description, str)

    def sheds(self, tail: Tail, line: Line) -> bool:  # noqa: ARG002
        return tail.only_flags and not tail.head
