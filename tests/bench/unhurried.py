"""The program with its rate limit's window shut, so that six players can make 1,000 rolls."""

from functools import partial

from bot import cli
from bot.dispatch import throttling


def main():
    throttling.RateLimit = partial(throttling.RateLimit, seconds=0)
    return cli.main()
