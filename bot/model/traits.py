"""All that a character can roll against, with the book's defaults for what the sheet lacks.

Names are compared by their `letters`, which ignore case, accents, punctuation and tech level.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum

from msgspec import Struct

from bot.errors import Refusal
from bot.model import limits
from bot.model.rolls import Level
from bot.model.settings import System
from bot.model.sheet import ATTRIBUTES, Attack, Sheet
from rules import gurps
from rules.dice.keyboard import plain
from rules.oldschool import LISTEN, Chance

_TECH_LEVEL = re.compile(r"tl(?<!\wtl)(?: ?\d+(?:\+\d+)?|\b)\^?")
_WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) != "\n")
_OTHER_MARKS = re.compile(r"[^\w\n]")
_FEW_MARKS = 8


def words(name: str) -> list[str]:
    """Return a name's words, without case, accents, punctuation or tech level."""
    return _WORD.findall(_TECH_LEVEL.sub("", _ACCENTS.sub("", _folded(name))))


def letters(name: str, *, tech_level: bool = False) -> str:
    """Return a name's `words` run together, so that `Fast-Talk` and `fast talk` compare equal."""
    folded = _folded(name) if tech_level else _TECH_LEVEL.sub("", _folded(name))
    bare = folded.encode(errors="ignore").translate(None, _ASCII_MARKS).decode()
    if bare.isascii():
        return bare
    # A language has few marks and uses them often. For the largest sheet, replacing each is 1.6
    # times as quick as the pattern alone.
    at = 0
    for _ in range(_FEW_MARKS):
        mark = _OTHER_MARKS.search(bare, at)
        if mark is None:
            return bare
        bare = bare.replace(mark[0], "")
        at = mark.start()
    return _OTHER_MARKS.sub("", bare)


def letters_of_each(names: Collection[str], *, tech_level: bool = False) -> list[str]:
    """Return the `letters` of each name, in one pass, since a sheet may have thousands.

    No name may contain a line break.
    """
    return letters("\n".join(names), tech_level=tech_level).split("\n") if names else []


def stem(name: str) -> str:
    """Return a name without its specialty: `Guns` for `Guns (Pistol)`."""
    return name.partition("(")[0].strip() or name


def _folded(name: str) -> str:
    return name.lower() if name.isascii() else unicodedata.normalize("NFD", name.casefold())


FORCED_ENTRY = "Forced Entry"
FRIGHT_CHECK = "Fright Check"
SENSES = ("Vision", "Hearing", "Taste and Smell", "Touch")
DEFENCES = ("Dodge", "Parry", "Block")
DOOR_SKILLS = {"Lockpicking": "IQ", "Traps": "IQ", "Observation": "Per", "Search": "Per"}
"""The skills whose defaults Crowbar knows, each with its attribute."""

_DOOR_BASES = {letters(name): base for name, base in DOOR_SKILLS.items()}
_ALSO_CALLED = {
    "ST": ("strength", "str"),
    "DX": ("dexterity", "dex"),
    "IQ": ("intelligence", "int"),
    "HT": ("health",),
    "Will": ("willpower", "will save"),
    "Per": ("perception",),
    "Vision": ("sight",),
    "Hearing": ("listen", "listening", "hear"),
    "Taste and Smell": ("taste", "smell", "taste smell", "smell taste"),
    FRIGHT_CHECK: ("fright",),
    "Lockpicking": ("pick lock", "pick locks", "pick the lock"),
}
_ALIASES = {name: tuple(map(letters, others)) for name, others in _ALSO_CALLED.items()}
_ATTRIBUTES_BY_LETTERS = {
    spelling: name
    for field, name in ATTRIBUTES.items()
    for spelling in (field, *_ALSO_CALLED[name])
}
_REBASED = ("DX-based Lockpicking", "Per-based Traps", "DX-based Traps")
_PROPER = {
    letters(spelling): name
    for name in (*SENSES, FRIGHT_CHECK, *DEFENCES, *DOOR_SKILLS, *_REBASED, FORCED_ENTRY)
    for spelling in (name, *_ALSO_CALLED.get(name, ()))
}
_EITHER_TRAP_SKILL = ("findremovetraps", "findandremovetraps", "findorremovetraps", "traps")
_OLD_SCHOOL_NAMES = (
    ("listen", "listening", "hear", "hearing", "hearnoise", "detectnoise", "listenatdoors"),
    ("openlocks", "openlock", "picklocks", "picklock", "lockpicking"),
    ("findtraps", "findtrap", "detecttraps", "locatetraps", "searchfortraps", *_EITHER_TRAP_SKILL),
    ("removetraps", "removetrap", "disarmtraps", "disabletraps", "disarm", *_EITHER_TRAP_SKILL),
)
_BASED = re.compile(r"(?i)^(st|dx|iq|ht|will|per)[- ]based ")
CHANCE = r"(\d{1,9}) ?(?:%|per ?cent|[ -]?in[ -]?d?(\d{1,9}))"
"""A pattern for an old-school chance, such as `25%` or `2 in 6`."""


class Kind(StrEnum):
    """The kinds of trait, as named to a user who must choose between two of one name."""

    ATTRIBUTE = "attribute"
    SENSE = "sense"
    SKILL = "skill"
    ATTACK = "attack"
    DEFENCE = "defence"
    CHANCE = "chance"


class Trait(Struct, frozen=True, gc=False):
    """Something that can be rolled against, with the name that a card gives it."""

    name: str
    level: Level
    kind: Kind = Kind.SKILL
    aliases: tuple[str, ...] = ()
    """Other names for it, already reduced to their `letters`."""
    weapon: str = ""
    """The name that an attack or defence shares with the weapon's other usages."""
    default: bool = False
    """Whether the level is the book's, because the sheet gives none."""

    @property
    def label(self) -> str:
        return f"{self.name} (default)" if self.default else self.name


def traits_of(sheet: Sheet) -> list[Trait]:
    return [*_without_attacks(sheet), *_attacks(sheet)]


def _without_attacks(sheet: Sheet) -> list[Trait]:
    given = {*sheet.attributes, *(sheet.senses or ())}
    senses = usual_senses(sheet) | (sheet.senses or {})
    found = [
        Trait(name, level, kind, _ALIASES.get(name, ()), default=name not in given)
        for kind, levels in ((Kind.ATTRIBUTE, attributes(sheet)), (Kind.SENSE, senses))
        for name, level in levels.items()
    ]
    for name, level in skills(sheet).items():
        found.append(Trait(name, level, Kind.SKILL, _ALIASES.get(name, ())))
    for name, chance in (sheet.chances or {}).items():
        found.append(Trait(name, chance, Kind.CHANCE))
    return found + _defences(sheet)


def attributes(sheet: Sheet) -> dict[str, int]:
    """Return the sheet's attributes by name. Will and Per default to IQ."""
    own = sheet.attributes
    if sheet.iq is not None:
        own.setdefault("Will", sheet.iq)
        own.setdefault("Per", sheet.iq)
    return own


def usual_senses(sheet: Sheet) -> dict[str, int]:
    """Return the book's levels for the senses and Fright Check, which equal Per and Will."""
    own = attributes(sheet)
    bases = dict.fromkeys(SENSES, "Per") | {FRIGHT_CHECK: "Will"}
    return {name: own[base] for name, base in bases.items() if base in own}


def skills(sheet: Sheet) -> dict[str, int]:
    """Return the sheet's skills by name, with Forced Entry worked out from DX."""
    saved = sheet.skills or {}
    if sheet.dx is None or sheet.skill is None:
        return saved
    return saved | {FORCED_ENTRY: sheet.dx + sheet.skill}


def attribute_called(typed: str) -> str | None:
    """Return the attribute that `typed` names, such as `DX` for `dexterity`, or None."""
    return _ATTRIBUTES_BY_LETTERS.get(letters(typed))


def proper_name(typed: str) -> str:
    """Return the book's name for a trait that Crowbar's rules use, or else `typed` unchanged."""
    return _PROPER.get(letters(typed, tech_level=True), typed)


def is_defence(name: str) -> bool:
    """Return whether a name is a defence, as `Parry (Staff)` is and a skill of parrying is not."""
    return stem(name).title() in DEFENCES


def _base_of(sheet: Sheet, trait: Trait) -> str | None:
    """Return the attribute that a skill or sense is based on, if that is known."""
    if in_its_name := _BASED.match(trait.name):
        return attribute_called(in_its_name[1])
    if trait.kind is Kind.SENSE:
        return "Will" if trait.name == FRIGHT_CHECK else "Per"
    if trait.kind is not Kind.SKILL:
        return None
    known = "DX" if trait.name == FORCED_ENTRY else _DOOR_BASES.get(letters(trait.name))
    return (sheet.bases or {}).get(trait.name, known)


def rebased(sheet: Sheet, trait: Trait, on: str) -> int | None:
    """Return a trait's level based on the attribute `on`, or None for want of an attribute."""
    base = _base_of(sheet, trait)
    if not isinstance(trait.level, int) or base is None:
        return None
    if base == on:
        return trait.level
    own = attributes(sheet)
    if base not in own or on not in own:
        return None
    return trait.level - own[base] + own[on]


def based(skill: str, on: str | None) -> str:
    """Return a skill's name when it is based on the attribute `on`, as in `Per-based Traps`."""
    return f"{on}-based {skill}" if on else skill


def unbased(name: str) -> str:
    """Return the skill in a name such as `Per-based Traps`. Any other name is unchanged."""
    return _BASED.sub("", name)


def old_school_chance(sheet: Sheet, name: str) -> Chance | None:
    """Return an old-school skill's chance, under any edition's name: Hear Noise is Listen."""
    chances = sheet.chances or {}
    saved = dict(zip(letters_of_each(chances), chances.values(), strict=True))
    wanted = letters(name)
    others = next((names for names in _OLD_SCHOOL_NAMES if wanted in names), ())
    return next((saved[spelling] for spelling in (wanted, *others) if spelling in saved), None)


def read_chance(text: str) -> Chance | None:
    """Parse a chance written as `25%` or `2 in 6`. Return None if `text` is neither."""
    found = re.fullmatch(CHANCE, " ".join(plain(text).split()))
    if found is None:
        return None
    faces = int(found[1])
    is_a_percentage = found[2] is None
    sides = 100 if is_a_percentage else int(found[2])
    if not 2 <= sides <= limits.STAT:
        raise Refusal(f"A chance is rolled on a die of 2 to {limits.STAT:,} sides, as in `2 in 6`.")
    most = limits.STAT if is_a_percentage else sides  # A master thief's skills pass 100%.
    if faces > most:
        raise Refusal(f"`{found[0]}` is more than certain. Write it as in `25%` or `2 in 6`.")
    return Chance.die(faces, sides)


def chance_text(chance: Chance) -> str:
    return f"{chance.addend}%" if chance.sides == 100 else f"{chance.addend} in {chance.sides}"


def defences(sheet: Sheet) -> dict[str, int]:
    """Return the defences that a sheet gives, with its best Parry and Block if it gives none."""
    saved = sheet.defences or {}
    named = [(stem(name).title(), level) for name, level in saved.items()]
    for attack in sheet.attacks or ():
        named += _guards(attack)
    best = {}
    for defence in DEFENCES:
        if levels := [level for name, level in named if name == defence]:
            best[defence] = max(levels)
    return best | saved


def _guards(attack: Attack) -> list[tuple[str, int]]:
    levels = ("Parry", attack.parry), ("Block", attack.block)
    return [(name, level) for name, level in levels if level is not None]


def _defences(sheet: Sheet) -> list[Trait]:
    """Return the sheet's active defences as traits, with a default Dodge if it gives none."""
    levels = defences(sheet)
    found = [Trait(name, level, Kind.DEFENCE) for name, level in levels.items()]
    if "Dodge" not in levels and sheet.dx is not None and sheet.ht is not None:
        found.append(Trait("Dodge", gurps.dodge(sheet.dx, sheet.ht), Kind.DEFENCE, default=True))
    return found


def _attacks(sheet: Sheet) -> Iterator[Trait]:
    attacks = sheet.attacks or ()
    weapons = letters_of_each([attack.weapon for attack in attacks])
    usages = letters_of_each([attack.usage for attack in attacks])
    for attack, weapon, usage in zip(attacks, weapons, usages, strict=True):
        aliases = (weapon, usage, usage + weapon) if usage else (weapon,)
        if attack.level is not None:
            yield Trait(attack.name, attack.level, Kind.ATTACK, aliases, attack.weapon)
        held = f"{attack.weapon}, {attack.usage}" if attack.usage else attack.weapon
        for defence, level in _guards(attack):
            defence_first = [defence.lower() + alias for alias in aliases]
            defence_last = [alias + defence.lower() for alias in (weapon + usage, *aliases)]
            yield Trait(
                name=f"{defence} ({held})",
                level=level,
                kind=Kind.DEFENCE,
                aliases=(*defence_first, *defence_last),
                weapon=f"{defence} ({attack.weapon})",
            )


@dataclass(frozen=True, slots=True)
class DoorSkill:
    """A skill that is used at doors, as each system names it."""

    name: str
    on: str | None
    """The attribute that GURPS bases it on at a door, if that is not its own."""
    old_school: str
    usual: Chance | None = None
    """The old-school chance of someone who lacks the skill, if they have any."""

    def named(self, level: Level) -> Trait:
        name = self.old_school if isinstance(level, Chance) else based(self.name, self.on)
        return Trait(name, level)

    def as_sheet(self, level: Level) -> Sheet:
        name = self.named(level).name
        if isinstance(level, Chance):
            return Sheet(chances={name: level})
        if self.name in SENSES:
            return Sheet(senses={name: level})
        return Sheet(skills={name: level})


LOCKPICKING = DoorSkill("Lockpicking", "DX", "Open Locks")
HEARING = DoorSkill("Hearing", None, "Listen", LISTEN)
FIND_TRAPS = DoorSkill("Traps", "Per", "Find Traps")
REMOVE_TRAPS = DoorSkill("Traps", "DX", "Remove Traps")


def skill_level(sheet: Sheet, skill: DoorSkill, system: System) -> Trait | None:
    """Return what a sheet rolls against for a door skill, or None if its player must be asked.

    At a GURPS door, a character with no GURPS level or default uses their old-school chance.
    """
    if system is System.GURPS and (found := GurpsLevels(sheet).of(skill.name, skill.on)):
        return found
    if chance := old_school_chance(sheet, skill.old_school):
        return skill.named(chance)
    if skill.usual and (system is System.PERCENTILE or sheet.old_school):
        return Trait(skill.old_school, skill.usual, default=True)
    return None


class GurpsLevels:
    """An index of a sheet's GURPS levels by their names in the book, such as `Traps`."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        listed = [trait for trait in _without_attacks(sheet) if trait.kind is not Kind.CHANCE]
        spellings = letters_of_each([trait.name for trait in listed])
        self._spelled = list(zip(spellings, listed, strict=True))

    def of(self, name: str, on: str | None = None) -> Trait | None:
        """Return a trait's level or its default, based on the attribute `on` if that is given."""
        return self._given(name, on) or self._default(name, on)

    def _called(self, name: str) -> Trait | None:
        """Return the trait of this name. Of several tech levels, it is the best."""
        wanted = letters(name)
        found = (trait for spelling, trait in self._spelled if spelling == wanted)
        return max(found, key=_number, default=None)

    def _given(self, name: str, on: str | None) -> Trait | None:
        """Return the level that the sheet gives, by this name or as in `Per-based Traps`.

        One that cannot be moved to `on` is used as it stands, unless it is for another attribute.
        """
        wanted = based(name, on)
        if trait := self._called(wanted):
            return Trait(wanted, trait.level, default=trait.default)
        new_base = on or DOOR_SKILLS.get(name)
        if new_base is None:
            return None
        for base in (None, *ATTRIBUTES.values()):
            trait = self._called(based(name, base))
            if trait is None:
                continue
            if (level := rebased(self._sheet, trait, new_base)) is not None:
                return Trait(wanted, level)
            if base is None or on is None:
                return Trait(based(name, base), trait.level)
        return None

    def _default(self, name: str, on: str | None) -> Trait | None:
        """Return the best of a door skill's defaults: from its attribute, or from another skill."""
        if name not in DOOR_SKILLS:
            return None
        levels = []
        attribute = attributes(self._sheet).get(on or DOOR_SKILLS[name])
        if attribute is not None:
            levels.append(gurps.skill_default(attribute))
        picking = self._given(LOCKPICKING.name, on) if name == FIND_TRAPS.name else None
        if picking and isinstance(picking.level, int):
            levels.append(picking.level + gurps.TRAPS_FROM_LOCKPICKING)
        return Trait(based(name, on), max(levels), default=True) if levels else None


def _number(trait: Trait) -> int:
    assert isinstance(trait.level, int), "old-school chances are not indexed"
    return trait.level
