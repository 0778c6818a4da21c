"""python -m tests.bench [--small] [--against COMMIT] [PART ...]"""

import argparse
import asyncio
import compileall
import os
import platform
import sqlite3
from pathlib import Path

from tests.bench import dice, dungeon, fairness, neighbour, overload, phases, release, sheets, wire

# Each part's function, and the arguments of a small run.
PARTS = {
    "dice": (dice.run, {"rounds": 1}),
    "sheets": (sheets.run, {}),
    "release": (release.run, {"turns": 3, "burst": 10, "bursts": 2}),
    "round-trip": (wire.round_trip, {"rounds": 1}),
    "try-again": (wire.try_again, {"tables": 20, "rounds": 1, "each": 10}),
    "phases": (phases.run, {"rounds": 1}),
    "burst": (wire.burst, {"bursts": 1, "size": 20}),
    "overload": (overload.run, {"at_once": 20, "rounds": 1}),
    "exports": (overload.exports, {"doublings": 3}),
    "imports": (overload.imports, {"floods": [2]}),
    "dungeon": (dungeon.run, {"size": 20, "rounds": 1}),
    "fairness": (fairness.run, {"tables": [fairness.full], "values": 0}),
    "neighbour": (neighbour.run, {"at_once": 1}),
    "scale": (wire.scale, {"rolls": 30, "copies": 19, "rounds": 1}),
    "memory": (wire.memory, {"visits": 100}),
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--small", action="store_true", help="only show that each part runs")
    parser.add_argument(
        "--against", default=release.LAST_RELEASE, metavar="COMMIT", help="for the part `release`"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"No such part: {', '.join(unknown)}. Choose from {', '.join(PARTS)}.")
    print(
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, "
        f"{os.cpu_count()} {platform.machine()} cores"
    )
    for package in ("bot", "rules"):  # As installing does. Compiling at each start costs memory.
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    for name in arguments.parts or PARTS:
        run, small = PARTS[name]
        options = dict(small) if arguments.small else {}
        if run is release.run:
            options["revision"] = arguments.against
        if work := run(**options):
            asyncio.run(work)


if __name__ == "__main__":
    main()
