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
    ARTICLES,
    COURTESIES,
    FILLER,
    GUESS,
    SIGNED,
    LineContext,
    Passage,
    Reading,
    as_guesses,
    failed,
    joined,
    reading_of,
    word_set,
)
from bot.text import MENTION, key, nearest, quote
from rules.dice.keyboard import plain

T = TypeVar("T")

_LONGEST_TAIL = 60
_IN_QUOTES = "Text in quotes is never asked about."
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
_NO_PART_OF_A_NAME = re.compile(r"\b[a-z]+:\S+|(?<=\s)[-+]\d+$|\b(?:st|dx|iq|ht|fp|str) ?\d+\b")
_QUOTED_FIRST = re.compile(r'"[^"]+"(?=[\s,;])')


class Tail(NamedTuple):
    """The end of some text, `typed`, with its readings as options. `head` is the text before it."""

    head: str
    typed: str
    readings: list[Reading]

    @property
    def only_flags(self) -> bool:
        return all(isinstance(part.option, Flag) for part in self.readings[0].assignments)

    @property
    def has_a_number(self) -> bool:
        if self.only_flags or SIGNED.fullmatch(plain(self.typed)):
            return False
        return _has_digit(self.typed)


class HidingWord(NamedTuple):
    """A `word` that may stand for `hidden`, the flag that hides a roll, and the text without it."""

    hidden: Option[Any]
    word: str
    rest: str


class FreeText(Verbatim[T]):
    """An option whose text may be followed by other options, which it looks for itself."""

    def readings(self, text: str, line: LineContext) -> list[Reading]:
        """The likeliest readings of `text`, as this option's value and any options after it."""
        if quoted(text) or self.is_stored(text, line):
            return self.whole(text, line)
        if in_quotes := _QUOTED_FIRST.match(plain(text)):
            after = grammar.read(text[in_quotes.end() :], line)
            if not after[0].fault:
                return joined(self.whole(text[: in_quotes.end()], line), after)
        tail = _longest_tail(self, text, line)
        if tail is None or self.tail_is_text(tail, line):
            return self._unless_hidden(text, line)
        best = tail.readings[0]
        if best.fault:
            return [failed(Refusal(f"{best.fault} If it is all one name, put it in quotes."))]
        head = self._unless_hidden(tail.head, line) if tail.head else [Reading()]
        if best.plain and self.tail_is_options(tail, line):
            return joined(head, tail.readings)
        likeliest = [reading for reading in tail.readings if reading.cost == best.cost]
        rivals = as_guesses(
            self._doubt_about(tail), joined(head, likeliest), self.whole(text, line)
        )
        # At one cost, all of them are offered.
        return [rival if rival.fault else rival._replace(cost=GUESS) for rival in rivals]

    def _doubt_about(self, tail: Tail) -> str:
        option_names = sorted(tail.readings[0].values)
        in_backticks = ", ".join(f"`{name}`" for name in option_names)
        as_options = "the option" if option_names == [tail.typed] else f"for {in_backticks}"
        as_text = "a name" if self.is_name else "the text"
        return f"{quote(tail.typed)} may be {as_options}, or be part of {as_text}. {_IN_QUOTES}"

    def whole(self, text: str, line: LineContext) -> list[Reading]:  # noqa: ARG002
        """The readings of `text`, once it is known to hold no other option."""
        return reading_of(self, text)

    def tail_is_options(self, tail: Tail, line: LineContext) -> bool:  # noqa: ARG002
        """Whether `tail` is plainly options, and no part of the text."""
        return tail.readings[0].plain and tail.has_a_number

    def tail_is_text(self, tail: Tail, line: LineContext) -> bool:  # noqa: ARG002
        """Whether `tail` is plainly part of the text, though it could be read as options."""
        return False

    def is_stored(self, text: str, line: LineContext) -> bool:
        """Whether `text` is a name that is already saved, and so holds no option."""
        return key(text) in map(key, line.names.get(self.name, ()))

    def hiding_word(self, text: str, line: LineContext) -> HidingWord | None:
        """The first word in `text` that may be meant to hide the roll, if there is one."""
        return find_hiding_word(text, line, starts_with_a_roll=self.starts_with_a_roll)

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
        if all(reading.fault for reading in secret):
            secret = joined(reading_of(hidden, "yes"), whole)
        return as_guesses(why, secret, self.in_the_open(whole, suspect, line))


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
        self.catches = catches
        self.ends_in_key = ends_in_key

    def readings(self, text: str, line: LineContext) -> list[Reading]:
        """The readings of `text` as prose, unless it is nothing but options: `bonus 10`."""
        if self is not line.vocabulary.options[0]:
            return self.whole(text, line)
        if len(line.keyed) == 1 and len(text) <= limits.NAME:
            tail = _longest_tail(self, text, line)
            if tail and not tail.head and self.tail_is_options(tail, line):
                return tail.readings
        return self._unless_it_ends_in_a_value(text, line)

    def _unless_it_ends_in_a_value(self, text: str, line: LineContext) -> list[Reading]:
        """The readings of `text`, asking about a last word that may be an option: `brick at -2`."""
        whole = self.whole(text, line)
        head, _, last = text.rpartition(" ")
        head = head.removesuffix(" at").rstrip(",;")
        for option in line.vocabulary.keyless:
            takes_it_alone = option.alone and option.alone.fullmatch(plain(last))
            if option.name in line.keyed or not takes_it_alone:
                continue
            cut = joined(self.whole(head, line), reading_of(option, last))
            if cut and cut[0].plain:
                why = f"{quote(last)} may be for `{option.name}`, or be part of the text."
                return as_guesses(f"{why} {_IN_QUOTES}", cut, whole)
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
        return as_guesses(why, readings)

    def tail_is_options(self, tail: Tail, line: LineContext) -> bool:
        """Whether `tail` is plainly options, as in `Grog ST 14` but not `The Heavy Bar`."""
        # Whether `Iron bars` is a name, or a name and an option, depends on what is stored.
        if tail.head and callable(self.suggestions):
            line.wants_names = True
        if self is line.vocabulary.options[0]:
            if self.name in line.named:
                return self.is_stored(tail.head, line)
            if tail.head or len(line.keyed) == 1:
                is_capitalised = tail.typed.split()[0].istitle()
                return tail.has_a_number or not is_capitalised
        if tail.only_flags and tail.typed.islower() and self.is_stored(tail.head, line):
            return True
        if not tail.head:
            return False
        head_has_letters = any(character.isalpha() for character in tail.head)
        return tail.has_a_number or not head_has_letters


class StoredName(Named):
    """An option for a name that must exist already."""

    def objection_to(self, value: Name, names: Sequence[str]) -> str:
        """Object to a bare number that is in no name, such as the 12 of `/listen 12`."""
        if value.key.isdecimal() and not any(value.key in key(name) for name in names):
            return f"There is no {self.name} called {quote(value.text)} here."
        return ""


class Label(FreeText[str]):
    """An option for what a roll is for."""

    most = limits.LABEL

    def __init__(self, description: str) -> None:
        super().__init__(description, str)

    def tail_is_options(self, tail: Tail, line: LineContext) -> bool:  # noqa: ARG002
        return tail.only_flags and not tail.head


def _longest_tail(option: Verbatim[Any], text: str, line: LineContext) -> Tail | None:
    """The longest end of `option`'s `text` that can be read as other options, if any can."""
    passage = Passage(text, line, words=line.vocabulary.words(text)[-_LONGEST_TAIL:])
    has_a_known_word = any(word.text in line.vocabulary.openers for word in passage.words)
    if not (has_a_known_word or option.is_name or ":" in plain(text)):
        return None
    line.spend(len(passage) * len(grammar.MARKED))
    after_a_trait = range(_words_of_a_saved_trait(option, passage), len(passage))
    starts = [at for at in after_a_trait if _opens_options(option, passage, at)]
    if not starts:
        return None
    readings = grammar.readings_from_each_word(passage, _chart_of_options(passage))
    tails = {at: tail for at in starts if (tail := _tail(option, passage, at, readings[at]))}
    for at, tail in tails.items():
        if passage[at].isdigit() and at + 1 in tails:
            continue  # `Door 3 pick -2`
        if not (option.is_name and _strands_an_option(passage, at)):
            return tail
    if option.is_name and _strands_an_option(passage, len(passage)):
        return _faulty_tail(passage, starts)
    return None


def _words_of_a_saved_trait(option: Verbatim[Any], passage: Passage) -> int:
    """How many of the first words name a saved trait, and so hold no option: `Forest Defense`."""
    names = passage.line.names.get(option.name)
    if option.is_name or not names:
        return 0
    saved = {key(name).partition(" (")[0] for name in names}
    lengths = [end for end in range(1, len(passage) + 1) if key(passage.typed(0, end)) in saved]
    return max(lengths, default=0)


def _opens_options(option: Verbatim[Any], passage: Passage, at: int) -> bool:
    """Whether options may start at `at`: a key with its value does, and so does a bare word."""
    word = passage[at]
    vocabulary = passage.vocabulary
    opens_the_line = at == 0 and option is vocabulary.options[0]
    keyed = vocabulary.keys.get(passage.typed(at, at + 1), [None])[0]
    if option.is_name and isinstance(keyed, Verbatim) and passage.is_new(at + 1):
        # `Vryce skills Traps 13` and `remove Grog`, but not `Guard room 2` or `door 2`.
        return not keyed.is_name or (opens_the_line and word not in FILLER)
    if word in vocabulary.bare and passage.is_everyday(at) and _ends_a_name(passage, at):
        return False
    # After a key, the first word is no value: `character:+1` is all name.
    is_a_modifier = (at > 0 or opens_the_line) and SIGNED.fullmatch(word)
    is_a_score = opens_the_line and word[0].isdigit()
    rules = grammar.MARKED
    if option.is_name and (is_a_modifier or is_a_score):
        rules += (grammar.value_alone,)
    phrases = (phrase for rule in rules for phrase in rule(passage, at))
    return any(not phrase.reading.fault for phrase in phrases) or _is_a_misspelt_key(passage, at)


def _ends_a_name(passage: Passage, at: int) -> bool:
    """Whether the word at `at` belongs to a name: `Ori the dwarf`, but not `Ori, a dwarf`."""
    if at < 2 or passage[at - 1] not in ARTICLES:
        return False
    return passage[at - 2] not in FILLER and not passage.words[at - 1].after_pause


def _is_a_misspelt_key(passage: Passage, at: int) -> bool:
    """Whether the word at `at` is a misspelt part of an option: `hiden:yes`, `hevy lock`."""
    following = passage[at + 1]
    vocabulary = passage.vocabulary
    is_a_key = following in vocabulary.keys and following not in FILLER
    needs_a_value = is_a_key and following not in vocabulary.bare
    is_marked = following == ":" or (needs_a_value and passage.typed(at, at + 1).islower())
    return is_marked and passage.typo_for(passage[at]) is not None


def _chart_of_options(passage: Passage) -> grammar.Chart:
    """The phrases that are options, with those that start at a misspelt key."""
    chart = grammar.phrases_at_each_word(passage, grammar.OPTIONS)
    misspelt = [at for at in range(len(passage)) if _is_a_misspelt_key(passage, at)]
    if misspelt:
        mended = grammar.mended_phrases(passage)
        for at in misspelt:
            chart[at] += mended[at]
    return chart


def _tail(option: Verbatim[Any], passage: Passage, at: int, readings: list[Reading]) -> Tail | None:
    """The tail that starts at `at`, if any of `readings` fits with the rest of the line."""
    head = _head(passage, at)
    keyed_elsewhere = set(passage.line.keyed) - {option.name}

    def fits(reading: Reading) -> bool:
        """Whether a reading gives the text once (or never, if optional), and no option twice."""
        if reading.fault or not reading.assignments:
            return False
        if not keyed_elsewhere.isdisjoint(reading.values):
            return False
        own_texts = [part.text for part in reading.assignments if part.option is option]
        if own_texts:
            return not head and own_texts != [passage.text]
        return bool(head) or not option.needed

    fitting = [reading for reading in readings if fits(reading)]
    if not fitting or plain(head) in ("the", "my"):
        return None
    tail = Tail(head, passage.text[passage.words[at].start :], fitting)
    last = next(word.text for word in reversed(passage.words) if word.text not in COURTESIES)
    # Neither `the hidden door` nor `Hidden Vault` holds an option.
    is_text = last in FILLER if tail.only_flags else _TITLE.fullmatch(tail.typed)
    return None if is_text else tail


def _strands_an_option(passage: Passage, before: int) -> bool:
    """Whether a key and its number would be left in a name that ended at `before`."""
    return any(
        end <= before and reading.assignments and passage[end - 1][-1].isdigit()
        for at in range(1, before)
        for end, reading in grammar.key_value(passage, at)
    )


def _faulty_tail(passage: Passage, starts: list[int]) -> Tail:
    """The end of a name that holds a key and a number but is not all options: `ST 14 CON 12`."""
    at = next((start for start in starts if start > 0), 1)
    rest = Passage(passage.text, passage.line, words=passage.words[at:])
    typed = passage.text[passage.words[at].start :]
    return Tail(_head(passage, at), typed, grammar.best_readings(rest))


def _head(passage: Passage, at: int) -> str:
    """The text before the word at `at`, less the commas and words that join it to that word."""
    before = passage.text[: passage.words[at].start]
    near_the_end = max(len(before) - 20, 0)
    joiner = _JOINER.search(plain(before), near_the_end)
    return before[: joiner.start()] if joiner else before


def find_hiding_word(
    text: str, line: LineContext, *, starts_with_a_roll: bool, adjectives_too: bool = False
) -> HidingWord | None:
    """The first word in `text` that may be meant to hide the roll, if there is one.

    Without `adjectives_too`, one that describes the next word is not: `find the hidden door`.
    """
    hidden = line.vocabulary.hiding
    if hidden is None or hidden.by_default or hidden.name in line.keyed:
        return None
    passage = Passage(text, line)
    adjectives = {hidden.name, *hidden.hints}
    hiding_words = {word: word for word in (*adjectives, *hidden.bare)}
    for at, word in enumerate(passage.words):
        found = list(passage.lookup(hiding_words, at))
        if not found and _is_a_misspelling(word.text, adjectives):
            found = [(at + 1, hidden.name)]
        for end, meant in reversed(found):  # The longest first.
            is_an_adjective = meant in adjectives and _describes(
                passage, at, end, starts_with_a_roll=starts_with_a_roll
            )
            if adjectives_too or not is_an_adjective:
                rest = _without(text, word.start, passage.words[end - 1].end)
                return HidingWord(hidden, passage.typed(at, end), rest)
    return None


def _is_a_misspelling(typed: str, words: set[str]) -> bool:
    if typed.removesuffix("s") in words:  # A plural, as in `search for secrets`.
        return False
    alike = sorted(word for word in words if len(word) > 5 and word[:2] == typed[:2])
    return bool(alike) and nearest(typed, alike, 0.82) is not None


def _describes(passage: Passage, at: int, end: int, *, starts_with_a_roll: bool) -> bool:
    """Whether the words from `at` to `end` describe a word beside them, and so not the roll."""
    previous = passage[at - 1] if at > 0 else ""
    following = passage[end]
    if previous in _MOVING and passage[at] in ("silently", "quietly"):
        return True
    if following in _AFTERTHOUGHTS or passage.words[end].after_pause or not following[0].isalnum():
        return False
    if not starts_with_a_roll:
        return True
    if _has_digit(following):
        return False
    is_a_name = passage.typed(at, end + 1).istitle()
    return is_a_name or previous in _BEFORE_A_THING


def _without(text: str, start: int, stop: int) -> str:
    """`text` less the part from `start` to `stop`, and the marks that set that part off."""
    before = text[:start].rstrip(" ,;([")
    after = text[stop:].lstrip(" )].")
    return re.sub(" (?=[,;])", "", f"{before} {after}").strip(" ,;")


def _has_digit(text: str) -> bool:
    return any(character.isdigit() for character in text)
