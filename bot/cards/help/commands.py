"""The pages about commands, which are drawn from their declarations."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.cards.card import Drawing, Field
from bot.cards.help.topics import EXAMPLES, Audience
from bot.model.settings import System

GURPS_COMMANDS = {"force", "bash", "rest", "fp", "contest", "character import"}
_GURPS_OPTIONS = {
    *("st", "dx", "iq", "ht", "will", "per", "fp", "lifting", "skill", "crowbar", "damage"),
    *("effort", "motivated", "helpers", "lock", "metal", "dr", "hp", "ablative", "defence"),
}
_SKILL_IS_FOR_BOTH = {"pick", "listen"}
_SECTIONS = {
    "At a door": ("open", "force", "feat", "pick", "bash", "listen", "search", "odds"),
    "Any roll": ("roll", "check", "contest"),
    "Characters": ("character",),
    "The GM's doors": ("door",),
    "The GM's screen": ("gm",),
}
_LAST_SECTION = "At the table"


@dataclass(frozen=True, slots=True)
class Usage:
    """A command's description, and each of its options' descriptions by name."""

    description: str
    options: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Commands:
    """The bot's commands, and the help pages that describe them."""

    usages: Mapping[str, Usage]
    ids: Mapping[str, int]
    """Discord's id of each top-level command, where it is known."""

    def names(self, system: System) -> list[str]:
        """Return the names of the commands that are of use under `system`."""
        gurps = system is System.GURPS
        return [name for name in self.usages if gurps or name not in GURPS_COMMANDS]

    def tappable(self, text: str) -> str:
        """Turn each bare `/command` in `text` into a mention that can be tapped.

        A mention fills no options, so a line that has any stays as it is.
        """

        def mention(found: re.Match[str]) -> str:
            name = found[1]
            number = self.ids.get(name.split()[0])
            return f"</{name}:{number}>" if number and name in self.usages else found[0]

        return re.sub(r"`/([a-z]+(?: [a-z]+)?)`", mention, text)

    def index(self, audience: Audience, topics: Sequence[str]) -> Drawing:
        """Return the page that lists every command by section, and then `topics`."""
        sections: dict[str, list[str]] = {title: [] for title in (*_SECTIONS, _LAST_SECTION)}
        for name in self.names(audience.system):
            fitting = (title for title, held in _SECTIONS.items() if name.split()[0] in held)
            sections[next(fitting, _LAST_SECTION)].append(f"`/{name}`")
        fields = [
            Field(title, self.tappable(" ".join(sections[title])), inline=False)
            for title in sorted(sections, key=lambda title: ("GM" in title) != audience.gm)
        ]
        fields.append(Field("Topics", ", ".join(sorted(topics)), inline=False))
        return Drawing("Commands", [], fields, footer="/help with any of these names explains it.")

    def page(self, name: str, audience: Audience) -> Drawing:
        """Return the page for a command, or for a group of them."""
        if name in self.usages:
            return self._command(name, audience)
        lines = [
            self.tappable(f"`/{command}`\n{self.usages[command].description}.")
            for command in self.names(audience.system)
            if command.startswith(f"{name} ")
        ]
        return Drawing(f"/{name}", lines)

    def _command(self, name: str, audience: Audience) -> Drawing:
        """Return one command's page, with the examples and keys that suit the audience."""
        usage = self.usages[name]
        lines = [self.tappable(f"`/{name}` {usage.description}.")]
        if name in EXAMPLES:
            lines.append(EXAMPLES[name].text_for(audience).replace("\n\n", "\n"))
        left_out = _other_systems_options(name, audience.system)
        keys = [f"`{key}` {text}" for key, text in usage.options.items() if key not in left_out]
        if keys:
            lines += ["\n**Keys**, each as `key:value`", *keys]
        return Drawing(f"/{name}", lines)


def _other_systems_options(name: str, system: System) -> set[str]:
    """Return the options that a command's page leaves out, as they are for GURPS only."""
    if system is System.GURPS or name in GURPS_COMMANDS:
        return set()
    return _GURPS_OPTIONS - {"skill"} if name in _SKILL_IS_FOR_BOTH else _GURPS_OPTIONS
