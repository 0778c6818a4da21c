"""An old-school feat of strength."""

from dataclasses import dataclass
from typing import TypeAlias

from msgspec import Struct

from bot.model.orders import DoorOrder
from rules.oldschool import ChanceRoll, Feat, Method


class FeatTerms(Struct, frozen=True, omit_defaults=True):
    """What was typed over the door's own."""

    feat: Feat | None = None
    target: int | None = None
    method: Method | None = None


@dataclass(frozen=True, slots=True)
class FeatOrder(DoorOrder):
    @property
    def terms(self) -> FeatTerms:
        return FeatTerms(self.typed.feat, self.typed.target, self.typed.method)


class FeatTried(Struct, frozen=True, tag="feat"):
    typed: FeatTerms
    feat: Feat
    strength: int | None
    modifier: int
    roll: ChanceRoll
    gave_way: bool = False
    unused_st: int | None = None
    """The character has this ST, and no Strength."""


class HiddenFeat(Struct, frozen=True):
    pass


class SecretDoorFeat(Struct, frozen=True):
    strength: int | None
    unused_st: int | None


FeatView: TypeAlias = HiddenFeat | SecretDoorFeat | FeatTried
