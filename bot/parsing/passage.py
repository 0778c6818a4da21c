"""The words that the grammar works on, and what it may ask about them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from bot.errors import Refusal
from bot.parsing.option import Option
from bot.parsing.readings import SLIGHT, Reading, reading_of
from bot.parsing.vocabulary import FILLER, LONGEST, Vocabulary, Word
from bot.text import quote
from rules.dice.numerals import IN_WORDS

T = TypeVar("T")

_MOST_STEPS = 1500
_LONGEST_VALUE = 6
SIGNED = re.compile(rf"(?:[-+] ?|plus |minus )\d+%?|(?:plus|minus) {IN_WORDS}")


class TooLong(Refusal):
    """The refusal of a line that is past a limit on work, which no second try would read."""


@dataclass(slots=True)
class LineContext:
    """What is known of a whole line while one piece of it is read."""

    vocabulary: Vocabulary
    keyed: Collection[str]
    """The names of the options that have been given text, by a key or by coming first."""
    names: Mapping[str, Sequence[str]]
    """For each option, the stored names that this user may know of, if they have been fetched."""
    named: Collection[str] = ()
    """The names of the options whose own key was typed, with its colon."""
    steps_left: int = _MOST_STEPS
    wants_names: bool = False
    """Whether stored names could change the reading even of a line that seems plain."""

    def spend(self, steps: int) -> None:
        """Count `steps` of work, and raise `TooLong` once there have been too many.

        The work is bounded because it runs between other tables' commands.
        """
        self.steps_left -= steps
        if self.steps_left < 0:
            raise TooLong("That is too much to work out. Write each option as `key:value`.")


class Passage:
    """A piece of a line, cut into words, that arrived as the value of the option `own`.

    Positions count words, and indexing gives a word in lower case, or "" past the end.
    """

    def __init__(
        self, text: str, words: list[Word], own: Option[Any] | None, line: LineContext
    ) -> None:
        self.text, self.words, self.own, self.line = text, words, own, line
        self.vocabulary = line.vocabulary
        self.mended: set[int] = set()
        """The indexes of the words whose spelling has been corrected."""
        self._known: dict[int, bool] = {}
        self.typo_for = cache(line.vocabulary.typo_for)
        line.spend(len(words))

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, at: int) -> str:
        return self.words[at].text if at < len(self.words) else ""

    def typed(self, start: int, end: int) -> str:
        """The words from `start` to `end` as they were typed, unless one of them was mended."""
        if self.mended.isdisjoint(range(start, end)):
            return self.text[self.words[start].start : self.words[end - 1].end]
        return self.folded(start, end)

    def folded(self, start: int, end: int) -> str:
        """The words from `start` to `end` in lower case, with single spaces between."""
        return " ".join([word.text for word in self.words[start:end]])

    def pauses(self, start: int, end: int) -> int:
        """The cost of the commas that a phrase from `start` to `end` would run across."""
        return SLIGHT * sum([word.after_pause for word in self.words[start + 1 : end]])

    def lookup(self, table: Mapping[str, T], start: int) -> Iterator[tuple[int, T]]:
        """Each entry of `table` that starts here, with where it ends."""
        if self[start] in self.vocabulary.openers:
            for end in range(start + 1, min(start + LONGEST, len(self)) + 1):
                if (entry := table.get(self.folded(start, end))) is not None:
                    yield end, entry

    def values(self, option: Option[Any], start: int) -> Iterator[tuple[int, Reading]]:
        """Yield the end and the reading of each run of words from `start` that `option` can read.

        A run stops before a word that is another option's value with no key.
        """
        keys_passed, last = 0, len(self)
        # Only the option that the text arrived in may take all of a long one.
        reach = last if start == 0 else min(start + _LONGEST_VALUE, last)
        for end in range(start + 1, reach + 1):
            word = self[end - 1]
            if self.vocabulary.bare.get(word, option) is not option and end > start + 1:
                return
            keys_passed += SLIGHT if word in self.vocabulary.keys else 0
            if end - start <= _LONGEST_VALUE or end == last:
                self.line.spend(1)
                for reading in reading_of(option, self.typed(start, end)):
                    yield end, reading.plus(keys_passed + self.pauses(start, end))

    def is_known(self, at: int) -> bool:
        """Whether an option's word, or a signed number, starts here."""
        if at not in self._known:
            # `door` alone is filler before it is a key.
            shortest = 2 if self[at] in FILLER else 1
            ends = (end for end, _ in self.lookup(self.vocabulary.known, at))
            signed = SIGNED.fullmatch(self[at]) or SIGNED.fullmatch(self.folded(at, at + 2))
            self._known[at] = bool(signed) or max(ends, default=0) >= at + shortest
        return self._known[at]

    def is_new(self, at: int) -> bool:
        """Whether the word at `at` is neither filler nor an option's, and so may be free text."""
        return at < len(self) and self[at] not in FILLER and not self.is_known(at)

    def may_end_text(self, end: int, *, is_name: bool) -> bool:
        """Whether free text may stop before the word at `end`.

        It never stops on filler in mid-line, and only a name may leave nothing but filler after it.
        """
        last = self[end - 1]
        if end == len(self):
            return last not in FILLER or last == ")" or not is_name
        if last in FILLER and last != ")":
            return False
        return is_name or any(self[at] not in FILLER for at in range(end, len(self)))

    def with_typos_mended(self) -> "Passage":
        """A copy in which each misspelling of a known word is replaced by that word."""
        mended = Passage(self.text, list(self.words), self.own, self.line)
        for at, word in enumerate(self.words):
            if meant := self.typo_for(word.text):
                mended.words[at] = word._replace(text=meant)
                mended.mended.add(at)
        return mended

    def unknown(self, at: int) -> str:
        """The sentence that says that the word at `at` is not understood."""
        word = self.words[at]
        return f"{quote(self.text[word.start : word.end])} is not understood there."
