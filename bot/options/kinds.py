"""Options that are not typed out: bare words, and Discord's pickers."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from bot.options import values
from bot.options.reader import Option, Unreadable

T = TypeVar("T")


class Flag(Option[bool]):
    """A yes/no option whose name is also a bare word."""

    def __init__(
        self,
        description: str,
        read: Callable[[str], bool] = values.yes_or_no,
        aliases: Sequence[str] = (),
    ) -> None:
        super().__init__(
            description,
            lambda text: text in self.bare or read(text),
            ("yes", "no"),
            aliases=aliases,
        )

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self.bare = name, (name, *self.aliases)

    def offers(self, word: str) -> bool:  # noqa: ARG002
        return False


class Picked(Option[T]):
    """Chosen in Discord's own picker."""

    def __init__(self, description: str, kind: Any) -> None:
        super().__init__(description, self._typed, required=True)
        self.kind = kind

    def _typed(self, _: str) -> T:
        raise Unreadable("a choice from Discord's own list")
