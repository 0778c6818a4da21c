"""The ways of saying no."""

from collections.abc import Sequence


class Refusal(Exception):
    """An answer for one user: nothing was rolled or changed. The message is Markdown."""


class Question(Refusal):
    """The words `typed` likely mean one of `meanings`. Each runs the line again in their place.

    With `lacking`, they are values for an option of that name, which the line left out.
    Where there is no line to run, as after a form, it is only a refusal: so name the meanings.
    """

    def __init__(
        self, message: str, typed: str, meanings: Sequence[str], *, lacking: str = ""
    ) -> None:
        super().__init__(message)
        self.typed, self.meanings, self.lacking = typed, meanings, lacking


class SetupError(Exception):
    """The program cannot run as it is set up. The message is one sentence for the host."""
