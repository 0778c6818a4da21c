"""The program with its rate limit's window shut, so that six players can make 1,000 rolls."""

from functools import partial

from bot import cli


def main():
    cli.RateLimit = partial(cli.RateLimit, seconds=0)
    return cli.main()
