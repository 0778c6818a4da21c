"""Saved characters."""

from discord import ButtonStyle

from bot.cards import words
from bot.cards.buttons import Action, Button
from bot.cards.card import Drawing, Field, PrivateCard, percent
from bot.model.answers import CharacterShown
from bot.model.sheet import Sheet
from bot.text import escape, signed


def character(
    shown: CharacterShown, footer: str = "", *, crowbar_stowed: bool = False
) -> PrivateCard:
    sheet = shown.sheet
    fields = [
        Field(name, " · ".join(parts), inline=False)
        for name, parts in (
            (
                "Attributes",
                [f"{name} {level}" for name, level in sheet.attributes.items()],
            ),
            (
                "Fatigue",
                [words.standing(shown.fatigue)] if sheet.fp is not None else [],
            ),
            ("Forcing", _forcing(sheet)),
            ("Old-school", _old_school(sheet)),
        )
        if parts
    ]
    if sheet.skills:
        skills = ", ".join(f"{name} {level}" for name, level in sorted(sheet.skills.items()))
        fields.append(words.passage(f"Skills ({len(sheet.skills)})", skills))
    lines = [
        "Active at this table." if shown.active else "Not active here: `/character use` switches."
    ]
    if not fields:
        lines.append("No stats yet. Add them with `/character set`.")
    buttons = []
    if crowbar_stowed and not sheet.crowbar:
        lines.append("The sheet has a crowbar, but it is stowed, so its +2 is off.")
        buttons.append(
            Button("Use the crowbar", Action.TAKE_CROWBAR, shown.id, ButtonStyle.primary)
        )
    return PrivateCard(
        drawing=Drawing(words.name(shown.name), lines, fields, footer=footer), buttons=buttons
    )


def roster(names: list[str], active: str) -> PrivateCard:
    lines = [
        f"**{escape(active)}** (active here)",
        *(escape(name) for name in names if name != active),
    ]
    return PrivateCard(drawing=Drawing("Your characters", lines, footer="/character use switches."))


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
        parts.append("heritage")
    if sheet.technical:
        parts.append(f"Technical Skill {sheet.technical}%")
    if sheet.intelligence is not None or sheet.wisdom is not None:
        chance = sheet.searcher.chance()
        parts.append(f"searches at {chance.addend} ({percent(chance.odds)})")
    return parts
