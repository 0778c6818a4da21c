"""The program, bound by file modes even when the tests run as root."""

import os

from bot import cli
from bot.store import schema

NOBODY = 65534


def main():
    scripts = schema.migrations()  # Nobody may be unable to read the source.
    schema.migrations = lambda: scripts
    if os.getuid() == 0:
        os.setuid(NOBODY)
    return cli.main()
