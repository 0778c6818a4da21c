"""One cog for each capability. A handler reads options, calls one use case, and replies."""

from bot.cogs.attempts import Attempts
from bot.cogs.bookkeeping import Bookkeeping, Privacy
from bot.cogs.characters import CharactersCog
from bot.cogs.doors import DoorsCog, Moves
from bot.cogs.gm import Gm
from bot.cogs.help import Help
from bot.cogs.rolls import Rolls, Searches

COGS = (Attempts, Searches, Rolls, Bookkeeping, CharactersCog, DoorsCog, Moves, Gm, Privacy, Help)
