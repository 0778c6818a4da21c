"""Searching for secret doors, traps, chutes and the like."""

from dataclasses import dataclass

from rules.oldschool.chances import Chance, Method

BASE = 33
PER_BONUS = 15
HERITAGE = 15


@dataclass(frozen=True, slots=True)
class Searcher:
    intelligence: int = 0
    """A bonus, as is `wisdom`."""
    wisdom: int = 0
    heritage: bool = False
    """Yirinn or Western Isles Vrun."""
    technical: int = 0
    """A relevant Technical Skill's percentage."""

    def terms(self, method: Method = Method.PERCENTILE) -> dict[str, int]:
        """What adds up to the chance, by name. What the method does not use is left out."""
        if method == Method.TEST:
            return {"Wisdom": self.wisdom}
        if method == Method.DIE:
            sharp = self.intelligence >= 2
            return {"base": 1, "Intelligence": int(sharp), "heritage": int(self.heritage)}
        better = "Wisdom" if self.wisdom > self.intelligence else "Intelligence"
        return {
            "base": BASE,
            better: PER_BONUS * max(self.intelligence, self.wisdom, 0),
            "heritage": HERITAGE if self.heritage else 0,
            "Technical Skill": self.technical,
        }

    def chance(
        self, method: Method = Method.PERCENTILE, *, modifier: int = 0, target: int | None = None
    ) -> Chance:
        addend = sum(self.terms(method).values()) + modifier
        if method == Method.DIE:
            return Chance.die(addend, 6, target)
        if method == Method.TEST:
            return Chance.test(addend, target)
        return Chance.percentile(addend, target)
