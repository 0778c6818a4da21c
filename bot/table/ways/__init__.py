"""The registry of ways past a door, through which shared code reaches each one by its key."""

from bot.model.ways import WayKey
from bot.table.ways.bashing import Bashing
from bot.table.ways.feats import Feats
from bot.table.ways.forcing import Forcing
from bot.table.ways.skills import CheckingForTraps, Disarming, Listening, Picking
from bot.table.ways.way import Opening, Way

_ALL: tuple[Way, ...] = (
    Opening(),
    Listening(),
    CheckingForTraps(),
    Disarming(),
    Picking(),
    Forcing(),
    Feats(),
    Bashing(),
)
WAYS: dict[WayKey, Way] = {way.key: way for way in _ALL}
