"""Why an expression cannot be rolled."""

from rules.errors import RulesError


class NotationError(RulesError):
    """The text is not dice notation, or asks for something dice cannot do."""


class LimitError(NotationError):
    """The expression is past one of the limits on work."""
