"""Doors: preparing them, telling which one is meant, and going at them."""
