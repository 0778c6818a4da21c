"""The error every rule raises."""


class RulesError(ValueError):
    """The rules do not allow this. The message is plain text, fit to show a player."""
