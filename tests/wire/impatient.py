"""The program, made to defer at once and to outwait any lock."""

from bot import cli
from bot.dispatch import throttling
from bot.store import schema


def main():
    throttling.PATIENCE, schema.BUSY_SECONDS = 0, 60
    return cli.main()
