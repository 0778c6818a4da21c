"""Where faces come from."""

from collections import deque
from collections.abc import Iterable
from typing import Protocol


class Dice(Protocol):
    """A source of faces. `random.SystemRandom()` is one, and so is a seeded `random.Random`."""

    def randint(self, a: int, b: int, /) -> int: ...


class ScriptedDice:
    """Dice that show the given faces in order, for tests and worked examples."""

    def __init__(self, faces: Iterable[int] = ()) -> None:
        self.faces = deque(faces)

    def randint(self, a: int, b: int, /) -> int:
        if not self.faces:
            raise LookupError("The script has no faces left.")
        face = self.faces.popleft()
        if not a <= face <= b:
            raise LookupError(f"A die of {a} to {b} has no face {face}.")
        return face
