"""The games Crowbar plays, as a library.

`rules.gurps` and `rules.oldschool` are separate systems, and `rules.dice` is dice notation.
Nothing here does I/O or keeps state: whatever rolls takes its dice as an argument.
"""

from rules.errors import RulesError

__all__ = ["RulesError"]
