"""Autocomplete. Taking an offer leaves the option, so each is a whole value with all before it."""

from collections.abc import Sequence
from typing import Any

from bot.parsing.reader import Option, Options
from bot.text import key, length, tidy

_MOST = 25
_LONGEST = 100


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
        if length(each) <= _LONGEST and tidy(each) == " ".join(each.split())
    ][:_MOST]


def _safe(options: type[Options], option: Option[Any], value: str) -> str:
    """Quote a name that holds something like `lock:`, so that it comes back whole."""
    return f'"{value}"' if len(list(options.vocabulary.pieces(option, value))) > 1 else value
