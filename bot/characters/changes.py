"""Laying newer stats over older ones: those that are typed, and those of a newly imported file."""

from dataclasses import dataclass

from msgspec import structs

from bot.characters import traits
from bot.characters.attacks import read_weapon
from bot.characters.skills import learn
from bot.characters.spelling import letters, letters_of_each
from bot.model.sheet import Imported, Sheet
from bot.text import key

_GURPS_LEVELS = ("skills", "senses", "defences")
_BY_NAME = (*_GURPS_LEVELS, "bases", "chances")
_FROM_ST = ("swing", "thrust")


@dataclass(frozen=True, slots=True)
class Changes:
    """The stats and the list of skills that one `/character set` gives."""

    stats: Sheet = Sheet()
    skills: str | None = None

    def made_to(self, old: Sheet) -> Sheet:
        """Return the sheet `old` with these changes made."""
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
    if older == Sheet() or newer == Sheet():
        return newer if older == Sheet() else older
    rest = not_given_by(older, newer)
    if newer.st not in (None, older.st):
        rest = rest.without(_FROM_ST)
    merged = {
        field: levels | (getattr(newer, field) or {})
        for field in _BY_NAME
        if (levels := getattr(rest, field))
    }
    return structs.replace(rest.overlaid(newer), **merged)


def not_given_by(sheet: Sheet, other: Sheet) -> Sheet:
    """Return the stats and skills of `sheet` for which `other` has no value, under any name."""
    given = (field for field, value in structs.asdict(other).items() if value is not None)
    sheet = sheet.without(tuple(field for field in given if field not in _BY_NAME))
    chances = {
        name: chance
        for name, chance in (sheet.chances or {}).items()
        if traits.chance(other, name) is None
    }
    return _without_levels(structs.replace(sheet, chances=chances or None), level_names(other))


def level_names(sheet: Sheet) -> list[str]:
    """Return the names of a sheet's GURPS skills, senses and defences."""
    return [name for field in _GURPS_LEVELS for name in getattr(sheet, field) or ()]


def _without_levels(sheet: Sheet, names: list[str]) -> Sheet:
    """Return a sheet without the named levels. `Traps` takes `Per-based Traps` with it."""
    if not (names and level_names(sheet)):
        return sheet
    gone = set(letters_of_each(names))
    kept = {
        field: {
            name: value
            for name, value in (getattr(sheet, field) or {}).items()
            if gone.isdisjoint((letters(name), letters(traits.unbased(name))))
        }
        or None
        for field in (*_GURPS_LEVELS, "bases")
    }
    return structs.replace(sheet, **kept)


def reimported(old: Sheet, imported: Imported) -> Sheet:
    """Return the imported sheet, keeping whatever its player gave by hand and the file lacks.

    A stowed crowbar that they have since taken up stays in hand.
    """
    from_file = list(old.from_file or ())
    by_hand = _without_levels(old, from_file).without(("attacks", *_FROM_ST))
    if traits.FORCED_ENTRY in from_file:
        by_hand = by_hand.without(("skill",))
    return structs.replace(
        layered(by_hand, imported.sheet),
        crowbar=imported.sheet.crowbar or (imported.crowbar_stowed and bool(old.crowbar)),
        from_file=tuple(level_names(imported.sheet)),
    )
