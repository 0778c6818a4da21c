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
from bot.options.parsing import grammar
from bot.options.parsing.option import Flag, Option, Suggestions, quoted
from bot.options.parsing.passage import (
    NEARLY,
    NEGATIONS,
    SLIGHT,
    Assignment,
    LineContext,
    Passage,
    Reading,
    TooLong,
    Vocabulary,
    cheapest,
    failed,
    joined,
    reading_of,
)
from bot.options.parsing.text import FreeText, Label, Prose
from bot.options.parsing.values import Unreadable
from bot.text import either, key, length, tidy
from rules import RulesError
from rules.dice.keyboard import plain


def question(why: str, rivals: Sequence[Reading]) -> str:
    """Return a question's text, which shows how to type each meaning unless buttons say it all."""
    if any(map(_rolls, rivals)):
        return why
    return f"{why}\nDid you mean {either(_typed_forms(rivals))}?"


def button_labels(rivals: Sequence[Reading]) -> list[str]:
    """Return a different label in plain words for each of `rivals`, such as `Heavy lock`.

    A roll's label is left out if there is no room for it, unless only it tells two apart.
    """
    full = [_in_words(each, rivals, with_label=True) for each in rivals]
    short = [_in_words(each, rivals, with_label=False) for each in rivals]
    labels = [
        brief if len(whole) > limits.BUTTON and brief and short.count(brief) == 1 else whole
        for whole, brief in zip(full, short, strict=True)
    ]
    if len(set(labels)) < len(labels):
        labels = _typed_forms(rivals)
    return [_capitalised(each) or "Neither" for each in labels]


def label_for(meaning: str, declared: Mapping[str, Option[Any]]) -> str:
    """Return a button's label for a meaning: `lock:heavy` becomes `Lock “heavy”`.

    A meaning that does not start with a declared option's name is returned as it is.
    """
    name, _, value = meaning.partition(":")
    return _capitalised(f"{name} “{value}”") if value and name in declared else meaning


def of_a_value(option: Option[Any], typed: str) -> str:
    """Return a button's label for one value of an option that a line left out."""
    return in_words(option, typed) if isinstance(option, Flag) else typed


def in_words(option: Option[Any], typed: str) -> str:
    """Return a label that says both an option and its value, such as `Heavy lock`."""
    return _capitalised(option.in_words(option.value(typed), typed))


def _distinguishing(reading: Reading, rivals: Sequence[Reading]) -> list[Assignment]:
    """Return the assignments that set `reading` apart from its rivals, or that it only guesses."""
    others = [each.values for each in rivals if each is not reading]
    apart = [
        each
        for each in reading.assignments
        if any(values.get(each.option.name, ...) != each.value for values in others)
    ]
    guessed = [each for each in reading.assignments if each.guessed]
    shown = apart + [each for each in guessed if not (apart and isinstance(each.option, FreeText))]
    return list({each.option: each for each in shown or reading.assignments}.values())


def _typed_forms(rivals: Sequence[Reading]) -> list[str]:
    """Return what could be typed to mean each of `rivals` alone, such as `lock:heavy`."""
    return [_typed_form(_distinguishing(each, rivals)) for each in rivals]


def _rolls(reading: Reading) -> list[Assignment]:
    """Return the assignments that say what is rolled: dice, damage or a target."""
    return [
        each
        for each in reading.assignments
        if isinstance(each.option, FreeText) and each.option.runs_on
    ]


def _typed_form(shown: list[Assignment]) -> str:
    """Return assignments as options, with flags first so that a long text cannot hide one."""
    if len(shown) == 1 and isinstance(shown[0].option, Flag) and shown[0].value:
        return shown[0].option.name
    shown = sorted(shown, key=lambda each: not isinstance(each.option, Flag))
    return " ".join(map(str, shown)) or "nothing"


def _in_words(reading: Reading, rivals: Sequence[Reading], *, with_label: bool) -> str:
    """Return what `reading` rolls, then what sets it apart, and last whether it is hidden."""
    shown = {each.option: each for each in (*_rolls(reading), *_distinguishing(reading, rivals))}
    words = {option: option.in_words(each.value, each.text) for option, each in shown.items()}
    for option in (each.option for rival in rivals for each in rival.assignments):
        if isinstance(option, Label) and not with_label:
            words.pop(option, None)
        elif isinstance(option, Flag) and option.hides:
            is_hidden = reading.values.get(option.name, option.by_default)
            words.pop(option, None)
            words[option] = option.in_words(is_hidden, "")
    return ", ".join(words.values())


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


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
                of_a_value(option, each): self._with(option, each)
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
            answers[label_for(meaning, self.declared)] = answer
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
            said.append(in_words(self.declared[name], text))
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
            for label, each in zip(button_labels(likely), likely, strict=True)
        }
        why = best.doubt or "That can be read in more than one way."
        raise Unsure(question(why, likely), meanings)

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


_MOST = 25
_LONGEST_OFFER = 100


def being_typed(options: type[Options], focused: str, typed: str) -> tuple[Option[Any], int]:
    """The option that the end of `typed` belongs to, and where its value starts."""
    *_, (option, start, _) = options.vocabulary.pieces(options.declared[focused], typed)
    return option, len(typed) - len(typed[start:].lstrip())


def completions(
    options: type[Options], focused: str, typed: str, known: Sequence[str]
) -> list[str]:
    """What autocomplete offers for `typed`, the text so far of the option named `focused`.

    `known` are the suggestions for the option that is `being_typed`.
    """
    option, start = being_typed(options, focused, typed)
    head, wanted = typed[:start], key(typed[start:])
    keyed = [(key(each), each) for each in known]
    values = [each for folded, each in keyed if folded.startswith(wanted)]
    values.sort(key=lambda each: key(each) != wanted)
    if not wanted.lstrip("+-").isdigit():
        values += [each for folded, each in keyed if f" {wanted}" in folded.replace("(", " ")]
    offers = [head + _safe(options, option, each) for each in values[:_MOST]]
    # Enter takes the first offer, which must not turn a typed 1 into 10.
    if typed.strip() and (not offers or wanted[-1:].isdigit()):
        offers.insert(0, typed)
    return [
        each
        for each in dict.fromkeys(offers)
        if length(each) <= _LONGEST_OFFER and tidy(each) == " ".join(each.split())
    ][:_MOST]


def _safe(options: type[Options], option: Option[Any], value: str) -> str:
    """Quote a name that holds something like `lock:`, so that it comes back whole."""
    return f'"{value}"' if len(list(options.vocabulary.pieces(option, value))) > 1 else value
