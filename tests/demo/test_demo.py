import asyncio
import re
import shutil
import subprocess

import pytest
from playwright.async_api import async_playwright

from bot.demo.lines import split
from tests.game import HEAVY
from tests.wire.stand_in import environment, launcher

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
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


def test_playing_from_a_pipe(tmp_path):
    lines = [
        HEAVY,
        "1",
        "/nonsense",
        "999",
        "as gm",
        "/roll 2d1+40 hidden",
        "as bob",
        "my turn",
        "30",
        "",
        "",
        "yes",
        "",
        "/log",
    ]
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
    assert ("42" in gm, "2d1+40" in bob, "17 (98.1%)" in bob) == (True, False, True)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(CHROMIUM is None, reason="no chromium on PATH")
async def test_pressing_a_button_on_the_page(tmp_path):
    pipe = asyncio.subprocess.PIPE
    demo = await asyncio.create_subprocess_exec(
        *DEMO,
        "--web",
        cwd=tmp_path,
        env=environment(tmp_path, PYTHONUNBUFFERED="1"),
        stdin=pipe,
        stdout=pipe,
    )
    try:
        async with asyncio.timeout(120), async_playwright() as playwright:
            demo.stdin.write(f"{HEAVY}\n".encode())
            screen = (await demo.stdout.readuntil(b"Leave it")).decode()
            browser = await playwright.chromium.launch(executable_path=CHROMIUM)
            page = await browser.new_page()
            await page.goto(re.search(r"http://127\.0\.0\.1:\S+", screen)[0])
            await page.get_by_role("button", name="Try again").click()
            await page.get_by_text("7 (16.2%)").first.wait_for()
            assert await page.get_by_role("button", name="Try again (−2, 1 FP)").count() == 1
            await browser.close()
            demo.stdin.write(b"quit\n")
            assert await demo.wait() == 0
    finally:
        if demo.returncode is None:
            demo.kill()
            await demo.wait()
