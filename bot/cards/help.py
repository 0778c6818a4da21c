"""Help: a first screen for each system, and a topic for each rule and command."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.cards.card import Drawing, Field, PrivateCard, fit
from bot.cards.topics import EXAMPLES, FIRST_SCREENS, GURPS_COMMANDS, GURPS_OPTIONS, TOPICS
from bot.errors import Refusal
from bot.model.settings import System
from bot.text import did_you_mean, key, quote


@dataclass(frozen=True, slots=True)
class Usage:
    description: str
    options: Mapping[str, str]


def topic_names(system: System, commands: Sequence[str]) -> list[str]:
    if system is System.PERCENTILE:
        commands = [name for name in commands if name not in GURPS_COMMANDS]
    return [*TOPICS[system], *commands]


def help_card(system: System, topic: str | None, commands: Mapping[str, Usage]) -> PrivateCard:
    if topic is None:
        footer = f"/help topic: any command, or {', '.join(TOPICS[system])}."
        return PrivateCard(drawing=Drawing("Crowbar", [FIRST_SCREENS[system]], footer=footer))
    name = key(topic).lstrip("/")
    rules = {title: text for each in System for title, text in TOPICS[each].items()}
    group = {each: usage for each, usage in commands.items() if each.startswith(f"{name} ")}
    if name in rules:
        drawing = Drawing(name.capitalize(), [rules[name]])
    elif name in commands:
        drawing = _command(system, name, commands[name])
    elif group:
        drawing = Drawing(
            f"/{name}", [f"`/{each}`: {usage.description}." for each, usage in group.items()]
        )
    else:
        hint = did_you_mean(name, [*rules, *commands]) or " `/help` alone lists the topics."
        raise Refusal(f"There is no help on {quote(topic)}.{hint}")
    return PrivateCard(drawing=drawing)


def _command(system: System, name: str, usage: Usage) -> Drawing:
    foreign = GURPS_OPTIONS if system is System.PERCENTILE and name not in GURPS_COMMANDS else set()
    options = [
        f"`{option}`: {text}" for option, text in usage.options.items() if option not in foreign
    ]
    examples = [
        each
        for each in EXAMPLES.get(name, ())
        if not any(f" {option}:" in f" {each}" for option in foreign)
    ]
    fields = (
        [Field("For example", fit(f"`/{name} {each}`" for each in examples), inline=False)]
        if examples
        else []
    )
    return Drawing(f"/{name}", [f"{usage.description}.", *options], fields)
