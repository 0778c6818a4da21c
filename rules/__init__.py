"""The games Crowbar plays, as a library.

`rules.gurps` and `rules.oldschool` are separate systems, and `rules.dice` is dice notation.
Nothing here does I/O or keeps state: whatever rolls takes its dice as an argument.
"""


class RulesError(ValueError):
    """The rules do not allow this. The message is plain text, fit to show a player."""
