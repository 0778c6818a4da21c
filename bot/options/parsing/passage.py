"""What the grammar works on, and what it makes.

A command's `Vocabulary` cuts a line into pieces, and a piece into the words of a `Passage`. Each
way to understand some of those words is a `Reading`, and the cheapest is what was meant.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from bot.errors import Question, Refusal
from bot.options.parsing.option import Flag, Option, Unlisted, Verbatim
from bot.options.parsing.values import Unreadable
from bot.text import MENTION, nearest, quote
from rules import RulesError
from rules.dice.keyboard import plain
from rules.dice.labels import IN_WORDS

T = TypeVar("T")


def word_set(words: str) -> frozenset[str]:
    """The set of the words in a string, which is shorter to write than a list of them."""
    return frozenset(words.split())


LINKS = word_set(": = @ - is are of at to a an it")
"""What may stand between a key and its value."""
COURTESIES = word_set("( ) [ ] ! ? please pls roll")
FILLER = (
    LINKS
    | COURTESIES
    | word_set("the my our this that it's its i i'm we have has got and & but then")
    | word_set("with w/ using use on for vs versus against door try again force open")
)
"""The only words that are passed over, besides a command's own `filler`."""
NEGATIONS = word_set("no not without w/o non")
ARTICLES = ("a", "an", "the")
SIGNED = re.compile(rf"(?:[-+] ?|plus |minus )\d+%?|(?:plus|minus) {IN_WORDS}")
LONGEST = 4
"""The most words in a key or a bare value."""

# What a reading costs. The cheapest is what was meant.
SLIGHT = 1
"""A filler word, or a pause inside a phrase."""
KEYLESS = 2
FREE_TEXT = 3
GUESS = 30
NEARLY = GUESS // 3
"""Guesses this close to the best are offered beside it."""
CLASH = 500
MISFIT = 900
UNKNOWN = 1000

_MOST_READINGS = 8
_MOST_STEPS = 1500
_LONGEST_VALUE = 6

_WORD = re.compile(
    rf"""
      {MENTION.pattern.replace("#", "[#]")} | "[^"]*" | [][()!?:=\#]
    | (?: \d,(?=\d{{3}}\b) | \.(?=\S) | [^][()!?:=\#\s,;."] )+
    """,
    re.VERBOSE,
)
# The marks in `a 6" altar` and `a 2" idol` do not quote what lies between them.
_IN_QUOTES = r'(?<!\w)"[^"]*"(?!\w)'
_BONUS = re.compile(r"\+\d")  # No 3d6 roll is at +14, so that is a score.
_KEY_ON_A_NUMBER = re.compile(r"(?P<before>[a-z]+)[-+]?\d.*|[-+]?\d+%?(?P<after>[a-z]+)")


class Word(NamedTuple):
    """One word of some text, with its place there and whether a comma or the like came before."""

    text: str
    """The word in lower case, with ASCII signs and digits."""
    start: int
    end: int
    after_pause: bool


class Piece(NamedTuple):
    """The text from one `key:` to the next, and the option that it starts as."""

    option: Option[Any]
    text: str
    follows_its_key: bool


class Vocabulary:
    """The words that one command's options are known by, indexed for the grammar."""

    def __init__(self, options: Iterable[Option[Any]], filler: Iterable[str] = ()) -> None:
        self.options = list(options)
        self.filler = FILLER.union(filler)
        self.keys: dict[str, list[Option[Any]]] = {}
        self.hints: dict[str, list[Option[Any]]] = {}
        self.bare: dict[str, Option[Any]] = {}
        self.hiding: Flag | None = None
        """The flag that keeps a roll secret, if the command has one."""
        for option in self.options:
            self._index(option)
        self.keys = _plurals(self.keys) | self.keys
        self.keyless = [option for option in self.options if option.alone or option.choices]
        choices = [word for option in self.options for word in option.choices]
        self.known = {word: word for word in (*self.keys, *self.hints, *self.bare, *choices)}
        self.openers = {words.split()[0] for words in self.known}
        self.has_both_systems = mixes_systems(self.options)

        prose = [option for option in self.options if _is_prose(option)]
        names = [f"`{option.name}`" for option in self.options if not isinstance(option, Unlisted)]
        self.advice = f"Write each as `key:value`. This command has {', '.join(names)}."
        if prose:
            self.advice += " Text that holds a colon goes in quotes."

        # `notes:` must not end up in the text before it, though `notes` alone is no key.
        self._before_a_colon = {f"{option.name}s": [option] for option in prose} | self.keys
        longest_first = sorted(self._before_a_colon, key=len, reverse=True)
        keys = "|".join(map(re.escape, longest_first)) or "(?!)"
        # Quotes and mentions are matched too, so that a key inside one is passed over.
        self._key = re.compile(
            rf"{_IN_QUOTES}|{MENTION.pattern}|(?<![^\W\d])(?P<key>{keys})\s*[:=]\s*"
        )

    def _index(self, option: Option[Any]) -> None:
        for word in (option.name, *option.aliases):
            self.keys.setdefault(word, []).append(option)
        for word in option.hints:
            self.hints.setdefault(word, []).append(option)
        if isinstance(option, Flag):
            self.bare |= dict.fromkeys((option.name, *option.aliases, *option.opposites), option)
            if option.hides:
                self.hiding = option
        self.bare |= dict.fromkeys(option.bare, option)

    def words(self, text: str) -> list[Word]:
        """Cut `text` into words, parting a key from a number that touches it: `ST14`."""
        folded = plain(text)
        words: list[Word] = []
        end = 0
        for found in _WORD.finditer(folded):
            after_pause = bool(folded[end : found.start()].strip())
            start, end = found.span()
            glued = _KEY_ON_A_NUMBER.fullmatch(found[0])
            if glued and (glued["before"] or glued["after"]) in self.keys:
                middle = start + (glued.end("before") if glued["before"] else glued.start("after"))
                words.append(Word(folded[start:middle], start, middle, after_pause))
                words.append(Word(folded[middle:end], middle, end, after_pause=False))
            else:
                words.append(Word(folded[start:end], start, end, after_pause))
        return words

    def pieces(self, option: Option[Any], text: str) -> Iterator[Piece]:
        """Cut `text`, which began as `option`'s value, at each `key:`. A piece may be empty."""
        start = 0
        for found in self._key.finditer(plain(text)):
            if not found["key"]:
                continue
            keyed = self._owner(found["key"])
            if _cuts(option, keyed, found):
                yield Piece(option, text[start : found.start()].strip(" ,;"), start > 0)
                option = keyed
                start = found.end()
        yield Piece(option, text[start:].strip(" ,;"), start > 0)

    def typo_for(self, word: str) -> str | None:
        if len(word) < 3 or word in self.known or word in FILLER or not word.isalpha():
            return None
        alike = [known for known in self.known if known[0] == word[0] and len(known) > 2]
        return nearest(word, alike, 0.75)

    def may_be_a_bonus(self, option: Option[Any], word: str) -> bool:
        """Whether `word` may be a modifier that arrived as a score: the `+2` of `/force +2`."""
        return option is self.options[0] and not option.signed and bool(_BONUS.fullmatch(word))

    def _owner(self, key: str) -> Option[Any]:
        """The option that `key` stands for: of several, the one whose name is most like it."""
        return max(
            self._before_a_colon[key],
            key=lambda option: (option.name == key, option.name[:3] == key[:3]),
        )


def mixes_systems(options: Iterable[Option[Any]]) -> bool:
    return len({option.system for option in options if option.system}) > 1


def _is_prose(option: Option[Any]) -> bool:
    return isinstance(option, Verbatim) and option.is_prose


def _plurals(keys: Mapping[str, list[Option[Any]]]) -> dict[str, list[Option[Any]]]:
    """The keys that may be typed in the plural, as `hinges` may. Those of free text may not."""
    return {
        f"{word}s": options
        for word, options in keys.items()
        if len(word) > 2 and not any(isinstance(option, Verbatim) for option in options)
    }


def _cuts(current: Option[Any], keyed: Option[Any], found: re.Match[str]) -> bool:
    """Whether the key that was `found` ends `current`'s text and starts `keyed`'s.

    An option's own name with a colon always does. Free text ends at an alias only if a value for
    it follows.
    """
    if not isinstance(current, Verbatim):
        return True
    if found["key"] == keyed.name or _is_prose(keyed):
        return True
    if isinstance(keyed, Verbatim):
        return False
    following = found.string[found.end() : found.end() + 80].split()
    return any(keyed.reads(" ".join(following[:count])) for count in (1, 2))


class Assignment(NamedTuple):
    """One option, with the value that a reading gives it and the words that it was read from."""

    option: Option[Any]
    text: str
    value: Any
    guessed: bool = False


class Reading(NamedTuple):
    """One way to understand some words. The lower its cost, the likelier it was meant."""

    assignments: tuple[Assignment, ...] = ()
    cost: int = 0
    doubt: str | None = None
    """Why it must be asked about, if it must."""
    fault: Exception | None = None
    """Why it cannot be run, if it cannot: a `Refusal` or a `RulesError`."""

    @property
    def plain(self) -> bool:
        """Whether it can be run without a question."""
        return self.doubt is None and self.fault is None

    @property
    def values(self) -> dict[str, Any]:
        return {part.option.name: part.value for part in self.assignments}

    def sets(self, option: Option[Any]) -> bool:
        return any(part.option is option for part in self.assignments)

    def plus(self, cost: int) -> Reading:
        return self._replace(cost=self.cost + cost) if cost else self

    def doubted(self, why: str) -> Reading:
        """The same reading as a guess, which must be asked about for the reason `why`."""
        assignments = tuple(part._replace(guessed=True) for part in self.assignments)
        cost = self.cost if self.doubt else self.cost + GUESS
        return Reading(assignments, cost, why, self.fault)

    def then(self, other: Reading) -> Reading:
        """This reading joined to that of the next words. Two values for one option are a fault."""
        both = Reading(
            self.assignments + other.assignments,
            self.cost + other.cost,
            self.doubt or other.doubt,
            self.fault or other.fault,
        )
        for one in self.assignments:
            for two in other.assignments:
                if one.option is two.option and one.value != two.value:
                    clash = Refusal(
                        f"There are two values for `{one.option.name}`: "
                        f"{quote(one.text)} and {quote(two.text)}. Give one."
                    )
                    return both._replace(cost=both.cost + CLASH, fault=both.fault or clash)
        return both


def failed(fault: Exception, cost: int = MISFIT) -> Reading:
    """A reading that assigns nothing, and refuses the line with `fault` if none is better."""
    return Reading(cost=cost, fault=fault)


def reading_of(option: Option[Any], text: str) -> list[Reading]:
    """The readings of `text` as all of `option`'s value: none if it is not of that kind."""
    try:
        return [Reading((Assignment(option, text, option.value(text)),))]
    except Unreadable:
        return []
    except Question as asked:
        meanings = [reading_of(option, meaning) for meaning in asked.meanings]
        return as_guesses(str(asked), *meanings) or [failed(asked)]
    except (Refusal, RulesError) as refusal:
        return [failed(refusal, MISFIT - GUESS)]


def as_guesses(why: str, *meanings: list[Reading]) -> list[Reading]:
    """The readings of all the `meanings`, marked to be asked about for the reason `why`."""
    return [reading.doubted(why) for meaning in meanings for reading in meaning]


def cheapest(readings: Iterable[Reading]) -> list[Reading]:
    """The likeliest few of `readings`, best first, with each meaning once.

    Only the first may have a fault.
    """
    kept: list[Reading] = []
    meanings = []
    for reading in sorted(readings, key=attrgetter("cost")):
        if kept:
            is_far_behind = reading.cost > kept[0].cost + 2 * GUESS
            if reading.fault or is_far_behind or len(kept) == _MOST_READINGS:
                break
        meaning = reading.values
        if meaning not in meanings:
            kept.append(reading)
            meanings.append(meaning)
    return kept


def joined(firsts: list[Reading], seconds: list[Reading]) -> list[Reading]:
    """The likeliest readings that are one of `firsts` followed by one of `seconds`."""
    both = [first.then(second) for first in firsts for second in seconds]
    return both if len(both) == 1 else cheapest(both)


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
        self,
        text: str,
        line: LineContext,
        own: Option[Any] | None = None,
        words: list[Word] | None = None,
    ) -> None:
        """Cut `text` into words, unless `words` says which of them to take."""
        self.text = text
        self.line = line
        self.own = own
        self.vocabulary = line.vocabulary
        self.words = self.vocabulary.words(text) if words is None else words
        self.mended: set[int] = set()
        """The indexes of the words whose spelling has been corrected."""
        self._known: dict[int, bool] = {}
        self.typo_for = cache(line.vocabulary.typo_for)
        line.spend(len(self.words))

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
        return " ".join([word.text for word in self.words[start:end]])

    def pauses(self, start: int, end: int) -> int:
        """The cost of the commas that a phrase from `start` to `end` would run across."""
        return sum([SLIGHT for word in self.words[start + 1 : end] if word.after_pause])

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
        last = len(self)
        # Only the option that the text arrived in may take all of a long one.
        reach = last if start == 0 else min(start + _LONGEST_VALUE, last)
        cost_of_keys = 0
        for end in range(start + 1, reach + 1):
            word = self[end - 1]
            is_another_options = self.vocabulary.bare.get(word, option) is not option
            if is_another_options and end > start + 1:
                return
            if word in self.vocabulary.keys:
                cost_of_keys += SLIGHT
            if end - start <= _LONGEST_VALUE or end == last:
                self.line.spend(1)
                for reading in reading_of(option, self.typed(start, end)):
                    yield end, reading.plus(cost_of_keys + self.pauses(start, end))

    def is_known(self, at: int) -> bool:
        """Whether an option's word, or a signed number, starts here."""
        if at not in self._known:
            shortest = 2 if self[at] in FILLER else 1  # `door` alone is filler before it is a key.
            lengths = [end - at for end, _ in self.lookup(self.vocabulary.known, at)]
            signed = SIGNED.fullmatch(self[at]) or SIGNED.fullmatch(self.folded(at, at + 2))
            self._known[at] = bool(signed) or max(lengths, default=0) >= shortest
        return self._known[at]

    def is_new(self, at: int) -> bool:
        """Whether the word at `at` is neither filler nor an option's, and so may be free text."""
        return at < len(self) and self[at] not in FILLER and not self.is_known(at)

    def is_everyday(self, at: int) -> bool:
        """Whether the word at `at` is an option's value that is as likely plain text: `dwarf`."""
        word = self[at]
        vocabulary = self.vocabulary
        hides = word in vocabulary.bare and vocabulary.bare[word] is vocabulary.hiding
        return word in vocabulary.known and word not in vocabulary.keys and not hides

    def may_end_text(self, end: int, *, is_name: bool) -> bool:
        """Whether free text may stop before the word at `end`.

        It never stops on filler in mid-line, and only a name may leave nothing but filler after it.
        """
        last = self[end - 1]
        if last in FILLER and last != ")":
            return end == len(self) and not is_name
        if is_name or end == len(self):
            return True
        return any(self[at] not in FILLER for at in range(end, len(self)))

    def with_typos_mended(self) -> Passage:
        """A copy in which each misspelling of a known word is replaced by that word."""
        mended = Passage(self.text, self.line, self.own, list(self.words))
        for at, word in enumerate(self.words):
            if meant := self.typo_for(word.text):
                mended.words[at] = word._replace(text=meant)
                mended.mended.add(at)
        return mended

    def unknown(self, at: int) -> str:
        word = self.words[at]
        return f"{quote(self.text[word.start : word.end])} is not understood there."
