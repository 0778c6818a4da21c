"""Options that are not typed out: bare words, and Discord's pickers."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from bot.options import values
from bot.options.reader import Option, Options, Unreadable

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

    def __set_name__(self, owner: type, attribute: str) -> None:
        super().__set_name__(owner, attribute)
        bound = vars(owner)[attribute]
        bound.bare = (bound.name, *bound.aliases)

    def take_word(self, word: str, options: Options) -> None:  # noqa: ARG002
        options.put(self, True)

    def offers(self, word: str) -> bool:  # noqa: ARG002
        return False


class Picked(Option[T]):
    """Chosen in Discord's own picker."""

    def __init__(self, description: str, kind: Any) -> None:
        super().__init__(description, self._typed, required=True)
        self.kind = kind

    def _typed(self, _: str) -> T:
        raise Unreadable("a choice from Discord's own list")
