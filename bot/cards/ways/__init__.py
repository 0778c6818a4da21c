"""The registry of each way's cards."""

from typing import Any

from bot.cards.ways.bashing import BashCards
from bot.cards.ways.feats import FeatCards
from bot.cards.ways.forcing import ForceCards
from bot.cards.ways.listening import ListenCards, TrapCards
from bot.cards.ways.picking import DisarmCards, PickCards
from bot.cards.ways.way import OpenCards, WayCards
from bot.model.ways import WayKey

_ALL: tuple[WayCards[Any], ...] = (
    OpenCards(),
    ListenCards(),
    TrapCards(),
    DisarmCards(),
    PickCards(),
    ForceCards(),
    FeatCards(),
    BashCards(),
)
CARDS: dict[WayKey, WayCards[Any]] = {cards.key: cards for cards in _ALL}
