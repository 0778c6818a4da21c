"""Listening at a door, and picking its lock. Each is tried once, as a chance on one die."""

from dataclasses import replace

from rules.oldschool.chances import Chance, Method

LISTEN = Chance.die(1, 6)


def eased(chance: Chance, modifier: int) -> Chance:
    """`chance` with `modifier` more faces of its die that succeed."""
    return replace(chance, addend=chance.addend + modifier)


def method_of(skill: Chance) -> Method:
    """The method whose modifiers suit a skill: percentages for `25%`, and faces for `2 in 6`."""
    return Method.PERCENTILE if skill.sides == 100 else Method.DIE
