"""One cog for each capability. A handler reads options, calls one use case, and replies."""

from bot.cogs.attempts import Attempts
from bot.cogs.bookkeeping import Bookkeeping
from bot.cogs.characters import Characters
from bot.cogs.doors import Doors
from bot.cogs.gm import Gm
from bot.cogs.help import Help
from bot.cogs.rolls import Rolls

COGS = (Attempts, Rolls, Bookkeeping, Characters, Doors, Gm, Help)
