"""The two ways of saying no."""


class Refusal(Exception):
    """An answer for one user: nothing was rolled or changed. The message is Markdown."""


class SetupError(Exception):
    """The program cannot run as it is set up. The message is one sentence for the host."""
