"""Dice notation, beside the d20 package."""

import timeit
from random import SystemRandom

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
]


def seconds(work, number):
    return min(timeit.repeat(work, number=number, repeat=7)) / number


def run():
    ours, theirs = SystemRandom(), d20.Roller()
    for text in ("3d6", "4d6kh3+2"):
        crowbar = seconds(lambda text=text: roll(parse(text), ours), 2000)
        # Through its parser, since `Roller.parse` keeps a cache.
        other = seconds(lambda text=text: theirs.roll(parser.parse(text, start="expr")).total, 2000)
        print(f"{text}: {crowbar * 1e6:.1f} µs, d20 {other * 1e6:.1f} µs: {other / crowbar:.1f}×")
    worst, text = max(
        (seconds(lambda text=text: roll(parse(text), ours), 10), text) for text in COSTLY
    )
    print(f"costliest of {len(COSTLY)} at the limits: {worst * 1e3:.1f} ms ({text[:24]}…)")
