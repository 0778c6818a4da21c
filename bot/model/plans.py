"""Changes that a GM asks for in a door, warnings about them, and a door as typed options."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from msgspec import structs

from bot.errors import Question, Refusal
from bot.model.doors import DoorSpec, Modifier, feat_at
from bot.model.searches import Feature
from bot.model.settings import System, TableSettings
from bot.text import either, key, quote
from rules.gurps import Construction, Grade
from rules.oldschool import Method, Searcher

_BLANK = DoorSpec()
PARTS = ("lock", "metal", "bar")
_HOLD_IT_SHUT = ("modifier", "target", "base")
_PENALTY = "For a GURPS penalty, use `modifier`."
_GRADE_A_FEAT = "Here every grade is alike: use `base` or `target`."
_BEST_BONUS = 3
_HOLDING_WORDS = [
    (holder, re.compile(rf"\b(?:{words})\b"))
    for holder, words in {
        "metal": "portcullis|grate|grating|grille|bars|metalwork|(?:iron|steel|metal) gate",
        "bar": "bar|barred|barricaded|wedge|wedged|spiked|boarded|nailed",
        "stuck": "stuck|jammed|swollen",
        "lock": "(?:pad)?lock(?:ed)?|bolt(?:ed)?|latch(?:ed)?|chained|sealed|heavy|vault door",
        "opening": "opening|archway",
    }.items()
]
_WITHOUT_A_GRADE = {
    "metal": ("kind:bars", "Bars to bend"),
    "bar": ("bar:average", "A bar"),
    "stuck": ("kind:stuck", "It is stuck"),
    "lock": ("kind:locked", "A lock"),
    "opening": ("kind:opening", "No door: it is an opening"),
}
# A modifier of this size settles nearly any roll, so it was likely meant in other units.
_DECISIVE = {None: 15, Method.PERCENTILE: 100, Method.DIE: 6, Method.TEST: 20}
_NOT_OPTIONS = (
    *("construction", "feat", "method", "plain"),
    *("opening", "secret", "unyielding", "improvised"),
)


@dataclass(frozen=True, slots=True)
class DoorPlan:
    """The changes to make to a door's spec. What it leaves out stays, and None clears a value."""

    whole: Construction | None = None
    """A construction that replaces the door's own before `parts` are applied."""
    parts: Mapping[str, Grade | None] = field(default_factory=dict)
    """Changes to the lock, metal or bar."""
    fields: Mapping[str, object] = field(default_factory=dict)
    """Changes to the rest of the spec, by name."""

    def applied_to(self, spec: DoorSpec, units: Method | None) -> DoorSpec:
        """Return `spec` with these changes made, and any new modifiers marked as in `units`."""
        fields = dict(self.fields)
        for name, value in self.fields.items():
            if value is None:
                fields[name] = getattr(_BLANK, name)
            elif isinstance(value, Modifier):
                fields[name] = Modifier(value.amount, units)
        parts: dict[str, Any] = dict(self.parts)
        construction = replace(self.whole or spec.construction or Construction(), **parts)
        changed = structs.replace(spec, construction=construction, **fields)

        # A door with no parts is an opening, plain, stuck or unyielding: the first that fits.
        no_parts = construction.stuck
        opening = no_parts and changed.opening
        plain = no_parts and not opening and self._leaves_plain(spec, changed)
        stays_stuck = spec.stuck and "plain" not in self.fields
        called_stuck = self.whole is not None or stays_stuck
        unyielding = no_parts and not (opening or plain or called_stuck)
        changed = structs.replace(changed, plain=plain, opening=opening, unyielding=unyielding)
        return _with_inside_checked(changed)

    def _leaves_plain(self, old: DoorSpec, new: DoorSpec) -> bool:
        """Return whether a door that is left with no lock, metalwork or bar simply opens."""
        if "plain" in self.fields or self.whole:
            return bool(self.fields.get("plain"))
        if old.plain:
            return all(self.fields.get(name) is None for name in _HOLD_IT_SHUT)
        return not old.stuck and all(getattr(new, name) is None for name in _HOLD_IT_SHUT)

    @property
    def named_parts(self) -> Collection[str]:
        """Those of the lock, metalwork and bar that the plan speaks of, even to repeat them."""
        return PARTS if self.whole else self.parts.keys()


def _with_inside_checked(spec: DoorSpec) -> DoorSpec:
    """Return a spec whose `inside` is spelled as in its `room`, or refuse one that is not there."""
    if spec.inside is None or spec.inside in spec.room:
        return spec
    for room in spec.room:
        if key(room) == key(spec.inside):
            return structs.replace(spec, inside=room)
    advice = f"Make it {either([*spec.room, 'none'])}." if spec.room else "Give its `room` too."
    raise Refusal(f"`inside` is {quote(spec.inside)}, where this door is not. {advice}")


class WhatHoldsIt(Question):
    """A new door's name may say what holds it, and nothing else on its line does."""


def ask_what_holds_it(name: str, plan: DoorPlan, system: System) -> None:
    """Ask about a new door that would be plain, if its name has a word for what may hold it."""
    has_a_number = any(plan.fields.get(number) is not None for number in _HOLD_IT_SHUT)
    if plan.whole or plan.parts or "plain" in plan.fields or has_a_number:
        return
    words = key(name)
    holder = next((holder for holder, pattern in _HOLDING_WORDS if pattern.search(words)), None)
    if holder is None:
        return
    if holder in PARTS and system is System.GURPS:
        typed_words = re.split(r"[ ,;]+", re.sub("(?:extra|very)[ -]heavy", "x-heavy", words))
        grades = [grade for grade in Grade if grade in typed_words] or list(Grade)
        meanings = [f"{holder}:{grade}" for grade in grades]
        noun = "metalwork" if holder == "metal" else holder
        labels = [f"{grade.capitalize()} {noun}" for grade in grades]
    else:
        meaning, label = _WITHOUT_A_GRADE[holder]
        meanings = [meaning]
        labels = [label]
    raise WhatHoldsIt(
        f"What holds {quote(name)} shut?",
        "",
        [*meanings, "kind:plain"],
        labels=[*labels, "Nothing: it simply opens"],
    )


def door_warnings(spec: DoorSpec, settings: TableSettings) -> Iterator[str]:
    """Yield a warning for each of a door's values that would do nothing, or decide every roll."""
    door = spec.construction or Construction()
    for name, needed, has_it in (
        ("pick", "a `lock`", door.lock),
        ("spot", "a `trap`", spec.trap),
        ("ablative", "`dr`", spec.dr),
        ("back", "two rooms in `room`", len(spec.room) > 1),
        ("works", "`concealed`", spec.concealed),
        ("concealed", "a `room` to be searched", spec.room),
    ):
        is_set = getattr(spec, name) not in (None, False, "no")
        if is_set and not has_it:
            yield f"`{name}` does nothing without {needed}."
    if spec.plain or spec.opening:
        for name in _HOLD_IT_SHUT:
            if getattr(spec, name) is not None:
                yield f"`{name}` does nothing while nothing holds it shut."
    yield from _for_other_rules(spec, settings)
    for name, modifier in _modifiers(spec).items():
        yield from _too_large(name, modifier.amount, modifier.units)
    if spec.target is not None:
        feat = feat_at(door, spec.base)
        if settings.method is not Method.PERCENTILE and spec.base is None:
            yield f"`target` is for a d100, and does nothing by the {settings.method} method."
        elif feat.chance(strength=0, target=spec.target).odds == 1:
            yield f"With `target:{spec.target}` every feat succeeds. {_PENALTY}"
        elif feat.chance(_BEST_BONUS, target=spec.target).odds == 0:
            yield f"With `target:{spec.target}` not even Strength +3 can succeed."


def _modifiers(spec: DoorSpec) -> dict[str, Modifier]:
    fields = structs.asdict(spec)
    return {name: value for name, value in fields.items() if isinstance(value, Modifier)}


def _for_other_rules(spec: DoorSpec, settings: TableSettings) -> Iterator[str]:
    """Yield a warning for each of a door's values that the table's rules ignore."""
    if settings.system is System.GURPS:
        if spec.base is not None:
            yield "`base` is for old-school feats, and does nothing in GURPS."
    else:
        for name in ("modifier", "dr", "hp"):
            if getattr(spec, name):
                yield f"`{name}` is for GURPS, and does nothing in a feat."
        if spec.base is None and spec.target is None:
            for name in PARTS:
                if getattr(spec.construction, name, None) not in (None, Grade.AVERAGE):
                    yield f"A grade of `{name}` is for GURPS. {_GRADE_A_FEAT}"
    for name, modifier in _modifiers(spec).items():
        if modifier.amount and modifier.units is not settings.units:
            yield f"The number in `{name}` was set for other rules, and does nothing now."


def room_warnings(rooms: tuple[str, ...], exists: Callable[[str], object]) -> Iterator[str]:
    """Yield a warning if a door's one room, such as `1-2`, was probably meant as two.

    `exists` says whether there is a room with a given key.
    """
    if len(rooms) != 1:
        return
    halves = re.split(r" ?[-/;&.] ?| (?:and|to) ", key(rooms[0]))
    both_numbers = all(map(str.isdecimal, halves))
    if len(halves) == 2 and (both_numbers or any(map(exists, halves))):
        yield f"{quote(rooms[0])} is read as one room. Two have a comma between them."


def feature_warnings(feature: Feature, settings: TableSettings) -> Iterator[str]:
    """Yield a warning for each of a secret's values that would do nothing, or decide every roll."""
    if feature.modifier and settings.system is System.PERCENTILE:
        yield "`modifier` is for GURPS searches. Here, use `bonus` or `target`."
    yield from _too_large("modifier", feature.modifier, None)
    yield from _too_large("bonus", feature.bonus, feature.method)
    if feature.target is not None:
        ordinary_odds, best_odds = (
            searcher.chance(feature.method, modifier=feature.bonus, target=feature.target).odds
            for searcher in (Searcher(), Searcher(_BEST_BONUS, _BEST_BONUS, heritage=True))
        )
        if ordinary_odds == 1:
            yield f"With `target:{feature.target}` every search succeeds. {_PENALTY}"
        elif best_odds == 0:
            yield f"With `target:{feature.target}` hardly anyone can find it."


def settings_warnings(settings: TableSettings) -> Iterator[str]:
    """Yield a warning if the table's monster rating means that monsters always or never come."""
    lowest = 1 if settings.monsters_die else 3
    highest = settings.monsters_die or 18
    if settings.monsters < lowest:
        hint = "" if settings.monsters_die else " For one die, type `monsters:1 in 6`."
        yield f"With that rating, monsters never come.{hint}"
    elif settings.monsters >= highest:
        yield "With that rating, monsters come on every check."


def _too_large(name: str, amount: int, units: Method | None) -> Iterator[str]:
    """Yield a warning if the modifier called `name` would decide nearly every roll."""
    if abs(amount) >= _DECISIVE[units]:
        rolls = "3d6" if units is None else f"the {units} method"
        yield f"`{name}:{amount}` decides nearly every roll on {rolls}."


def door_cells(spec: DoorSpec) -> dict[str, str]:
    """Return the text of each option that is set on a door, by the option's name.

    Typing or importing that text gives the same value again.
    """
    values: dict[str, object] = {}
    if spec.construction:
        values = {part: getattr(spec.construction, part) for part in PARTS}
        values["stuck"] = spec.stuck
        if spec.opening:
            values["kind"] = "opening"
        elif spec.plain:
            values["kind"] = "plain"
    fields = structs.asdict(spec)
    values |= {name: value for name, value in fields.items() if name not in _NOT_OPTIONS}
    if spec.concealed and not spec.concealed.amount:
        values["concealed"] = True
    return _cells(values) | {"hide_strength": "yes" if spec.secret else "no"}


def feature_cells(feature: Feature) -> dict[str, str]:
    values = {
        "feature": feature.what,
        "modifier": feature.modifier or None,
        "bonus": feature.bonus or None,
        "target": feature.target,
        "works": feature.works,
    }
    return _cells(values)


def _cells(values: Mapping[str, object]) -> dict[str, str]:
    texts = {name: _text(value) for name, value in values.items()}
    return {name: text for name, text in texts.items() if text}


def _text(value: object) -> str:
    """Return one value as a GM would type it, or an empty string if it is not set."""
    match value:
        case None | False:
            return ""
        case True:
            return "yes"
        case Modifier():
            return str(value.amount)
        case tuple():
            return ", ".join(value)
    return str(value)
