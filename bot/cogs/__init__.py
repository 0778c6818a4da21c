"""One cog for each capability. A handler reads options, calls one use case, and replies."""

from bot.cogs.attempts import Attempts
from bot.cogs.bookkeeping import Bookkeeping
from bot.cogs.characters import Characters
from bot.cogs.doors import Doors
from bot.cogs.gm import Screen
from bot.cogs.help import Help
from bot.cogs.privacy import Privacy
from bot.cogs.rolls import Rolls
from bot.cogs.searches import Searches

COGS = (Attempts, Searches, Rolls, Bookkeeping, Characters, Doors, Screen, Privacy, Help)
