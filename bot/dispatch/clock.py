"""Telling the time at Discord, which decides how long is left for a first reply."""

import logging
import time

import discord

log = logging.getLogger(__name__)

# All are in seconds.
_ROUND_TRIP = 1.0  # An answer slower than this says little about the time.
_WORTH_A_WARNING = 5.0
_FRESH = 60.0  # Too short a time for two clocks to drift apart.


class DiscordClock:
    """An estimate of Discord's time: this machine's, corrected by each of Discord's answers."""

    def __init__(self) -> None:
        self._ahead = 0.0
        """The seconds by which this machine's clock is ahead of Discord's."""
        self._latest_message = 0
        self._heard_at = time.monotonic()

    @staticmethod
    def local() -> float:
        return discord.utils.utcnow().timestamp()

    def age(self, snowflake: int) -> float:
        """Return how many seconds old an id will be when a call made now reaches Discord."""
        return self.local() - self._ahead - _created_at(snowflake)

    def least_age(self, snowflake: int) -> float:
        """Return the age that Discord's latest answer proves an id to have, by any local date."""
        since = time.monotonic() - self._heard_at
        if since >= _FRESH:
            return 0
        return _created_at(self._latest_message) + since - _created_at(snowflake)

    def correct(self, called_at: float, message_id: int) -> None:
        """Learn Discord's time from a message made by a call sent at local time `called_at`."""
        self._latest_message = message_id
        self._heard_at = time.monotonic()
        if self.local() - called_at > _ROUND_TRIP:
            return
        ahead = called_at - _created_at(message_id)
        is_far_off = abs(ahead) > _WORTH_A_WARNING
        is_news = abs(ahead - self._ahead) > _WORTH_A_WARNING
        if is_far_off and is_news:
            log.warning(
                "This machine's clock is %.0f s %s Discord's. Crowbar allows for that.",
                abs(ahead),
                "ahead of" if ahead > 0 else "behind",
            )
        self._ahead = ahead


def _created_at(snowflake: int) -> float:
    return discord.utils.snowflake_time(snowflake).timestamp()
