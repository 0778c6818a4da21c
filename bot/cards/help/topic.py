"""A topic, whose paragraphs may each be for only some readers."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.model.settings import System


class Audience(NamedTuple):
    system: System
    gm: bool


class Only(NamedTuple):
    text: str
    system: System | None = None
    gm: bool | None = None

    def suits(self, audience: Audience) -> bool:
        return self.system in (None, audience.system) and self.gm in (None, audience.gm)


def gurps(text: str) -> Only:
    return Only(text, System.GURPS)


def old_school(text: str) -> Only:
    return Only(text, System.PERCENTILE)


def for_a_gm(text: str) -> Only:
    return Only(text, gm=True)


class Topic(NamedTuple):
    name: str
    words: str
    """What else people call it, with commas between."""
    paragraphs: Sequence[str | Only]
    see: Sequence[str] = ()
    title: str = ""
    """Where its name alone would not do."""

    def text_for(self, audience: Audience) -> str:
        """Empty if the whole topic belongs to the other system."""
        each = (Only(text) if isinstance(text, str) else text for text in self.paragraphs)
        return "\n\n".join(paragraph.text for paragraph in each if paragraph.suits(audience))
