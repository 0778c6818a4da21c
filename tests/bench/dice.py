"""Dice notation, beside the d20 package."""

from functools import partial
from random import SystemRandom
from statistics import median
from timeit import timeit

import d20
from d20.diceast import parser

from rules.dice import parse, roll

# The most dice, rerolls, sorting, pools, repeats and arithmetic that the limits allow.
COSTLY = [
    "1000d1000000",
    "1000d1r1kh999>=1",
    "20#50d1r1kh49>=1",
    "20#" + "+".join(["1d1r1kh1"] * 50),
    "20#50d1r1" + "+1" * 245,
    "20#" + "+".join(["1d1r1"] * 50) + "+1" * 99,
    "+".join(["8d1"] * 125),
    "20#" + "+".join(["1d1r1=1"] * 50) + "+1" * 49,
    "20#" + "+".join(["1d1r1kh1=1"] * 45),
]


def in_turns(works, number, rounds):
    """Each one's median seconds. They take turns, so that drift affects them alike."""
    times = [[timeit(work, number=number) / number for work in works] for _ in range(rounds)]
    return [median(own) for own in zip(*times, strict=True)]


def ours(text, dice=SystemRandom()):  # noqa: B008
    return roll(parse(text), dice)


def theirs(text, roller=d20.Roller()):  # noqa: B008
    """Through its parser, since `Roller.parse` keeps a cache."""
    return roller.roll(parser.parse(text, start="expr")).total


def run(rounds=41):
    for text in ("3d6", "4d6kh3+2"):
        crowbar, other = in_turns([partial(ours, text), partial(theirs, text)], 500, rounds)
        print(f"{text}: {crowbar * 1e6:.1f} µs, d20 {other * 1e6:.1f} µs: {other / crowbar:.1f}×")
    times = in_turns([partial(ours, text) for text in COSTLY], 3, rounds)
    worst, text = max(zip(times, COSTLY, strict=True))
    print(f"costliest of {len(COSTLY)} at the limits: {worst * 1e3:.1f} ms ({text[:24]}…)")
