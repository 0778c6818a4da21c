"""What an actor rolls against: their stats, and the level that a typed name or number means.

A stat is the latest value that its player gave, typed for a roll or saved; else the book's default,
which `bot.model.traits` works out. A value that is typed where none is saved is remembered at
the table, and one that is typed over a saved one lasts for that door's retries.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from msgspec import structs

from bot.errors import Question, Refusal
from bot.model import limits, traits
from bot.model.matching import Names, best_weapon, which
from bot.model.params import Against, AgainstBest, AgainstChance
from bot.model.records import AttemptTerms
from bot.model.settings import System
from bot.model.sheet import FORCING, SEARCHING, Sheet
from bot.model.sheet_changes import layered, level_names, not_given_by
from bot.model.traits import HEARING, DoorSkill, GurpsLevels, Kind, Trait, letters, skill_level
from bot.store.people import Actor, Character
from bot.table.actors import actor_for
from bot.table.table import Table
from bot.text import KeyedName, escape, key, quote
from rules.dice.keyboard import plain
from rules.gurps import RULE_OF_14
from rules.oldschool import Chance

_MAIN_STATS = {FORCING: ("st",), SEARCHING: ("intelligence", "wisdom")}
_FOR_ONE_ROLL = ("technical",)
_ABILITIES = {"strength": "str", "intelligence": "int", "wisdom": "wis"}
_ON_ANOTHER_ATTRIBUTE = (
    re.compile(r"(?P<on>[a-z]+)[- ]based (?P<skill>.+)"),
    re.compile(r"(?P<skill>.+?) ?(?:[/(]| (?:based )?on ) ?(?P<on>[a-z]+)(?:[- ]based)? ?\)?"),
    re.compile(r"(?P<skill>.+?),? (?P<on>[a-z]+)[- ]based"),
)


def sheet_of(actor: Actor, typed: Sheet | None = None, *, lists: bool = True) -> Sheet:
    """Return the numbers that an actor rolls with: `typed`, else saved, else remembered.

    Without `lists`, saved skills and attacks are left unread, since they may run to a megabyte.
    """
    saved = _saved(actor, lists=lists)
    sheet = layered(_without_spare_damage(actor.typed, saved), saved)
    return layered(sheet, typed) if typed else sheet


def remember(table: Table, actor: Actor, typed: Sheet, restating: tuple[str, ...] = ()) -> None:
    """Keep, on the actor, those typed stats for which nothing is saved. The caller saves the actor.

    `restating` is a group of stats, such as `FORCING`. If its main stat is typed and not saved,
    the line describes the character anew, and the rest of the group is forgotten. What a GM types
    for a player's character is never kept.
    """
    if actor.user_id != table.caller.user_id or typed == Sheet():
        return
    saved = _saved(actor, lists=bool(typed.skills or typed.chances or typed.damage))
    if _describes_anew(typed, saved, restating):
        actor.typed = actor.typed.without(restating)
    unsaved = not_given_by(_without_spare_damage(typed, saved), saved)
    actor.typed = layered(actor.typed, unsaved.without(_FOR_ONE_ROLL))


def forgotten_by(table: Table, actor: Actor, typed: Sheet, restating: tuple[str, ...]) -> Sheet:
    """Return the remembered stats that `remember` would forget, and `typed` does not replace."""
    is_own = actor.user_id == table.caller.user_id
    if is_own and _describes_anew(typed, _saved(actor, lists=False), restating):
        return not_given_by(actor.typed.only(restating), typed)
    return Sheet()


def _saved(actor: Actor, *, lists: bool) -> Sheet:
    if actor.character is None:
        return Sheet()
    return actor.character.sheet if lists else actor.character.stats


def _without_spare_damage(typed: Sheet, saved: Sheet) -> Sheet:
    """Return typed stats without their damage, if the saved sheet has a weapon for doors."""
    return typed.without(("damage",)) if typed.damage and best_weapon(saved) else typed


def _describes_anew(typed: Sheet, saved: Sheet, group: tuple[str, ...]) -> bool:
    main_stats = _MAIN_STATS.get(group, ())
    main_stat_typed = typed.only(main_stats) != Sheet()
    main_stat_saved = saved.only(main_stats) != Sheet()
    return main_stat_typed and not main_stat_saved


def overrides(actor: Actor, typed: Sheet) -> Sheet:
    """Return those typed stats that differ from the actor's own."""
    own = structs.asdict(sheet_of(actor, lists=bool(typed.damage)))
    differing = tuple(name for name, value in own.items() if getattr(typed, name) != value)
    return typed.only(differing)


def note_saved(table: Table, character: Character, given: Sheet, skills: str = "") -> None:
    """Note when a character was given some stats, so that they replace those of any retry.

    `skills` are any that were typed as text.
    """
    saved = [name for name, value in structs.asdict(given).items() if value is not None]
    skill_names = key(" ".join([skills, *level_names(given), *(given.chances or ())]))
    saved += [
        skill.name
        for skill in (traits.LOCKPICKING, HEARING, traits.FIND_TRAPS, traits.REMOVE_TRAPS)
        if key(skill.name) in skill_names or key(skill.old_school) in skill_names
    ]
    if key(traits.FORCED_ENTRY) in skill_names:
        saved.append("skill")
    table.store.characters.mark_saved(character.id, saved, table.caller.ref)


def without_outdated(
    table: Table, actor: Actor, terms: AttemptTerms, skill: DoorSkill | None
) -> AttemptTerms:
    """Return an earlier attempt's terms, less any stat, or level of `skill`, saved since then."""
    if actor.character is None:
        return terms
    saved_since = table.store.characters.saved_since(actor.character.id, terms.ref)
    if skill and skill.name in saved_since:
        terms = structs.replace(terms, level=None)
    stats = tuple(name for name in saved_since if name in Sheet.__struct_fields__)
    return structs.replace(terms, stats=terms.stats.without(stats))


def within_bulk_limit(actors: Iterable[Actor]) -> Iterator[Actor]:
    """Yield the first actor, and as many more as one command has time to search the sheets of."""
    bulk = 0
    for position, actor in enumerate(actors):
        bulk += sheet_of(actor).bulk
        if position > 0 and bulk > limits.PARTY_BULK:
            return
        yield actor


def refuse_bulky_sheets(actors: list[Actor]) -> None:
    """Refuse a group roll if the actors' sheets are too long, together, to search in time."""
    if len(list(within_bulk_limit(actors))) < len(actors):
        raise Refusal(
            "Those sheets have too many skills between them for one roll. Name fewer with `who`."
        )


def trait_names(table: Table) -> list[str]:
    return names_on([sheet_of(actor_for(table, None))])


def names_on(sheets: Iterable[Sheet]) -> list[str]:
    """Return the trait names on some sheets, as many as autocomplete has time to search."""
    names: dict[str, KeyedName] = {}  # Keyed once here, and not again by each search.
    letters_left = limits.SUGGESTED_LETTERS
    for name in (trait.name for sheet in sheets for trait in traits.traits_of(sheet)):
        if name in names:
            continue
        names[name] = KeyedName(name, key(name))
        letters_left -= len(name)
        if letters_left < 0:
            break
    return list(names.values())


@dataclass(frozen=True, slots=True)
class CheckTarget:
    """A trait that was found or typed, with what bears on rolling against it."""

    trait: Trait
    modifier: int = 0
    halved: bool = False
    """Whether fatigue has halved the trait's level."""

    @property
    def chance(self) -> Chance | None:
        """The old-school chance that is rolled in place of 3d6, if the trait is one."""
        return self.trait.level if isinstance(self.trait.level, Chance) else None

    def uncapped(self, modifier: int = 0) -> int:
        """Return the level with its own modifier, and a further one."""
        level = self.trait.level
        return (level.addend if isinstance(level, Chance) else level) + self.modifier + modifier

    def target(self, modifier: int = 0) -> int:
        """Return the number to roll against, which for a Fright Check has a cap."""
        name = traits.proper_name(traits.unbased(self.trait.name))
        if name == traits.FRIGHT_CHECK and not self.chance:
            return min(self.uncapped(modifier), RULE_OF_14)
        return self.uncapped(modifier)


class Lookup:
    """Finds an actor's levels by typed name, indexing the sheet once however many are looked up."""

    def __init__(self, table: Table, actor: Actor) -> None:
        self._settings = table.settings
        self._actor = actor

    @cached_property
    def _sheet(self) -> Sheet:
        return sheet_of(self._actor)

    @cached_property
    def _names(self) -> Names:
        return Names(traits.traits_of(self._sheet))

    def level(self, against: Against) -> CheckTarget:
        """Return the level that `against` means. Asks if it is ambiguous or a likely typo."""
        if isinstance(against, AgainstChance):
            return CheckTarget(Trait(against.name, against.chance), against.modifier)
        if isinstance(against, AgainstBest):
            best = self._best(against.choices)
            return replace(best, modifier=best.modifier + against.modifier)
        if whole := self._whole_name(against):
            return self._after_fatigue(_only(against.typed, whole), modifier=0)
        if against.objection and not self._names.called(against.name):
            raise Refusal(against.objection)
        if against.level is None:
            return self._after_fatigue(self._look_up(against.name), against.modifier)
        self._ask_if_a_penalty(against)
        kind = Kind.DEFENCE if traits.is_defence(against.name) else Kind.SKILL
        return CheckTarget(Trait(against.name, against.level, kind), against.modifier)

    def _best(self, choices: Iterable[Against]) -> CheckTarget:
        """Return the highest of the targets that the sheet has. A likely typo is asked about."""
        found: dict[str, CheckTarget] = {}
        lacking: dict[str, Refusal] = {}
        for against in choices:
            try:
                found[against.typed] = self.level(against)
            except Refusal as refusal:
                lacking[against.typed] = refusal
        if not found:
            raise next(iter(lacking.values()))
        dice = {level.chance.sides if level.chance else "3d6" for level in found.values()}
        if len(dice) > 1:
            raise Refusal("Those are rolled on different dice, so neither is the best. Give one.")
        best = max(found, key=lambda typed: found[typed].target())
        for choice, asked in lacking.items():
            if isinstance(asked, Question):
                # It may be no slip, but a skill that they lack, so the best of the rest is offered.
                meant = [choice.replace(asked.typed, meaning) for meaning in asked.meanings]
                raise Question(str(asked), choice, [*meant[: limits.MEANINGS - 1], best])
        return found[best]

    def _ask_if_a_penalty(self, against: Against) -> None:
        """Ask about `Stealth-10` if the sheet has Stealth at another level."""
        own = self._names.called(against.name) if against.hyphened else []
        if own and all(trait.level != against.level for trait in own):
            level = f"{against.name} {against.level}"
            penalty = f"{against.name} -{against.level}"
            raise Question(
                f"{quote(against.typed)} is ambiguous, since that is not the level on the sheet. "
                f"Did you mean the level, {quote(level)}, or a penalty, {quote(penalty)}?",
                against.typed[: len(f"{against.name}-{against.level}")],
                [level, penalty],
            )

    def _whole_name(self, against: Against) -> list[Trait]:
        """Return the traits named by all that was typed, though part of it looks like a number."""
        typed = against.typed
        if against.name in ("", typed):
            return []
        names = self._names
        if against.level is not None and against.words:  # As in `Crossbow (ST 10) Barbed-head`.
            return names.called(typed)
        return names.exactly(typed) or names.weapons(typed)

    def _look_up(self, typed: str) -> Trait:
        """Return the trait for a name, a prefix, or a form such as `Per-based Traps`."""
        found = self._names.called(typed)
        test = self._ability_test(typed)
        if test and (not found or self._settings.system is System.PERCENTILE):
            return test
        if found:
            return _only(typed, found)
        if chance := traits.old_school_chance(self._sheet, typed):
            return Trait(typed, chance)
        for form in _ON_ANOTHER_ATTRIBUTE:
            based = form.fullmatch(plain(typed))
            if based and (attribute := traits.attribute_called(based["on"])):
                skill_as_typed = typed[based.start("skill") : based.end("skill")]
                return self._on_attribute(typed, skill_as_typed, attribute)
        if found := self._names.abbreviated_as(typed):
            return found[0]
        return self._unlisted(typed, typed)

    def _ability_test(self, typed: str) -> Trait | None:
        """Return the Test of the old-school ability that `typed` names, if the sheet has it."""
        wanted = letters(typed).removesuffix("test")
        for ability, short in _ABILITIES.items():
            bonus = getattr(self._sheet, ability)
            if wanted in (ability, short) and bonus is not None:
                return Trait(f"{ability.title()} Test", Chance.test(bonus, self._settings.test))
        return None

    def _on_attribute(self, typed: str, skill: str, on: str) -> Trait:
        """Return a skill as it is when based on the attribute `on` in place of its own."""
        form = traits.based("{}", on)
        if saved := self._names.exactly(form.format(skill)):
            return saved[0]
        found = self._names.called(skill) or self._names.abbreviated_as(skill)
        if not found:
            return self._unlisted(typed, skill, on)
        trait = _only(typed, found, form)
        level = traits.rebased(self._sheet, trait, on)
        if level is not None:
            return Trait(form.format(trait.name), level, default=trait.default)
        if trait.kind is Kind.SKILL and trait.name in traits.DOOR_SKILLS:
            return self._unlisted(typed, trait.name, on)  # As a door would roll it.
        raise Refusal(
            f"{quote(trait.name)} cannot be based on {on}. That takes a skill saved with its "
            "attribute, and both attributes: `/character set dx:12 iq:10 skills:Climbing (DX) 13`."
        )

    def _unlisted(self, typed: str, name: str, on: str | None = None) -> Trait:
        """Return a default for a skill not on the sheet, or ask about a near match, or refuse."""
        proper = traits.proper_name(name)
        found = GurpsLevels(self._sheet).of(proper, on)
        if not found and proper == HEARING.name:
            found = skill_level(self._sheet, HEARING, self._settings.system)
        if found:
            return found
        if like := self._names.like(name):
            raise which(typed, like, traits.based("{}", on))
        named = self._names.among(name)
        if len(named) == 1:
            meant = traits.based(named[0].name, on)
            raise Question(f"Is that a roll against {quote(meant)}?", typed, [meant])
        lacking = f"{escape(self._actor.name)} has no attribute or skill called {quote(name)}."
        if " " in name:  # It may be a sentence, which nobody should be told to save.
            raise Refusal(f"{lacking} Give just its name, or its level too, as in `Stealth 12`.")
        stat = "wisdom" if letters(name) in ("wisdom", "wis") else traits.attribute_called(name)
        save = f"{stat.lower()}:12" if stat else f"skills:{name} 12"
        raise Refusal(
            f"{lacking} Give its level too, as in {quote(f'{name} 12')}, "
            f"or save it: {quote(f'/character set {save}')}."
        )

    def _after_fatigue(self, trait: Trait, modifier: int) -> CheckTarget:
        """Return one of the actor's traits as it stands now. Fatigue may halve ST and Dodge."""
        if trait.name not in ("ST", "Dodge") or isinstance(trait.level, Chance):
            return CheckTarget(trait, modifier)
        fatigue = self._actor.fatigue
        if trait.name == "ST":
            level = fatigue.weakened(trait.level)
        else:
            level = fatigue.dodge(trait.level, self._sheet.encumbrance or 0)
        return CheckTarget(structs.replace(trait, level=level), modifier, fatigue.very_tired)


def _only(typed: str, found: list[Trait], form: str = "{}") -> Trait:
    if len(found) > 1:
        raise which(typed, found, form)
    return found[0]
