"""The dice that real games are played with."""

from random import SystemRandom


class SystemDice(SystemRandom):
    """The operating system's randomness, at one draw a die.

    `SystemRandom.randint` rejects up to half its draws. The remainder of 128 bits is biased by
    under 1 in 10³², even on the largest die.
    """

    def randint(self, a: int, b: int) -> int:
        return a + self.getrandbits(128) % (b - a + 1)
