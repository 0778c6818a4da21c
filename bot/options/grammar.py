"""The grammar. Text is a run of phrases, and each rule below is one kind of phrase.

    own value       20                    the value of the option that the text arrived in
    key value       st 14, lock is heavy
    value key       heavy lock
    bare word       crowbar, no crowbar
    value alone     -2, dm                if only one option takes it
    key free-text   as Ogre, label climb
    filler          with a, the door

Where those leave words over, the `GUESSES` join in: `heavy` alone, `locked` with no grade, a slip.
Every word falls in exactly one phrase, and the run of phrases that costs least is the reading.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

from bot.errors import Refusal
from bot.options.kinds import Flag, Verbatim
from bot.options.option import Option, Unreadable
from bot.options.passage import SIGNED, Passage
from bot.options.readings import (
    FREE_TEXT,
    KEYLESS,
    MISFIT,
    SLIGHT,
    UNKNOWN,
    Reading,
    cheapest,
    failed,
    reading_of,
)
from bot.options.vocabulary import FILLER, LINKS, LONGEST, NEGATIONS
from bot.text import listed, matching, quote


class Phrase(NamedTuple):
    end: int
    reading: Reading


Phrases: TypeAlias = Iterator[Phrase]
Rule: TypeAlias = Callable[[Passage, int], Phrases]


def own_value(text: Passage, at: int) -> Phrases:
    if text.own is not None:
        for end, reading in text.values(text.own, at):
            yield Phrase(end, reading.plus(KEYLESS if at else 0))


def key_value(text: Passage, at: int) -> Phrases:
    for after, options in text.lookup(text.vocabulary.keys, at):
        for option in options:
            yield from _value_after(text, at, after, option)


def value_key(text: Passage, at: int) -> Phrases:
    for middle in range(at + 1, min(at + LONGEST, len(text))):
        for end, options in text.lookup(text.vocabulary.keys, middle):
            # The first words are likelier the value that the text arrived as.
            own = at == 0 and text.own and reading_of(text.own, text.typed(at, middle))
            borrowed = SLIGHT if own else 0
            for option in options:
                if not isinstance(option, Flag | Verbatim):
                    for reading in reading_of(option, text.typed(at, middle)):
                        yield Phrase(end, reading.plus(text.pauses(at, end) + borrowed))


def bare_word(text: Passage, at: int) -> Phrases:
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
    """A value that several options take is a tie, and so a question."""
    for option in text.vocabulary.options:
        if option is text.own or not (option.alone or option.choices):
            continue
        for end in range(at + 1, min(at + LONGEST, len(text) + 1)):
            if _speaks_for(option, typed := text.folded(at, end)):
                for reading in reading_of(option, typed):
                    picks_a_game = (
                        option.alone and option.system and text.vocabulary.has_both_systems
                    )
                    unsure = picks_a_game or typed in text.vocabulary.keys
                    sure = reading.plus(KEYLESS + text.pauses(at, end))
                    yield Phrase(end, sure.doubted(text.unknown(at)) if unsure else sure)


def key_free_text(text: Passage, at: int) -> Phrases:
    for after, options in text.lookup(text.vocabulary.keys, at):
        start = after + 1 if text[after] in (":", "=", "is") else after
        for option in options:
            # In `the door is heavy`, `door` is only filler.
            named = text.is_new(start + 1 if text[start] == "the" else start)
            if isinstance(option, Verbatim) and (named or not option.is_name):
                yield from _free_text(
                    text, start, option, -SLIGHT if option.is_prose else FREE_TEXT
                )


def caught_text(text: Passage, at: int) -> Phrases:
    """Words that nothing else reads, for an option that catches them."""
    for option in text.vocabulary.options:
        if isinstance(option, Verbatim) and option.catches and not text.is_known(at):
            for end, reading in _free_text(text, at, option, FREE_TEXT):
                if any(text.is_new(each) and text[each].isalpha() for each in range(at, end)):
                    yield Phrase(
                        end, reading if option.is_prose else reading.doubted(text.unknown(at))
                    )


def filler(text: Passage, at: int) -> Phrases:
    if text[at] in FILLER:
        yield Phrase(at + 1, Reading(cost=SLIGHT))
    # Discord cuts `extra effort:+2` before `effort`.
    if at == len(text) - 1 and any(
        f"{text[at]} {name}" in text.vocabulary.keys for name in text.line.keyed
    ):
        yield Phrase(at + 1, Reading(cost=SLIGHT))


def hint(text: Passage, at: int) -> Phrases:
    for after, options in text.lookup(text.vocabulary.hints, at):
        why = f"{quote(text.typed(at, after))} may mean {listed(f'`{o.name}`' for o in options)}."
        for option in options:
            alone = [Phrase(after, *reading_of(option, "yes"))] if isinstance(option, Flag) else []
            for end, reading in (*alone, *_value_after(text, at, after, option)):
                yield Phrase(end, reading.doubted(why))


def key_alone(text: Passage, at: int) -> Phrases:
    for end, options in text.lookup(text.vocabulary.keys, at):
        for option in options:
            yield Phrase(end, failed(option.needs_a_value(), MISFIT + SLIGHT))
            for choice in option.choices if text[at] not in FILLER else ():
                for reading in reading_of(option, choice):
                    yield Phrase(end, reading.doubted(f"`{option.name}` needs a value."))


def stored_name(text: Passage, at: int) -> Phrases:
    """Only from the first new word, since there may be a thousand names to compare."""
    if not text.is_new(at) or any(map(text.is_new, range(at))):
        return
    for option in text.vocabulary.options:
        names = text.line.names.get(option.name, ()) if isinstance(option, Verbatim) else ()
        for end in range(at + 1, min(at + LONGEST, len(text)) + 1):
            for name in matching(text.typed(at, end), names)[:LONGEST]:
                for reading in reading_of(option, name):
                    yield Phrase(end, reading.doubted(f"{quote(text.typed(at, end))} is a name."))


def misfit(text: Passage, at: int) -> Phrases:
    """The reasons for a refusal. The last fits any word, so that there is always a reading."""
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
    names = listed(f"`{each.name}`" for each in text.vocabulary.options)
    advice = f"{text.unknown(at)} Write each as `option:value`. This command has {names}."
    yield Phrase(at + 1, failed(Refusal(advice), UNKNOWN))


MARKED: tuple[Rule, ...] = (key_value, value_key, bare_word)
OPTIONS: tuple[Rule, ...] = (*MARKED, value_alone, key_free_text, filler)
PLAIN: tuple[Rule, ...] = (own_value, *OPTIONS, caught_text)
GUESSES: tuple[Rule, ...] = (hint, key_alone, stored_name, misfit)


def read(text: Passage) -> list[Reading]:
    """The likeliest readings of all of `text`."""
    text.line.spend(len(text))
    chart = phrases(text, PLAIN)
    if (readings := from_each_word(chart)[0]) and readings[0].plain:
        return readings
    more = zip(chart, phrases(text, GUESSES), slips(text), strict=True)
    return from_each_word([plain + guessed + mended for plain, guessed, mended in more])[0]


def phrases(text: Passage, rules: tuple[Rule, ...]) -> list[list[Phrase]]:
    """For each word, the phrases that start there."""
    return [[each for rule in rules for each in rule(text, at)] for at in range(len(text))]


def slips(text: Passage) -> list[list[Phrase]]:
    """The phrases that there would be, if each slip were the word nearest to it."""
    mended = text.with_slips_mended()
    chart: list[list[Phrase]] = [[] for _ in range(len(text))]
    rules = (own_value, *MARKED, value_alone) if mended.mended else ()
    for at, found in enumerate(phrases(mended, rules)):
        for end, reading in found:
            if slipped := mended.mended.intersection(range(at, end)):
                chart[at].append(Phrase(end, reading.doubted(text.unknown(min(slipped)))))
    return chart


def from_each_word(chart: list[list[Phrase]]) -> list[list[Reading]]:
    """For each word, the likeliest readings from there to the end."""
    best: list[list[Reading]] = [[] for _ in chart] + [[Reading()]]
    for at in reversed(range(len(chart))):
        best[at] = cheapest([first.then(rest) for end, first in chart[at] for rest in best[end]])
    return best


def _value_after(text: Passage, at: int, after: int, option: Option[Any]) -> Phrases:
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


def _signed_score(text: Passage, at: int, end: int, score: Option[Any], number: str) -> Phrases:
    """A sheet writes ST-14 for the score, and a dungeon key ST-4 for a penalty."""
    meant = reading_of(score, number[1:])
    for option in text.vocabulary.options:
        meant += reading_of(option, number) if option.alone is SIGNED else []
    for reading in meant:
        yield Phrase(end, reading.doubted(f"{quote(text.typed(at, end))} has a sign."))


def _speaks_for(option: Option[Any], typed: str) -> bool:
    if option.alone:
        return bool(option.alone.fullmatch(typed))
    if not typed[0].isalpha() or typed in NEGATIONS:
        return False
    meant = [each.values for each in reading_of(option, typed) if each.plain]
    return bool(meant) and any(
        each.values in meant for choice in option.choices for each in reading_of(option, choice)
    )


def _free_text(text: Passage, start: int, option: Verbatim[Any], cost: int) -> Phrases:
    """It ends where the next option's words begin, or with the passage."""
    doubt = None
    for end in range(start + 1, len(text) + 1):
        word = text[end - 1]
        known = text.is_known(end - 1)
        if known and not (option.is_prose and cost < 0):
            cost += FREE_TEXT
        meant = word if known else text.vocabulary.slip_for(word)
        if (
            meant
            and not (known and option.is_prose)
            and (not known or _wary(text, option, end - 1))
        ):
            doubt = f"{quote(word)} may be an option, or only text."
        following = next((at for at in range(end, len(text)) if text[at] not in FILLER), None)
        if word in FILLER and word != ")" and (option.is_name or end < len(text)):
            continue
        if following is None and end < len(text) and not option.is_name:
            continue
        if following is None or not text.is_new(following) or _may_start(text, following):
            for reading in reading_of(option, text.typed(start, end)):
                yield Phrase(end, (reading.doubted(doubt) if doubt else reading).plus(cost))


def _wary(text: Passage, option: Verbatim[Any], at: int) -> bool:
    """A name holds no option's word, and no text holds a flag's, without a question."""
    vocabulary = text.vocabulary
    flags = (*text.lookup(vocabulary.bare, at), *text.lookup(vocabulary.hints, at))
    return option.is_name or bool(flags)


def _may_start(text: Passage, at: int) -> bool:
    word = text[at]
    return (
        word in NEGATIONS
        or word[0].isdigit()
        or bool(text.vocabulary.slip_for(word))
        or any(value_key(text, at))
    )
