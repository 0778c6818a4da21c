"""A character from GURPS Character Sheet, formats 2 to 5. The values are as GCS saved them."""

import re
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from bot.errors import Refusal
from bot.files import sheet_rows
from bot.files.decoding import damaged, refuse_unbounded_json
from bot.files.sheet_rows import FOREIGN, Skill, whole
from bot.model.sheet import ATTRIBUTES, Attack, Imported, Sheet
from bot.model.traits import proper_name
from bot.text import key, tidy
from rules import RulesError, gurps

TOO_OLD = "That sheet is in an old GCS format that cannot be read. Use `/character set`."
_FORMATS = range(2, 6)
_PLACEHOLDER = re.compile(r"@([^@]+)@")
_SENSES = ("vision", "hearing", "taste_smell", "touch", "fright_check")
_NUMBERS = {*ATTRIBUTES, *_SENSES, "fp", "lifting_st", "basic_speed"}
_RELATIVE = re.compile(r"[-+]\d{1,9}$")
_WEIGHT = re.compile(r"(\d[\d,]{0,20}(?:\.\d{1,20})?) ?([a-z#]*)")
_POUNDS = {"": 1, "lb": 1, "#": 1, "oz": 1 / 16, "tn": 2000, "kg": 2, "g": 0.002, "t": 2000}


class _Header(Struct):
    version: object = None
    type: object = "character"
    profile: msgspec.Raw = msgspec.Raw()
    rows: msgspec.Raw = msgspec.Raw()


class _Calc(Struct):
    """The values that GCS worked out for a row."""

    value: float | str | None = None
    current: float | None = None
    level: float | None = None
    rsl: str = ""
    extended_weight: str | float = ""
    damage: str = ""
    parry: str | int = ""
    block: str | int = ""


class _Totals(Struct):
    """The values that GCS worked out for the whole character."""

    lifting_st_bonus: float = 0
    dodge_bonus: float = 0
    swing: str = ""
    thrust: str = ""
    basic_lift: str | float = ""
    dodge: list[float] | None = None


class _Feature(Struct):
    """A bonus that a trait, modifier or piece of equipment gives."""

    type: str = ""
    attribute: str = ""
    limitation: str = ""
    amount: float = 0
    per_level: bool = False


class _Damage(Struct):
    """How a weapon's damage is worked out."""

    st: str = "none"
    """The basic damage that it adds to, such as `sw` or `thr`."""


class _Weapon(Struct):
    """One way of attacking with a row's trait, skill or equipment."""

    id: str = ""
    type: str = ""
    usage: object = ""
    hide: bool = False
    damage: _Damage | str | None = None
    calc: _Calc | None = None

    @property
    def melee(self) -> bool:
        # Format 5 has no `type`, and marks a ranged weapon by the first letter of its id.
        return self.type == "melee_weapon" if self.type else not self.id.startswith("W")

    @property
    def muscle(self) -> bool | None:
        """Whether its damage is thrust or swing, or None if the file does not say."""
        if not isinstance(self.damage, _Damage):
            return None
        return self.damage.st.startswith(("sw", "thr"))


def _name_part(value: object) -> str:
    """Return the text of a field that only helps to name a row, or nothing if it holds none.

    From GCS 5.43 some are criteria, such as `{"compare": "is", "qualifier": "Judo"}`.
    """
    if isinstance(value, dict):
        value = value.get("qualifier")
    return str(value) if type(value) in (str, int, float) else ""


class _Row(Struct, gc=False):
    """An attribute, trait, modifier, skill, spell or piece of equipment."""

    attr_id: str = ""
    name: str = ""
    # These only help to name the row, so no shape of theirs may refuse a sheet.
    specialization: object = ""
    optional_specialization: object = ""
    replacements: object = None
    tech_level: object = ""
    default: object = None

    difficulty: str = ""
    description: str = ""
    disabled: bool = False
    equipped: bool = False
    levels: float | None = None
    quantity: float | None = None
    calc: _Calc | None = None
    features: list[_Feature] | None = None
    weapons: list[_Weapon] | None = None
    modifiers: "list[_Row] | None" = None
    children: "list[_Row] | None" = None

    def filled(self, field: object) -> str:
        """Return a field's text with each `@Key@` replaced by what the player chose for it."""
        chosen = self.replacements if isinstance(self.replacements, dict) else {}

        def choice_for(placeholder: re.Match[str]) -> str:
            return _name_part(chosen.get(placeholder[1], placeholder[0]))[:200]

        text = _PLACEHOLDER.sub(choice_for, _name_part(field)[:500])
        return text.replace("()", "").strip()


class _Profile(Struct):
    name: object = None


class _Character(Struct):
    """The root of a character's file."""

    attributes: list[_Row]
    profile: _Profile
    calc: _Totals | None = None
    traits: list[_Row] | None = None
    advantages: list[_Row] | None = None
    skills: list[_Row] | None = None
    spells: list[_Row] | None = None
    equipment: list[_Row] | None = None
    other_equipment: list[_Row] | None = None

    def in_use(self) -> Iterator[_Row]:
        """Yield the enabled traits and the equipped gear."""
        yield from _enabled(self.traits)
        yield from _enabled(self.advantages)
        yield from (row for row in _enabled(self.equipment) if row.equipped)


def _enabled(rows: Iterable[_Row] | None) -> Iterator[_Row]:
    """Yield the rows and all their descendants, leaving out any that are disabled or used up."""
    for row in rows or ():
        if not row.disabled and row.quantity != 0:
            yield row
            yield from _enabled(row.children)


def read_gcs(text: str) -> Imported:
    """Read a character from the text of a `.gcs` file.

    Raise `Refusal` if it is damaged, is not a GCS character, or has no saved attributes.
    """
    character = _parse(text)
    attributes = {row.attr_id.lower(): row.calc for row in character.attributes if row.calc}
    values = {
        name: whole(calc.value, "ST" if name == "lifting_st" else name.upper())
        for name, calc in attributes.items()
        if calc.value is not None and name in _NUMBERS
    }
    if not values:
        raise Refusal("That sheet has no saved attributes. Save it again in a current GCS.")
    fp = max(values.get("fp", 0), 0)
    lifting = _lifting(character, values)
    carried = _has_crowbar(character.equipment)
    skills, bases = sheet_rows.levels_and_bases(list(_skills(character)))
    attacks = sheet_rows.distinct_attacks(_attacks(character))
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
        senses={proper_name(name): values[name] for name in _SENSES if name in values},
        defences={} if dodge is None else {"Dodge": dodge},
        encumbrance=load,
        attacks=attacks,
        swing=swing,
        thrust=thrust,
    )
    return Imported(
        name=_name_part(character.profile.name),
        sheet=sheet,
        fp_lost=_fp_lost(fp, attributes["fp"].current) if fp else 0,
        crowbar_stowed=not carried and _has_crowbar(character.other_equipment),
    )


def _parse(text: str) -> _Character:
    """Parse the text of a `.gcs` file, refusing libraries, other formats and damaged files."""
    refuse_unbounded_json(text)
    try:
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
        raise damaged(str(error)) from None


def _fp_lost(maximum: int, current: float | None) -> int:
    """Return how many FP the character was down when saved. None can fall below −1×FP."""
    if current is None:
        return 0
    lost = maximum - whole(current, "FP")
    return min(max(lost, 0), 2 * maximum)


def _has_crowbar(equipment: list[_Row] | None) -> bool:
    return any(
        sheet_rows.CROWBAR.search(row.filled(row.description)) for row in _enabled(equipment)
    )


def _bonus(character: _Character, attribute: str, limitation: str = "") -> int:
    """Sum the bonuses to an attribute from traits and gear, for early files that have no totals."""
    wanted = "attribute_bonus", attribute, limitation
    total = 0.0
    for row in character.in_use():
        for source in (row, *_enabled(row.modifiers)):
            levels = source.levels or row.levels or 0
            for bonus in source.features or ():
                if (bonus.type, bonus.attribute.lower(), bonus.limitation) == wanted:
                    total += bonus.amount * levels if bonus.per_level else bonus.amount
    return whole(total, f"bonus to {attribute.upper()}")


def _lifting(character: _Character, values: dict[str, int]) -> int:
    totals = character.calc
    st = values.get("st", 0)
    bonus = totals.lifting_st_bonus if totals else _bonus(character, "st", "lifting_only")
    return whole(values.get("lifting_st", st) - st + bonus, "Lifting ST")


def _basic_damage(character: _Character, st: int | None) -> tuple[str | None, str | None]:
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


def _is_halved(attributes: dict[str, _Calc]) -> bool:
    """Return whether the file was saved under a third of FP or HP, where GCS halves Dodge."""
    pools = (attributes[name] for name in ("fp", "hp") if name in attributes)
    return any(
        isinstance(pool.value, float)
        and pool.current is not None
        and pool.value > 0
        and pool.current * 3 < pool.value
        for pool in pools
    )


def _load(character: _Character, lifting_st: int) -> int:
    totals = character.calc
    carried = sum(
        _pounds(row.calc.extended_weight) for row in character.equipment or () if row.calc
    )
    saved_basic_lift = _pounds(totals.basic_lift) if totals else 0
    return gurps.encumbrance(carried, saved_basic_lift or lifting_st**2 / 5)


def _dodge(character: _Character, values: dict[str, int], load: int, *, halved: bool) -> int | None:
    """Return Dodge under the load carried, without any halving for fatigue or wounds."""
    totals = character.calc
    must_work_it_out = halved and "basic_speed" in values
    if totals and totals.dodge and not must_work_it_out:
        return whole(totals.dodge[min(load, len(totals.dodge) - 1)], "Dodge")
    if "basic_speed" not in values:
        return None
    bonus = totals.dodge_bonus if totals else _bonus(character, "dodge")
    return max(whole(values["basic_speed"] + 3 + bonus - load, "Dodge"), 1)


def _pounds(weight: str | float) -> float:
    found = _WEIGHT.fullmatch(key(str(weight)))
    if found and found[2] in _POUNDS:
        return float(found[1].replace(",", "")) * _POUNDS[found[2]]
    if weight and not str(weight).startswith("-"):
        raise damaged(f"{weight} is not a weight")
    return 0


def _forced_entry(skills: list[_Row] | None) -> int | None:
    levels = []
    for row in _enabled(skills):
        if row.calc is None or key(row.filled(row.name)) != "forced entry":
            continue
        if relative := _RELATIVE.search(key(row.calc.rsl)):
            levels.append(whole(int(relative[0]), "Forced Entry"))
    return max(levels, default=None)


def _specialty(row: _Row) -> str:
    parts = (row.filled(part) for part in (row.specialization, row.optional_specialization))
    return ", ".join(filter(None, parts))


def _skills(character: _Character) -> Iterator[Skill]:
    for kind, listed in (("skill", character.skills), ("spell", character.spells)):
        for row in _enabled(listed):
            name = tidy(row.filled(row.name))
            if row.calc is None or row.calc.level is None or row.children or not name:
                continue
            default = row.default if isinstance(row.default, dict) else {}
            attribute = row.difficulty.lower().partition("/")[0]
            yield Skill(
                name=name,
                specialty=_specialty(row),
                level=whole(row.calc.level, name),
                base=ATTRIBUTES.get(attribute),
                kind=kind,
                tech_level=_name_part(row.tech_level),
                default=sheet_rows.with_specialty(
                    row.filled(default.get("name")), row.filled(default.get("specialization"))
                ),
            )


def _attacks(character: _Character) -> Iterator[Attack]:
    for row in (*character.in_use(), *_enabled(character.skills), *_enabled(character.spells)):
        for weapon in row.weapons or ():
            calc = weapon.calc
            if calc is None or weapon.hide:
                continue
            name = sheet_rows.with_specialty(
                row.filled(row.name or row.description), _specialty(row)
            )
            yield Attack(
                weapon=name,
                usage=row.filled(weapon.usage),
                level=whole(calc.level, name) if calc.level else None,
                damage=calc.damage,
                melee=weapon.melee,
                parry=sheet_rows.defence(str(calc.parry), "Parry"),
                block=sheet_rows.defence(str(calc.block), "Block"),
                muscle=weapon.muscle,
            )
