"""The one tolerant reader, and its three outcomes: run, ask, or refuse.

Most commands arrive as one line, which is read as the text of their first option. So is any line
that is typed straight on, while a paste may arrive in parts. Each text is cut at its keys,
`grammar` reads the pieces, and the cheapest reading of them all is run if it is plain and alone.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, ClassVar, NamedTuple, Self, TypeVar, cast

from bot.errors import Question, Refusal
from bot.model import limits
from bot.parsing import grammar, wording
from bot.parsing.option import Flag, Option, Suggestions, quoted
from bot.parsing.passage import LineContext, Passage, TooLong
from bot.parsing.readings import (
    NEARLY,
    SLIGHT,
    Assignment,
    Reading,
    cheapest,
    failed,
    joined,
    reading_of,
)
from bot.parsing.text import FreeText, Label, Prose
from bot.parsing.values import Unreadable
from bot.parsing.vocabulary import NEGATIONS, Vocabulary
from bot.text import tidy
from rules import RulesError
from rules.dice.keyboard import plain

__all__ = ["Option", "Options", "Suggestions", "Unreadable", "Unsure"]

T = TypeVar("T")

_MOST_PIECES = 60
_LONGEST = 6000
_LETTERS_A_STEP = 20
_COMMAND = re.compile(r"^/[a-z]+(?: [a-z]+(?= [a-z]+ ?:))? ")

# GURPS Game Aid's mark for a blind roll. After dice, a `!` makes them explode.
_BLIND = re.compile(r'^[\[ ]*(!+ ?)|(?<![\w)%!])(?<!\d )(?<!\dd )(!+)(?=[\w"\[])')


class _Piece(NamedTuple):
    """The text from one key to the next, and the option that it starts as."""

    option: Option[Any]
    text: str
    follows_its_key: bool


class Unsure(Refusal):
    """The reader's question about a line. `meanings` are ready to run, by their buttons' labels."""

    def __init__(self, message: str, meanings: Mapping[str, Options]) -> None:
        super().__init__(message)
        self.meanings = meanings


class Options:
    """A command's options. The class declares them, and an instance holds one line's values."""

    declared: ClassVar[dict[str, Option[Any]]] = {}
    example: ClassVar[str]
    """For a command that takes a line, the one hint that Discord shows. It must fit a phone."""
    filler: ClassVar[Sequence[str]] = ()
    """Words that add nothing to this command."""
    vocabulary: ClassVar[Vocabulary] = Vocabulary(())

    def __init_subclass__(cls) -> None:
        inherited = {
            name: each
            for base in cls.__bases__
            for name, each in getattr(base, "declared", {}).items()
        }
        own = {each.name: each for each in vars(cls).values() if isinstance(each, Option)}
        cls.declared = inherited | own
        cls.vocabulary = Vocabulary(cls.declared.values(), cls.filler)

    def __init__(
        self, values: Mapping[str, object], names: Mapping[str, Sequence[str]] | None = None
    ) -> None:
        """Read `values`, as Discord sent them, or raise `Unsure` or another `Refusal`.

        `names` are the stored names that each option may take, which settle some doubts.
        """
        self.given: dict[str, Any] = {}
        self.typed: dict[str, str] = {}
        """The words that each value was read from."""
        self.names = names or {}
        self.wants_names = False
        """Whether the line should be read again with `names`, though it could be read without."""
        texts = {name: tidy(value) for name, value in values.items() if isinstance(value, str)}
        for name, value in values.items():
            if value is not None and name not in texts:
                self.given[name] = value
        self._take(self._settle(self._readings(texts)))

    @classmethod
    def takes_a_line(cls) -> bool:
        """Whether Discord is told of one text option, in which these are keys.

        It drops words that have no option's name, unless an option is required or is the only one.
        """
        has_required = any(option.required for option in cls.declared.values())
        return len(cls.declared) > 1 and not has_required

    @classmethod
    def from_form(cls, blanks: Mapping[str, str]) -> Self:
        """Read texts that each hold one option's value, as a form's or a spreadsheet's do."""
        options = cls({})
        for name, text in blanks.items():
            if tidy(text):
                options.given[name] = cls.declared[name].read_alone(text)
        options.reconcile()
        return options

    def need(self, option: Option[T]) -> T:
        """The value of an option that the command cannot do without, or else a `Refusal`."""
        if option.name not in self.given:
            raise option.needs_a_value()
        return cast("T", self.given[option.name])

    def in_quotes(self, option: Option[Any]) -> bool:
        """Whether `option`'s value was typed in quotation marks."""
        return quoted(self.typed.get(option.name, ""))

    def put(self, option: Option[T], value: T) -> None:
        """Give `option` a value, refusing if it already has a different one."""
        if self.given.setdefault(option.name, value) != value:
            raise Refusal(f"There are two values for `{option.name}`, and they differ. Give one.")

    def reconcile(self) -> None:
        """Settle any value that depends on another's, once a reading has been taken."""

    def look_up(self, table: Any) -> None:
        """Look up what these options name at the caller's table, and refuse if it is not there."""

    def answers(self, question: Question) -> dict[str, Self]:
        """The options that each answer to a use case's question gives, by its button's label."""
        answers = self._answers(question)
        if answers and question.labels:
            return dict(zip(question.labels, answers.values(), strict=True))
        return answers

    def _answers(self, question: Question) -> dict[str, Self]:
        if option := self.declared.get(question.lacking):
            return {
                wording.of_a_value(option, each): self._with(option, each)
                for each in question.meanings[: limits.MEANINGS]
            }
        if not question.typed:
            return dict(filter(None, map(self._with_added, question.meanings)))
        words = re.compile(rf"(?<!\w){re.escape(plain(question.typed))}(?!\w)")
        found = [
            (name, at) for name, text in self.typed.items() if (at := words.search(plain(text)))
        ]
        if not found:
            return {}
        # A word may be in the label too. The value that it makes up most of is the one meant.
        name, at = min(
            found, key=lambda each: (isinstance(self.declared[each[0]], Label), len(each[1].string))
        )
        text, answers = self.typed[name], {}
        for meaning in question.meanings[: limits.MEANINGS]:
            answer = self._copy(without=name)
            try:
                answer._retype(name, text[: at.start()] + meaning + text[at.end() :], meaning)
            except (Refusal, RulesError):
                continue
            answers[wording.label_for(meaning, self.declared)] = answer
        return answers

    def with_form(self, blanks: Mapping[str, str]) -> Self:
        """A copy that also has the values of a form, which asked for what the line left out."""
        other = self._copy()
        other.given |= self.from_form(blanks).given
        return other

    def _with_added(self, meaning: str) -> tuple[str, Self] | None:
        """A label for some `key:value` words, and a copy that has them, if it takes those keys."""
        answer = self
        said = []
        for addition in meaning.split():
            name, _, text = addition.partition(":")
            if name not in self.declared:
                return None
            answer = answer._with(self.declared[name], text)
            said.append(wording.in_words(self.declared[name], text))
        return ", ".join(said), answer

    def _with(self, option: Option[Any], text: str) -> Self:
        """A copy in which `option` has the value read from `text`."""
        other = self._copy()
        other.given[option.name] = option.read_alone(text)
        return other

    def _retype(self, name: str, text: str, meaning: str) -> None:
        """Read `text` as the option `name`, or as several if `meaning` starts with a key."""
        option = self.declared[name]
        if (key := meaning.partition(":")[0]) != meaning and key in self.declared:
            self._take(self._settle(self._readings({name: text})))
        else:
            self._take(Reading((Assignment(option, text, option.read_alone(text)),)))

    def _copy(self, without: str = "") -> Self:
        """A copy of these options, less the value of the one named `without`."""
        other = type(self)({}, self.names)
        other.given = {name: value for name, value in self.given.items() if name != without}
        other.typed = dict(self.typed)
        return other

    def _take(self, reading: Reading) -> Self:
        """Give each option the value that `reading` assigns to it."""
        for option, text, value, _ in reading.assignments:
            self.put(option, value)
            self.typed[option.name] = text
        self.reconcile()
        return self

    def _readings(self, texts: Mapping[str, str]) -> list[Reading]:
        """The likeliest readings of a whole line, from the text that each option arrived with."""
        if sum(map(len, texts.values())) > _LONGEST:
            raise TooLong(f"That is too long to read: the limit is {_LONGEST:,} characters.")
        found = (piece for name, text in texts.items() for piece in self._pieces(name, text))
        pieces = list(islice(found, _MOST_PIECES + 1))
        if len(pieces) > _MOST_PIECES:
            raise TooLong(f"That is too long to read: the limit is {_MOST_PIECES} options.")
        line = LineContext(
            self.vocabulary,
            keyed={piece.option.name for piece in pieces},
            names=self.names,
            named={piece.option.name for piece in pieces if piece.follows_its_key},
        )
        readings = [Reading()]
        for option, text, _ in pieces:
            line.spend(len(text) // _LETTERS_A_STEP)
            more = _read_with_blind_mark(option, text, line)
            line.spend(len(readings) * len(more) * len(readings[0].assignments) // 4)
            readings = joined(readings, more)
        self.wants_names = line.wants_names
        # Discord puts any leading words in the first option, so that one may go without.
        first = self.vocabulary.options[:1]
        owed = [piece for piece in pieces if piece.follows_its_key or piece.option not in first]
        return cheapest([_weighed(reading, owed) for reading in readings])

    def _pieces(self, name: str, text: str) -> Iterator[_Piece]:
        """Cut the text that arrived as the option `name` at each `key:`."""
        first = self.declared[name]
        pasted = _COMMAND.match(plain(text))
        if pasted and (":" in text or not isinstance(first, Prose)):
            text = text[pasted.end() :]
        if self.takes_a_line():  # A command that is copied from Discord has its option's name.
            text = text.removeprefix("line:")
        for option, start, end in self.vocabulary.pieces(first, text):
            if value := text[start:end].strip(" ,;"):
                yield _Piece(option, value, follows_its_key=start > 0)
            elif start:
                raise option.needs_a_value()

    def _settle(self, readings: list[Reading]) -> Reading:
        """Return the first of `readings`, which must be sorted best first and not be empty.

        Raise its fault if it has one, or `Unsure` if it is in doubt or another is as likely.
        """
        best = readings[0]
        if best.fault:
            raise best.fault
        margin = NEARLY if best.doubt else 0
        likely = [each for each in readings if each.cost <= best.cost + margin and not each.fault]
        if best.plain and len(likely) == 1:
            return best
        workable = [reading for reading in likely if not self._objection_to(reading)]
        if not workable:
            raise Refusal(self._objection_to(best))
        likely = workable[: limits.MEANINGS]
        meanings = {
            label: self._copy()._take(each)
            for label, each in zip(wording.button_labels(likely), likely, strict=True)
        }
        why = best.doubt or "That can be read in more than one way."
        raise Unsure(wording.question(why, likely), meanings)

    def _objection_to(self, reading: Reading) -> str:
        """Why a button for `reading` would be refused, or "" if it may be offered."""
        for option, _, value, _ in reading.assignments:
            if objection := option.objection_to(value, self.names.get(option.name, ())):
                return objection
        return ""


def _read_with_blind_mark(option: Option[Any], text: str, line: LineContext) -> list[Reading]:
    """The readings of one piece of a line, which is asked about if a `!` marks it as blind."""
    hidden, marks = line.vocabulary.hiding, [*_BLIND.finditer(plain(text).partition("#")[0])]
    if not (hidden and marks) or (isinstance(option, FreeText) and not option.runs_on):
        return _read(option, text, line)
    for start, end in (mark.span(mark.lastindex or 0) for mark in reversed(marks)):
        text = text[:start] + text[end:]
    readings = _read(option, text, line) if text else [Reading()]
    if hidden.name in line.keyed or readings[0].sets(hidden):
        return readings
    why = "A `!` may be meant to make the roll blind: `hidden` from all but the GM."
    return [each.doubted(why) for each in joined(reading_of(hidden, "yes"), readings) + readings]


def _read(option: Option[Any], text: str, line: LineContext) -> list[Reading]:
    """The likeliest readings of one piece of a line, which arrived as `option`'s value."""
    if isinstance(option, FreeText):
        if len(text) > option.most + limits.NOTE:  # Too long, whatever may have run on after it.
            return reading_of(option, text)
        return option.readings(text, line)
    # The commonest texts, such as `heavy` and `+1 crowbar`, need no search.
    first, *rest = text.split()
    flags = [line.vocabulary.bare.get(word) for word in rest]
    is_short = len(rest) < 3 and not line.vocabulary.may_be_a_bonus(option, first)
    own = reading_of(option, first) if is_short else []
    named = [
        each
        for each, word in zip(flags, rest, strict=True)
        if isinstance(each, Flag) and each.name == word
    ]
    if own and named == flags and not (rest and (first in NEGATIONS or not own[0].plain)):
        return joined(own, [Reading(tuple(Assignment(each, "yes", True) for each in named))])
    return grammar.best_readings(Passage(text, line.vocabulary.words(text), option, line))


def _weighed(reading: Reading, owed: list[_Piece]) -> Reading:
    """`reading`, marked down for a key in `owed` that has no value or for stats of both games."""
    for option, text, _ in owed:
        if not (reading.fault or isinstance(option, FreeText) or reading.sets(option)):
            return reading.then(failed(_why_no_value(option, text)))
    mixed = len({each.option.system for each in reading.assignments} - {None}) > 1
    return reading.plus(SLIGHT if mixed else 0)


def _why_no_value(option: Option[Any], text: str) -> Exception:
    """The refusal of a key whose text was all read as other options, as the `-1` of `dr:-1` is."""
    try:
        option.read_alone(text.split()[0])
    except (Refusal, RulesError) as refusal:
        return refusal
    return option.needs_a_value()
