"""The topics of `/help`, as they are read from `help.md`."""

import re
from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple

from bot.model.settings import System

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


_, *_SECTIONS = _HEADING.split(files("bot.cards.help").joinpath("help.md").read_text("utf-8"))
_ALL = [_topic(section) for section in _SECTIONS]
TOPICS = {topic.name: topic for topic in _ALL if not topic.name.startswith("/")}
EXAMPLES = {topic.name[1:]: topic for topic in _ALL if topic.name.startswith("/")}
"""By the command's name."""
