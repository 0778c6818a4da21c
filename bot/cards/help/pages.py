"""Finding the page that someone means, and the buttons that lead on from it."""

import re
from collections.abc import Iterable
from dataclasses import replace

from bot.cards.buttons import Action, Button
from bot.cards.card import Drawing, PrivateCard, sentence
from bot.cards.help.commands import Commands
from bot.cards.help.topics import TOPICS, Audience, Topic
from bot.model.settings import System
from bot.text import key, name_hash, nearest, quote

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
