"""The grammar. Text is a run of phrases, and each rule below is one kind of phrase.

    own value       20                    the value of the option that the text arrived in
    key value       st 14, lock is heavy
    value key       heavy lock
    bare word       crowbar, no crowbar
    value alone     -2, dm                if only one option takes it
    key free-text   as Ogre, label climb
    free-text key   needle trap           for an option that asks for it
    caught text     the north wall        likewise
    filler          with a, the door

Where those leave words over, the `GUESSES` join in: `heavy` alone, `locked` with no grade, a typo,
`-2 for bad light`.
Every word falls in exactly one phrase, and the run of phrases that costs least is the reading.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

from bot.errors import Refusal
from bot.options.parsing.option import Flag, Option, Verbatim
from bot.options.parsing.passage import (
    ARTICLES,
    FILLER,
    FREE_TEXT,
    KEYLESS,
    LINKS,
    LONGEST,
    MISFIT,
    NEGATIONS,
    SIGNED,
    SLIGHT,
    UNKNOWN,
    Assignment,
    LineContext,
    Passage,
    Reading,
    cheapest,
    failed,
    reading_of,
)
from bot.options.parsing.values import Unreadable
from bot.text import listed, matching, quote

_NAMES_A_STEP = 10


class Phrase(NamedTuple):
    """A reading of the words from some position up to `end`."""

    end: int
    reading: Reading


Phrases: TypeAlias = Iterator[Phrase]
Rule: TypeAlias = Callable[[Passage, int], Phrases]
"""A function that yields each phrase of one kind that starts at a position."""
Chart: TypeAlias = list[list[Phrase]]
"""For each word of a passage, the phrases that start there."""


def read(text: str, line: LineContext, own: Option[Any] | None = None) -> list[Reading]:
    """The likeliest readings of all of `text`, which may have arrived as the option `own`."""
    return best_readings(Passage(text, line, own))


def best_readings(passage: Passage) -> list[Reading]:
    """The likeliest readings of a whole passage. Guesses are tried only if none is plain."""
    chart = phrases_at_each_word(passage, PLAIN)
    readings = readings_from_each_word(passage, chart)[0]
    if readings and readings[0].plain:
        return readings
    guessed = phrases_at_each_word(passage, GUESSES)
    mended = mended_phrases(passage)
    chart = [chart[at] + guessed[at] + mended[at] for at in range(len(passage))]
    return readings_from_each_word(passage, chart)[0]


def phrases_at_each_word(passage: Passage, rules: tuple[Rule, ...]) -> Chart:
    """The chart of the phrases that `rules` find."""
    passage.line.spend(len(passage) * len(rules))
    return [[found for rule in rules for found in rule(passage, at)] for at in range(len(passage))]


def mended_phrases(passage: Passage) -> Chart:
    """The chart of the guesses that appear once misspelt words are put right."""
    corrected = passage.with_typos_mended()
    rules = (own_value, *MARKED, value_alone) if corrected.mended else ()
    chart: Chart = [[] for _ in passage.words]
    for at, phrases in enumerate(phrases_at_each_word(corrected, rules)):
        for end, reading in phrases:
            if misspelt := corrected.mended.intersection(range(at, end)):
                chart[at].append(Phrase(end, reading.doubted(passage.unknown(min(misspelt)))))
    return chart


def readings_from_each_word(passage: Passage, chart: Chart) -> list[list[Reading]]:
    """For each word, the likeliest runs of the phrases in `chart` from there to the end."""
    best: list[list[Reading]] = [[] for _ in chart]
    best.append([Reading()])  # After the last word, there is nothing left to read.
    for at in reversed(range(len(chart))):
        passage.line.spend(sum(len(best[end]) for end, _ in chart[at]))
        best[at] = cheapest([first.then(rest) for end, first in chart[at] for rest in best[end]])
    return best


def own_value(passage: Passage, at: int) -> Phrases:
    """A value of the option that the text arrived in: `20`."""
    own = passage.own
    if own is None:
        return
    if _starts_with_a_bonus(passage, at):
        yield from _signed_score(passage, at, at + 1, own)
    elif not passage.vocabulary.may_be_a_bonus(own, passage[at]):
        for end, reading in passage.values(own, at):
            yield Phrase(end, reading.plus(KEYLESS if at else 0))


def _starts_with_a_bonus(passage: Passage, at: int) -> bool:
    """Whether `at` is the first word, and is likelier a modifier than its own option's value."""
    if at > 0 or passage.own is None:
        return False
    return passage.vocabulary.may_be_a_bonus(passage.own, passage[0])


def _signed_score(passage: Passage, at: int, end: int, score: Option[Any]) -> Phrases:
    """Both guesses at words that end in a signed number: ST-14 is a score, and ST-4 a penalty."""
    number = passage[end - 1]
    meant = reading_of(score, number[1:])
    for option in passage.vocabulary.options:
        if option.alone is SIGNED:
            meant += reading_of(option, number)
    for reading in meant:
        yield Phrase(end, reading.doubted(f"{quote(passage.typed(at, end))} has a sign."))


def key_value(passage: Passage, at: int) -> Phrases:
    """An option's name and then its value: `st 14`, `lock is heavy`."""
    for after, options in passage.lookup(passage.vocabulary.keys, at):
        for option in options:
            yield from _value_after(passage, at, after, option)


def _value_after(passage: Passage, at: int, after: int, option: Option[Any]) -> Phrases:
    """Phrases from `at` whose key ends at `after`, and is followed by a value of `option`."""
    if isinstance(option, Verbatim):
        return
    for start in range(after, min(after + LONGEST, len(passage))):
        word = passage[start]
        gap = SLIGHT * (start - after) + passage.pauses(at, start + 1)
        if _may_follow_the_key(option, word):
            for end, reading in passage.values(option, start):
                yield Phrase(end, reading.plus(gap))
        if not option.signed and SIGNED.fullmatch(word):
            yield from _signed_score(passage, at, start + 1, option)
        if word not in LINKS:
            return


def _may_follow_the_key(option: Option[Any], word: str) -> bool:
    """Neither `crowbar 1` nor `ST-4` is a key and its value."""
    if isinstance(option, Flag):
        return word[0].isalpha()
    return option.signed or word[0] not in "+-"


def value_key(passage: Passage, at: int) -> Phrases:
    """A value and then its option's name: `heavy lock`."""
    for middle in range(at + 1, min(at + LONGEST, len(passage))):
        for end, options in passage.lookup(passage.vocabulary.keys, middle):
            passage.line.spend(len(options))
            value = passage.typed(at, middle)
            cost = passage.pauses(at, end)
            if at == 0 and passage.own and reading_of(passage.own, value):
                cost += SLIGHT  # The first words are likelier the value that the text arrived as.
            for option in options:
                needs_no_value = passage[middle] in option.bare  # `room 7 concealed`
                if needs_no_value or isinstance(option, Flag | Verbatim):
                    continue
                for reading in reading_of(option, value):
                    yield Phrase(end, reading.plus(cost))


def bare_word(passage: Passage, at: int) -> Phrases:
    """A word that needs no key, or its negation: `crowbar`, `no crowbar`."""
    for end, option in passage.lookup(passage.vocabulary.bare, at):
        word = passage.folded(at, end)
        if isinstance(option, Flag):
            word = "yes" if option.value(word) else "no"
        for reading in reading_of(option, word):
            yield Phrase(end, reading)
    if passage[at] in NEGATIONS:
        start = at + 2 if passage[at + 1] in (*ARTICLES, "my", "using") else at + 1
        for end, option in passage.lookup(passage.vocabulary.bare, start):
            if isinstance(option, Flag) and option.value(passage.folded(start, end)):
                yield Phrase(end, reading_of(option, "no")[0].plus(passage.pauses(at, end)))


def value_alone(passage: Passage, at: int) -> Phrases:
    """A value with no key: `-2`. One that several options take is a tie."""
    if _starts_with_a_bonus(passage, at):
        return
    vocabulary = passage.vocabulary
    for option in vocabulary.keyless:
        could_start_here = option.alone or passage[at][0].isalpha()
        if option is passage.own or not could_start_here:
            continue
        picks_a_game = option.alone and option.system and vocabulary.has_both_systems
        most_words = LONGEST if option.alone else 2
        for end in range(at + 1, min(at + most_words, len(passage)) + 1):
            value = passage.folded(at, end)
            if not _speaks_for(option, value):
                continue
            for reading in reading_of(option, value):
                keyless = reading.plus(KEYLESS + passage.pauses(at, end))
                if picks_a_game or value in vocabulary.keys:
                    keyless = keyless.doubted(passage.unknown(at))
                yield Phrase(end, keyless)


def _speaks_for(option: Option[Any], typed: str) -> bool:
    """Whether `typed` is a value that points to `option` with no key before it."""
    if option.alone:
        return bool(option.alone.fullmatch(typed))
    if typed in NEGATIONS or not option.reads(typed):
        return False
    value = option.value(typed)
    return any(option.reads(choice) and option.value(choice) == value for choice in option.choices)


def key_free_text(passage: Passage, at: int) -> Phrases:
    """An option's name and then a name or other text: `as Ogre`."""
    for after, options in passage.lookup(passage.vocabulary.keys, at):
        start = after + 1 if passage[after] in (":", "=", "is") else after
        # In `the door is heavy`, `door` is only filler.
        name_follows = passage.is_new(start + 1 if passage[start] == "the" else start)
        for option in options:
            if isinstance(option, Verbatim) and (name_follows or not option.is_name):
                yield from _free_text(passage, start, option, anything_goes=option.is_prose)


def _free_text(
    passage: Passage, start: int, option: Verbatim[Any], *, anything_goes: bool = False
) -> Phrases:
    """Phrases from `start` that are `option`'s text, one for each place where it may end.

    Unless `anything_goes`, each word of another option's that the text runs over adds to its cost.
    """
    cost = -SLIGHT if anything_goes else FREE_TEXT
    doubt = None
    for end in range(start + 1, len(passage) + 1):
        passage.line.spend(1)
        if not anything_goes:
            if passage.is_known(end - 1):
                cost += FREE_TEXT
            if doubt is None and _may_be_an_option(passage, end - 1, option):
                doubt = _option_or_text(passage[end - 1])
        if passage.may_end_text(end, is_name=option.is_name):
            for reading in reading_of(option, passage.typed(start, end)):
                marked = reading.doubted(doubt) if doubt else reading
                yield Phrase(end, marked.plus(cost))


def _may_be_an_option(passage: Passage, at: int, within: Verbatim[Any]) -> bool:
    """Whether the word at `at` may be an option, and so is in doubt as part of `within`'s text."""
    if within.is_prose:
        number_follows = passage[at + 1].lstrip("+-").isdigit()
        return number_follows and passage.typo_for(passage[at]) is not None
    if not passage.is_known(at):
        return passage.typo_for(passage[at]) is not None
    vocabulary = passage.vocabulary
    needs_no_key = [*passage.lookup(vocabulary.bare, at), *passage.lookup(vocabulary.hints, at)]
    return within.is_name or bool(needs_no_key)


def _option_or_text(word: str) -> str:
    return f"{quote(word)} may be an option, or only text."


def free_text_key(passage: Passage, at: int) -> Phrases:
    """Text that ends in its option's name, as dungeon keys write: `; needle trap at -2`."""
    if not (passage.words[at].after_pause and passage.is_new(at)):
        return
    key_at = at
    while passage.is_new(key_at):
        key_at += 1
    for end, options in passage.lookup(passage.vocabulary.keys, key_at):
        for option in options:
            if isinstance(option, Verbatim) and option.ends_in_key:
                for reading in reading_of(option, passage.typed(at, end)):
                    yield Phrase(end, reading.plus(KEYLESS + passage.pauses(at, end)))
                    if passage[end] == "at":  # The key begins the next phrase too.
                        yield Phrase(key_at, reading.plus(KEYLESS))


def caught_text(passage: Passage, at: int) -> Phrases:
    """Words that nothing else reads, as the text of an option that catches them."""
    describes_the_next = passage.is_everyday(at) and passage.is_new(at + 1)  # `dwarf tracks`
    if passage.is_known(at) and not describes_the_next:
        return
    follows_text = at > 0 and not passage.is_known(at - 1) and passage[at - 1].isalpha()
    if follows_text and not passage.words[at].after_pause:
        return
    later = range(at, len(passage))
    new_words = (place for place in later if passage.is_new(place) and passage[place].isalpha())
    first_new = next(new_words, len(passage))
    for option in passage.vocabulary.options:
        if not (isinstance(option, Verbatim) and option.catches):
            continue
        for end, reading in _free_text(passage, at, option):
            if end <= first_new:
                continue
            if word := _value_at_an_edge(passage, at, end):
                yield Phrase(end, reading.doubted(_option_or_text(word)))
            else:
                yield Phrase(end, reading)


def _value_at_an_edge(passage: Passage, start: int, end: int) -> str | None:
    """An option's value that is just in or just out of the prose from `start` to `end`, if any."""
    edges = []
    if start > 0 and passage.is_new(start) and not passage.words[start].after_pause:
        edges.append(start - 1)
    if end - start > 1:
        edges.append(start)
    if passage[end - 2] not in ARTICLES:
        edges.append(end - 1)
    after = next((at for at in range(end, len(passage)) if passage[at] not in FILLER), end)
    if not passage.pauses(end - 1, after + 1):
        edges.append(after)
    return next((passage[at] for at in edges if passage.is_everyday(at)), None)


def filler(passage: Passage, at: int) -> Phrases:
    """One word that adds nothing: `with`, `the`."""
    if passage[at] in passage.vocabulary.filler:
        yield Phrase(at + 1, Reading(cost=SLIGHT))


def hint(passage: Passage, at: int) -> Phrases:
    """Guesses that a word such as `secret` stands for an option."""
    for after, options in passage.lookup(passage.vocabulary.hints, at):
        names = listed(f"`{option.name}`" for option in options)
        why = f"{quote(passage.typed(at, after))} may mean {names}."
        for option in options:
            with_a_value = list(_value_after(passage, at, after, option))
            # In `secret:yes`, the `yes` is not free to be another option's value.
            is_a_key = with_a_value and passage[after] in (":", "=")
            if not is_a_key:
                for reading in reading_of(option, "yes"):
                    yield Phrase(after, reading.doubted(why))
            for end, reading in with_a_value:
                yield Phrase(end, reading.doubted(why))


def key_alone(passage: Passage, at: int) -> Phrases:
    """Guesses at the value of an option that was named with none: `locked`."""
    for end, options in passage.lookup(passage.vocabulary.keys, at):
        for option in options:
            yield Phrase(end, failed(option.needs_a_value(), MISFIT + SLIGHT))
            if passage[at] in FILLER:
                continue
            why = f"{quote(passage.typed(at, end))} does not say which `{option.name}` it is."
            for choice in option.choices:
                for reading in reading_of(option, choice):
                    yield Phrase(end, reading.doubted(why))


def stored_name(passage: Passage, at: int) -> Phrases:
    """Guesses that words are the beginning of a saved character's or door's name.

    They start only at the first unknown word, since there may be a thousand names to compare.
    """
    line = passage.line
    if not line.names:
        return
    unknown = (place for place in range(at + 1) if passage.is_new(place))
    first_unknown = next((place for place in unknown if passage[place][0].isalpha()), None)
    if at != first_unknown:
        return
    for option in passage.vocabulary.options:
        if not isinstance(option, Verbatim):
            continue
        names = line.names.get(option.name, ())
        for end in range(at + 1, min(at + LONGEST, len(passage)) + 1):
            line.spend(len(names) // _NAMES_A_STEP)
            typed = passage.typed(at, end)
            fitting = matching(typed, names)
            if not fitting:
                break
            for name in fitting[:LONGEST]:
                for reading in reading_of(option, name):
                    yield Phrase(end, reading.doubted(f"{quote(typed)} is a name."))


def modifier_and_reason(passage: Passage, at: int) -> Phrases:
    """Guesses that a modifier is followed by its reason, which is not kept: `-2 for bad light`."""
    number = passage[at]
    if not (SIGNED.fullmatch(number) and passage[at + 1] in ("for", "from")):
        return
    for end in range(at + 3, min(at + 2 + LONGEST, len(passage)) + 1):
        word = passage[end - 1]
        if not word.isalpha() or passage.is_known(end - 1) or passage.typo_for(word):
            return
        why = f"{quote(passage.typed(at + 1, end))} may be only the reason for {quote(number)}."
        for option in passage.vocabulary.keyless:
            if option.alone is SIGNED and option.reads(number):
                assignment = Assignment(option, passage.typed(at, end), option.value(number))
                yield Phrase(end, Reading((assignment,)).doubted(why))


def misfit(passage: Passage, at: int) -> Phrases:
    """Refusals of the line that say why. One fits any word, so there is always a reading."""
    if at == 0 and passage.own:
        yield from _unreadable_value(passage, at, passage.own)
    for after, options in passage.lookup(passage.vocabulary.keys, at):
        start = after + 1 if passage[after] in (":", "=") else after
        for option in options:
            if not isinstance(option, Flag | Verbatim):
                yield from _unreadable_value(passage, start, option)
    advice = f"{passage.unknown(at)} {passage.vocabulary.advice}"
    yield Phrase(at + 1, failed(Refusal(advice), UNKNOWN))


def _unreadable_value(passage: Passage, at: int, option: Option[Any]) -> Phrases:
    """The refusal of the word at `at`, if it was meant for `option` and is not of its kind."""
    if not (passage.is_new(at) or SIGNED.fullmatch(passage[at])):
        return
    try:
        option.value(passage[at])
    except Unreadable as takes:
        yield Phrase(at + 1, failed(option.misfit(passage.typed(at, at + 1), takes)))
    except Refusal:
        return  # The rules that read a value have this refusal already.


MARKED: tuple[Rule, ...] = (key_value, value_key, bare_word)
"""The phrases that have one of their option's own words in them."""
OPTIONS: tuple[Rule, ...] = (*MARKED, value_alone, key_free_text, free_text_key, filler)
PLAIN: tuple[Rule, ...] = (own_value, *OPTIONS, caught_text)
GUESSES: tuple[Rule, ...] = (hint, key_alone, stored_name, modifier_and_reason, misfit)
