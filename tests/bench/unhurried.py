"""The program with no rate limit, so that six players can make 1,000 rolls."""

from bot import cli


def main():
    cli.RATE_LIMIT = None
    return cli.main()
