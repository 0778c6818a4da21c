"""Everything that talks to Discord: from an interaction to its handler, and back to its cards."""
