"""GURPS Character Sheet files, formats 2 to 5. The values are the ones GCS worked out and saved."""

import math
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

import msgspec
from msgspec import Struct

from bot.errors import Refusal
from bot.model import limits
from bot.model.sheet import ATTRIBUTES, Imported, Sheet
from bot.sheets.decoding import FOREIGN, TOO_OLD, json_text
from bot.text import clip, escape, key, tidy

_FORMATS = range(2, 6)
_SENSES = {
    "vision": "Vision",
    "hearing": "Hearing",
    "taste_smell": "Taste and Smell",
    "touch": "Touch",
    "fright_check": "Fright Check",
}
_CROWBAR = re.compile(r"\bcrow ?bar\b", re.IGNORECASE)
_RELATIVE = re.compile(r"[-+]\d{1,9}$")


class _Header(Struct):
    version: object = None
    type: object = "character"
    profile: msgspec.Raw = msgspec.Raw()
    rows: msgspec.Raw = msgspec.Raw()


class _Calc(Struct):
    value: float | str | None = None
    current: float | None = None
    level: float | None = None
    rsl: str = ""
    lifting_st_bonus: float = 0


class _Feature(Struct):
    type: str = ""
    attribute: str = ""
    limitation: str = ""
    amount: float = 0
    per_level: bool = False


class _Row(Struct):
    """An attribute, trait, modifier, skill, spell or piece of equipment."""

    attr_id: str = ""
    name: str = ""
    specialization: str = ""
    tech_level: str = ""
    description: str = ""
    disabled: bool = False
    equipped: bool = False
    levels: float | None = None
    quantity: float | None = None
    calc: _Calc | None = None
    features: "list[_Feature] | None" = None
    modifiers: "list[_Row] | None" = None
    children: "list[_Row] | None" = None


class _Profile(Struct):
    name: str | None = None


class _Character(Struct):
    attributes: list[_Row]
    profile: _Profile
    calc: _Calc | None = None
    traits: list[_Row] | None = None
    advantages: list[_Row] | None = None
    skills: list[_Row] | None = None
    spells: list[_Row] | None = None
    equipment: list[_Row] | None = None
    other_equipment: list[_Row] | None = None


def read_gcs(data: bytes, filename: str) -> Imported:
    character = _decode(json_text(data))
    attributes = {row.attr_id.lower(): row.calc for row in character.attributes if row.calc}
    values = {
        name: _whole(calc.value, name.upper())
        for name, calc in attributes.items()
        if calc.value is not None and (name in ATTRIBUTES or name in _SENSES or name == "fp")
    }
    if not values:
        raise Refusal("That sheet has no saved attributes. Save it again in a current GCS.")
    fp = max(values.get("fp", 0), 0)
    current = attributes["fp"].current if fp else None
    lifting = character.calc.lifting_st_bonus if character.calc else sum(_lifting(character))
    carried = _has_crowbar(character.equipment)
    sheet = Sheet(
        st=values.get("st"),
        dx=values.get("dx"),
        iq=values.get("iq"),
        ht=values.get("ht"),
        will=values.get("will"),
        per=values.get("per"),
        fp=fp,
        lifting=_whole(lifting, "Lifting ST"),
        skill=_forced_entry(character.skills),
        crowbar=carried,
        skills=_levels([*_enabled(character.skills), *_enabled(character.spells)]),
        senses={label: values[name] for name, label in _SENSES.items() if name in values},
    )
    name = tidy(character.profile.name or "") or tidy(PurePath(filename).stem.replace("_", " "))
    return Imported(
        name=clip(name, limits.NAME) or "Unnamed",
        sheet=sheet,
        fp_lost=0 if current is None else min(max(fp - _whole(current, "FP"), 0), 2 * fp),
        crowbar_stowed=not carried and _has_crowbar(character.other_equipment),
    )


def _decode(text: str) -> _Character:
    try:
        if text.lstrip().startswith("["):
            raise Refusal(FOREIGN)
        header = msgspec.json.decode(text, type=_Header)
        if header.rows:
            raise Refusal("That is a GCS library, not a character. Upload a character's sheet.")
        version = re.fullmatch(r"(\d{1,9})(?:\.0)?", str(header.version))
        if header.type != "character" or not header.profile or not version:
            raise Refusal(FOREIGN)
        if int(version[1]) < _FORMATS.start:
            raise Refusal(TOO_OLD)
        if int(version[1]) not in _FORMATS:
            raise Refusal("That sheet is in a GCS format newer than 5. Use `/character set`.")
        # Not strict, since format 2 writes numbers as strings.
        return msgspec.json.decode(text, type=_Character, strict=False)
    except msgspec.DecodeError as error:
        raise Refusal(
            f"That file is damaged ({escape(str(error), 300)}). Save it again in GCS."
        ) from None


def _whole(number: float | str, what: str) -> int:
    if isinstance(number, str):
        raise Refusal(f"That file is damaged: its {what} is not a number.")
    low, high = (0, limits.ST) if what == "ST" else (-limits.STAT, limits.STAT)
    if not low <= number <= high:
        raise Refusal(f"That sheet's {escape(what, 100)} is past the limit of {low:,} to {high:,}.")
    return math.floor(number)


def _enabled(rows: Iterable[_Row] | None) -> Iterator[_Row]:
    for row in rows or ():
        if not row.disabled and row.quantity != 0:
            yield row
            yield from _enabled(row.children)


def _has_crowbar(equipment: list[_Row] | None) -> bool:
    return any(_CROWBAR.search(row.description) for row in _enabled(equipment))


def _lifting(character: _Character) -> Iterator[float]:
    worn = (row for row in _enabled(character.equipment) if row.equipped)
    for row in (*_enabled(character.traits), *_enabled(character.advantages), *worn):
        for source in (row, *_enabled(row.modifiers)):
            levels = source.levels or row.levels or 0
            for bonus in source.features or ():
                what = bonus.type, bonus.attribute.lower(), bonus.limitation
                if what == ("attribute_bonus", "st", "lifting_only"):
                    yield bonus.amount * (levels if bonus.per_level else 1)


def _forced_entry(skills: list[_Row] | None) -> int | None:
    levels = (
        _whole(int(relative[0]), "Forced Entry")
        for row in _enabled(skills)
        if row.calc and key(row.name) == "forced entry"
        if (relative := _RELATIVE.search(key(row.calc.rsl)))
    )
    return max(levels, default=None)


def _levels(rows: list[_Row]) -> dict[str, int]:
    levels: dict[str, int] = {}
    for row in rows:
        if row.calc is None or row.calc.level is None or row.children or not tidy(row.name):
            continue
        detail = f" ({row.specialization})" if row.specialization else ""
        name = clip(tidy(row.name + detail), limits.NAME)
        if name in levels and row.tech_level:
            name = clip(tidy(f"{row.name}/TL{row.tech_level}{detail}"), limits.NAME)
        level = _whole(row.calc.level, name)
        levels[name] = max(level, levels.get(name, level))
    if len(levels) > limits.SKILLS:
        raise Refusal(f"That sheet has too many skills: the limit is {limits.SKILLS:,}.")
    return levels
