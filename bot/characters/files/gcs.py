"""A character from GURPS Character Sheet. The values are the ones GCS worked out and saved."""

import re
from collections.abc import Iterator

from bot.characters.files import rows
from bot.characters.files.decoding import damaged
from bot.characters.files.gcs_file import Calc, GcsCharacter, Row, decode, enabled, name_part
from bot.characters.files.rows import Skill, whole
from bot.errors import Refusal
from bot.model.sheet import ATTRIBUTES, Attack, Imported, Sheet
from bot.text import key, tidy
from rules import RulesError, gurps

_SENSES = {
    "vision": "Vision",
    "hearing": "Hearing",
    "taste_smell": "Taste and Smell",
    "touch": "Touch",
    "fright_check": "Fright Check",
}
_NUMBERS = {*ATTRIBUTES, *_SENSES, "fp", "lifting_st", "basic_speed"}
_RELATIVE = re.compile(r"[-+]\d{1,9}$")
_WEIGHT = re.compile(r"(\d[\d,]{0,20}(?:\.\d{1,20})?) ?([a-z#]*)")
_POUNDS = {"": 1, "lb": 1, "#": 1, "oz": 1 / 16, "tn": 2000, "kg": 2, "g": 0.002, "t": 2000}


def read_gcs(text: str) -> Imported:
    """Read a character from the text of a `.gcs` file.

    Raise `Refusal` if it is damaged, is not a GCS character, or has no saved attributes.
    """
    character = decode(text)
    attributes = {row.attr_id.lower(): row.calc for row in character.attributes if row.calc}
    values = {
        name: whole(calc.value, "ST" if name == "lifting_st" else name.upper())
        for name, calc in attributes.items()
        if calc.value is not None and name in _NUMBERS
    }
    if not values:
        raise Refusal("That sheet has no saved attributes. Save it again in a current GCS.")
    fp = max(values.get("fp", 0), 0)
    current = attributes["fp"].current if fp else None
    lifting = _lifting(character, values)
    carried = _has_crowbar(character.equipment)
    skills, bases = rows.levels_and_bases(list(_skills(character)))
    attacks = rows.distinct_attacks(_attacks(character))
    load = _load(character, lifting_st=values.get("st", 0) + lifting)
    dodge = _dodge(character, values, load, halved=_is_halved(attributes))
    swing, thrust = _basic_damage(character, values.get("st"))
    sheet = Sheet(
        st=values.get("st"),
        dx=values.get("dx"),
        iq=values.get("iq"),
        ht=values.get("ht"),
        will=values.get("will"),
        per=values.get("per"),
        fp=fp,
        lifting=lifting,
        skill=_forced_entry(character.skills),
        crowbar=carried,
        skills=skills,
        bases=bases,
        senses={label: values[name] for name, label in _SENSES.items() if name in values},
        defences={} if dodge is None else {"Dodge": dodge},
        encumbrance=load,
        attacks=attacks,
        swing=swing,
        thrust=thrust,
    )
    return Imported(
        name=name_part(character.profile.name),
        sheet=sheet,
        fp_lost=0 if current is None else min(max(fp - whole(current, "FP"), 0), 2 * fp),
        crowbar_stowed=not carried and _has_crowbar(character.other_equipment),
    )


def _has_crowbar(equipment: list[Row] | None) -> bool:
    return any(rows.CROWBAR.search(row.filled(row.description)) for row in enabled(equipment))


def _bonus(character: GcsCharacter, attribute: str, limitation: str = "") -> int:
    """Sum the bonuses to an attribute from traits and gear, for early files that have no totals."""
    total = sum(
        bonus.amount * ((source.levels or row.levels or 0) if bonus.per_level else 1)
        for row in character.in_use()
        for source in (row, *enabled(row.modifiers))
        for bonus in source.features or ()
        if (bonus.type, bonus.attribute.lower()) == ("attribute_bonus", attribute)
        and bonus.limitation == limitation
    )
    return whole(total, f"bonus to {attribute.upper()}")


def _lifting(character: GcsCharacter, values: dict[str, int]) -> int:
    """Return how much Lifting ST adds to ST."""
    totals, st = character.calc, values.get("st", 0)
    bonus = totals.lifting_st_bonus if totals else _bonus(character, "st", "lifting_only")
    return whole(values.get("lifting_st", st) - st + bonus, "Lifting ST")


def _basic_damage(character: GcsCharacter, st: int | None) -> tuple[str | None, str | None]:
    """Return swing and thrust as saved, or else the book's for the character's Striking ST."""
    totals = character.calc
    if totals and totals.swing and totals.thrust:
        try:
            return str(gurps.Damage.parse(totals.swing)), str(gurps.Damage.parse(totals.thrust))
        except RulesError:
            raise damaged("its swing or thrust is not dice") from None
    if st is None:
        return None, None
    striking = st + _bonus(character, "st", "striking_only")
    return str(gurps.swing(striking)), str(gurps.thrust(striking))


def _is_halved(attributes: dict[str, Calc]) -> bool:
    """Return whether the file was saved under a third of FP or HP, where GCS halves Dodge."""
    pools = (attributes[name] for name in ("fp", "hp") if name in attributes)
    return any(
        isinstance(pool.value, float)
        and pool.current is not None
        and pool.value > 0
        and pool.current * 3 < pool.value
        for pool in pools
    )


def _load(character: GcsCharacter, lifting_st: int) -> int:
    """Return the level of encumbrance that the character's carried equipment makes."""
    totals = character.calc
    carried = sum(
        _pounds(row.calc.extended_weight) for row in character.equipment or () if row.calc
    )
    saved_basic_lift = totals and _pounds(totals.basic_lift)
    return gurps.encumbrance(carried, saved_basic_lift or lifting_st**2 / 5)


def _dodge(
    character: GcsCharacter, values: dict[str, int], load: int, *, halved: bool
) -> int | None:
    """Return Dodge under the load carried, without any halving for fatigue or wounds."""
    totals = character.calc
    if totals and totals.dodge and not (halved and "basic_speed" in values):
        return whole(totals.dodge[min(load, len(totals.dodge) - 1)], "Dodge")
    if "basic_speed" not in values:
        return None
    bonus = totals.dodge_bonus if totals else _bonus(character, "dodge")
    return max(whole(values["basic_speed"] + 3 + bonus - load, "Dodge"), 1)


def _pounds(weight: str | float) -> float:
    """Convert a weight as GCS writes it to pounds."""
    found = _WEIGHT.fullmatch(key(str(weight)))
    if found and found[2] in _POUNDS:
        return float(found[1].replace(",", "")) * _POUNDS[found[2]]
    if weight and not str(weight).startswith("-"):
        raise damaged(f"{weight} is not a weight")
    return 0


def _forced_entry(skills: list[Row] | None) -> int | None:
    """Return Forced Entry's level relative to DX, or None without the skill."""
    levels = (
        whole(int(relative[0]), "Forced Entry")
        for row in enabled(skills)
        if row.calc and key(row.filled(row.name)) == "forced entry"
        if (relative := _RELATIVE.search(key(row.calc.rsl)))
    )
    return max(levels, default=None)


def _specialty(row: Row) -> str:
    parts = (row.filled(part) for part in (row.specialization, row.optional_specialization))
    return ", ".join(filter(None, parts))


def _skills(character: GcsCharacter) -> Iterator[Skill]:
    """Yield the character's enabled skills and spells that have a level."""
    for kind, listed in (("skill", character.skills), ("spell", character.spells)):
        for row in enabled(listed):
            name = tidy(row.filled(row.name))
            if row.calc is None or row.calc.level is None or row.children or not name:
                continue
            of = row.default if isinstance(row.default, dict) else {}
            yield Skill(
                name,
                _specialty(row),
                whole(row.calc.level, name),
                ATTRIBUTES.get(row.difficulty.lower().partition("/")[0]),
                kind,
                tech_level=name_part(row.tech_level),
                default=rows.with_specialty(
                    row.filled(of.get("name")), row.filled(of.get("specialization"))
                ),
            )


def _attacks(character: GcsCharacter) -> Iterator[Attack]:
    """Yield an attack for each weapon of the traits, gear, skills and spells that are in use."""
    for row in (*character.in_use(), *enabled(character.skills), *enabled(character.spells)):
        for weapon in row.weapons or ():
            if (calc := weapon.calc) is None or weapon.hide:
                continue
            name = rows.with_specialty(row.filled(row.name or row.description), _specialty(row))
            yield Attack(
                name,
                row.filled(weapon.usage),
                whole(calc.level, name) if calc.level else None,
                calc.damage,
                weapon.melee,
                rows.defence(str(calc.parry), "Parry"),
                rows.defence(str(calc.block), "Block"),
                weapon.muscle,
            )
