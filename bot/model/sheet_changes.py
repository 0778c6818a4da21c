"""Laying newer stats and skills over a sheet's: those that are typed, and those of an import."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from msgspec import structs

from bot.errors import Question, Refusal
from bot.model import limits, traits
from bot.model.matching import read_weapon, which
from bot.model.sheet import ATTRIBUTES, Imported, Sheet
from bot.model.traits import Trait, letters, letters_of_each
from bot.text import did_you_mean, key, quote, tidy
from rules.dice.keyboard import plain

_GURPS_LEVELS = ("skills", "senses", "defences")
_BY_NAME = (*_GURPS_LEVELS, "bases", "chances")
_FROM_ST = ("swing", "thrust")

_EXAMPLE = "`Lockpicking 14, Open Locks 25%, Listen 2 in 6`"
_LONGEST_ITEM = 2 * limits.NAME
_BETWEEN = re.compile(r"\([^()]*\)|(?P<comma>[,;](?: ?and )?|(?<=[\d%]) (?:and|&) )")
_ITEM = re.compile(
    rf"""
    (?P<name> .+? )
    (?: \ ?[(/] (?P<base>st|dx|iq|ht|will|per) \)? )?
    (?: \ ?[:=]\ ? | \ (?:at\ )? | - )
    (?:
        (?P<none> none )
      | (?P<level> \d{{1,9}} )
      | (?P<attribute> st|dx|iq|ht|will|per ) (?P<relative> \ ?[-+]\ ?\d{{1,9}} )
      | (?P<chance> (?-x:{traits.CHANCE}) )
    ) \.?
    """,
    re.VERBOSE,
)
_A_LEVEL_INSIDE = re.compile(r"\([^()]*\)|(?P<level>[ :-](?:\d+ in \d+|\d+ ?%|\d+|none))(?= |$)")
_DAMAGE_AFTER = re.compile(r"(?i)(?:(?<=[\d%] )|(?<=[\d%], ))damage ([^,]+)$")
_PERCENTAGES = {
    "openlocks",
    "picklocks",
    "hearnoise",
    "movesilently",
    "hideinshadows",
    "findtraps",
    "removetraps",
}


@dataclass(frozen=True, slots=True)
class Changes:
    """The stats and the list of skills that one `/character set` gives."""

    stats: Sheet = Sheet()
    skills: str | None = None

    def made_to(self, old: Sheet) -> Sheet:
        sheet = old.overlaid(self.stats)
        if self.skills is not None:
            sheet = learn(sheet, self.skills)
        if _dodge(sheet) != _dodge(old):  # Nothing says what load a typed one allows for.
            sheet = sheet.without(("encumbrance",))
        if sheet.st != old.st:  # They were the old ST's, so the book's take over.
            sheet = sheet.without(_FROM_ST)
        typed = self.stats.damage
        if typed is None:
            return sheet
        if key(typed) == "none":
            return sheet.without(("damage",))
        # Dice are kept as typed, so that `sw+2 cut` follows ST.
        return structs.replace(sheet, damage=read_weapon(sheet, typed).name or typed)


def _dodge(sheet: Sheet) -> int | None:
    return (sheet.defences or {}).get("Dodge")


def layered(older: Sheet, newer: Sheet) -> Sheet:
    """Return `newer`, with each stat and skill that it does not give taken from `older`."""
    if older == Sheet():
        return newer
    if newer == Sheet():
        return older
    rest = not_given_by(older, newer)
    if newer.st not in (None, older.st):
        rest = rest.without(_FROM_ST)
    merged = {}
    for field in _BY_NAME:
        if levels := getattr(rest, field):
            merged[field] = levels | (getattr(newer, field) or {})
    return structs.replace(rest.overlaid(newer), **merged)


def not_given_by(sheet: Sheet, other: Sheet) -> Sheet:
    """Return the stats and skills of `sheet` for which `other` has no value, under any name."""
    given = (field for field, value in structs.asdict(other).items() if value is not None)
    sheet = sheet.without(tuple(field for field in given if field not in _BY_NAME))
    chances = {
        name: chance
        for name, chance in (sheet.chances or {}).items()
        if traits.old_school_chance(other, name) is None
    }
    return _without_levels(structs.replace(sheet, chances=chances or None), level_names(other))


def level_names(sheet: Sheet) -> list[str]:
    return [name for field in _GURPS_LEVELS for name in getattr(sheet, field) or ()]


def _without_levels(sheet: Sheet, names: list[str]) -> Sheet:
    """Return a sheet without the named levels. `Traps` takes `Per-based Traps` with it."""
    if not names or not level_names(sheet):
        return sheet
    gone = set(letters_of_each(names))

    def stays(name: str) -> bool:
        return letters(name) not in gone and letters(traits.unbased(name)) not in gone

    kept = {}
    for field in (*_GURPS_LEVELS, "bases"):
        saved = getattr(sheet, field) or {}
        kept[field] = {name: value for name, value in saved.items() if stays(name)} or None
    return structs.replace(sheet, **kept)


def reimported(old: Sheet, imported: Imported) -> Sheet:
    """Return the imported sheet, keeping whatever its player gave by hand and the file lacks.

    A stowed crowbar that they have since taken up stays in hand.
    """
    from_file = list(old.from_file or ())
    by_hand = _without_levels(old, from_file).without(("attacks", *_FROM_ST))
    if traits.FORCED_ENTRY in from_file:
        by_hand = by_hand.without(("skill",))
    taken_up = imported.crowbar_stowed and bool(old.crowbar)
    return structs.replace(
        layered(by_hand, imported.sheet),
        crowbar=imported.sheet.crowbar or taken_up,
        from_file=tuple(level_names(imported.sheet)),
    )


def learn(sheet: Sheet, typed: str) -> Sheet:
    """Return `sheet` with the skills in a typed list added, changed or removed."""
    if run_on := _DAMAGE_AFTER.search(typed):
        meaning = f"damage:{run_on[1]}"
        raise Question(f"Did you mean {quote(meaning)}, after the skills?", run_on[0], [meaning])
    items = _items(tidy(typed))
    if not items:
        raise Refusal(f"List skills with their levels, as in {_EXAMPLE}.")
    editor = _SkillEditor(sheet)
    for item in items:
        editor.apply(item)
    learnt = editor.result()
    # An import may have left more, and removing some must still work.
    if _count(learnt) > max(limits.SKILLS, _count(sheet)):
        raise Refusal(f"The limit is {limits.SKILLS:,} skills. `Traps none` removes one.")
    return learnt


def _count(sheet: Sheet) -> int:
    by_weapon = set(sheet.defences or ()).difference(traits.DEFENCES)
    return len(sheet.skills or ()) + len(sheet.chances or ()) + len(by_weapon)


def _items(text: str) -> list[str]:
    """Split a typed list of skills at its commas, except for those inside brackets."""
    items = []
    start = 0
    for found in _BETWEEN.finditer(plain(text)):
        if found["comma"]:
            items.append(text[start : found.start()].strip())
            start = found.end()
    items.append(text[start:].strip())
    return [item for item in items if item]


class _SkillEditor:
    """A working copy of a sheet's skills, changed by one typed item at a time."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._saved: dict[str, dict[str, Any]] = {
            field: dict(getattr(sheet, field) or {}) for field in _BY_NAME
        }
        """A copy of each field of the sheet that is keyed by name."""
        self._known: defaultdict[str, set[str]] = defaultdict(set)
        """The saved names, by their letters."""
        names = [*level_names(sheet), *self._saved["chances"]]
        for spelling, name in zip(letters_of_each(names), names, strict=True):
            self._known[spelling].add(name)

    def apply(self, item: str) -> None:
        """Apply one item, such as `Lockpicking 14` or `Traps none`."""
        found = _ITEM.fullmatch(plain(item)) if len(item) <= _LONGEST_ITEM else None
        if not found or not letters(found["name"]) or found["name"].endswith((" ", "+", "-")):
            raise Refusal(
                f"{quote(item)} is not a skill with its level. Write it as in {_EXAMPLE}."
            )
        name = self._name(item, item[: found.end("name")])
        if found["none"]:
            self._remove(name)
            return
        if chance := traits.read_chance(found["chance"] or ""):
            self._drop(name, "skills", "bases")
            self._save("chances", name, chance)
            return
        base = traits.attribute_called(found["attribute"] or found["base"] or "")
        if found["level"]:
            level = int(found["level"])
            self._ask_if_a_chance(item, name, level)
        else:
            relative = int(found["relative"].replace(" ", ""))
            level = self._attribute(item, base or "") + relative
        self._set_level(item, traits.proper_name(name), level, base)

    def result(self) -> Sheet:
        fields = {field: saved or None for field, saved in self._saved.items()}
        return structs.replace(self._sheet, **fields)

    def _name(self, item: str, typed: str) -> str:
        """Return the name to save a typed skill under: its saved spelling, if it has one."""
        known = sorted(self._known[letters(typed)])
        spelling = letters(typed, tech_level=True)
        if same := [name for name in known if letters(name, tech_level=True) == spelling]:
            return typed if typed in same else same[0]
        if spelling != letters(typed):  # Another tech level is another skill.
            known = [name for name in known if letters(name, tech_level=True) == letters(name)]
        if len(known) > 1:
            raise which(typed, [Trait(name, 0) for name in known])
        if known:
            return known[0]
        if len(typed) > limits.NAME:
            raise Refusal(f"The limit for a skill's name is {limits.NAME} characters.")
        _ask_for_commas(item, typed)
        return typed.title() if typed.islower() and "'" not in typed else typed

    def _attribute(self, item: str, name: str) -> int:
        """Return the level of an attribute that `item` needs, or refuse if it is not saved."""
        level = traits.attributes(self._sheet).get(name)
        if level is None:
            raise Refusal(f"{quote(item)} takes {name} to work out. Give `{name.lower()}` too.")
        return level

    def _ask_if_a_chance(self, item: str, name: str, level: int) -> None:
        """Ask for a chance, such as `25%`, if a plain number was given for an old-school skill."""
        could_be_in_6 = 1 <= level <= 5
        is_old_school = name in self._saved["chances"] or letters(name) in _PERCENTAGES
        if is_old_school or (could_be_in_6 and name == "Listen"):
            meanings = [f"{name} {level} in 6"] if could_be_in_6 else []
            raise Question(
                f"{quote(name)} is an old-school skill. Write its chance as in `25%` or `2 in 6`.",
                item,
                [*meanings, f"{name} {level}%"],
            )

    def _set_level(self, item: str, name: str, level: int, base: str | None) -> None:
        """Set the level of an attribute, skill, sense or defence. `item` is quoted in a refusal."""
        if abs(level) > limits.STAT:
            raise Refusal(f"{quote(item)} is past the limit of {limits.STAT:,} for a level.")
        if attribute := traits.attribute_called(name):
            self._sheet = structs.replace(self._sheet, **{attribute.lower(): level})
            return
        if name == traits.FORCED_ENTRY:
            relative = level - self._attribute(item, "DX")
            self._sheet = structs.replace(self._sheet, skill=relative)
        self._drop_rebased(name)
        self._save(self._field_for(name), name, level)
        if base:
            self._save("bases", name, base)

    def _field_for(self, name: str) -> str:
        """Return whether a name is saved among the skills, the senses or the defences."""
        if name in self._saved["skills"]:
            return "skills"
        if name in (*traits.SENSES, traits.FRIGHT_CHECK):
            return "senses"
        return "defences" if traits.is_defence(name) else "skills"

    def _save(self, field: str, name: str, value: object) -> None:
        self._saved[field][name] = value
        self._known[letters(name)].add(name)

    def _drop(self, name: str, *fields: str) -> None:
        for field in fields:
            self._saved[field].pop(name, None)

    def _drop_rebased(self, name: str) -> None:
        """Remove `Per-based Traps` and the like, for `Traps`."""
        for attribute in ATTRIBUTES.values():
            for saved in self._known[letters(traits.based(name, attribute))]:
                self._drop(saved, "skills")

    def _remove(self, name: str) -> None:
        """Remove a skill, or refuse if there is none of that name."""
        count = sum(map(len, self._saved.values()))
        self._drop(name, *_BY_NAME)
        self._drop_rebased(name)
        if name == traits.FORCED_ENTRY and self._sheet.skill is not None:
            self._sheet = structs.replace(self._sheet, skill=None)
        elif sum(map(len, self._saved.values())) == count:
            near = did_you_mean(name, [*self._saved["skills"], *self._saved["chances"]])
            raise Refusal(f"There is no skill called {quote(name)} to remove.{near}")


def _ask_for_commas(item: str, name: str) -> None:
    """Ask about an item whose name has a level in it, as `Traps 12 Stealth 14` has."""
    ends = [found.end() for found in _A_LEVEL_INSIDE.finditer(plain(name)) if found["level"]]
    if ends:
        meaning = ",".join(item[start:end] for start, end in pairwise([0, *ends, len(item)]))
        message = f"Put a comma between skills. Did you mean {quote(meaning)}?"
        raise Question(message, item, [meaning])
