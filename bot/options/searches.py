"""The options of `/search`, and of the form in which a GM words a find."""

from bot.model.searches import FindStatus
from bot.options import shared
from bot.parsing.reader import Options
from bot.parsing.text import Prose


class SearchOptions(Options):
    """The options of `/search`."""

    example = "the north wall"
    intelligence = shared.INTELLIGENCE
    wisdom = shared.WISDOM
    heritage = shared.HERITAGE
    technical = shared.TECHNICAL
    target = shared.TARGET
    modifier = shared.CHANCE_MODIFIER
    method = shared.METHOD
    character = shared.CHARACTER
    hidden = shared.HIDDEN_BY_DEFAULT
    for_ = Prose("What you look for, or where, for the GM", catches=True)


class FindForm(Options):
    """The inputs of the form in which a GM says what a search has found."""

    feature = Prose("What is found")
    works = Prose("How it works")

    def words(self) -> FindStatus:
        """What the GM wrote of the find: what it is, and how it works."""
        return FindStatus(self.need(FindForm.feature), self.works)
