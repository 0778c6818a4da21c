"""A character from GURPS Character Assistant 5. The values are the ones GCA worked out."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from bot.errors import Refusal
from bot.files import sheet_rows
from bot.files.decoding import damaged
from bot.files.sheet_rows import Skill, whole
from bot.model.sheet import Attack, Imported, Sheet
from bot.model.traits import attribute_called, proper_name
from bot.text import key, tidy
from rules import RulesError, gurps

_SENSES = ("Vision", "Hearing", "Taste/Smell", "Touch", "Fright Check")
_MUSCLE = re.compile(r"(?i)(?<![a-z])(?:sw|swing|thr|thrust)(?![a-z])")
_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d{1,2}|\.\d+|,\d{4,})?")


def read_gca(root: Element) -> Imported:
    """Read a character from the root element of a `.gca5` file.

    Raise `Refusal` if the file is of another format, or does not hold exactly one character.
    """
    characters = root.findall("character")
    if root.tag != "gca5" or not characters:
        raise Refusal(sheet_rows.FOREIGN)
    if len(characters) > 1:
        raise Refusal(f"That file holds {len(characters):,} characters. Save each one by itself.")
    (character,) = characters
    scores = {
        key(_text(trait, tag)): _text(trait, "score")
        for tag in ("symbol", "name")  # A renamed attribute keeps its symbol.
        for trait in _traits(character, "attributes")
    }

    def score(name: str) -> int | None:
        text = scores.get(key(name))
        return whole(_number(text), "ST" if name.endswith("ST") else name) if text else None

    st = score("ST")
    lifting_st = score("Lifting ST")
    if all(score(name) is None for name in ("ST", "DX", "IQ", "HT")):
        raise Refusal("That sheet has no saved attributes. Save it again in GCA 5.")
    lifting = 0 if st is None or lifting_st is None else whole(lifting_st - st, "Lifting ST")
    loadout = _loadout(character)
    load = _load(loadout, scores.get("basic lift"))
    crowbars = _crowbars(character, loadout)
    skills, bases = sheet_rows.levels_and_bases(list(_skills(character)))
    swing, thrust = _basic_damage(character, score("Striking ST") or st)
    senses = {proper_name(name): score(name) for name in _SENSES}
    sheet = Sheet(
        st=st,
        dx=score("DX"),
        iq=score("IQ"),
        ht=score("HT"),
        will=score("Will"),
        per=score("Perception"),
        fp=max(score("Fatigue Points") or score("FP") or 0, 0),
        lifting=lifting,
        skill=_forced_entry(character),
        crowbar=any(crowbars),
        skills=skills,
        bases=bases,
        senses={label: level for label, level in senses.items() if level is not None},
        defences=_defences(character, score("Dodge"), load),
        encumbrance=load,
        attacks=sheet_rows.distinct_attacks(_attacks(character)),
        swing=swing,
        thrust=thrust,
    )
    stowed = bool(crowbars) and not any(crowbars)
    return Imported(_text(character, "name"), sheet, fp_lost=0, crowbar_stowed=stowed)


def _text(element: Element, path: str) -> str:
    return tidy(element.findtext(path) or "")


def _number(text: str) -> float | str:
    """Parse a number, or return the text if it is none. GCA may write a decimal comma."""
    return float(key(text).replace(",", ".")) if _NUMBER.fullmatch(key(text)) else text


def _traits(character: Element, section: str) -> list[Element]:
    return character.findall(f"traits/{section}/trait")


def _loadout(character: Element) -> Element | None:
    """Return the set of gear being carried, if the player keeps track of one."""
    current = _text(character, "currentloadout")
    loadouts = character.iterfind("loadouts/loadout")
    return next((loadout for loadout in loadouts if _text(loadout, "name") == current), None)


def _load(loadout: Element | None, basic_lift: str | None) -> int:
    """Return the encumbrance level, from 0 for none."""
    if loadout is None or not basic_lift:
        return 0
    # A weight may have three decimals, which in a level would more likely be thousands.
    weight = _number(_text(loadout, "weight").replace(",", ".") or "0")
    lift = _number(basic_lift)
    if isinstance(weight, str) or isinstance(lift, str):
        raise damaged("its load or Basic Lift is not a number")
    return gurps.encumbrance(weight, lift)


def _crowbars(character: Element, loadout: Element | None) -> list[bool]:
    """Return, for each crowbar that is owned, whether it is carried."""
    owned = [
        gear
        for gear in _traits(character, "equipment")
        if sheet_rows.CROWBAR.search(_text(gear, "name")) and _number(_text(gear, "count")) != 0
    ]
    if loadout is None:
        return [True for _ in owned]
    packed = {f"k{item.get('idkey')}" for item in loadout.iterfind("items/item")}
    # One in a container is carried if the container is.
    return [
        f"k{gear.get('idkey')}" in packed or _text(gear, "parentkey") in packed for gear in owned
    ]


def _skills(character: Element) -> Iterator[Skill]:
    for kind in ("skill", "spell"):
        for trait in _traits(character, f"{kind}s"):
            name = _text(trait, "name")
            level = _text(trait, "level")
            # A heading has no level, and a combination has one for each of its attacks.
            if not name or not level or _number(level) == 0 or "+" in level[1:]:
                continue
            specialty = _text(trait, "nameext")
            base = attribute_called(_text(trait, "stepoff"))
            yield Skill(
                name=name,
                specialty=specialty,
                level=whole(_number(level), name),
                base=base,
                kind=kind,
                tech_level=_text(trait, "tl"),
                default="" if base else specialty,
            )


def _forced_entry(character: Element) -> int | None:
    steps = [
        _text(trait, "step")
        for trait in _traits(character, "skills")
        if key(_text(trait, "name")) == "forced entry"
    ]
    levels = [whole(_number(step), "Forced Entry") for step in steps if step]
    return max(levels, default=None)


def _defences(character: Element, dodge: int | None, load: int) -> dict[str, int]:
    """Return the Dodge, Parry and Block that the file gives, with `load` taken from Dodge."""
    levels = {
        "Dodge": max(dodge - load, 1) if dodge else None,
        "Parry": sheet_rows.defence(_text(character, "basicdefense/parryscore"), "Parry"),
        "Block": sheet_rows.defence(_text(character, "basicdefense/blockscore"), "Block"),
    }
    return {name: level for name, level in levels.items() if level}


def _basic_damage(character: Element, st: int | None) -> tuple[str | None, str | None]:
    """Return swing and thrust from the file's own table, which house rules may have changed."""
    if st is None:
        return None, None
    for row in character.iterfind("basicdamages/basicdamage"):
        if st and _number(_text(row, "st")) == st:  # Row 0 holds formulas, for past the end.
            return _dice(row, "sw"), _dice(row, "th")
    return str(gurps.swing(st)), str(gurps.thrust(st))


def _dice(row: Element, kind: str) -> str:
    """Return the swing (`sw`) or thrust (`th`) dice in one row of the file's damage table."""
    count = whole(_number(_text(row, f"{kind}base")), "damage table")
    add = whole(_number(_text(row, f"{kind}add") or "0"), "damage table")
    try:
        return str(gurps.Damage(count, add))
    except RulesError:
        raise damaged("its swing or thrust is not dice") from None


def _attacks(character: Element) -> Iterator[Attack]:
    for trait in _traits(character, "*"):
        name = sheet_rows.with_specialty(_text(trait, "name"), _text(trait, "nameext"))
        for mode in trait.iterfind("attackmodes/attackmode"):
            level = sheet_rows.defence(_text(mode, "charskillscore"), name)
            damage = _damage(mode)
            is_a_harmless_attack = level and _text(mode, "chardamage")  # Its damage is 0.
            if not damage and not is_a_harmless_attack:
                continue
            usage = _text(mode, "name")
            melee = bool(_text(mode, "charreach")) or not _text(mode, "charrangemax")
            parry = _text(mode, "charparryscore") if melee else ""
            formula = _text(mode, "damage")
            yield Attack(
                weapon=name,
                usage="" if usage.startswith("[") else usage,  # A placeholder, never filled in.
                level=level,
                damage=damage,
                melee=melee,
                parry=sheet_rows.defence(parry, "Parry"),
                block=sheet_rows.defence(_text(mode, "charblockscore"), "Block"),
                muscle=bool(_MUSCLE.search(formula)) if formula else None,
            )


def _damage(mode: Element) -> str:
    dice = _text(mode, "chardamage")
    divisor = _text(mode, "chararmordivisor").strip("()")
    if dice in ("", "0", "0d"):
        return ""
    divided = dice if divisor in ("", "1") else f"{dice}({divisor.replace(',', '.')})"
    return f"{divided} {_text(mode, 'chardamtype')}"
