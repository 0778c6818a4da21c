import asyncio
import io
import re
import subprocess

import aiohttp
import pytest

from bot.demo.lines import Mistyped, split
from bot.demo.stage import Stage
from bot.demo.terminal import Terminal
from tests.demo.every_blank import add_forms
from tests.game import HEAVY
from tests.wire.stand_in import environment, launcher

DEMO = [*launcher(port=0), "demo", "--seed", "5"]


def test_a_line_is_split_as_discord_splits_it():
    commands = {"force": ["st", "skill", "crowbar", "lock"], "door show": ["name"]}
    assert split(HEAVY, commands) == (
        "force",
        {"st": "20", "skill": "+1 crowbar", "lock": "heavy"},
        "",
    )
    assert split("/force crowbar st:9 Lock:x st:8", commands) == (
        "force",
        {"st": "9 Lock:x st:8"},
        "crowbar",
    )
    assert split("/door show Iron  Gate", commands) == ("door show", {"name": "Iron  Gate"}, "")


@pytest.mark.parametrize(
    ("line", "advice"),
    [("/froce 12", "mean /force"), ("/door", "one of: /door show"), ("hi all", "not read chat")],
)
def test_a_line_that_is_no_command_gets_advice(line, advice):
    with pytest.raises(Mistyped, match=advice):
        split(line, {"force": [], "door show": []})


def test_playing_from_a_pipe(tmp_path):
    lines = [HEAVY, "1", "/nonsense", "999", "as gm", "/roll 2d1+775 hidden", "as bob", "/log"]
    done = subprocess.run(
        DEMO,
        input="\n".join(lines),
        cwd=tmp_path,
        env=environment(tmp_path, PYTHONUTF8="1"),
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=True,
    )
    assert not done.stderr
    alice, gm, bob = re.split(r"> as \w+", done.stdout)
    assert re.search(r"8 \(25.9%\).*7 \(16.2%\).*No such command", alice, re.DOTALL)
    assert ("777" in gm, "777" in bob, "775" in bob) == (True, False, False)
    assert not list(tmp_path.iterdir())


async def test_the_terminal_asks_for_each_kind_of_blank(game, monkeypatch, capsys):
    submitted = await add_forms(game.table)
    blanks = ["/blanks", "Crypt", "-", "huge", "heavy", "y"]
    groups = ["GM> /groups", "", "angry"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join([*blanks, *groups, "/blanks", ""])))
    await Terminal(Stage(game.table)).play(None)
    assert submitted == [
        {"name": "Crypt", "note": "", "lock": ["heavy"], "metal": True},
        {"tools": ["ram"], "mood": "angry"},
    ]
    screen = capsys.readouterr().out
    for said in ("Say what the door", "must be one of", "Enter keeps A ram", "was not sent"):
        assert said in screen


async def test_the_terminal_and_the_page_share_one_table(tmp_path):
    pipe = asyncio.subprocess.PIPE
    demo = await asyncio.create_subprocess_exec(
        *DEMO,
        "--web",
        cwd=tmp_path,
        env=environment(tmp_path),
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
    )
    try:
        async with asyncio.timeout(120), aiohttp.ClientSession() as client:
            await demo.stdout.readuntil(b"browser: ")
            address = (await demo.stdout.readline()).decode().strip()
            async with client.ws_connect(f"{address}news") as news:
                assert "8 (25.9%)" not in await news.receive_str()
                demo.stdin.write(f"{HEAVY}\n".encode())
                assert "8 (25.9%)" in await news.receive_str()
                _, errors = await demo.communicate(b"quit\n")
        assert (demo.returncode, errors) == (0, b"")
    finally:
        if demo.returncode is None:
            demo.kill()
            await demo.wait()
