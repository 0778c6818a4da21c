"""Discord's time, which sets every deadline and need not agree with this machine's."""

import logging
import time

import discord

log = logging.getLogger(__name__)

_ROUND_TRIP = 1.0  # Seconds. An answer slower than this says little about the time.
_WORTH_A_WARNING = 5.0
_FRESH = 60.0  # Too short a time for two clocks to drift apart.


class DiscordClock:
    """Trusts this machine until Discord's first answer, and corrects itself by each one."""

    def __init__(self) -> None:
        self._ahead = 0.0
        self._latest_message, self._heard_at = 0, time.monotonic()

    @staticmethod
    def local() -> float:
        return discord.utils.utcnow().timestamp()

    def age(self, snowflake: int) -> float:
        """How old it will be, in seconds, when a call that is made now reaches Discord."""
        return self.local() - self._ahead - _made(snowflake)

    def least_age(self, snowflake: int) -> float:
        """What Discord's latest answer proves of its age, whatever this machine's date is."""
        since = time.monotonic() - self._heard_at
        return _made(self._latest_message) + since - _made(snowflake) if since < _FRESH else 0

    def correct(self, called_at: float, message_id: int) -> None:
        """A call that left at the local time `called_at` has just made this message."""
        self._latest_message, self._heard_at = message_id, time.monotonic()
        if self.local() - called_at > _ROUND_TRIP:
            return
        ahead = called_at - _made(message_id)
        if min(abs(ahead), abs(ahead - self._ahead)) > _WORTH_A_WARNING:
            log.warning(
                "This machine's clock is %.0f s %s Discord's. Crowbar allows for that.",
                abs(ahead),
                "ahead of" if ahead > 0 else "behind",
            )
        self._ahead = ahead


def _made(snowflake: int) -> float:
    return discord.utils.snowflake_time(snowflake).timestamp()
