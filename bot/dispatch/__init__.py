"""From an interaction to its handler: what every command, button and form has in common."""
