"""A line cut into the words that one command knows, and the readings that are made of them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from bot.errors import Question, Refusal
from bot.options.parsing.option import Flag, Option, Verbatim, quoted
from bot.options.parsing.values import Unreadable, word_set
from bot.text import MENTION, nearest, quote
from rules import RulesError
from rules.dice.keyboard import plain
from rules.dice.labels import IN_WORDS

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
LONGEST = 4
"""The most words in a key or a bare value."""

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
_KEY_ON_A_NUMBER = re.compile(r"([a-z]+)[-+]?\d.*|[-+]?\d+%?([a-z]+)")


class Word(NamedTuple):
    """One word of some text, with its place there and whether a comma or the like came before."""

    text: str
    """The word in lower case, with ASCII signs and digits."""
    start: int
    end: int
    after_pause: bool


class Piece(NamedTuple):
    """Where the text that follows one `key:` starts and ends, and the option that it is for."""

    option: Option[Any]
    start: int
    end: int


class Vocabulary:
    """The words that one command's options are known by, indexed for the grammar."""

    def __init__(self, options: Iterable[Option[Any]], filler: Iterable[str] = ()) -> None:
        self.options, self.filler = list(options), FILLER.union(filler)
        self.keys: dict[str, list[Option[Any]]] = defaultdict(list)
        self.hints: dict[str, list[Option[Any]]] = defaultdict(list)
        self.bare: dict[str, Option[Any]] = {}
        for each in self.options:
            for word in (each.name, *each.aliases):
                self.keys[word].append(each)
            for word in each.hints:
                self.hints[word].append(each)
            names = (each.name, *each.aliases, *each.opposites) if isinstance(each, Flag) else ()
            self.bare |= dict.fromkeys((*names, *each.bare), each)
        plurals = {f"{word}s": of for word, of in self.keys.items() if len(word) > 2}
        self.keys = {word: of for word, of in plurals.items() if _countable(of)} | self.keys
        self.hints = dict(self.hints)
        flags = (each for each in self.options if isinstance(each, Flag))
        self.hiding = next((each for each in flags if each.hides), None)
        self.keyless = [each for each in self.options if each.alone or each.choices]
        choices = (word for each in self.options for word in each.choices)
        self.known = {word: word for word in (*self.keys, *self.hints, *self.bare, *choices)}
        self.openers = {each.split()[0] for each in self.known}
        self.has_both_systems = len({each.system for each in self.options} - {None}) > 1
        offered = ", ".join(f"`{each.name}`" for each in self.options)
        self.advice = f"Write each as `key:value`. This command has {offered}."
        prose = [
            option for option in self.options if isinstance(option, Verbatim) and option.is_prose
        ]
        if prose:
            self.advice += " Text that holds a colon goes in quotes."
        # `notes:` must not end up in the text before it, though `notes` alone is no key.
        self._before_a_colon = {f"{option.name}s": [option] for option in prose} | self.keys
        longest_first = sorted(self._before_a_colon, key=len, reverse=True)
        keys = "|".join(map(re.escape, longest_first)) or "(?!)"
        self._key = re.compile(
            rf"{_IN_QUOTES}|{MENTION.pattern}|(?<![^\W\d])(?P<key>{keys})(?P<mark>\s*[:=]\s*)"
        )

    def words(self, text: str) -> list[Word]:
        """Cut `text` into words, parting a key from a number that touches it: `ST14`."""
        words: list[Word] = []
        folded, end = plain(text), 0
        for found in _WORD.finditer(folded):
            pause = bool(folded[end : found.start()].strip())
            start, end = found.span()
            glued = _KEY_ON_A_NUMBER.fullmatch(found[0])
            if glued and (glued[1] or glued[2]) in self.keys:
                middle = start + (glued.end(1) if glued[1] else glued.start(2))
                words.append(Word(folded[start:middle], start, middle, pause))
                start, pause = middle, False
            words.append(Word(folded[start:end], start, end, pause))
        return words

    def pieces(self, option: Option[Any], text: str) -> Iterator[Piece]:
        """Cut `text`, which began as `option`'s value, at each `key:`."""
        start = 0
        for found in self._key.finditer(plain(text)):
            if not found["key"]:
                continue
            keyed = self._owner(found["key"])
            if _cuts(option, keyed, found):
                yield Piece(option, start, found.start())
                option = keyed
                start = found.end()
        yield Piece(option, start, len(text))

    def typo_for(self, word: str) -> str | None:
        """The known word that `word` is a misspelling of, if there is one."""
        if len(word) < 3 or word in self.known or word in FILLER or not word.isalpha():
            return None
        alike = [each for each in self.known if each[0] == word[0] and len(each) > 2]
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


def _countable(options: Sequence[Option[Any]]) -> bool:
    """Whether the name of these options may be typed in the plural, as in `hinges`."""
    return not any(isinstance(each, Verbatim) for each in options)


def _cuts(current: Option[Any], keyed: Option[Any], found: re.Match[str]) -> bool:
    """Whether the key that was `found` ends `current`'s text and starts `keyed`'s.

    An option's own name with a colon always does. Free text ends at an alias only if a value for
    it follows.
    """
    if not isinstance(current, Verbatim):
        return True
    if found["key"] == keyed.name or (isinstance(keyed, Verbatim) and keyed.is_prose):
        return True
    following = found.string[found.end() : found.end() + 80].split()
    values = (" ".join(following[:count]) for count in (1, 2))
    return not isinstance(keyed, Verbatim) and any(map(keyed.reads, values))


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

_KEPT = 8


class Assignment(NamedTuple):
    """One option, with the value that a reading gives it and the words that it was read from."""

    option: Option[Any]
    text: str
    value: Any
    guessed: bool = False

    def __str__(self) -> str:
        """The assignment as `option:value`, which could be typed to mean only this."""
        needs_quotes = self.guessed and not quoted(self.text) and " " in self.text
        as_typed = isinstance(self.option, Verbatim) and self.option.quotable
        text = f'"{self.text}"' if needs_quotes and as_typed else self.text
        return f"{self.option.name}:{text}"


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
        """The value that it gives each option, by the option's name."""
        return {each.option.name: each.value for each in self.assignments}

    def sets(self, option: Option[Any]) -> bool:
        """Whether it gives `option` a value."""
        return any(each.option is option for each in self.assignments)

    def plus(self, cost: int) -> Reading:
        """The same reading, with `cost` added to its cost."""
        return self._replace(cost=self.cost + cost) if cost else self

    def doubted(self, why: str) -> Reading:
        """The same reading as a guess, which must be asked about for the reason `why`."""
        assignments = tuple(each._replace(guessed=True) for each in self.assignments)
        return Reading(assignments, self.cost + (0 if self.doubt else GUESS), why, self.fault)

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
                    return both._replace(
                        cost=both.cost + CLASH, fault=both.fault or _clash(one, two)
                    )
        return both


def failed(fault: Exception, cost: int = MISFIT) -> Reading:
    """A reading that assigns nothing, and refuses the line with `fault` if none is better."""
    return Reading((), cost, None, fault)


def reading_of(option: Option[Any], text: str) -> list[Reading]:
    """The readings of `text` as all of `option`'s value: none if it is not of that kind."""
    try:
        return [Reading((Assignment(option, text, option.value(text)),))]
    except Unreadable:
        return []
    except Question as asked:
        meant = (each for meaning in asked.meanings for each in reading_of(option, meaning))
        return [each.doubted(str(asked)) for each in meant] or [failed(asked)]
    except (Refusal, RulesError) as refusal:
        return [failed(refusal, MISFIT - GUESS)]


def cheapest(readings: Iterable[Reading]) -> list[Reading]:
    """The likeliest few of `readings`, best first, with each meaning once."""
    kept: list[Reading] = []
    meanings = []
    for each in sorted(readings, key=attrgetter("cost")):
        if kept and (each.fault or len(kept) == _KEPT or each.cost > kept[0].cost + 2 * GUESS):
            break
        if (values := each.values) not in meanings:
            kept.append(each)
            meanings.append(values)
    return kept


def joined(firsts: list[Reading], seconds: list[Reading]) -> list[Reading]:
    """The likeliest readings that are one of `firsts` followed by one of `seconds`."""
    both = [first.then(second) for first in firsts for second in seconds]
    return both if len(both) == 1 else cheapest(both)


def _clash(one: Assignment, two: Assignment) -> Refusal:
    """The refusal of two different values for one option."""
    return Refusal(
        f"There are two values for `{one.option.name}`: "
        f"{quote(one.text)} and {quote(two.text)}. Give one."
    )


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

    def with_typos_mended(self) -> Passage:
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
