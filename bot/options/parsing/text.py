"""Free text: names, labels and notes, and the options that may have run on into them.

It is kept as typed, since a door may be called Hidden Vault. But options may have run on after it,
and where that is in doubt it is asked, because a lost `hidden` makes a secret public.
"""

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, TypeVar

from bot.errors import Refusal
from bot.model import limits
from bot.model.params import Name
from bot.options.parsing import grammar
from bot.options.parsing.option import Flag, Option, Suggestions, Verbatim, quoted
from bot.options.parsing.passage import (
    COURTESIES,
    FILLER,
    GUESS,
    SIGNED,
    LineContext,
    Passage,
    Reading,
    failed,
    joined,
    reading_of,
)
from bot.options.parsing.values import word_set
from bot.text import MENTION, key, nearest, quote
from rules.dice.keyboard import plain

_LONGEST = 60
_JOINER = re.compile(
    r"(?:[ ,;:(\[-]+(?:with|has|is|and|using)(?: an?| the)?|[,;:] ?(?:an?|the))?[ ,;:(\[-]*$"
)
_AFTERTHOUGHTS = COURTESIES | {"", "check", "yes", "it", "this", "only", "from", "thx", "pls"}
_BEFORE_A_THING = word_set(
    "# the a an any some my his her their that for of on at in to with vs against"
    " find spot search detect notice open"
)
_MOVING = word_set("move moves moving")
_TITLE = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+)+")


class Tail(NamedTuple):
    """The end of some text, `typed`, with its readings as options. `head` is the text before it."""

    head: str
    typed: str
    readings: list[Reading]

    @property
    def only_flags(self) -> bool:
        """Whether its best reading sets nothing but yes/no options."""
        return all(isinstance(each.option, Flag) for each in self.readings[0].assignments)

    @property
    def has_a_number(self) -> bool:
        """Whether it has a key and a number, which are unlikely to be mere text."""
        keyed = not (self.only_flags or SIGNED.fullmatch(plain(self.typed)))
        return keyed and any(character.isdigit() for character in self.typed)


def longest_tail(option: Verbatim[Any], text: str, line: LineContext) -> Tail | None:
    """The longest end of `option`'s `text` that can be read as other options, if any can."""
    passage = Passage(text, line.vocabulary.words(text)[-_LONGEST:], None, line)
    if line.vocabulary.openers.isdisjoint(each.text for each in passage.words) and not (
        option.is_name or ":" in plain(text)
    ):
        return None
    line.spend(len(passage) * len(grammar.MARKED))
    after_a_trait = range(_words_of_a_saved_trait(option, passage), len(passage))
    starts = [at for at in after_a_trait if _opens_options(option, passage, at)]
    if not starts:
        return None
    chart = grammar.phrases_at_each_word(passage, grammar.OPTIONS)
    if misspelt := [at for at in range(len(passage)) if _is_a_misspelt_key(passage, at)]:
        corrected = grammar.mended_phrases(passage)
        chart = [each + corrected[at] if at in misspelt else each for at, each in enumerate(chart)]
    best = grammar.readings_from_each_word(passage, chart)
    tails = {at: tail for at in starts if (tail := _tail(option, passage, at, best[at]))}
    for at, tail in tails.items():
        if passage[at].isdigit() and at + 1 in tails:
            continue  # `Door 3 pick -2`
        if not (option.is_name and _strands_an_option(passage, at)):
            return tail
    return _faulty_tail(passage, starts) if option.is_name else None


def _words_of_a_saved_trait(option: Verbatim[Any], text: Passage) -> int:
    """How many of the first words name a saved trait, and so hold no option: `Forest Defense`."""
    if option.is_name:
        return 0
    saved = {key(name).partition(" (")[0] for name in text.line.names.get(option.name, ())}
    lengths = (end for end in range(1, len(text) + 1) if key(text.typed(0, end)) in saved)
    return max(lengths, default=0) if saved else 0


def _strands_an_option(text: Passage, before: int) -> bool:
    """Whether a key and its number would be left in a name that ended at `before`."""
    return any(
        end <= before and reading.assignments and text[end - 1][-1].isdigit()
        for at in range(1, before)
        for end, reading in grammar.key_value(text, at)
    )


def _faulty_tail(text: Passage, starts: list[int]) -> Tail | None:
    """The end of a name that holds a key and a number but is not all options: `ST 14 CON 12`."""
    if not _strands_an_option(text, len(text)):
        return None
    at = next(filter(None, starts), 1)
    readings = grammar.best_readings(Passage(text.text, text.words[at:], None, text.line))
    return Tail(_head(text, at), text.text[text.words[at].start :], readings)


def _head(text: Passage, at: int) -> str:
    """The text before the word at `at`, less the commas and words that join it to that word."""
    start = text.words[at].start
    joiner = _JOINER.search(plain(text.text[:start]), max(start - 20, 0))
    return text.text[: joiner.start() if joiner else start]


def _opens_options(option: Verbatim[Any], text: Passage, at: int) -> bool:
    """Whether options may start at `at`: a key with its value does, and so does a bare word."""
    word, first = text[at], at == 0 and option is text.vocabulary.options[0]
    keyed = text.vocabulary.keys.get(text.typed(at, at + 1), [None])[0]
    if option.is_name and isinstance(keyed, Verbatim) and text.is_new(at + 1):
        # `Vryce skills Traps 13` and `remove Grog`, but not `Guard room 2` or `door 2`.
        return not keyed.is_name or (first and word not in FILLER)
    if word in text.vocabulary.bare and grammar.is_everyday(text, at) and _ends_a_name(text, at):
        return False
    signed = (at or first) and SIGNED.fullmatch(word)  # `character:+1` is all name.
    alone = option.is_name and (signed or (first and word[0].isdigit()))
    rules = (*grammar.MARKED, grammar.value_alone) if alone else grammar.MARKED
    found = (phrase for rule in rules for phrase in rule(text, at))
    return any(not each.reading.fault for each in found) or _is_a_misspelt_key(text, at)


def _ends_a_name(text: Passage, at: int) -> bool:
    """Whether the word at `at` belongs to a name: `Ori the dwarf`, but not `Ori, a dwarf`."""
    if at < 2 or text[at - 1] not in ("a", "an", "the"):
        return False
    return text[at - 2] not in FILLER and not text.words[at - 1].after_pause


def _is_a_misspelt_key(text: Passage, at: int) -> bool:
    """Whether the word at `at` is a misspelt part of an option: `hiden:yes`, `hevy lock`."""
    word, vocabulary = text[at + 1], text.vocabulary
    needs_a_value = word in vocabulary.keys and word not in FILLER and word not in vocabulary.bare
    marked = word == ":" or (needs_a_value and text.typed(at, at + 1).islower())
    return marked and text.typo_for(text[at]) is not None


def _tail(option: Verbatim[Any], text: Passage, at: int, readings: list[Reading]) -> Tail | None:
    """The tail that starts at `at`, if any of `readings` fits with the rest of the line."""
    head = _head(text, at)
    elsewhere = set(text.line.keyed) - {option.name}

    def fits(reading: Reading) -> bool:
        """Whether a reading gives the text once (or never, if optional), and no option twice."""
        own = [each.text for each in reading.assignments if each.option is option]
        once = not own if head else own != [text.text] and bool(own or not option.needed)
        return once and bool(reading.assignments) and elsewhere.isdisjoint(reading.values)

    readings = [each for each in readings if not each.fault and fits(each)]
    if not readings or plain(head) in ("the", "my"):
        return None
    tail = Tail(head, text.text[text.words[at].start :], readings)
    last = next(word.text for word in reversed(text.words) if word.text not in COURTESIES)
    # Neither `the hidden door` nor `Hidden Vault` holds an option.
    is_text = last in FILLER if tail.only_flags else _TITLE.fullmatch(tail.typed)
    return None if is_text else tail


class HidingWord(NamedTuple):
    """A `word` that may stand for `hidden`, the flag that hides a roll, and the text without it."""

    hidden: Option[Any]
    word: str
    rest: str


def find_hiding_word(
    text: str, line: LineContext, *, runs_on: bool, adjectives_too: bool = False
) -> HidingWord | None:
    """The first word in `text` that may be meant to hide the roll, if there is one.

    Without `adjectives_too`, one that describes the next word is not: `find the hidden door`.
    """
    vocabulary = line.vocabulary
    hidden = vocabulary.hiding
    if hidden is None or hidden.by_default or hidden.name in line.keyed:
        return None
    passage = Passage(text, vocabulary.words(text), None, line)
    adjectives = {hidden.name, *hidden.hints}
    table = {word: word for word in (*adjectives, *hidden.bare)}
    for at, word in enumerate(passage.words):
        found = list(passage.lookup(table, at))
        if not found and _is_a_misspelling(word.text, adjectives):
            found = [(at + 1, hidden.name)]
        for end, meant in reversed(found):
            is_an_adjective = meant in adjectives and _describes(passage, at, end, runs_on=runs_on)
            if adjectives_too or not is_an_adjective:
                start, stop = word.start, passage.words[end - 1].end
                return HidingWord(hidden, text[start:stop], _without(text, start, stop))
    return None


def _without(text: str, start: int, stop: int) -> str:
    """`text` less the part from `start` to `stop`, and the marks that set that part off."""
    rest = f"{text[:start].rstrip(' ,;([')} {text[stop:].lstrip(' )].')}"
    return re.sub(" (?=[,;])", "", rest).strip(" ,;")


def _is_a_misspelling(word: str, words: set[str]) -> bool:
    """Whether `word` is a misspelling of one of `words`."""
    alike = sorted(each for each in words if len(each) > 5 and each[:2] == word[:2])
    plural = word.removesuffix("s") in words  # Of `search for secrets`.
    return bool(alike) and not plural and nearest(word, alike, 0.82) is not None


def _describes(text: Passage, at: int, end: int, *, runs_on: bool) -> bool:
    """Whether the words from `at` to `end` describe a word beside them, and so not the roll."""
    if at > 0 and text[at - 1] in _MOVING and text[at] in ("silently", "quietly"):
        return True
    if text[end] in _AFTERTHOUGHTS or text.words[end].after_pause or not text[end][0].isalnum():
        return False
    if not runs_on:
        return True
    is_a_name = text.typed(at, end + 1).istitle() and not _has_digit(text[end])
    return is_a_name or (at > 0 and text[at - 1] in _BEFORE_A_THING and not _has_digit(text[end]))


def _has_digit(text: str) -> bool:
    return any(character.isdigit() for character in text)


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
