"""What might come next in a half-typed line, and lines for a newcomer to try."""

from dataclasses import dataclass

from discord import AppCommandOptionType, app_commands

from bot.demo.driver import Driver, Viewer
from bot.demo.lines import Mistyped, command_and_text, commands_like
from bot.demo.table import EXAMPLE


@dataclass(frozen=True, slots=True)
class Suggestion:
    """An entry in the list above the page's box, or a line to try."""

    label: str
    line: str
    """The whole line, once this is taken."""
    hint: str = ""


FOR_PLAYERS = (
    Suggestion("Force a door", "/force st:20 skill:+1 crowbar lock:heavy"),
    Suggestion("See the odds", "/odds st:20 skill:+1 crowbar lock:heavy"),
    Suggestion("Roll in secret", "/roll d20+2 hidden"),
    Suggestion("Save a character", "/character set Vryce st:17 dx:12 iq:12 skill:+1 crowbar"),
    Suggestion("Help", "/help"),
)
FOR_THE_GM = (
    Suggestion("Show a door", "/door show heavy lock"),
    Suggestion("One with a trap", "/door show average lock trap:Gas"),
    Suggestion("Load the example dungeon", EXAMPLE),
    Suggestion("Enter its first room", "/gm room Porch"),
    Suggestion("Your panel", "/gm panel"),
    Suggestion("Help", "/help"),
)


async def suggest(driver: Driver, viewer: Viewer, line: str) -> list[Suggestion]:
    """Return what could come next in `line`: a command, or else what its first option offers."""
    line = line.lstrip()
    commands = driver.table.commands
    try:
        command, text = command_and_text(line, commands)
    except Mistyped:
        return _commands(driver, line)
    if not text and not line.endswith(" "):
        return _commands(driver, line)
    option = next(iter(commands[command].values()), None)
    if option is None:
        return []
    offers = await _values(driver, viewer, option, text)
    if not (text or offers):
        return [Suggestion(option.display_name, line, option.description)]
    return [
        Suggestion(offer, f"/{command} {offer}{'' if offer.endswith(':') else ' '}")
        for offer in offers
        if offer != text
    ]


def _commands(driver: Driver, line: str) -> list[Suggestion]:
    """Suggest the commands that `line` could be the start of."""
    described = {each.qualified_name: each.description for each in driver.table.listed}
    return [
        Suggestion(f"/{name}", f"/{name} ", described[name])
        for name in commands_like(line, described)
    ]


async def _values(
    driver: Driver, viewer: Viewer, option: app_commands.Parameter, typed: str
) -> list[str]:
    """Return an option's values that fit `typed`, from autocomplete or Discord's own pickers."""
    command = option.command.qualified_name
    if option.autocomplete:
        return await driver.complete(viewer, command, option.display_name, typed)
    match option.type:
        case AppCommandOptionType.string:
            known = []
        case AppCommandOptionType.attachment:
            known = [EXAMPLE] if command == "door import" else []
        case _:
            known = list(driver.table.pickable())
    return [each for each in known if each.startswith(typed.lstrip("@").lower())]
