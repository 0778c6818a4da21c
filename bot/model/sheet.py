"""A character's numbers."""

from typing import Self

from msgspec import Struct, structs

from rules.oldschool import Chance, Searcher

ATTRIBUTES = {"st": "ST", "dx": "DX", "iq": "IQ", "ht": "HT", "will": "Will", "per": "Per"}
"""The printed name of each GURPS attribute, by its field of `Sheet`."""

# Groups of `Sheet`'s fields.
FORCING = ("st", "lifting", "skill", "crowbar", "will")
SEARCHING = ("intelligence", "wisdom", "heritage", "technical")
LISTS = ("skills", "bases", "defences", "attacks", "chances", "from_file")


class Attack(Struct, frozen=True, omit_defaults=True):
    """One way of using a weapon."""

    weapon: str
    usage: str = ""
    level: int | None = None
    damage: str = ""
    """The damage as the sheet prints it, which is not always something that can be rolled."""
    melee: bool = True
    parry: int | None = None
    block: int | None = None
    muscle: bool | None = None
    """Whether its damage is thrust or swing, or None if the sheet does not say."""

    @property
    def name(self) -> str:
        """The weapon's name with the usage in brackets, as in `Axe (Swung)`."""
        return f"{self.weapon} ({self.usage})" if self.usage else self.weapon


class Sheet(Struct, frozen=True, omit_defaults=True):
    """A character's numbers in both systems.

    None means "not given", so the few stats typed in one command are a sheet too.
    """

    st: int | None = None
    dx: int | None = None
    iq: int | None = None
    ht: int | None = None
    will: int | None = None
    per: int | None = None
    fp: int | None = None
    """The maximum FP. A creature with 0 never tires."""
    lifting: int | None = None
    skill: int | None = None
    """Forced Entry, relative to DX."""
    crowbar: bool | None = None
    skills: dict[str, int] | None = None
    bases: dict[str, str] | None = None
    """The attribute that each skill is based on, where that is known."""
    senses: dict[str, int] | None = None
    defences: dict[str, int] | None = None
    """Dodge, and any Parry or Block that is not an attack's."""
    encumbrance: int | None = None
    """The level of load that has been taken off an imported Dodge."""
    attacks: tuple[Attack, ...] | None = None
    swing: str | None = None
    thrust: str | None = None
    damage: str | None = None
    """The damage used on doors: dice with a type, or the name of an attack."""

    strength: int | None = None
    """An old-school bonus, as are `intelligence` and `wisdom`."""
    intelligence: int | None = None
    wisdom: int | None = None
    heritage: bool | None = None
    technical: int | None = None
    chances: dict[str, Chance] | None = None
    """Old-school skills."""

    from_file: tuple[str, ...] | None = None
    """The names of the levels that the last import gave, which the next one replaces."""

    @property
    def effective_will(self) -> int | None:
        """Will, which is the same as IQ unless it is given."""
        return self.iq if self.will is None else self.will

    def overlaid(self, other: "Sheet") -> Self:
        """Return a copy in which every field that `other` gives replaces this sheet's."""
        given = {name: value for name, value in structs.asdict(other).items() if value is not None}
        return structs.replace(self, **given)

    def without(self, names: tuple[str, ...]) -> Self:
        return structs.replace(self, **dict.fromkeys(names))

    def only(self, names: tuple[str, ...]) -> "Sheet":
        return Sheet(**{name: getattr(self, name) for name in names})

    @property
    def bulk(self) -> int:
        """A rough measure, in letters, of how long it takes to look up a name on this sheet."""
        names = [*(self.skills or ()), *(self.chances or ()), *(self.defences or ())]
        return sum(map(len, names)) + 20 * len(names) + 250 * len(self.attacks or ())

    @property
    def searcher(self) -> Searcher:
        """The stats that an old-school search uses, with 0 for any that are missing."""
        return Searcher(
            intelligence=self.intelligence or 0,
            wisdom=self.wisdom or 0,
            heritage=bool(self.heritage),
            technical=self.technical or 0,
        )

    @property
    def old_school(self) -> bool:
        """Whether the sheet has any old-school ability or skill.

        Strength beside GURPS attributes does not count, since any feat asks for it.
        """
        if self.chances or self.intelligence is not None or self.wisdom is not None:
            return True
        return self.strength is not None and not self.attributes

    @property
    def attributes(self) -> dict[str, int]:
        levels = {name: getattr(self, field) for field, name in ATTRIBUTES.items()}
        return {name: level for name, level in levels.items() if level is not None}


class Imported(Struct, frozen=True):
    """A character as read from a file."""

    name: str
    sheet: Sheet
    fp_lost: int
    crowbar_stowed: bool
