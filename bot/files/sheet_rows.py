"""What the readers of both programs' files share: checking numbers and naming rows."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec import structs

from bot.errors import Refusal
from bot.files.decoding import damaged
from bot.model import limits
from bot.model.sheet import Attack
from bot.text import clip, escape, key, tidy

UPLOAD = "Upload a `.gcs` or `.gca5` file, or use `/character set`."
FOREIGN = f"That is not a GCS or GCA5 character. {UPLOAD} A dungeon goes to `/door import`."
CROWBAR = re.compile(r"\b(?:crow|pry)[- ]?bars?\b", re.IGNORECASE)
_DEFENCE = re.compile(r"\s*(\d{1,9})")
_NUMERAL = re.compile(r"-?\d+(?:\.\d+)?")
_DETAIL = 30


class Skill(NamedTuple):
    """A skill, technique or spell."""

    name: str
    specialty: str
    level: int
    base: str | None
    kind: str
    tech_level: str = ""
    default: str = ""
    """The name of the skill that a technique is based on."""


def whole(number: float | str, what: str) -> int:
    if isinstance(number, str):
        if not _NUMERAL.fullmatch(number):
            raise damaged(f"its {what} is not a number")
        number = float(number)
    low = 0 if what == "ST" else -limits.STAT
    high = limits.ST if what == "ST" else limits.STAT
    if not low <= number <= high:
        raise Refusal(f"That sheet's {escape(what, 100)} is past the limit of {low:,} to {high:,}.")
    return math.floor(number)


def defence(printed: str, what: str) -> int | None:
    """Read a level printed as `11`, `13U` or `No`. Return None if there is none."""
    found = _DEFENCE.match(printed)
    if found is None:
        return None
    return whole(int(found[1]), what) or None


def with_specialty(name: str, specialty: str) -> str:
    return tidy(f"{name} ({tidy(specialty)})" if tidy(specialty) else name)


def levels_and_bases(skills: Sequence[Skill]) -> tuple[dict[str, int], dict[str, str]]:
    """Return the skills' levels and their base attributes, each keyed by a unique name.

    Rows that share a name are told apart by the first thing that they differ in.
    """
    if len(skills) > limits.SKILLS:
        raise Refusal(f"That sheet has too many skills: the limit is {limits.SKILLS:,}.")
    names = [clip(with_specialty(row.name, row.specialty), limits.NAME) for row in skills]
    marks: tuple[Callable[[str, Skill], str], ...] = (
        _at_tech_level,
        lambda name, row: _marked(name, row.default),
        lambda name, row: _marked(name, row.kind),
    )
    for mark in marks:
        marked = [mark(name, row) for name, row in zip(names, skills, strict=True)]
        names = _told_apart(names, marked)
    own_bases = {with_specialty(row.name, row.specialty): row.base for row in skills if row.base}
    levels = {}
    bases = {}
    for name, row in zip(_numbered(names), skills, strict=True):
        levels[name] = row.level
        if base := row.base or own_bases.get(row.default):  # A technique takes its skill's.
            bases[name] = base
    return levels, bases


def distinct_attacks(attacks: Iterable[Attack]) -> tuple[Attack, ...]:
    """Give each attack a unique name. Two knives that are alike in everything become one attack."""
    tidied = dict.fromkeys(
        structs.replace(
            attack,
            weapon=clip(tidy(attack.weapon), limits.NAME - _DETAIL) or "Attack",
            usage=_usage(attack),
            damage=clip(tidy(attack.damage), limits.NAME),
        )
        for attack in attacks
    )
    if len(tidied) > limits.ATTACKS:
        raise Refusal(f"That sheet has too many attacks: the limit is {limits.ATTACKS:,}.")
    shared = Counter(key(attack.name) for attack in tidied)
    seen = Counter[str]()
    named = []
    for attack in tidied:
        name = key(attack.name)
        seen[name] += 1
        usage = f"{attack.usage} #{seen[name]}".strip() if shared[name] > 1 else attack.usage
        named.append(structs.replace(attack, usage=usage))
    return tuple(named)


def _usage(attack: Attack) -> str:
    """Return an attack's usage without a long note, as in `Neck Snap (requires grapple first)`."""
    usage = tidy(attack.usage)
    if len(usage) > _DETAIL:
        usage = clip(usage.partition(" (")[0], _DETAIL)
    return "" if key(usage) == key(attack.weapon) else usage


def _told_apart(names: list[str], marked: list[str]) -> list[str]:
    """Return each name's marked form if that tells it from a namesake, or else the name."""
    pairs = list(zip(names, marked, strict=True))
    distinct = {(key(old), key(new)) for old, new in pairs}
    kinds = Counter(name for name, _ in distinct)
    return [new if kinds[key(old)] > 1 else old for old, new in pairs]


def _at_tech_level(name: str, row: Skill) -> str:
    """Return a skill's name with its tech level, as in `Guns/TL8`, or `name` if it has none."""
    if not tidy(row.tech_level):
        return name
    at_level = with_specialty(f"{row.name}/TL{tidy(row.tech_level)}", row.specialty)
    return clip(at_level, limits.NAME)


def _marked(name: str, mark: str) -> str:
    mark = clip(tidy(mark), _DETAIL)
    if not mark:
        return name
    ending = f" ({mark})"
    return clip(name, limits.NAME - len(ending)) + ending


def _numbered(names: list[str]) -> list[str]:
    """Add `(#1)`, `(#2)` and so on to names that are still the same."""
    shared = Counter(map(key, names))
    taken = set(shared)
    seen = Counter[str]()
    numbered = []
    for name in names:
        new = name
        while shared[key(name)] > 1 and key(new) in taken:
            seen[key(name)] += 1
            new = _marked(name, f"#{seen[key(name)]}")
        taken.add(key(new))
        numbered.append(new)
    return numbered
