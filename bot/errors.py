"""The exceptions whose messages are meant for a user or the host, and the logging of others."""

import logging
import traceback
from collections.abc import Sequence

log = logging.getLogger(__name__)


class Refusal(Exception):
    """A request was declined, and nothing changed. The message is Markdown, for that user alone."""


class Question(Refusal):
    """A refusal that offers the likely `meanings` of the words `typed`, each as a button.

    A tap runs the line again with that meaning in their place. With `lacking`, the meanings are
    values for an option of that name, which the line left out. With neither, each is one or more
    `key:value` to add to the line. Where there is no line to run, as after a form, only the message
    is shown, so it should name the meanings.
    """

    def __init__(
        self,
        message: str,
        typed: str,
        meanings: Sequence[str],
        *,
        lacking: str = "",
        labels: Sequence[str] = (),
    ) -> None:
        super().__init__(message)
        self.typed = typed
        self.meanings = meanings
        self.lacking = lacking
        self.labels = labels
        """What the buttons say, where the meanings themselves would not be clear."""


class SetupError(Exception):
    """The program cannot run as it is set up. The message is one sentence for the host."""


def log_fault(what: str, fault: BaseException) -> None:
    """Log an unexpected exception's type and traceback. Its text may hold a secret."""
    frames = "".join(traceback.format_tb(fault.__traceback__))
    log.error("%s in %s:\n%s", type(fault).__name__, what, frames)
