"""Finding which of a sheet's traits a typed name means, and which attack bashes a door."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from msgspec import structs

from bot.errors import Question, Refusal
from bot.model import limits
from bot.model.sheet import Attack, Sheet
from bot.model.traits import Kind, Trait, attribute_called, letters, letters_of_each, stem, words
from bot.text import either, escape, quote
from rules import RulesError, gurps
from rules.dice.keyboard import plain
from rules.gurps import Damage, DamageType

_NEAR = 0.75  # One slip in four letters. Stealth and Health are further apart.
_LONGEST_NAME = 4  # In words.
_COPY = re.compile(r" \(#\d+\)$")
_FUTURE = re.compile(r"\b(i|we|you|he|she|they) will\b")
_FILLER = re.compile(r"^(?:my|an?|the) | (?:with|using)(?: (?:my|an?|the))?(?= )| (?:roll|check)$")
_GOOD_ON_DOORS = (DamageType.CUTTING, DamageType.CRUSHING)
_OLD_ST = "the imported sheet's damage, from before ST changed"


class Names:
    """An index of traits, searched by name."""

    def __init__(self, traits: Sequence[Trait]) -> None:
        self._traits = traits

    def exactly(self, typed: str) -> list[Trait]:
        """Return the traits whose name is `typed`, ignoring only case."""
        wanted = typed.lower()
        return _distinct(trait for trait in self._traits if trait.name.lower() == wanted)

    def weapons(self, typed: str) -> list[Trait]:
        """Return the attacks of the weapon whose name is `typed`, ignoring only case."""
        wanted = typed.lower()
        armed = (trait for trait in self._traits if trait.weapon)
        return _distinct(trait for trait in armed if trait.weapon.lower() == wanted)

    def called(self, typed: str) -> list[Trait]:
        """Return the traits that `typed` names, by the strictest match that finds any."""
        if found := self.exactly(typed):
            return found
        without_filler = _FILLER.sub("", plain(typed))
        for text in dict.fromkeys((typed.lower(), plain(typed), without_filler)):
            for found in self._matches(text):
                if found:
                    return _distinct(found)
        return []

    def abbreviated_as(self, typed: str) -> list[Trait]:
        """Return the one trait that `typed` is short for, or an empty list.

        `lockp` finds Lockpicking, but `Karate` does not find Karate Art.
        """
        if not _may_be_short(typed):
            return []
        found = _distinct(self._starting_with(typed))
        if len(found) != 1:
            return []
        all_but_the_last_word = "".join(words(stem(found[0].name))[:-1])
        return found if len(letters(typed)) > len(all_but_the_last_word) else []

    def like(self, typed: str) -> list[Trait]:
        """Return the traits whose names start with `typed`, else hold it, else are much like it."""
        if not _may_be_short(typed):
            return []
        wanted = letters(_FILLER.sub("", plain(typed)))
        holding = [trait for name, trait in self._names if wanted in name]
        return _distinct(self._starting_with(typed) or holding or self._near(wanted))

    def among(self, sentence: str) -> list[Trait]:
        """Return the traits that a sentence names, as `make a will roll` names Will."""
        said = words(_FUTURE.sub(r"\1", plain(sentence)))
        known = {name for name, _ in self._names + self._aliases_and_stems}
        found: list[Trait] = []
        start = 0
        while start < len(said):
            phrase = said[start : start + _LONGEST_NAME]
            while phrase and "".join(phrase) not in known:
                phrase.pop()
            if phrase:
                found += self.called(" ".join(phrase))
            start += len(phrase) or 1
        return _distinct(found)

    def _matches(self, typed: str) -> Iterator[list[Trait]]:
        """Yield the matches for `typed` under each rule, from the strictest to the loosest."""
        wanted = letters(typed)
        if not wanted:
            return
        same_letters = [trait for name, trait in self._names if name == wanted]
        with_tech_level = letters(typed, tech_level=True)
        full_names = letters_of_each([trait.name for trait in same_letters], tech_level=True)
        named = zip(full_names, same_letters, strict=True)
        yield [trait for name, trait in named if name == with_tech_level]
        yield same_letters
        name_then_kind = re.sub("spell$", Kind.SKILL, wanted)  # A spell is saved as a skill.
        yield [trait for name, trait in self._names if name + trait.kind == name_then_kind]
        yield [trait for name, trait in self._aliases_and_stems if name == wanted]

    def _starting_with(self, typed: str) -> list[Trait]:
        wanted = letters(typed)
        return [trait for name, trait in self._names if name.startswith(wanted)]

    def _near(self, wanted: str) -> list[Trait]:
        """Return up to three traits whose names are spelled nearly like `wanted`."""
        from rapidfuzz import distance, fuzz, process  # Slow to import, and seldom needed.

        spelled = self._names + self._aliases_and_stems
        names = [name for name, _ in spelled]
        best = process.extract(wanted, names, scorer=fuzz.ratio, score_cutoff=100 * _NEAR, limit=3)
        likeness = distance.OSA.normalized_similarity  # Stricter, but slower on long names.
        return [spelled[at][1] for name, _, at in best if likeness(wanted, name) >= _NEAR]

    @cached_property
    def _names(self) -> list[tuple[str, Trait]]:
        return [(head + rest, trait) for head, rest, trait in self._halves]

    @cached_property
    def _aliases_and_stems(self) -> list[tuple[str, Trait]]:
        """Each trait with the letters of its aliases, and of its name without the specialty."""
        stems = [(head, trait) for head, rest, trait in self._halves if head and rest]
        weapons = {trait.weapon: stem(trait.weapon) for trait in self._traits if trait.weapon}
        spelled = dict(zip(weapons, letters_of_each(weapons.values()), strict=True))
        stems += [(spelled[trait.weapon], trait) for trait in self._traits if trait.weapon]
        return stems + [(alias, trait) for trait in self._traits for alias in trait.aliases]

    @cached_property
    def _halves(self) -> list[tuple[str, str, Trait]]:
        """Each trait with the letters of its name before the specialty, and from there on."""
        cut = [trait.name.partition("(") for trait in self._traits]
        heads = letters_of_each([head for head, _, _ in cut])
        specialties = letters_of_each([specialty for _, _, specialty in cut])
        return list(zip(heads, specialties, self._traits, strict=True))


def which(typed: str, traits: Sequence[Trait], form: str = "{}") -> Question:
    """Build a question that asks which of `traits` is meant, writing each choice in `form`."""
    names = [trait.name.lower() for trait in traits]
    meanings = []
    for trait in traits[: limits.MEANINGS]:
        has_a_namesake = names.count(trait.name.lower()) > 1
        name = f"{trait.name} ({trait.kind})" if has_a_namesake else trait.name
        meanings.append(form.format(name))
    if len(traits) > 1:
        others = ", among others" if len(traits) > len(meanings) else ""
        message = f"{quote(typed)} could be {either(meanings)}{others}."
    else:
        message = f"{quote(typed)} is not on the sheet. Did you mean {either(meanings)}?"
    return Question(message, typed, meanings)


def _may_be_short(typed: str) -> bool:
    """`st` must not find Stealth on a sheet that has no ST, nor `I` find IQ."""
    return len(letters(typed)) >= 2 and attribute_called(typed) is None


def _distinct(found: Iterable[Trait]) -> list[Trait]:
    """Drop duplicates, and merge traits at one level that share a name or a weapon.

    A skill that a sheet lists twice is saved as `Diplomacy (#1)` and `Diplomacy (#2)`.
    """
    traits = list(dict.fromkeys(found))
    if len(traits) < 2 or len({trait.level for trait in traits}) > 1:
        return traits
    names = {_COPY.sub("", trait.name) for trait in traits}
    weapons = {trait.weapon for trait in traits}
    for shared in (names, weapons):
        if len(shared) == 1 and "" not in shared:
            return [structs.replace(traits[0], name=shared.pop())]
    return traits


class Weapon(NamedTuple):
    """Damage that can be rolled, with the name of the attack that does it."""

    damage: Damage
    name: str = ""
    """The attack's name, or an empty string if the damage was given as dice."""
    muscle: bool = True
    """Whether it may be thrust or swing damage, to which alone Forced Entry adds."""
    note: str = ""
    """What a card must add about the sheet's damage, because the dice do not allow for it."""


def basic_damage(sheet: Sheet) -> tuple[Damage | None, Damage | None]:
    """Return swing and thrust damage: the sheet's own, or else the book's for its ST."""
    if sheet.swing and sheet.thrust:
        return Damage.parse(sheet.swing), Damage.parse(sheet.thrust)
    if sheet.st is None:
        return None, None
    return gurps.swing(sheet.st), gurps.thrust(sheet.st)


def attack_names(sheet: Sheet) -> list[str]:
    return [weapon.name for _, weapon in _weapons(sheet)]


def door_damage(sheet: Sheet, typed: str | None = None) -> Weapon | None:
    """Return what to bash with: `typed`, else the saved `damage`, else the best melee attack."""
    if typed:
        return read_weapon(sheet, typed)
    if sheet.damage:
        try:
            return read_weapon(sheet, sheet.damage)
        except Refusal:
            raise Refusal(
                f"The saved `damage`, {quote(sheet.damage)}, is no longer on the sheet. "
                "Give `damage`, or change it with `/character set`."
            ) from None
    return best_weapon(sheet)


def best_weapon(sheet: Sheet) -> Weapon | None:
    """Return the sheet's cutting or crushing melee attack of the highest average damage."""
    melee = [weapon for attack, weapon in _weapons(sheet) if attack.melee]
    fit = [weapon for weapon in melee if weapon.damage.type in _GOOD_ON_DOORS]
    return max(fit, key=_worth, default=None)


def read_weapon(sheet: Sheet, typed: str) -> Weapon:
    """Read typed damage, as dice with a type or as the name of one of the sheet's attacks."""
    try:
        damage = Damage.parse(typed, *basic_damage(sheet))
    except RulesError as error:
        if weapon := attack_called(sheet, typed):
            return weapon
        message = escape(str(error))
        if sheet.st is None and plain(typed).startswith(("sw", "thr")):
            message += " Give your `st` too."
        raise Refusal(message) from None
    if damage.type is None:
        meanings = [f"{typed} {kind}" for kind in ("cr", "cut", "imp")]
        raise Question(f"What type of damage is {quote(typed)}?", typed, meanings)
    return Weapon(damage)


def attack_called(sheet: Sheet, typed: str) -> Weapon | None:
    """Return the attack that `typed` names, or None. Asks if it is ambiguous or a likely typo."""
    weapons = {}
    for place, (attack, weapon) in enumerate(_weapons(sheet)):
        aliases = letters(attack.weapon), letters(attack.usage)
        # Its place stands for a level, since `Names` would merge a weapon's usages of one level.
        weapons[Trait(weapon.name, place, Kind.ATTACK, aliases, attack.weapon)] = weapon
    names = Names(list(weapons))
    found = names.called(typed) or names.abbreviated_as(typed)
    if len(found) == 1:
        return weapons[found[0]]
    if candidates := found or names.like(typed):
        raise which(typed, candidates)
    return None


def _weapons(sheet: Sheet) -> list[tuple[Attack, Weapon]]:
    weapons = []
    for attack in sheet.attacks or ():
        try:
            found = Damage.leading(attack.damage.removeprefix("~"))  # GCA5 marks spells so.
        except RulesError:
            continue
        if found is None:
            continue
        damage, rest = found
        muscle = attack.muscle is not False
        notes = []
        if rest:
            notes.append(f"the sheet also has {rest}, which is not rolled")
        if muscle and st_has_changed(sheet):
            notes.append(_OLD_ST)
        if damage.count or damage.add:
            weapons.append((attack, Weapon(damage, attack.name, muscle, note="; ".join(notes))))
    return weapons


def st_has_changed(sheet: Sheet) -> bool:
    """Return whether an imported sheet's attacks were worked out for another ST than it now has."""
    return bool(sheet.attacks) and sheet.st is not None and sheet.swing is None


def _worth(weapon: Weapon) -> tuple[Fraction, bool]:
    """Rank a weapon for use on doors: by average damage, and then cutting before crushing."""
    return weapon.damage.average, weapon.damage.type is DamageType.CUTTING
