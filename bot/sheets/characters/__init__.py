"""Character files. `formats.read_character` is the way in."""
