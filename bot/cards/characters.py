"""The private cards that show a user's saved characters."""

from collections.abc import Mapping
from dataclasses import replace

from discord import ButtonStyle

from bot.cards import words
from bot.cards.card import Action, Button, Drawing, Field, PrivateCard
from bot.cards.chances import with_odds
from bot.cards.forms import Checkbox, Form, FormInput, TextBox
from bot.errors import Refusal
from bot.model import traits
from bot.model.matching import door_damage, st_has_changed
from bot.model.results import CharacterShown
from bot.model.settings import System
from bot.model.sheet import Sheet
from bot.model.sheet_changes import level_names
from bot.model.traits import (
    FIND_TRAPS,
    HEARING,
    LOCKPICKING,
    REMOVE_TRAPS,
    GurpsLevels,
    letters_of_each,
)
from bot.text import escape, listed, quote, signed

_MOST_ATTACKS = 6
_ROOM_FOR_SKILLS = 600  # About a dozen lines on a phone.


def character(shown: CharacterShown, done: str = "", *, typed: str = "") -> PrivateCard:
    """Draw a character's sheet. If not all its skills fit, those named in `typed` are kept."""
    return PrivateCard(drawing=_drawing(shown, done, typed))


def imported(shown: CharacterShown, *, crowbar_stowed: bool) -> PrivateCard:
    """Draw a newly imported sheet, with what was looked for in the file and not found."""
    sheet = shown.sheet
    drawing = _drawing(shown, "Imported.")
    lines = list(drawing.lines)
    fields = list(drawing.fields)
    buttons = []
    if crowbar_stowed and not sheet.crowbar:
        lines.append("The sheet has a crowbar, but it is stowed, so its +2 is off.")
        buttons = [
            Button("Use the crowbar", Action.TAKE_CROWBAR, shown.handle, ButtonStyle.primary)
        ]
    kept = [name for name in level_names(sheet) if name not in (sheet.from_file or ())]
    if kept:
        removing = quote(f"/character set skills:{kept[0]} none")
        text = f"{escape(listed(kept), _ROOM_FOR_SKILLS)}. To remove one: {removing}."
        fields.append(Field("Kept, though the file lacks them", text, inline=False))
    if missing := _not_found(sheet, crowbar_stowed=crowbar_stowed):
        advice = "If the sheet has another name for one, add it with `/character set`:"
        text = "\n".join([advice, *missing])
        fields.append(Field("Looked for, and not found", text, inline=False))
    return PrivateCard(drawing=replace(drawing, lines=lines, fields=fields), buttons=buttons)


def roster(names: list[str], active: str) -> PrivateCard:
    lines = [
        f"**{escape(active)}** (active here)" if active else "",
        *(escape(name) for name in names if name != active),
    ]
    return PrivateCard(drawing=Drawing("Your characters", lines, footer="/character use switches."))


def _drawing(shown: CharacterShown, done: str, typed: str = "") -> Drawing:
    """A sheet's embed, headed by `done`. Skills named in `typed` are the last to be cut."""
    sheet = shown.sheet
    skills = traits.skills(sheet)
    chances = {name: traits.chance_text(odds) for name, odds in (sheet.chances or {}).items()}
    values = {
        "Attributes": " · ".join(_attributes(sheet)),
        "Fatigue": words.fatigue_state(shown.fatigue) if shown.fatigue.maximum is not None else "",
        "Defences": _listing(traits.defences(sheet), typed, " · "),
        "Attacks": "\n".join(_attacks(sheet)),
        "Forcing": " · ".join(_forcing(sheet)),
        "Bashing": _bashing(sheet),
        "At doors": " · ".join(_door_skills(sheet)),
        "Old-school": " · ".join(_old_school(sheet)),
        "Old-school skills": _listing(dict(sorted(chances.items())), typed),
        f"Skills ({len(skills):,})": _listing(dict(sorted(skills.items())), typed),
    }
    fields = [Field(name, value, inline=False) for name, value in values.items() if value]
    if not shown.saved:
        lines = ["Not saved: these are remembered at this table. `/character set` saves them."]
    elif shown.active:
        lines = ["Active at this table."]
    else:
        lines = ["Not active here: `/character use` switches."]
    if st_has_changed(sheet):
        lines.append(
            "ST has changed since the import, and the attacks' damage is still the sheet's."
        )
    if not fields:
        lines.append("No stats yet. Add them with `/character set`.")
    return Drawing(words.name(shown.name), lines, fields, heading=done.rstrip("."))


def _door_skills(sheet: Sheet) -> list[str]:
    levels = GurpsLevels(sheet)
    skills = HEARING, FIND_TRAPS, REMOVE_TRAPS, LOCKPICKING
    found = (levels.of(skill.name, skill.on) for skill in skills)
    phrases = [f"{trait.label} {trait.level}" for trait in found if trait]
    return list(dict.fromkeys(phrases))  # Finding and removing traps may be one level.


def _attributes(sheet: Sheet) -> list[str]:
    usual = traits.usual_senses(sheet)
    senses = sheet.senses or {}
    unusual = {name: level for name, level in senses.items() if level != usual.get(name)}
    return [f"{name} {level}" for name, level in (sheet.attributes | unusual).items()]


def _listing(named: Mapping[str, object], typed: str, joint: str = ", ") -> str:
    """Join names and levels in order. If not all fit, keep those that were just typed."""
    just_typed = typed.casefold()[-_ROOM_FOR_SKILLS:]
    shown = {}
    room = _ROOM_FOR_SKILLS
    for name in sorted(named, key=lambda name: name.casefold() not in just_typed):
        text = escape(f"{name} {named[name]}")
        room -= len(text) + len(joint)
        if room < 0:
            break
        shown[name] = text
    text = joint.join(shown[name] for name in named if name in shown)
    left = len(named) - len(shown)
    return f"{text}, and {left:,} more that `/check` suggests as you type" if left else text


def _attacks(sheet: Sheet) -> list[str]:
    """A line for each weapon, in reverse, since a sheet lists fists and feet first."""
    weapons: dict[str, list[str]] = {}
    for attack in sheet.attacks or ():
        usage = words.joined(" ", attack.usage, str(attack.level or ""))
        weapons.setdefault(attack.weapon, []).append(words.joined(", ", usage, attack.damage))
    lines = [
        f"**{escape(weapon, 60)}** {escape(' · '.join(usages), 90)}"
        for weapon, usages in reversed(weapons.items())
    ]
    if len(lines) <= _MOST_ATTACKS:
        return lines
    shown = lines[: _MOST_ATTACKS - 1]
    return [*shown, f"… and {len(lines) - len(shown)} more"]


def _bashing(sheet: Sheet) -> str:
    """The damage that a sheet bashes doors with, or why its saved `damage` will not do."""
    try:
        blow = door_damage(sheet)
    except Refusal:
        return f"{quote(sheet.damage or '')} is no longer on the sheet. Set `damage` again."
    return escape(words.joined(", ", blow.name, str(blow.damage))) if blow else ""


def _not_found(sheet: Sheet, *, crowbar_stowed: bool) -> list[str]:
    """The door stats that an imported sheet lacks, each with the option that sets it."""
    skills = letters_of_each([traits.unbased(name) for name in sheet.skills or ()])
    found = {
        "ST: `st:12`": sheet.st is not None,
        "FP, so it never tires: `fp:10`": sheet.fp,
        "Forced Entry: `skill:+1`": sheet.skill is not None,
        "A crowbar: `crowbar:yes`": sheet.crowbar or crowbar_stowed,
        "Lockpicking: `skills:Lockpicking 12`": "lockpicking" in skills,
        "Traps: `skills:Traps 12`": "traps" in skills,
        "An attack that cuts or crushes: `damage:sw+1 cr`": _bashing(sheet),
    }
    return [what for what, there in found.items() if not there]


def _forcing(sheet: Sheet) -> list[str]:
    parts = [f"Lifting ST {signed(sheet.lifting)}"] if sheet.lifting else []
    if sheet.skill is not None:
        parts.append(f"Forced Entry DX{signed(sheet.skill)}")
    if sheet.crowbar is not None:
        parts.append("crowbar +2" if sheet.crowbar else "no crowbar")
    return parts


def _old_school(sheet: Sheet) -> list[str]:
    bonuses = {
        "Strength": sheet.strength,
        "Intelligence": sheet.intelligence,
        "Wisdom": sheet.wisdom,
    }
    parts = [f"{name} {signed(bonus)}" for name, bonus in bonuses.items() if bonus is not None]
    if sheet.heritage:
        parts.append("keen-eyed heritage")
    if sheet.technical:
        parts.append(f"Technical Skill {sheet.technical}%")
    if sheet.intelligence is not None or sheet.wisdom is not None:
        parts.append(f"searches at {with_odds(sheet.searcher.chance())}")
    return parts


def stats_form(name: str, sheet: Sheet, system: System) -> Form:
    """The form that a bare `/character set` opens, filled in from a character's sheet."""
    hint = "A new name makes another character."
    inputs: list[FormInput] = [TextBox("name", "Name", hint=hint, required=True, answer=name)]
    if system is System.GURPS:
        more = "For more, such as Will and skills, see /help character set."
        skill = _as_typed(sheet.skill, sign="+")
        inputs += [
            TextBox("st", "ST", "12", answer=_as_typed(sheet.st)),
            TextBox("skill", "Forced Entry, relative to DX", "+1", answer=skill),
            TextBox("fp", "Maximum FP", "10", hint=more, answer=_as_typed(sheet.fp)),
            Checkbox("crowbar", "Uses a crowbar", answer="yes" if sheet.crowbar else ""),
        ]
    else:
        for ability in ("strength", "intelligence", "wisdom"):
            bonus = _as_typed(getattr(sheet, ability), sign="+")
            label = f"{ability.title()}, as a bonus or a score"
            inputs.append(TextBox(ability, label, "+2, or 16", answer=bonus))
        keen_eyed = "Of a keen-eyed people, such as elves"
        inputs.append(Checkbox("heritage", keen_eyed, answer="yes" if sheet.heritage else ""))
    return Form("Your character", Action.CHARACTER_FORM, 0, inputs)


def _as_typed(stat: int | None, sign: str = "") -> str:
    return "" if stat is None else format(stat, sign)
