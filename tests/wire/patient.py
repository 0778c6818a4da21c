"""The program, made to outwait any lock, and with dice that leave a strong door shut."""

from bot.store import schema
from tests.wire import unlucky


def main():
    schema.BUSY_SECONDS = 60
    return unlucky.main()
