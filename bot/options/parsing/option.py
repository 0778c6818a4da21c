"""The kinds of option: the words that each is known by, and how its value is read."""

import re
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Generic, Protocol, Self, TypeAlias, TypeVar, overload

from bot.errors import Refusal
from bot.model import limits
from bot.model.settings import System
from bot.options.parsing import values
from bot.options.parsing.values import Unreadable
from bot.text import quote, tidy
from rules.dice.keyboard import plain

T = TypeVar("T")
Suggestions: TypeAlias = Sequence[str] | Callable[[Any], list[str]]
"""An option's likely values: a fixed list, or a function that is given the caller's table.

The grammar knows their words, and autocomplete offers them where the option is one of Discord's.
"""

_SEPARATOR = re.compile(r"[\s;\"]|(?<!\d),|,(?!\d{3}\b)|\.(?!\S)")


class _HasValues(Protocol):
    given: dict[str, Any]


@dataclass(eq=False)
class Option(Generic[T]):
    """One option of a command, declared as an attribute of an `Options` class.

    On an instance of that class, the attribute is the value that was read, or None.
    """

    description: str
    read: Callable[[str], T]
    suggestions: Suggestions = ()
    _: KW_ONLY
    aliases: Sequence[str] = ()
    """Other names for it, of one word or several."""
    hints: Sequence[str] = ()
    """Words that may mean it, and are asked about."""
    bare: Sequence[str] = ()
    """Values that need no key, such as `locked`."""
    alone: re.Pattern[str] | None = None
    """The same, as a pattern: a signed number is a modifier."""
    signed: bool = True
    """False for a score, where the sign in `ST-14` is asked about."""
    system: System | None = None
    """The game that it belongs to, which settles a word that both games use."""
    says: str = ""
    """How a button puts a value in words, such as `{} lock`, if not after the option's name."""
    needed: bool = False
    """Whether a line with any words must give it. Discord may still send the command bare."""
    required: bool = False
    """Whether Discord insists on it, which makes it `needed` too."""
    kind: Any = str
    """The type that Discord is told."""
    name: str = field(default="", init=False)

    autocompletes = True
    """Whether Discord offers its suggestions. Any stored names settle doubts either way."""
    starts_with_a_roll = False
    """If so, what follows the roll is as likely to be an option as a label."""

    def __post_init__(self) -> None:
        self.needed = self.needed or self.required

    def __set_name__(self, owner: type, attribute: str) -> None:
        """Name the option for its attribute, less the underscore of a keyword such as `for_`.

        An option that already has another name is copied.
        """
        name = attribute.removesuffix("_")
        bound = self if self.name in ("", name) else copy(self)
        bound.name = name
        setattr(owner, attribute, bound)

    @overload
    def __get__(self, options: None, owner: type) -> Self: ...
    @overload
    def __get__(self, options: _HasValues, owner: type) -> T | None: ...
    @overload
    def __get__(self, options: object, owner: type) -> Self: ...  # As a field of anything else.
    def __get__(self, options: Any, owner: type) -> Self | T | None:
        return self if options is None else options.given.get(self.name)

    @cached_property
    def choices(self) -> list[str]:
        fixed = () if callable(self.suggestions) else self.suggestions
        return [word for word in fixed if word.replace("-", "").isalpha()]

    def value(self, text: str) -> T:
        """Read `text`, which holds this option's value and no more.

        Raises `Unreadable` if it is not of this option's kind, or a `Refusal` if it is but is not
        allowed.
        """
        words = _SEPARATOR.sub(" ", plain(text)).split()
        if not words:
            raise self.needs_a_value()
        return self.read(" ".join(words))

    def read_alone(self, text: str) -> T:
        """Read a form's input or a spreadsheet's cell. A `Refusal` names the option."""
        try:
            return self.value(tidy(text))
        except Unreadable as takes:
            raise self.misfit(text, takes) from None

    def reads(self, text: str) -> bool:
        try:
            self.value(text)
        except (Unreadable, Refusal):
            return False
        return True

    def in_words(self, value: T, typed: str) -> str:  # noqa: ARG002
        """How a question's button says that this option has `value`, read from `typed`."""
        if self.says:
            return self.says.format(typed)
        name = self.name.upper() if len(self.name) == 2 else self.name  # ST, DX
        return name if typed in ("yes", self.name) else f"{name} {typed}"

    def objection_to(self, value: T, names: Sequence[str]) -> str:  # noqa: ARG002
        """Why `value` is sure to be refused, given the stored `names`. No button offers it."""
        return ""

    def misfit(self, text: str, takes: Unreadable) -> Refusal:
        """The refusal of `text` as this option's value, which says what the option takes."""
        return Refusal(f"`{self.name}` takes {takes}, not {quote(text)}.")

    def needs_a_value(self) -> Refusal:
        return Refusal(f"`{self.name}` needs a value. {self.description}.")


class Flag(Option[bool]):
    """A yes/no option. Its name or a `bare` word alone is a yes, and one of `opposites` a no.

    `hides` marks the flag that keeps a roll secret, whose words are never taken for text unasked.
    """

    def __init__(
        self,
        description: str,
        read: Callable[[str], bool] = values.yes_or_no,
        aliases: Sequence[str] = (),
        *,
        opposites: Sequence[str] = (),
        hides: bool = False,
        by_default: bool = False,
        **words: Any,
    ) -> None:
        super().__init__(description, read, ("yes", "no"), aliases=aliases, **words)
        self.choices = []  # Alone, `yes` could be anything's.
        self.opposites = opposites
        self.hides = hides
        self.by_default = by_default

    def value(self, text: str) -> bool:
        word = plain(text)
        if word in self.opposites:
            return False
        if word in (self.name, *self.aliases, *self.bare):
            return True
        return super().value(text)

    def in_words(self, value: bool, typed: str) -> str:  # noqa: ARG002
        if self.hides:
            return "hidden" if value else "in the open"
        return self.name if value else f"without {self.name}"


class Unlisted(Flag):
    """A word that its command reads only to refuse it, so that it is never taken for text.

    Neither Discord nor `/help` is told of it.
    """


class DiscordOption(Option[T]):
    """An option whose value is chosen in Discord's own picker, such as a user or a file."""

    def __init__(self, description: str, kind: Any) -> None:
        super().__init__(description, self._refuse_text, required=True, kind=kind)

    def _refuse_text(self, _: str) -> T:
        raise Unreadable("a choice from Discord's own list")


class Verbatim(Option[T]):
    """An option that takes any words, as they were typed. The module `text` has its kinds."""

    most = limits.NOTE
    """The most characters that a value may have."""
    is_name = False
    is_prose = False
    """Whether the text is sentences, in which other options' words are to be expected."""
    ends_in_key = False
    """Whether the value may end in the option's name, as `needle trap` does."""
    catches = False
    """Whether words that no other option reads may be meant for it."""

    def value(self, text: str) -> T:
        if quoted(text):
            text = text[1:-1].strip()
        if not tidy(text):
            raise self.needs_a_value()
        if len(text) > self.most:
            raise Refusal(f"`{self.name}` is too long: the limit is {self.most:,} characters.")
        return self.read(text)

    def in_words(self, value: T, typed: str) -> str:
        text = typed[1:-1] if quoted(typed) else typed
        return super().in_words(value, f"“{text}”")


def quoted(text: str) -> bool:
    ends = plain(text[:1] + text[-1:])
    return len(text) > 2 and ends in ('""', "''") and ends[0] not in plain(text[1:-1])
