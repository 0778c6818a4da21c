"""How a question shows the readings of a line: in plain words on buttons, and as options."""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.model import limits
from bot.parsing.option import Flag, Option
from bot.parsing.readings import Assignment, Reading
from bot.parsing.text import FreeText, Label
from bot.text import either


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
