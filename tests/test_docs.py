"""The manual is held to the product."""

import doctest
import re

import pytest

from bot.demo.lines import command_and_text
from bot.model import limits
from tests.reference import ROOT
from tests.shapes import KEYS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
STEP = re.compile(r"^(GM|Alice|Bob)> (.+)$", re.MULTILINE)


def read(page):
    return page.read_text("utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if STEP.search(read(page))], ids=lambda page: page.name
)
async def test_a_pages_examples_play_as_one_game(game, page):
    game.dice.randint = lambda low, high: 60 if high == 100 else min(high, 5)
    for name, step in STEP.findall(read(page)):
        who = game.table.people[name.lower()]
        if step.startswith("["):
            label = step.strip("[]")
            cards = (card for card in reversed(game.seen_by(who)))
            card = next(
                card for card in cards if any(each.startswith(label) for each in card.buttons)
            )
            answer = await game.press(who, card, label)
        else:
            answer = await game.type(who, step)
        assert answer.title or answer.public, f"{step}: {answer.text}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
async def test_every_command_and_option_named_exists(game, page):
    text, commands = read(page), KEYS
    for line in re.findall(r"`(/[a-z]+(?: [^`]+)?)`", text):
        if line not in ("/gm", "/door", "/character"):
            name, _ = command_and_text(line, commands)
            assert set(re.findall(r" ([a-z]+):", line)) <= commands[name].keys(), line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)$", read(target).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_source_file_named_exists(page):
    named = re.findall(r"`((?:bot|rules|tests)/[\w/.]*)`", read(page))
    assert [each for each in named if not (ROOT / each).exists()] == []


async def test_the_command_reference_is_the_real_tree(game):
    rows = re.findall(
        r"^\| `/([a-z ]+)` \|([^|]*)\|", read(ROOT / "docs" / "commands.md"), re.MULTILINE
    )
    documented = {name: re.findall(r"`(\w+)`", options) for name, options in rows}
    assert documented == {name: list(options) for name, options in KEYS.items()}


def test_the_limits_are_the_real_ones():
    page = read(ROOT / "docs" / "commands.md")
    for phrase in (
        f"targets to {limits.ST:,}; other stats and modifiers ±{limits.STAT:,}",
        f"Names of {limits.NAME} characters, labels of {limits.LABEL} and notes of {limits.NOTE:,}",
        f"| {limits.CHARACTERS} saved characters",
        f"| {limits.DOORS:,} prepared doors and {limits.SECRETS:,} secrets",
        f"with {limits.DUNGEON_BYTES >> 20} MiB of text",
        f"| Each room | {limits.IN_A_ROOM} doors",
        f"| {limits.SKILLS:,} skills and {limits.ATTACKS} attacks",
        f"| {limits.SHEET_BYTES >> 20} MiB; {limits.SHEET_DEPTH} levels deep",
        f"; {limits.SHEET_ELEMENTS:,} elements",
        f"{limits.READER_BYTES >> 20} MiB of memory",
        f"| {limits.AT_ONCE} characters at once",
        f"buttons for {limits.DOORS_WITH_BUTTONS} doors",
        f"the first {limits.LISTED} people",
        f"The first {limits.SUGGESTED_LETTERS:,} letters",
        f"has {limits.LOG_PAGES:,} pages",
        f"Until {limits.RECENT_DOORS:,} doors",
    ):
        assert phrase in page


def test_the_library_examples():
    failed, attempted = doctest.testfile(
        str(ROOT / "docs" / "rules.md"), module_relative=False, encoding="utf-8"
    )
    assert (failed, attempted > 0) == (0, True)


def test_every_setting_is_documented():
    settings = set(re.findall(r'setting\("(\w+)"\)', read(ROOT / "bot/host/config.py")))
    assert set(re.findall(r"^#?(\w+)=", read(ROOT / ".env.example"), re.MULTILINE)) == settings
    assert (
        set(re.findall(r"^\| `([A-Z_]+)`", read(ROOT / "docs" / "hosting.md"), re.MULTILINE))
        == settings
    )
