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


def own_value(text: Passage, at: int) -> Phrases:
    """Phrases that are a value of the option that the text arrived in: `20`."""
    if text.own and _starts_with_a_bonus(text, at):
        yield from _signed_score(text, at, at + 1, text.own, text[at])
    elif text.own and not text.vocabulary.may_be_a_bonus(text.own, text[at]):
        for end, reading in text.values(text.own, at):
            yield Phrase(end, reading.plus(KEYLESS if at else 0))


def key_value(text: Passage, at: int) -> Phrases:
    """Phrases that are an option's name and then its value: `st 14`, `lock is heavy`."""
    for after, options in text.lookup(text.vocabulary.keys, at):
        for option in options:
            yield from _value_after(text, at, after, option)


def value_key(text: Passage, at: int) -> Phrases:
    """Phrases that are a value and then its option's name: `heavy lock`."""
    for middle in range(at + 1, min(at + LONGEST, len(text))):
        for end, options in text.lookup(text.vocabulary.keys, middle):
            text.line.spend(len(options))
            # The first words are likelier the value that the text arrived as.
            own = at == 0 and text.own and reading_of(text.own, text.typed(at, middle))
            borrowed = SLIGHT if own else 0
            for option in options:
                # A key that is also a bare word needs no value: `room 7 concealed`.
                if not isinstance(option, Flag | Verbatim) and text[middle] not in option.bare:
                    for reading in reading_of(option, text.typed(at, middle)):
                        yield Phrase(end, reading.plus(text.pauses(at, end) + borrowed))


def bare_word(text: Passage, at: int) -> Phrases:
    """Phrases that are a word that needs no key, or its negation: `crowbar`, `no crowbar`."""
    for end, option in text.lookup(text.vocabulary.bare, at):
        word = text.folded(at, end)
        if isinstance(option, Flag):
            word = "yes" if option.value(word) else "no"
        for reading in reading_of(option, word):
            yield Phrase(end, reading)
    if text[at] in NEGATIONS:
        start = at + 2 if text[at + 1] in ("a", "an", "the", "my", "using") else at + 1
        for end, option in text.lookup(text.vocabulary.bare, start):
            if isinstance(option, Flag) and option.value(text.folded(start, end)):
                yield Phrase(end, reading_of(option, "no")[0].plus(text.pauses(at, end)))


def value_alone(text: Passage, at: int) -> Phrases:
    """Phrases that are a value with no key: `-2`. One that several options take is a tie."""
    if _starts_with_a_bonus(text, at):
        return
    for option in text.vocabulary.keyless:
        if option is text.own or not (option.alone or text[at][0].isalpha()):
            continue
        for end in range(at + 1, min(at + (LONGEST if option.alone else 2), len(text)) + 1):
            if _speaks_for(option, typed := text.folded(at, end)):
                for reading in reading_of(option, typed):
                    picks_a_game = (
                        option.alone and option.system and text.vocabulary.has_both_systems
                    )
                    unsure = picks_a_game or typed in text.vocabulary.keys
                    sure = reading.plus(KEYLESS + text.pauses(at, end))
                    yield Phrase(end, sure.doubted(text.unknown(at)) if unsure else sure)


def key_free_text(text: Passage, at: int) -> Phrases:
    """Phrases that are an option's name and then a name or other text: `as Ogre`."""
    for after, options in text.lookup(text.vocabulary.keys, at):
        start = after + 1 if text[after] in (":", "=", "is") else after
        for option in options:
            # In `the door is heavy`, `door` is only filler.
            named = text.is_new(start + 1 if text[start] == "the" else start)
            if isinstance(option, Verbatim) and (named or not option.is_name):
                yield from _free_text(
                    text, start, option, -SLIGHT if option.is_prose else FREE_TEXT
                )


def free_text_key(text: Passage, at: int) -> Phrases:
    """Phrases that end in their option's name, as dungeon keys write: `; needle trap at -2`."""
    if not (text.words[at].after_pause and text.is_new(at)):
        return
    key = next((each for each in range(at, len(text)) if not text.is_new(each)), len(text))
    for end, options in text.lookup(text.vocabulary.keys, key):
        for option in options:
            if isinstance(option, Verbatim) and option.ends_in_key:
                for reading in reading_of(option, text.typed(at, end)):
                    yield Phrase(end, reading.plus(KEYLESS + text.pauses(at, end)))
                    if text[end] == "at":  # The key begins the next phrase too.
                        yield Phrase(key, reading.plus(KEYLESS))


def caught_text(text: Passage, at: int) -> Phrases:
    """Phrases of words that nothing else reads, as the text of an option that catches them."""
    mid_sentence = at and not text.is_known(at - 1) and text[at - 1].isalpha()
    describes = is_everyday(text, at) and text.is_new(at + 1)
    if (text.is_known(at) and not describes) or (mid_sentence and not text.words[at].after_pause):
        return
    new = (each for each in range(at, len(text)) if text.is_new(each) and text[each].isalpha())
    first_new = next(new, len(text))
    for option in text.vocabulary.options:
        if isinstance(option, Verbatim) and option.catches:
            for end, reading in _free_text(text, at, option, FREE_TEXT):
                if end > first_new:
                    why = (
                        _doubt_at_the_edge(text, at, end)
                        if option.is_prose
                        else text.unknown(first_new)
                    )
                    yield Phrase(end, reading.doubted(why) if why else reading)


def filler(text: Passage, at: int) -> Phrases:
    """Phrases of one word that adds nothing: `with`, `the`."""
    if text[at] in text.vocabulary.filler:
        yield Phrase(at + 1, Reading(cost=SLIGHT))


def hint(text: Passage, at: int) -> Phrases:
    """Guesses that a word such as `secret` stands for an option."""
    for after, options in text.lookup(text.vocabulary.hints, at):
        why = f"{quote(text.typed(at, after))} may mean {listed(f'`{o.name}`' for o in options)}."
        for option in options:
            valued = [*_value_after(text, at, after, option)]
            # In `hidden:yes`, the `yes` is not free to be another option's value.
            keyed = valued and text[after] in (":", "=")
            alone = [] if keyed else [Phrase(after, each) for each in reading_of(option, "yes")]
            for end, reading in (*alone, *valued):
                yield Phrase(end, reading.doubted(why))


def key_alone(text: Passage, at: int) -> Phrases:
    """Guesses at the value of an option that was named with none: `locked`."""
    for end, options in text.lookup(text.vocabulary.keys, at):
        for option in options:
            yield Phrase(end, failed(option.needs_a_value(), MISFIT + SLIGHT))
            why = f"{quote(text.typed(at, end))} does not say which `{option.name}` it is."
            for choice in option.choices if text[at] not in FILLER else ():
                for reading in reading_of(option, choice):
                    yield Phrase(end, reading.doubted(why))


def stored_name(text: Passage, at: int) -> Phrases:
    """Guesses that words are the beginning of a saved character's or door's name.

    They start only at the first unknown word, since there may be a thousand names to compare.
    """
    new = (each for each in range(at + 1) if text.is_new(each) and text[each][0].isalpha())
    if not text.line.names or next(new, None) != at:
        return
    for option in text.vocabulary.options:
        names = text.line.names.get(option.name, ()) if isinstance(option, Verbatim) else ()
        for end in range(at + 1, min(at + LONGEST, len(text)) + 1):
            text.line.spend(len(names) // _NAMES_A_STEP)
            if not (fitting := matching(text.typed(at, end), names)):
                break
            for name in fitting[:LONGEST]:
                for reading in reading_of(option, name):
                    yield Phrase(end, reading.doubted(f"{quote(text.typed(at, end))} is a name."))


def modifier_and_reason(text: Passage, at: int) -> Phrases:
    """Guesses that a modifier is followed by its reason, which is not kept: `-2 for bad light`."""
    if not (SIGNED.fullmatch(text[at]) and text[at + 1] in ("for", "from")):
        return
    for end in range(at + 3, min(at + 2 + LONGEST, len(text)) + 1):
        word = text[end - 1]
        if not word.isalpha() or text.is_known(end - 1) or text.typo_for(word):
            return
        why = f"{quote(text.typed(at + 1, end))} may be only the reason for {quote(text[at])}."
        for option in text.vocabulary.keyless:
            if option.alone is SIGNED and option.reads(text[at]):
                assignment = Assignment(option, text.typed(at, end), option.value(text[at]))
                yield Phrase(end, Reading((assignment,)).doubted(why))


def misfit(text: Passage, at: int) -> Phrases:
    """Phrases that refuse the line and say why. One fits any word, so there is always a reading."""
    wanted = [(at, text.own)] if at == 0 and text.own else []
    for after, options in text.lookup(text.vocabulary.keys, at):
        start = after + 1 if text[after] in (":", "=") else after
        wanted += [(start, each) for each in options if not isinstance(each, Flag | Verbatim)]
    for start, option in wanted:
        try:
            if start < len(text) and (text.is_new(start) or SIGNED.fullmatch(text[start])):
                option.value(text[start])
        except Unreadable as takes:
            yield Phrase(start + 1, failed(option.misfit(text.typed(start, start + 1), takes)))
        except Refusal:
            continue
    advice = f"{text.unknown(at)} {text.vocabulary.advice}"
    yield Phrase(at + 1, failed(Refusal(advice), UNKNOWN))


MARKED: tuple[Rule, ...] = (key_value, value_key, bare_word)
OPTIONS: tuple[Rule, ...] = (*MARKED, value_alone, key_free_text, free_text_key, filler)
PLAIN: tuple[Rule, ...] = (own_value, *OPTIONS, caught_text)
GUESSES: tuple[Rule, ...] = (hint, key_alone, stored_name, modifier_and_reason, misfit)


def best_readings(text: Passage) -> list[Reading]:
    """The likeliest readings of all of `text`. Guesses are tried only if no plain one is found."""
    chart = phrases_at_each_word(text, PLAIN)
    if (readings := readings_from_each_word(text, chart)[0]) and readings[0].plain:
        return readings
    more = zip(chart, phrases_at_each_word(text, GUESSES), mended_phrases(text), strict=True)
    return readings_from_each_word(
        text, [plain + guessed + mended for plain, guessed, mended in more]
    )[0]


def phrases_at_each_word(text: Passage, rules: tuple[Rule, ...]) -> list[list[Phrase]]:
    """For each word, the phrases that `rules` find starting there."""
    text.line.spend(len(text) * len(rules))
    return [[each for rule in rules for each in rule(text, at)] for at in range(len(text))]


def mended_phrases(text: Passage) -> list[list[Phrase]]:
    """For each word, the guesses that start there once misspelt words are put right."""
    mended = text.with_typos_mended()
    chart: list[list[Phrase]] = [[] for _ in range(len(text))]
    rules = (own_value, *MARKED, value_alone) if mended.mended else ()
    for at, found in enumerate(phrases_at_each_word(mended, rules)):
        for end, reading in found:
            if misspelt := mended.mended.intersection(range(at, end)):
                chart[at].append(Phrase(end, reading.doubted(text.unknown(min(misspelt)))))
    return chart


def readings_from_each_word(text: Passage, chart: list[list[Phrase]]) -> list[list[Reading]]:
    """For each word, the likeliest runs of the phrases in `chart` from there to the end."""
    best: list[list[Reading]] = [[] for _ in chart] + [[Reading()]]
    for at in reversed(range(len(chart))):
        text.line.spend(sum(len(best[end]) for end, _ in chart[at]))
        best[at] = cheapest([first.then(rest) for end, first in chart[at] for rest in best[end]])
    return best


def _value_after(text: Passage, at: int, after: int, option: Option[Any]) -> Phrases:
    """Phrases from `at` whose key ends at `after`, and is followed by a value of `option`."""
    if isinstance(option, Verbatim):
        return
    for start in range(after, min(after + LONGEST, len(text))):
        gap = SLIGHT * (start - after) + text.pauses(at, start + 1)
        # Neither `crowbar 1` nor `ST-4` is a key and its value.
        fits = (
            text[start][0].isalpha()
            if isinstance(option, Flag)
            else option.signed or text[start][0] not in "+-"
        )
        for end, reading in text.values(option, start) if fits else ():
            yield Phrase(end, reading.plus(gap))
        if not option.signed and SIGNED.fullmatch(number := text[start]):
            yield from _signed_score(text, at, start + 1, option, number)
        if text[start] not in LINKS:
            return


def _starts_with_a_bonus(text: Passage, at: int) -> bool:
    """Whether `at` is the first word, and is likelier a modifier than its own option's value."""
    return at == 0 and text.own is not None and text.vocabulary.may_be_a_bonus(text.own, text[0])


def _signed_score(text: Passage, at: int, end: int, score: Option[Any], number: str) -> Phrases:
    """Both guesses at a signed score: a sheet's ST-14 is a score, and a key's ST-4 a penalty."""
    meant = reading_of(score, number[1:])
    for option in text.vocabulary.options:
        meant += reading_of(option, number) if option.alone is SIGNED else []
    for reading in meant:
        yield Phrase(end, reading.doubted(f"{quote(text.typed(at, end))} has a sign."))


def is_everyday(text: Passage, at: int) -> bool:
    """Whether the word at `at` is an option's value that is as likely plain text: `dwarf`."""
    word, vocabulary = text[at], text.vocabulary
    hides = word in vocabulary.bare and vocabulary.bare[word] is vocabulary.hiding
    return word in vocabulary.known and word not in vocabulary.keys and not hides


def _doubt_at_the_edge(text: Passage, start: int, end: int) -> str | None:
    """Why prose from `start` to `end` is in doubt, if an option's value is at either edge of it."""
    after = next((at for at in range(end, len(text)) if text[at] not in FILLER), end)
    edges = {
        start - 1: start and text.is_new(start) and not text.words[start].after_pause,
        start: True,
        end - 1: text[end - 2] not in ("a", "an", "the"),
        after: not text.pauses(end - 1, after + 1),
    }
    word = next((text[at] for at, so in edges.items() if so and is_everyday(text, at)), None)
    return word and f"{quote(word)} may be an option, or only text."


def _speaks_for(option: Option[Any], typed: str) -> bool:
    """Whether `typed` is a value that points to `option` with no key before it."""
    if option.alone:
        return bool(option.alone.fullmatch(typed))
    if typed in NEGATIONS or not option.reads(typed):
        return False
    value = option.value(typed)
    return any(option.reads(each) and option.value(each) == value for each in option.choices)


def _free_text(text: Passage, start: int, option: Verbatim[Any], cost: int) -> Phrases:
    """Phrases from `start` that are `option`'s text, one for each place where it may end.

    Each word of another option's that the text runs over adds to its cost.
    """
    doubt, anything_goes = None, cost < 0
    for end in range(start + 1, len(text) + 1):
        text.line.spend(1)
        if not anything_goes:
            cost += FREE_TEXT if text.is_known(end - 1) else 0
            doubt = doubt or _doubt_in_text(text, option, end - 1)
        if text.may_end_text(end, is_name=option.is_name):
            for reading in reading_of(option, text.typed(start, end)):
                yield Phrase(end, (reading.doubted(doubt) if doubt else reading).plus(cost))


def _doubt_in_text(text: Passage, option: Verbatim[Any], at: int) -> str | None:
    """Why the word at `at` is in doubt as part of `option`'s text, if it may be an option."""
    vocabulary = text.vocabulary
    if option.is_prose:
        suspect = text[at + 1].lstrip("+-").isdigit() and bool(text.typo_for(text[at]))
    elif text.is_known(at):
        flags = (*text.lookup(vocabulary.bare, at), *text.lookup(vocabulary.hints, at))
        suspect = option.is_name or bool(flags)
    else:
        suspect = bool(text.typo_for(text[at]))
    return f"{quote(text[at])} may be an option, or only text." if suspect else None
