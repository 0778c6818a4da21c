"""The pages of `/help`: topics from `help.md`, and commands drawn from their declarations."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import NamedTuple

from bot.cards.card import Action, Button, Drawing, Field, PrivateCard
from bot.model.settings import System
from bot.text import key, name_hash, nearest, quote

_HEADING = re.compile(r"^# ", re.MULTILINE)
_PARAGRAPH = re.compile(r"(?:\[(?P<readers>GURPS|old-school|GM)\] )?(?P<text>.+)", re.DOTALL)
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
_VAGUE = {"door", "doors", "help", "all", "gm", "dice", "roll", "set", "use", "add", "show"}
_FORCING = "forcing", "/force"
_HOME = Button("First screen", Action.HELP, 0)
_PREVIEWS_OFF = (
    "-# No card below? In User Settings, under Chat, turn on Show embeds and preview website links."
)
"""Sent as plain text, since whoever needs it cannot see an embed."""
_ASK = "Tap a topic, or ask in your own words: “/help how do retries work”."
_INDEX = "commands"


class Audience(NamedTuple):
    """Who is reading: the system that their table plays, and whether they are a GM."""

    system: System
    gm: bool

    @property
    def first_screen(self) -> str:
        """The name of the topic that this audience sees first."""
        return "running" if self.gm else "playing"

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
        """The paragraphs that suit this audience, or "" if none does."""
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


_TEXT = files("bot.cards").joinpath("help.md").read_text("utf-8")
_ALL = [_topic(section) for section in _HEADING.split(_TEXT)[1:]]
TOPICS = {topic.name: topic for topic in _ALL if not topic.name.startswith("/")}
EXAMPLES = {topic.name[1:]: topic for topic in _ALL if topic.name.startswith("/")}
"""By the command's name."""
_WORDS = {
    **{word: name for name, topic in TOPICS.items() for word in topic.also},
    **dict.fromkeys((_INDEX, "all", "list", "index", "topics"), _INDEX),
    **{name: name for name in TOPICS},
}
"""The page that each word or phrase asks for."""
_BY_HASH = {name_hash(name): name for name in (*TOPICS, _INDEX)}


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
        """The names of the commands that are of use under `system`."""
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
        sections: dict[str, list[str]] = {title: [] for title in (*_SECTIONS, _LAST_SECTION)}
        for name in self.names(audience.system):
            sections[_section_of(name)].append(f"`/{name}`")
        for_gms = [title for title in sections if "GM" in title]
        for_all = [title for title in sections if "GM" not in title]
        titles = for_gms + for_all if audience.gm else for_all + for_gms
        fields = [
            Field(title, self.tappable(" ".join(sections[title])), inline=False) for title in titles
        ]
        fields.append(Field("Topics", ", ".join(sorted(topics)), inline=False))
        return Drawing("Commands", [], fields, footer="/help with any of these names explains it.")

    def page(self, name: str, audience: Audience) -> Drawing:
        """The page for a command, or for a group of them."""
        if name in self.usages:
            return self._command(name, audience)
        lines = [
            self.tappable(f"`/{command}`\n{self.usages[command].description}.")
            for command in self.names(audience.system)
            if command.startswith(f"{name} ")
        ]
        return Drawing(f"/{name}", lines)

    def _command(self, name: str, audience: Audience) -> Drawing:
        """One command's page, with the examples and keys that suit the audience."""
        usage = self.usages[name]
        lines = [self.tappable(f"`/{name}` {usage.description}.")]
        if name in EXAMPLES:
            lines.append(EXAMPLES[name].text_for(audience).replace("\n\n", "\n"))
        left_out = _other_systems_options(name, audience.system)
        keys = [f"`{key}` {text}" for key, text in usage.options.items() if key not in left_out]
        if keys:
            lines += ["\n**Keys**, each as `key:value`", *keys]
        return Drawing(f"/{name}", lines)


def _section_of(command: str) -> str:
    group = command.split()[0]
    return next((title for title, groups in _SECTIONS.items() if group in groups), _LAST_SECTION)


def _other_systems_options(name: str, system: System) -> set[str]:
    """The options that a command's page leaves out, as they are for GURPS only."""
    if system is System.GURPS or name in GURPS_COMMANDS:
        return set()
    if name in _SKILL_IS_FOR_BOTH:
        return _GURPS_OPTIONS - {"skill"}
    return _GURPS_OPTIONS


def suggestions(audience: Audience, commands: Commands) -> list[str]:
    return [_INDEX, *_suited(TOPICS, audience), *commands.names(audience.system)]


def asked(typed: str | None, audience: Audience, commands: Commands) -> PrivateCard:
    """The page that best answers `typed`, or else the first screen."""
    name = _find_page(typed, commands) if typed else None
    if name in _FORCING and audience.system is System.PERCENTILE and typed != name:
        name = "feats"  # Which is what **Force it** does at this table.
    page = _page(name, audience, commands)
    if typed and name is None:
        return replace(page, content=f"There is no help on {quote(typed)}.\n{page.content}")
    return page


def pressed(number: int, audience: Audience, commands: Commands) -> PrivateCard:
    """The page that a button's number stands for, or the first screen if it has gone."""
    return _page(_BY_HASH.get(number), audience, commands)


def _find_page(typed: str, commands: Commands) -> str | None:
    """The page that `typed` asks for: a topic's name, or a command's with its slash."""
    command_pages = {
        word: f"/{word}" for name in commands.usages for word in (name, name.split()[0])
    }
    last_words = {name.split()[-1]: f"/{name}" for name in reversed([*commands.usages])}
    text = key(typed)
    if text.startswith("/"):  # Where a topic and a command share a name, the last here wins.
        known = last_words | _WORDS | command_pages
    else:
        known = last_words | command_pages | _WORDS
    text = " ".join(re.findall(r"[\w-]+", text))
    if text in known:
        return known[text]
    if near := nearest(text, known, cutoff=0.8):
        return known[near]
    # In a question the longest phrase says most.
    within = [word for word in known if re.search(rf"\b{word.removesuffix('s')}s?\b", text)]
    best = max(within, key=lambda word: (word not in _VAGUE, len(word)), default=None)
    return known[best] if best else _page_mentioning(text, commands)


def _page_mentioning(phrase: str, commands: Commands) -> str | None:
    """The page whose own text has `phrase` most often, or None if none has it."""
    texts = {}
    for name, topic in TOPICS.items():
        texts[name] = " ".join(topic.text_for(Audience(system, gm=True)) for system in System)
    for name, usage in commands.usages.items():
        texts[f"/{name}"] = " ".join([usage.description, *usage.options, *usage.options.values()])
    counts = {name: len(re.findall(rf"(?i)\b{phrase}", text)) for name, text in texts.items()}
    best = max(counts, key=lambda name: counts[name])
    return best if phrase and counts[best] else None


def _page(name: str | None, audience: Audience, commands: Commands) -> PrivateCard:
    """Build the page called `name`, with its buttons. None is the audience's first screen."""
    name = name or audience.first_screen
    if name == _INDEX:
        topics = _suited(TOPICS, audience)
        topics.remove(audience.first_screen)
        return PrivateCard(drawing=commands.index(audience, topics), buttons=[_HOME])
    if name.startswith("/"):
        drawing = commands.page(name.removeprefix("/"), audience)
        return PrivateCard(drawing=drawing, buttons=[_button(_INDEX), _HOME])
    topic = TOPICS[name]
    lines = [commands.tappable(_text(topic, audience))]
    buttons = [_button(other) for other in _suited(topic.see, audience)]
    if name == audience.first_screen:
        return PrivateCard(_PREVIEWS_OFF, Drawing(topic.title, lines, footer=_ASK), buttons)
    content = _PREVIEWS_OFF if name == "previews" else None
    return PrivateCard(content, Drawing(topic.title, lines), [*buttons, _HOME])


def _text(topic: Topic, audience: Audience) -> str:
    """A topic's text for this audience, or for the other system if it has none."""
    in_each = (topic.text_for(Audience(system, audience.gm)) for system in System)
    return topic.text_for(audience) or next(filter(None, in_each))


def _suited(names: Iterable[str], audience: Audience) -> list[str]:
    """Those of the topics `names` that have something to say to this audience."""
    return [name for name in names if name == _INDEX or TOPICS[name].text_for(audience)]


def _button(page: str) -> Button:
    label = "Commands" if page == _INDEX else TOPICS[page].title
    return Button(label, Action.HELP, name_hash(page))
