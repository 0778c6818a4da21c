"""The program, which is sent a Ctrl+C just as it closes its database."""

import signal

from bot import cli
from bot.store import Database


def main():
    close = Database.close

    def interrupted(database):
        signal.raise_signal(signal.SIGINT)
        close(database)

    Database.close = interrupted
    return cli.main()
