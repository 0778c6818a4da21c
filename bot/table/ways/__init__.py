"""The ways past a door."""
