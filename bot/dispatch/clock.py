"""Telling the time at Discord, which decides how long is left for a first reply."""

import discord

_ROUND_TRIP = 1.0  # An answer that takes more seconds than this says little about the time.


class DiscordClock:
    """An estimate of Discord's time: this machine's, corrected by each of Discord's answers."""

    def __init__(self) -> None:
        self._ahead = 0.0
        """The seconds by which this machine's clock is ahead of Discord's."""

    @staticmethod
    def local() -> float:
        return discord.utils.utcnow().timestamp()

    def age(self, snowflake: int) -> float:
        """Return how many seconds old an id will be when a call made now reaches Discord."""
        return self.local() - self._ahead - _created_at(snowflake)

    def correct(self, called_at: float, message_id: int) -> None:
        """Learn Discord's time from a message made by a call sent at local time `called_at`."""
        if self.local() - called_at <= _ROUND_TRIP:
            self._ahead = called_at - _created_at(message_id)


def _created_at(snowflake: int) -> float:
    return discord.utils.snowflake_time(snowflake).timestamp()
