"""The manual is held to the product."""

import ast
import doctest
import re

import pytest

from bot.demo.client import Entered, command_and_text, split
from bot.dispatch.cog import LINE, slash_commands
from bot.errors import Refusal
from bot.model import limits
from bot.options.parsing.reader import Unsure
from tests.reference import ROOT
from tests.shapes import KEYS, REGISTERED, is_for_pasting

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
STEP = re.compile(r"^(GM|Alice|Bob)> (.+)$", re.MULTILINE)
COMMAND = re.compile(r"`/([a-z ]+)`")
REFUSED = {"/check DC 15", "/check d20 >= 14"}
"""Lines that the manual shows as refused."""


def read(page):
    return page.read_text("utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if STEP.search(read(page))], ids=lambda page: page.name
)
@pytest.mark.parametrize("entered", Entered)
@pytest.mark.sampled(every=2)
async def test_a_pages_examples_play_as_one_game(game, page, entered):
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
            is_typed = entered is Entered.PASTED and not is_for_pasting(step)
            answer = await game.type(who, step, entered=Entered.TYPED if is_typed else entered)
        assert answer.title or answer.public, f"{step}: {answer.text}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_line_in_the_text_arrives_whole_and_is_understood(page):
    for line in re.findall(r"`(/[a-z]+(?: [^`]+)?)`", read(page)):
        if line in ("/gm", "/door", "/character"):
            continue
        name, text = command_and_text(line, KEYS)
        assert set(re.findall(r" ([a-z]+):", re.sub('".*"', "", line))) <= KEYS[name].keys(), line
        for entered in Entered if text else ():
            if entered is not Entered.PASTED or is_for_pasting(line):
                assert is_understood(split(line, REGISTERED, entered)) != (line in REFUSED), line


def is_understood(sent):
    """Whether a client sends it all, and the reader then runs it or asks about it."""
    options = slash_commands()[sent.command].extras["options"]
    first = next(iter(options.declared.values()))
    values = {first.name if name == LINE else name: text for name, text in sent.values.items()}
    assert not sent.lost
    assert first.name in values or not first.required
    try:
        options({name: text.replace("#gm-only", "<#1>") for name, text in values.items()})
    except Unsure:
        return True
    except Refusal:
        return False
    return True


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


def test_the_architecture_names_what_is_there():
    page = read(ROOT / "docs" / "architecture.md")
    placed = re.findall(r"`([\w.]+)`\s+in\s+`([\w/]+\.py)`", page)
    assert len(placed) > 20
    assert [(name, path) for name, path in placed if name not in defined_in(ROOT / path)] == []

    sources = [*ROOT.glob("bot/**/*.py"), *ROOT.glob("rules/**/*.py")]
    classes = set(re.findall(r"`([A-Z][a-z]\w*)`", page))
    assert classes - {name for source in sources for name in defined_in(source)} == set()


def defined_in(source):
    """The names that a file defines or assigns, with each method as `Class.method`."""
    names = set()
    for node in ast.parse(read(source)).body:
        match node:
            case ast.ClassDef(name=name, body=body):
                methods = [member.name for member in body if hasattr(member, "name")]
                names |= {name, *(f"{name}.{method}" for method in methods)}
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                names.add(name)
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                names.add(name)
    return names


async def test_the_gms_page_points_to_real_help(game):
    pointer = read(ROOT / "docs" / "gms.md").partition("ask `/help` about")[2]
    titles = [
        (await game.send(game.gm, "help", {"topic": topic})).title
        for topic in re.findall(r"`([a-z ]+)`", pointer)
    ]
    wanted = "Finds, Panel, Reveal, Delivery, The party, Seats, Searches, Starting over"
    assert ", ".join(titles) == wanted


async def test_the_command_reference_is_the_real_tree(game):
    rows = re.findall(r"^\| (`/.+?) \|([^|]*)\|", read(ROOT / "docs" / "commands.md"), re.MULTILINE)
    documented = {}
    for commands, cell in rows:
        borrowed = [key for other in COMMAND.findall(cell) for key in documented[other]]
        keys = [*dict.fromkeys(borrowed), *re.findall(r"`(\w+)`", cell)]
        documented |= dict.fromkeys(COMMAND.findall(commands), keys)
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
