"""Asking a GM before the table's first sight of a door or of one of the GM's characters."""

from bot.errors import Refusal
from bot.text import key, listed, quote


class FirstSight(Refusal):
    """A request would show the table something new. The GM is asked, and it is then run again."""


class FirstSights:
    """What one use case is about to show the table, of all that a GM has kept from it.

    Whatever marks a door or a character as met adds it here, so no command can forget to ask.
    """

    def __init__(self, answer: bool | None) -> None:
        self._answer = answer
        self._names: list[str] = []
        self._meant: set[str] = set()

    def add(self, name: str) -> None:
        """Note that the table is about to be shown a name."""
        self._names.append(name)

    def allow(self, name: str) -> None:
        """Note that the GM plainly means to show this name, as by typing the whole of it."""
        self._meant.add(key(name))

    def allow_all(self) -> None:
        """Note that the GM means to show whatever comes, as by typing `hidden:no`."""
        self._answer = True

    def require_consent(self) -> None:
        """Ask the GM about any name that they may be showing by a slip."""
        in_doubt = [quote(name) for name in self._names if key(name) not in self._meant]
        if self._answer or not in_doubt:
            return
        if self._answer is False:
            raise Refusal("Nothing was shown.")
        names = listed(list(dict.fromkeys(in_doubt)))
        raise FirstSight(f"The party has not been shown {names} here. Show the table?")
