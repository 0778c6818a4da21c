"""Free text: names, labels and notes.

It is kept as typed, since a door may be called Hidden Vault. But options may have run on after it,
and where that is in doubt it is asked, because a lost `hidden` makes a secret public.
"""

import re
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from bot.errors import Refusal
from bot.model import limits
from bot.model.params import Name
from bot.parsing import grammar
from bot.parsing.option import Suggestions, Verbatim, quoted
from bot.parsing.passage import LineContext, Passage
from bot.parsing.readings import GUESS, Reading, failed, joined, reading_of
from bot.parsing.tails import HidingWord, Tail, find_hiding_word, longest_tail
from bot.text import MENTION, key, quote
from rules.dice.keyboard import plain

T = TypeVar("T")

_IN_QUOTES = "Text in quotes is never asked about."
_NO_PART_OF_A_NAME = re.compile(r"\b[a-z]+:\S+|(?<=\s)[-+]\d+$|\b(?:st|dx|iq|ht|fp|str) ?\d+\b")
_QUOTED_FIRST = re.compile(r'"[^"]+"(?=[\s,;])')


class FreeText(Verbatim[T]):
    """An option whose text may be followed by other options, which it looks for itself."""

    runs_on = False
    """Whether its text starts with a roll, after which an option is as likely as a label."""

    def readings(self, text: str, line: LineContext) -> list[Reading]:
        """The likeliest readings of `text`, as this option's value and any options after it."""
        if quoted(text) or self.is_stored(text, line):
            return self.whole(text, line)
        if first := _QUOTED_FIRST.match(plain(text)):
            rest = text[first.end() :]
            after = grammar.best_readings(Passage(rest, line.vocabulary.words(rest), None, line))
            if not after[0].fault:
                return joined(self.whole(text[: first.end()], line), after)
        tail = longest_tail(self, text, line)
        if tail is None or self.tail_is_text(tail, line):
            return self._unless_hidden(text, line)
        if fault := tail.readings[0].fault:
            return [failed(Refusal(f"{fault} If it is all one name, put it in quotes."))]
        head = self._unless_hidden(tail.head, line) if tail.head else [Reading()]
        if tail.readings[0].plain and self.tail_is_options(tail, line):
            return joined(head, tail.readings)
        names = {each.option.name for each in tail.readings[0].assignments}
        meant = "the option" if names == {tail.typed} else f"for `{'`, `'.join(sorted(names))}`"
        why = (
            f"{quote(tail.typed)} may be {meant}, or be part of "
            f"{'a name' if self.is_name else 'the text'}. {_IN_QUOTES}"
        )
        likeliest = [each for each in tail.readings if each.cost == tail.readings[0].cost]
        both = joined(head, likeliest) + self.whole(text, line)
        return [
            each.doubted(why)._replace(cost=each.cost if each.fault else GUESS) for each in both
        ]

    def whole(self, text: str, line: LineContext) -> list[Reading]:  # noqa: ARG002
        """The readings of `text`, once it is known to hold no other option."""
        return reading_of(self, text)

    def tail_is_options(self, tail: Tail, line: LineContext) -> bool:  # noqa: ARG002
        """Whether `tail` is plainly options, and no part of the text."""
        return tail.has_a_number

    def tail_is_text(self, tail: Tail, line: LineContext) -> bool:  # noqa: ARG002
        """Whether `tail` is plainly part of the text, though it could be read as options."""
        return False

    def is_stored(self, text: str, line: LineContext) -> bool:
        """Whether `text` is a name that is already saved, and so holds no option."""
        return key(text) in map(key, line.names.get(self.name, ()))

    def hiding_word(self, text: str, line: LineContext) -> HidingWord | None:
        """The first word in `text` that may be meant to hide the roll, if there is one."""
        return find_hiding_word(text, line, runs_on=self.runs_on)

    def in_the_open(
        self,
        whole: list[Reading],
        suspect: HidingWord,  # noqa: ARG002
        line: LineContext,  # noqa: ARG002
    ) -> list[Reading]:
        """The readings in which `suspect` hides nothing, given those of the `whole` text."""
        return whole

    def _unless_hidden(self, text: str, line: LineContext) -> list[Reading]:
        """The readings of `text`, with a hidden roll too if a word in it may ask for one."""
        whole = self.whole(text, line)
        suspect = self.hiding_word(text, line)
        if suspect is None or self.is_stored(text, line):
            return whole
        hidden, word, rest = suspect
        without = self.whole(rest, line) if rest else [Reading()]
        why = f"{quote(word)} may be meant to make the roll `hidden`. {_IN_QUOTES}"
        secret = joined(reading_of(hidden, "yes"), without)
        if all(each.fault for each in secret):
            secret = joined(reading_of(hidden, "yes"), whole)
        return [each.doubted(why) for each in secret + self.in_the_open(whole, suspect, line)]


class Prose(FreeText[str]):
    """An option for sentences, such as a note, which are never cut without a question."""

    is_prose = True

    def __init__(
        self,
        description: str,
        suggestions: Suggestions = (),
        *,
        catches: bool = False,
        ends_in_key: bool = False,
    ) -> None:
        super().__init__(description, str, suggestions)
        self.catches, self.ends_in_key = catches, ends_in_key

    def readings(self, text: str, line: LineContext) -> list[Reading]:
        """The readings of `text` as prose, unless it is nothing but options: `bonus 10`."""
        if self is not line.vocabulary.options[0]:
            return self.whole(text, line)
        if len(line.keyed) == 1 and len(text) <= limits.NAME:
            tail = longest_tail(self, text, line)
            if (
                tail
                and not tail.head
                and tail.readings[0].plain
                and self.tail_is_options(tail, line)
            ):
                return tail.readings
        return self._unless_it_ends_in_a_value(text, line)

    def _unless_it_ends_in_a_value(self, text: str, line: LineContext) -> list[Reading]:
        """The readings of `text`, asking about a last word that may be an option: `brick at -2`."""
        whole, (head, _, last) = self.whole(text, line), text.rpartition(" ")
        for option in line.vocabulary.keyless:
            if option.name in line.keyed or not option.alone:
                continue
            if option.alone.fullmatch(plain(last)):
                head = head.removesuffix(" at").rstrip(",;")
                cut = joined(self.whole(head, line), reading_of(option, last))
                if cut and cut[0].plain:
                    why = f"{quote(last)} may be for `{option.name}`, or be part of the text."
                    return [each.doubted(f"{why} {_IN_QUOTES}") for each in cut + whole]
        return whole


class Named(FreeText[Name]):
    """An option for the name of a character, a door or a room."""

    is_name = True

    def __init__(
        self,
        description: str,
        suggestions: Suggestions = (),
        *,
        most: int = limits.NAME,
        may_describe: Collection[str] = (),
        **words: Any,
    ) -> None:
        """`may_describe` are options whose words are at home in such a name: `Iron bars`."""
        super().__init__(description, Name, suggestions, **words)
        self.most = most
        self._may_describe = may_describe

    def tail_is_text(self, tail: Tail, line: LineContext) -> bool:
        only_describes = set(tail.readings[0].values) <= set(self._may_describe)
        return self.name in line.named and only_describes and not self.is_stored(tail.head, line)

    def whole(self, text: str, line: LineContext) -> list[Reading]:
        readings = reading_of(self, text)
        stray = _NO_PART_OF_A_NAME.search(MENTION.sub("", plain(text)))
        if not stray or quoted(text) or self.is_stored(text, line):
            return readings
        why = f"{quote(stray[0])} would become part of a name. Options go as `key:value`."
        return [each.doubted(why) for each in readings]

    def tail_is_options(self, tail: Tail, line: LineContext) -> bool:
        """Whether `tail` is plainly options, as in `Grog ST 14` but not `The Heavy Bar`."""
        # Whether `Iron bars` is a name, or a name and an option, depends on what is stored.
        line.wants_names |= callable(self.suggestions) and bool(tail.head)
        if self.name in line.named and self is line.vocabulary.options[0]:
            return self.is_stored(tail.head, line)
        if self is line.vocabulary.options[0] and (tail.head or len(line.keyed) == 1):
            return tail.has_a_number or not tail.typed.split()[0].istitle()
        if tail.only_flags and tail.typed.islower() and self.is_stored(tail.head, line):
            return True
        return bool(tail.head) and (tail.has_a_number or not any(map(str.isalpha, tail.head)))


class StoredName(Named):
    """An option for a name that must exist already."""

    def objection_to(self, value: Name, names: Sequence[str]) -> str:
        """Object to a bare number that is in no name, such as the 12 of `/listen 12`."""
        if value.key.isdecimal() and not any(value.key in key(name) for name in names):
            return f"There is no {self.name} called {quote(value.text)} here."
        return ""


class Label(FreeText[str]):
    """An option for what a roll is for, which catches the words that no other option reads."""

    most = limits.LABEL
    catches = True

    def __init__(self, description: str) -> None:
        super().__init__(description, str, says="{}")

    def tail_is_options(self, tail: Tail, line: LineContext) -> bool:  # noqa: ARG002
        return tail.only_flags and not tail.head
