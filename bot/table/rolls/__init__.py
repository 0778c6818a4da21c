"""Everyday rolls, away from any door."""
