"""The registry of each way's cards."""

from typing import Any

from bot.cards.ways.bashing import BashCards
from bot.cards.ways.feats import FeatCards
from bot.cards.ways.forcing import ForceCards
from bot.cards.ways.skills import DisarmCards, ListenCards, PickCards, TrapCards
from bot.cards.ways.way import OpenCards, WayCards
from bot.model.ways import WayKey

CARDS: dict[WayKey, WayCards[Any]] = {
    WayKey.OPEN: OpenCards(),
    WayKey.LISTEN: ListenCards(),
    WayKey.TRAPS: TrapCards(),
    WayKey.DISARM: DisarmCards(),
    WayKey.PICK: PickCards(),
    WayKey.FORCE: ForceCards(),
    WayKey.FEAT: FeatCards(),
    WayKey.BASH: BashCards(),
}
