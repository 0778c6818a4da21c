"""Where a `/force` spends its time. `main` is the program, with a stopwatch at each step."""

import json
import sqlite3
from collections import defaultdict
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import aiohttp
from discord.state import ConnectionState

from bot import cli
from bot.dispatch.dispatcher import Dispatcher
from bot.dispatch.request import Request
from bot.store import Database
from tests.bench.wire import FLOOR, bot, force, in_turns

REPORT = "phases.json"
# Each begins when its function is called, and ends when the next begins.
STEPS = {
    "discord.py finds the command": (ConnectionState, "parse_interaction_create"),
    "reading the options": (Dispatcher, "serve"),
    "handing over to the database thread": (Request, "write"),
    "the rules, and SQL": (Database, "_transact"),
}
COMMIT, BACK, SENT = "the commit, with the card drawn meanwhile", "handing back", "sent"


def main():
    marks = []

    def marked(step, function):
        def call(*args, **kwargs):
            marks.append((step, perf_counter()))
            return function(*args, **kwargs)

        return call

    class Connection(sqlite3.Connection):
        commit = marked(COMMIT, sqlite3.Connection.commit)
        rollback = marked(BACK, sqlite3.Connection.rollback)

    for step, (owner, name) in (STEPS | {SENT: (aiohttp.ClientSession, "request")}).items():
        function = getattr(owner, name)
        setattr(owner, name, marked(step, function))
    sqlite3.connect = partial(sqlite3.connect, factory=Connection)
    try:
        return cli.main()
    finally:
        spans = defaultdict(list)
        for (step, began), (_, ended) in pairwise(marks):
            spans[step].append(1000 * (ended - began))
        Path(REPORT).write_text(json.dumps({s: median(spans[s]) for s in (*STEPS, COMMIT, BACK)}))


async def run(rounds=60):
    with TemporaryDirectory() as scratch:
        report = Path(scratch, REPORT)
        async with bot(FLOOR) as floor, bot(__name__, Path(scratch)) as crowbar:
            least, ours = await in_turns([floor, crowbar], force, rounds)
        steps = json.loads(report.read_text())
    print(f"a /force of {ours:.2f} ms, against the floor's {least:.2f} ms:")
    for step, spent in (steps | {"sending, and the stand-in": ours - sum(steps.values())}).items():
        print(f"  {spent:.2f} ms, {spent / ours:.0%}: {step}")
