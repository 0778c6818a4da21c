"""The pages of `/help`: topics from `help.md`, and commands drawn from their declarations."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import NamedTuple

from bot.cards.card import Action, Button, Drawing, Field, PrivateCard, sentence
from bot.model.settings import System
from bot.text import key, name_hash, nearest, quote

_HEADING = re.compile(r"^# ", re.MULTILINE)
_PARAGRAPH = re.compile(r"(?:\[(?P<readers>GURPS|old-school|GM)\] )?(?P<text>.+)", re.DOTALL)


class Audience(NamedTuple):
    """Who is reading: the system that their table plays, and whether they are a GM."""

    system: System
    gm: bool

    def reads(self, readers: str | None) -> bool:
        """Whether this audience is shown a paragraph that is marked for `readers`."""
        if readers == "GM":
            return self.gm
        game = "GURPS" if self.system is System.GURPS else "old-school"
        return readers in (None, game)


class Topic(NamedTuple):
    """A page of help, or a command's examples."""

    name: str
    title: str
    also: Sequence[str]
    """What else people call it."""
    see: Sequence[str]
    """The pages that its buttons lead to."""
    paragraphs: Sequence[str]

    def text_for(self, audience: Audience) -> str:
        """Return the paragraphs that suit this audience, or "" if none does."""
        marked = filter(None, map(_PARAGRAPH.fullmatch, self.paragraphs))
        return "\n\n".join(found["text"] for found in marked if audience.reads(found["readers"]))


def _topic(section: str) -> Topic:
    """Read one section of `help.md`, from its heading's text to its last paragraph."""
    head, *paragraphs = section.strip().split("\n\n")
    title, *lines = head.splitlines()
    about = dict(line.split(": ", 1) for line in lines)
    return Topic(
        name=about.get("name", title.lower()),
        title=title,
        also=about["also"].split(", ") if "also" in about else (),
        see=about["see"].split(", ") if "see" in about else (),
        paragraphs=paragraphs,
    )


_, *_TOPIC_SECTIONS = _HEADING.split(files("bot.cards").joinpath("help.md").read_text("utf-8"))
_ALL = [_topic(section) for section in _TOPIC_SECTIONS]
TOPICS = {topic.name: topic for topic in _ALL if not topic.name.startswith("/")}
EXAMPLES = {topic.name[1:]: topic for topic in _ALL if topic.name.startswith("/")}
"""By the command's name."""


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


_INDEX = "commands"
_WORDS = {
    **{word: name for name, topic in TOPICS.items() for word in topic.also},
    **dict.fromkeys((_INDEX, "all", "list", "index", "topics"), _INDEX),
    **{name: name for name in TOPICS},
}
_VAGUE = {"door", "doors", "help", "all", "gm", "dice", "roll", "set", "use", "add", "show"}
_FORCING = "forcing", "/force"
_BY_HASH = {name_hash(name): name for name in (*TOPICS, _INDEX)}
_HOME = Button("First screen", Action.HELP, 0)
_PREVIEWS_OFF = (
    "-# No card below? In User Settings, under Chat, turn on Show embeds and preview website links."
)
"""Sent as plain text, since whoever needs it cannot see an embed."""
_ASK = "Tap a topic, or ask in your own words: “/help how do retries work”."


def suggestions(audience: Audience, commands: Commands) -> list[str]:
    """Return the topics and commands that autocomplete offers this audience."""
    return [_INDEX, *_suited(TOPICS, audience), *commands.names(audience.system)]


def asked(typed: str | None, audience: Audience, commands: Commands) -> PrivateCard:
    """Return the page that best answers `typed`, or else the first screen."""
    name = _find_page(typed, commands) if typed else None
    if name in _FORCING and audience.system is System.PERCENTILE and typed != name:
        name = "feats"  # Which is what **Force it** does at this table.
    page = _page(name, audience, commands)
    if typed and name is None:
        return replace(page, content=f"There is no help on {quote(typed)}.\n{page.content}")
    return page


def pressed(number: int, audience: Audience, commands: Commands) -> PrivateCard:
    """Return the page that a button's number stands for, or the first screen if it has gone."""
    return _page(_BY_HASH.get(number), audience, commands)


def _find_page(typed: str, commands: Commands) -> str | None:
    """Return the page that `typed` asks for: a topic's name, or a command's with its slash."""
    command_pages = {
        word: f"/{word}" for name in commands.usages for word in (name, name.split()[0])
    }
    last_words = {name.split()[-1]: f"/{name}" for name in reversed([*commands.usages])}
    text = key(typed)
    known = last_words | (
        {**_WORDS, **command_pages} if text.startswith("/") else {**command_pages, **_WORDS}
    )
    text = " ".join(re.findall(r"[\w-]+", text))
    if text in known:
        return known[text]
    if hint := nearest(text, known, 0.8):
        return known[hint]
    # In a question the longest phrase says most.
    within = [word for word in known if re.search(rf"\b{word.removesuffix('s')}s?\b", text)]
    best = max(within, key=lambda word: (word not in _VAGUE, len(word)), default=None)
    return known[best] if best else _page_mentioning(text, commands)


def _page_mentioning(phrase: str, commands: Commands) -> str | None:
    """Return the page whose own text has `phrase` most often, or None if none has it."""
    texts = {
        name: " ".join(topic.text_for(Audience(system, gm=True)) for system in System)
        for name, topic in TOPICS.items()
    } | {
        f"/{name}": " ".join([usage.description, *usage.options, *usage.options.values()])
        for name, usage in commands.usages.items()
    }
    counts = {name: len(re.findall(rf"(?i)\b{phrase}", text)) for name, text in texts.items()}
    best = max(counts, key=counts.__getitem__)
    return best if phrase and counts[best] else None


def _page(name: str | None, audience: Audience, commands: Commands) -> PrivateCard:
    """Build the page called `name`, with its buttons. None is the audience's first screen."""
    if name == _INDEX:
        topics = [each for each in _suited(TOPICS, audience) if each != _first_screen(audience)]
        index = commands.index(audience, topics)
        return PrivateCard(drawing=index, buttons=[_HOME])
    if name and name.startswith("/"):
        drawing = commands.page(name[1:], audience)
        return PrivateCard(drawing=drawing, buttons=[*_buttons([_INDEX]), _HOME])
    first = name is None or name == _first_screen(audience)
    topic = TOPICS[name or _first_screen(audience)]
    text = commands.tappable(_text(topic, audience))
    drawing = Drawing(_title(topic.name), [text], footer=_ASK if first else "")
    buttons = _buttons(_suited(topic.see, audience))
    content = _PREVIEWS_OFF if first or name == "previews" else None
    return PrivateCard(content, drawing, buttons if first else [*buttons, _HOME])


def _first_screen(audience: Audience) -> str:
    """Return the name of the topic that this audience sees first."""
    return "running" if audience.gm else "playing"


def _text(topic: Topic, audience: Audience) -> str:
    """Return a topic's text for this audience, or for the other system if it has none."""
    in_each = (topic.text_for(Audience(system, audience.gm)) for system in System)
    return topic.text_for(audience) or next(filter(None, in_each))


def _suited(names: Iterable[str], audience: Audience) -> list[str]:
    """Return those of the topics `names` that have something to say to this audience."""
    return [name for name in names if name == _INDEX or TOPICS[name].text_for(audience)]


def _title(name: str) -> str:
    return TOPICS[name].title if name in TOPICS else sentence(name)


def _buttons(names: Iterable[str]) -> list[Button]:
    """Return a button that leads to each of the pages `names`."""
    return [Button(_title(name), Action.HELP, name_hash(name)) for name in names]
