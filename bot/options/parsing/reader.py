"""The one tolerant reader, and its three outcomes: run, ask, or refuse.

Most commands arrive as one line, which is read as the text of their first option. So is any line
that is typed straight on, while a paste may arrive in parts. Each text is cut at its keys,
`grammar` reads the pieces, and the cheapest reading of them all is run if it is plain and alone.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, ClassVar, Self, TypeVar, cast

from bot.errors import Question, Refusal
from bot.model import limits
from bot.options.parsing import grammar
from bot.options.parsing.option import Flag, Option, Unlisted, quoted
from bot.options.parsing.passage import (
    NEARLY,
    NEGATIONS,
    SLIGHT,
    Assignment,
    LineContext,
    Piece,
    Reading,
    TooLong,
    Vocabulary,
    as_guesses,
    cheapest,
    failed,
    joined,
    mixes_systems,
    reading_of,
)
from bot.options.parsing.text import FreeText, Label, Prose
from bot.text import key, length, tidy
from rules import RulesError
from rules.dice.keyboard import plain

T = TypeVar("T")

_MOST_PIECES = 60
_LONGEST = 6000
_LETTERS_A_STEP = 20
_MOST_OFFERS = 25
_LONGEST_OFFER = 100
_COMMAND = re.compile(r"^/[a-z]+(?: [a-z]+(?= [a-z]+ ?:))? ")

# GURPS Game Aid's mark for a blind roll. After dice, a `!` makes them explode.
_BLIND = re.compile(r'^[\[ ]*(!+ ?)|(?<![\w)%!])(?<!\d )(?<!\dd )(!+)(?=[\w"\[])')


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
        options: dict[str, Option[Any]] = {}
        for ancestor in reversed(cls.__mro__):
            for attribute in vars(ancestor).values():
                if isinstance(attribute, Option):
                    options[attribute.name] = attribute
        cls.vocabulary = Vocabulary(options.values(), cls.filler)
        cls.declared = {
            name: option for name, option in options.items() if not isinstance(option, Unlisted)
        }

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
        texts = {}
        for name, value in values.items():
            if isinstance(value, str):
                texts[name] = tidy(value)
            elif value is not None:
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

    def reconcile(self) -> None:
        """Settle any value that depends on another's, once a reading has been taken."""

    def check(self, table: Any) -> None:
        """Refuse options that contradict each other, or name what the caller's table lacks.

        A reading that is refused here gets no button on a question.
        """

    def with_form(self, blanks: Mapping[str, str]) -> Self:
        """A copy that also has the values of a form, which asked for what the line left out."""
        other = self._copy()
        other.given |= self.from_form(blanks).given
        return other

    def answers(self, question: Question) -> dict[str, Self]:
        """The options that each answer to a use case's question gives, by its button's label."""
        if question.typed:
            answers = self._with_each_in_place_of(question.typed, question.meanings)
        else:
            answers = self._with_each_added(question)
        if answers and question.labels:
            return dict(zip(question.labels, answers.values(), strict=True))
        return answers

    def _with_each_added(self, question: Question) -> dict[str, Self]:
        """The answers that add values to the line, of those whose keys this command takes."""
        answers = {}
        for meaning in question.meanings:
            if question.lacking:
                additions = {question.lacking: meaning}
            else:
                pairs = (word.partition(":") for word in meaning.split())
                additions = {name: text for name, _, text in pairs}
            if not additions.keys() <= self.declared.keys():
                continue
            answer = self._copy()
            labels = []
            for name, text in additions.items():
                option = self.declared[name]
                answer.given[name] = option.read_alone(text)
                labels.append(_capitalised(option.in_words(answer.given[name], text)))
            answers[meaning if question.lacking else ", ".join(labels)] = answer
        return answers

    def _with_each_in_place_of(self, words: str, meanings: Sequence[str]) -> dict[str, Self]:
        """The answers that replace some typed `words` with what they may have meant."""
        pattern = re.compile(rf"(?<!\w){re.escape(plain(words))}(?!\w)")
        places = {
            name: found
            for name, text in self.typed.items()
            if (found := pattern.search(plain(text)))
        }
        if not places:
            return {}

        def unlikeliness(name: str) -> tuple[bool, int]:
            """The words may be in the label too. The value that they make up most of is meant."""
            return isinstance(self.declared[name], Label), len(self.typed[name])

        name = min(places, key=unlikeliness)
        option = self.declared[name]
        before = self.typed[name][: places[name].start()]
        after = self.typed[name][places[name].end() :]
        answers = {}
        for meaning in meanings[: limits.MEANINGS]:
            answer = self._copy(without=name)
            text = before + meaning + after
            keyed, _, value = meaning.partition(":")
            try:
                if value and keyed in self.declared:  # The text now holds several options.
                    label = _capitalised(f"{keyed} “{value}”")
                    reading = answer._settle(answer._readings({name: text}))
                else:
                    label = meaning
                    reading = Reading((Assignment(option, text, option.read_alone(text)),))
                answers[label] = answer._take(reading)
            except (Refusal, RulesError):
                continue
        return answers

    def _copy(self, without: str = "") -> Self:
        other = type(self)({}, self.names)
        other.given = {name: value for name, value in self.given.items() if name != without}
        other.typed = dict(self.typed)
        return other

    def _take(self, reading: Reading) -> Self:
        for option, text, value, _ in reading.assignments:
            if self.given.setdefault(option.name, value) != value:
                raise Refusal(
                    f"There are two values for `{option.name}`, and they differ. Give one."
                )
            self.typed[option.name] = text
        self.reconcile()
        return self

    def _readings(self, texts: Mapping[str, str]) -> list[Reading]:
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
            pairs = len(readings) * len(more)
            line.spend(pairs * len(readings[0].assignments) // 4)
            readings = joined(readings, more)
        self.wants_names = line.wants_names
        # Discord puts any leading words in the first option, so that one may go without.
        first = self.vocabulary.options[:1]
        owed = [piece for piece in pieces if piece.follows_its_key or piece.option not in first]
        return cheapest([_weighed(reading, owed) for reading in readings])

    def _pieces(self, name: str, text: str) -> Iterator[Piece]:
        """Cut the text that arrived as the option `name` at each `key:`."""
        first = self.declared[name]
        pasted = _COMMAND.match(plain(text))
        if pasted and (":" in text or not isinstance(first, Prose)):
            text = text[pasted.end() :]
        if self.takes_a_line():  # A command that is copied from Discord has its option's name.
            text = text.removeprefix("line:")
        for piece in self.vocabulary.pieces(first, text):
            if piece.text:
                yield piece
            elif piece.follows_its_key:
                raise piece.option.needs_a_value()

    def _settle(self, readings: list[Reading]) -> Reading:
        """Return the first of `readings`, which must be sorted best first and not be empty.

        Raise its fault if it has one, or `Unsure` if it is in doubt or another is as likely.
        """
        best = readings[0]
        if best.fault:
            raise best.fault
        highest_cost = best.cost + NEARLY if best.doubt else best.cost
        likely = [rival for rival in readings if rival.cost <= highest_cost and not rival.fault]
        if best.plain and len(likely) == 1:
            return best
        workable = [reading for reading in likely if not self._objection_to(reading)]
        if not workable:
            raise Refusal(self._objection_to(best))
        rivals = workable[: limits.MEANINGS]
        meanings: dict[str, Options] = {}
        for rival in rivals:
            label = _button_label(rival, rivals)
            meanings.setdefault(label, self._copy()._take(rival))  # Of two alike, the likelier.
        raise Unsure(best.doubt or "That can be read in more than one way.", meanings)

    def _objection_to(self, reading: Reading) -> str:
        """Why a button for `reading` would be refused, or "" if it may be offered."""
        for option, _, value, _ in reading.assignments:
            if objection := option.objection_to(value, self.names.get(option.name, ())):
                return objection
        return ""


def _read_with_blind_mark(option: Option[Any], text: str, line: LineContext) -> list[Reading]:
    """The readings of one piece of a line, which is asked about if a `!` marks it as blind."""
    hidden = line.vocabulary.hiding
    is_mere_text = isinstance(option, FreeText) and not option.starts_with_a_roll
    marks = list(_BLIND.finditer(plain(text).partition("#")[0]))
    if hidden is None or is_mere_text or not marks:
        return _read(option, text, line)
    for mark in reversed(marks):
        start, end = mark.span(mark.lastindex or 0)  # The group that matched has the `!` alone.
        text = text[:start] + text[end:]
    readings = _read(option, text, line) if text else [Reading()]
    if hidden.name in line.keyed or readings[0].sets(hidden):
        return readings
    why = "A `!` may be meant to make the roll blind: `hidden` from all but the GM."
    return as_guesses(why, joined(reading_of(hidden, "yes"), readings), readings)


def _read(option: Option[Any], text: str, line: LineContext) -> list[Reading]:
    """The likeliest readings of one piece of a line, which arrived as `option`'s value."""
    if not isinstance(option, FreeText):
        return _value_then_flags(option, text, line.vocabulary) or grammar.read(text, line, option)
    if len(text) > option.most + limits.NOTE:  # Too long, whatever may have run on after it.
        return reading_of(option, text)
    return option.readings(text, line)


def _value_then_flags(option: Option[Any], text: str, vocabulary: Vocabulary) -> list[Reading]:
    """The readings of the commonest texts, which need no search: `heavy`, `+1 crowbar`.

    Any other text has none.
    """
    first, *rest = text.split()
    if len(rest) > 2 or vocabulary.may_be_a_bonus(option, first):
        return []
    flags = []
    for word in rest:
        flag = vocabulary.bare.get(word)
        if not isinstance(flag, Flag) or flag.name != word:
            return []
        flags.append(Assignment(flag, "yes", value=True))
    own = reading_of(option, first)
    if not (own and flags):
        return own
    if first in NEGATIONS or not own[0].plain:
        return []
    return joined(own, [Reading(tuple(flags))])


def _weighed(reading: Reading, owed: list[Piece]) -> Reading:
    """`reading`, marked down for a key in `owed` that has no value or for stats of both games."""
    for option, text, _ in owed:
        has_a_value = isinstance(option, FreeText) or reading.sets(option)
        if not has_a_value and not reading.fault:
            return reading.then(failed(_why_no_value(option, text)))
    if mixes_systems(part.option for part in reading.assignments):
        return reading.plus(SLIGHT)
    return reading


def _why_no_value(option: Option[Any], text: str) -> Exception:
    """The refusal of a key whose text was all read as other options, as the `-1` of `dr:-1` is."""
    try:
        option.read_alone(text.split()[0])
    except (Refusal, RulesError) as refusal:
        return refusal
    return option.needs_a_value()


def _button_label(reading: Reading, rivals: Sequence[Reading]) -> str:
    """What `reading` rolls, then what sets it apart, and last whether it is hidden."""
    rolled = [part for part in reading.assignments if part.option.starts_with_a_roll]
    words = {
        part.option: part.option.in_words(part.value, part.text)
        for part in rolled + _distinguishing(reading, rivals)
        if not isinstance(part.option, Label)  # It changes no result, and a button is small.
    }
    for option in {part.option for rival in rivals for part in rival.assignments}:
        if isinstance(option, Flag) and option.hides:
            is_hidden = reading.values.get(option.name, option.by_default)
            words.pop(option, None)  # So that it comes last.
            words[option] = option.in_words(is_hidden, "")
    return _capitalised(", ".join(words.values())) or "Neither"


def _distinguishing(reading: Reading, rivals: Sequence[Reading]) -> list[Assignment]:
    """The assignments that set `reading` apart from its rivals, or that it only guesses."""
    others = [rival.values for rival in rivals if rival is not reading]
    apart = [
        part
        for part in reading.assignments
        if any((part.option.name, part.value) not in other.items() for other in others)
    ]
    guessed = [part for part in reading.assignments if part.guessed]
    if apart:
        guessed = [part for part in guessed if not isinstance(part.option, FreeText)]
    return (apart + guessed) or list(reading.assignments)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def completions(options: type[Options], name: str, typed: str, known: Sequence[str]) -> list[str]:
    """What autocomplete offers from the `known` values of an option, for its text so far."""
    wanted = key(typed)
    keyed = [(key(value), value) for value in known]
    fitting = [value for folded, value in keyed if folded.startswith(wanted)]
    fitting.sort(key=lambda value: key(value) != wanted)
    if not wanted.lstrip("+-").isdigit():  # Then those in which a later word fits.
        fitting += [value for folded, value in keyed if f" {wanted}" in folded.replace("(", " ")]
    offers = []
    for value in fitting[:_MOST_OFFERS]:
        # A name that holds something like `lock:` comes back whole only if it is in quotes.
        holds_a_key = len(list(options.vocabulary.pieces(options.declared[name], value))) > 1
        offers.append(f'"{value}"' if holds_a_key else value)
    # Enter takes the first offer, which must not turn a typed 1 into 10.
    if typed.strip() and (not offers or wanted[-1:].isdigit()):
        offers.insert(0, typed)
    sendable = [
        offer
        for offer in dict.fromkeys(offers)
        if length(offer) <= _LONGEST_OFFER and tidy(offer) == " ".join(offer.split())
    ]
    return sendable[:_MOST_OFFERS]
