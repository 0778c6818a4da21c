import asyncio
import io
import re
import subprocess
from types import SimpleNamespace

import aiohttp
import pytest
from discord import AppCommandOptionType

from bot.demo.client import Entered, Mistyped, finish_command, split
from bot.demo.driver import Driver
from bot.demo.terminal import Terminal
from tests.demo.live_cards import add_live_cards
from tests.demo.sample_forms import add_forms
from tests.game import HEAVY
from tests.wire.stand_in import environment, launcher

DEMO = [*launcher(port=0), "demo", "--seed", "5"]


def known(*names, required=False):
    text = AppCommandOptionType.string
    return {
        name: SimpleNamespace(display_name=name, type=text, required=required and name == names[0])
        for name in names
    }


SHAPES = {
    "loose": known("st", "lock"),
    "check": known("target", "label", required=True),
    "door show": known("line"),
}


@pytest.mark.parametrize(
    ("line", "entered", "values", "lost"),
    [
        ("/loose 20 heavy", Entered.TYPED, {}, "20 heavy"),
        ("/loose 20 lock:heavy st:9", Entered.TYPED, {"lock": "heavy st:9"}, "20"),
        ("/loose st:20 lock:heavy", Entered.PASTED, {"st": "20", "lock": "heavy"}, ""),
        ("/check 12 label:Climb", Entered.TYPED, {"target": "12 label:Climb"}, ""),
        ("/check 12 label:Climb", Entered.ON_A_PHONE, {"label": "Climb"}, "12"),
        ("/check 12 Climb", Entered.ON_A_PHONE, {"target": "12 Climb"}, ""),
        ("/check target:9 Label:a target:8", Entered.PASTED, {"target": "9 Label:a target:8"}, ""),
        ("/Door show name:Crypt lock:heavy", Entered.PASTED, {"line": "name:Crypt lock:heavy"}, ""),
        ("/door show line:Crypt", Entered.PASTED, {"line": "Crypt"}, ""),
    ],
)
def test_a_line_is_split_as_discord_splits_it(line, entered, values, lost):
    assert split(line, SHAPES, entered)[1:] == (values, lost)


def test_what_a_client_would_not_send():
    with pytest.raises(Mistyped, match="as chat"):
        split("/check 12", SHAPES, Entered.PASTED)
    with pytest.raises(Mistyped, match="/door show"):
        split("/door", SHAPES)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("/froce 12", "mean /force"),
        ("/door", "one of: /door show"),
        ("hi all", "not read chat"),
        ("/fo", "one of: /force, /forget"),
        ("/door x", "one of: /door show"),
    ],
)
def test_a_line_that_is_no_command_gets_advice(line, advice):
    with pytest.raises(Mistyped, match=advice):
        split(line, {"force": [], "forget": [], "door show": []})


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
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join([*blanks, "/blanks", ""])))
    await Terminal(Driver(game.table)).play(None)
    assert submitted == [{"name": "Crypt", "note": "", "lock": ["heavy"], "metal": True}]
    screen = capsys.readouterr().out
    for said in ("What players call it", "must be one of", "Enter keeps Light", "was not sent"):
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


def test_a_command_cut_short_is_finished_only_if_one_fits():
    commands = ["status", "roll", "rest", "door show", "door shut", "gm reset", "gm claim"]
    meant = {"/sta": "/status", "/Door  sho": "/door show", "/cla": "/gm claim", "/res": "/rest"}
    meant |= dict.fromkeys(["/status", "/door sh", "/", "sta", "/roll 3d6", "/x"])
    assert {line: finish_command(line, commands) for line in meant} == meant


async def test_the_terminal_shows_edits_alerts_and_menus(game, monkeypatch, capsys):
    await add_live_cards(game.table)
    steps = {
        "GM> /watch": ["Heard 0", "Ways out", "[1] North arch", "[2] South stair"],
        "Alice> /tally": ["0 knocks", "[3] Knock"],
        "3": ["1 knocks", "edited in place", "[3] Knock"],
        "3 ": ["2 knocks"],
        "as gm": ["Heard 2", "2 knocks", "Something wakes"],
        "2": ["Went s"],
        "north": ["Went n"],
        "[Drop]": ["2 knocks", "Silence falls"],
        "3  ": ["That button is gone"],
        "/sta": ["Only GM can see this"],
    }
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(steps)))
    await Terminal(Driver(game.table)).play(None)
    _, *screens, _ = re.split(r"^(?:Alice|GM)> ", capsys.readouterr().out, flags=re.MULTILINE)
    for (line, shown), screen in zip(steps.items(), screens, strict=True):
        assert [each for each in shown if each not in screen] == [], (line, screen)
    assert not re.search("Heard|wakes", "".join(screens[1:4]))


async def test_the_tests_own_game_follows_edits_and_menus(game):
    await add_live_cards(game.table)
    panel, card = await game.type(game.gm, "/watch"), await game.type(game.alice, "/tally")
    for count in (1, 2):
        edited = await game.press(game.bob, card, "Knock")
        assert (edited.id, edited.edited, f"{count} knocks" in edited.text) == (card.id, True, True)
    assert ("Heard 0" in panel.text, "Heard 2" in game.now(panel).text) == (True, True)
    assert "1 knocks" in (await game.press_stale(game.bob, card, "Knock")).text
    assert list(panel.menu) == ["North arch", "South stair"]
    assert "Went s" in (await game.choose(game.gm, panel, "South")).text
    await game.press(game.bob, card, "Drop")
    assert (game.now(panel), game.now(card).buttons) == (None, {})
