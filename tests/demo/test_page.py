"""The page in Chromium, mostly by keyboard."""

import json
import shutil
import time
from contextlib import asynccontextmanager

import pytest

from tests.demo.live_cards import add_live_cards
from tests.demo.sample_forms import add_forms
from tests.game import HEAVY
from tests.reference import ROOT
from tests.sheets.samples import sheet

playwright_api = pytest.importorskip("playwright.async_api", reason="it is in the dev extra")
async_playwright, expect = playwright_api.async_playwright, playwright_api.expect

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
WIDE, PHONE = 1280, 360

pytestmark = [
    pytest.mark.skipif(CHROMIUM is None, reason="no chromium on PATH"),
    pytest.mark.sampled(every=4),
]
expect.set_options(timeout=20_000)


class Visitor:
    def __init__(self, page):
        self.page, self.keys = page, page.keyboard

    def newest(self, who):
        return self.page.locator(f"#{who} .feed:visible .message").last

    async def say(self, line):
        await self.keys.insert_text(line)
        await self.keys.press("Enter")

    async def reach(self, target, key="Tab"):
        element = await target.element_handle()
        for _ in range(40):
            if await element.evaluate("node => node === document.activeElement"):
                return
            await self.keys.press(key)
        pytest.fail(f"{key} does not reach {target}")

    async def press(self, within, name, key="Tab"):
        await self.reach(within.get_by_role("button", name=name), key)
        await self.keys.press("Enter")

    async def tap(self, target, at):
        """Click with the mouse at a given time, however slow the machine is."""
        await target.scroll_into_view_if_needed()
        box, chromium = (
            await target.bounding_box(),
            await self.page.context.new_cdp_session(self.page),
        )
        where = {
            "x": box["x"] + 9,
            "y": box["y"] + 9,
            "button": "left",
            "clickCount": 1,
            "timestamp": at,
        }
        for kind in ("mousePressed", "mouseReleased"):
            await chromium.send("Input.dispatchMouseEvent", {"type": kind, **where})

    async def become(self, name):
        await self.press(self.page.locator("#people"), name, "Shift+Tab")

    async def sees(self, who, text):
        """In the newest message, and on the screen with no scrolling."""
        await expect(self.newest(who)).to_contain_text(text)
        await expect(self.newest(who).get_by_text(text).first).to_be_in_viewport()


@asynccontextmanager
async def visit(address, width):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        page = await browser.new_page(viewport={"width": width, "height": 720})
        faults = []
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda entry: entry.type == "error" and faults.append(entry.text))
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        await page.goto(address)
        await expect(page.get_by_label("Type as Alice")).to_be_focused()
        yield Visitor(page)
        assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert not faults


@pytest.mark.parametrize("width", [WIDE, PHONE])
@pytest.mark.slow
async def test_a_newcomers_first_five_minutes(address, width, tmp_path):
    assert f"`{HEAVY}`" in (ROOT / "README.md").read_text("utf-8")
    async with visit(address, width) as you:
        page, keys = you.page, you.keys
        await expect(page.locator("#gm")).to_be_visible(visible=width == WIDE)

        await keys.type("/force ")
        await expect(page.get_by_role("option").first).to_contain_text("Such as")
        await keys.type(HEAVY.removeprefix("/force "))
        await keys.press("Enter")
        await you.sees("alice", "8 (25.9%)")
        tops = (
            await you.newest("alice").locator("dl").evaluate_all("all => all.map(e => e.offsetTop)")
        )
        assert (tops[0] == tops[1]) == (width == WIDE)

        await you.press(you.newest("alice"), "Try again", "Shift+Tab")
        await you.sees("alice", "7 (16.2%)")

        await you.become("Bob")
        await you.press(you.newest("bob"), "Try again", "Shift+Tab")
        await expect(page.get_by_role("dialog").locator("[name=st]")).to_be_focused()
        await you.say("24")
        await you.sees("bob", "ST 24")

        (path := tmp_path / "hero.gcs").write_text(json.dumps(sheet()))
        await keys.type("/")  # From wherever the focus is.
        async with page.expect_file_chooser() as asked:
            await you.say("character import")
        await (await asked.value).set_files(path)
        await you.sees("bob", "Hero")

        await you.say("/roll 2d1+775 hidden")
        await you.sees("bob", "GM view")
        await you.become("GM")
        await you.press(you.newest("gm"), "GM view", "Shift+Tab")
        await you.sees("gm", "777")
        await expect(you.newest("gm")).to_contain_text("Only you can see this")

        await page.reload()
        await expect(page.get_by_label("Type as GM")).to_be_focused()
        await you.sees("gm", "777")
        for player in ("alice", "bob"):
            assert "777" not in await page.locator(f"#{player}").text_content()

        await you.say("/log export:yes")
        await you.reach(page.locator("#gm .file a"), "Shift+Tab")
        async with page.expect_download() as download:
            await keys.press("Enter")
        assert "777" in (await (await download.value).path()).read_text("utf-8")


async def test_importing_the_example_dungeon(game, address):
    before = (await game.type(game.gm, "/door list")).text
    async with visit(address, PHONE) as you:
        await you.say("example")
        await you.sees("gm", "file:example.csv")
        assert (await game.type(game.gm, "/door list")).text != before

        await you.page.set_viewport_size({"width": WIDE, "height": 720})
        gms_pane = you.page.locator("#gm")
        await you.reach(gms_pane.get_by_role("button", name="Show a door"), "Shift+Tab")
        await you.press(gms_pane, "Load the example dungeon", "ArrowRight")
        await expect(you.page.locator("#gm").get_by_text("file:example.csv")).to_have_count(2)
        await expect(you.page.locator("#alice").get_by_text("example.csv")).to_have_count(0)


async def test_a_paste_is_noticed_and_a_file_brings_its_own_command(address, tmp_path):
    async with visit(address, WIDE) as you:
        page = you.page
        box = page.get_by_label("Type as Alice")
        await box.fill("/roll 2d1+5 axe")
        for key in ("ControlOrMeta+a", "ControlOrMeta+x", "ControlOrMeta+v", "Enter"):
            await you.keys.press(key)
        await expect(page.locator("#alice").get_by_role("status")).to_contain_text("as chat")
        await you.keys.press("Enter")
        await you.sees("alice", "axe")

        for name, command in (("hero.gcs", "/character import"), ("map.json", "/door import")):
            (path := tmp_path / name).write_text("{}")
            await box.fill("")
            await page.locator("#alice input[type=file]").set_input_files(path)
            await expect(box).to_have_value(command)


MARKDOWN = [
    (r"**a *b*** ~~c~~ __d__", "<strong>a <em>b</em></strong> <s>c</s> <u>d</u>"),
    (r"\*\*a\*\* \<b\> 2*3 a_b_c \\", "**a** &lt;b&gt; 2*3 a_b_c \\"),
    (r"**a\*\***", "<strong>a**</strong>"),
    ("## A\n-# b\nc # d", '<div class="heading h2">A</div><small>b</small>c # d'),
    ("`**a**`\n```text\n<i>\n```b", "<code>**a**</code>\n<pre>&lt;i&gt;</pre>b"),
    ("> a\n- b\n- c", "<blockquote>a</blockquote><ul><li>b</li><li>c</li></ul>"),
    ("<img src=x> [a](javascript:b)", "&lt;img src=x&gt; [a](javascript:b)"),
]


async def test_markdown_suggestions_forms_pasted_steps_and_dms(game, address):
    submitted = await add_forms(game.table)
    async with visit(address, WIDE) as you:
        page, keys, box = you.page, you.keys, you.page.get_by_label("Type as Alice")
        drawn = await page.evaluate(
            """async (sources) => {
                const { markdown } = await import("/markdown.js");
                const { el } = await import("/dom.js");
                return sources.map((source) => el("p", {}, markdown(source)).innerHTML);
            }""",
            [source for source, _ in MARKDOWN],
        )
        assert drawn == [html for _, html in MARKDOWN]

        now = int(time.time())
        mentions = [game.bob, game.guild.default_role, game.channel]
        said = f"{' '.join(each.mention for each in mentions)} </door show:1> <t:{now - 7200}:R>"
        await game.env.bot.get_channel(game.channel.id).send(said)
        await you.say("/roll 1d6 label:<b>**bold**</b>")
        await you.sees("alice", "<b>**bold**</b>")
        await expect(page.locator("#alice .content").last).to_have_text(
            "@Bob @everyone #dungeon /door show 2 hours ago"
        )
        await you.press(page.locator("#alice"), "/door show", "Shift+Tab")
        await expect(box).to_have_value("/door show ")

        await keys.press("ControlOrMeta+a")
        await keys.press("Delete")
        await expect(page.get_by_role("option")).to_have_count(len(game.table.commands))
        await keys.press("ArrowUp")
        await expect(box).to_have_value("/blanks ")
        await keys.press("Enter")  # This takes the suggestion, and the next sends it.
        await expect(box).to_have_value("/blanks ")
        await keys.press("Enter")
        await expect(page.get_by_role("dialog")).to_be_visible()
        await keys.press("Escape")
        await box.focus()

        await keys.insert_text("/bla")
        await expect(page.get_by_role("option")).to_have_count(1)
        await keys.press("Tab")
        await keys.press("Enter")
        await expect(page.get_by_role("dialog")).to_contain_text("What players call it")
        for key in ("C", "Tab", "Tab", "ArrowDown", "Tab", "Space", "Enter"):
            await keys.press(key)
        await you.sees("alice", "Every blank")

        await you.say("GM> /gm settings delivery:dm\nBob> /roll 2d1+775 hidden\n/froce")
        await expect(page.locator("#bob").get_by_role("status")).to_contain_text("mean /force")
        await expect(page.get_by_label("Type as Bob")).to_have_value("/froce")
        await you.press(page.locator("#gm"), "DMs")
        await you.sees("gm", "777")
    assert submitted == [{"name": "C", "note": "Ghouls", "lock": ["heavy"], "metal": True}]


async def test_a_live_card_stands_beside_a_private_one_that_follows_it(game, address):
    await add_live_cards(game.table)
    async with visit(address, WIDE) as you:
        alice, gm = (you.page.locator(f"#{who} .feed:visible") for who in ("alice", "gm"))
        await you.say("GM> /watch\nAlice> /roll 3d6\n/roll 3d6\n/tally")
        await you.sees("alice", "0 knocks")
        messages = await alice.locator(".message").count()
        await expect(gm.get_by_text("Heard 0")).not_to_be_in_viewport()

        await you.press(you.newest("alice"), "Knock", "Shift+Tab")
        await you.sees("alice", "1 knocks")
        await expect(you.newest("alice")).to_contain_text("(edited)")
        await expect(you.newest("alice")).to_contain_text("Alice used /tally")
        await expect(gm.get_by_text("Heard 1")).to_be_in_viewport()
        await you.press(you.newest("alice"), "Knock")
        await you.sees("gm", "Something wakes")
        await expect(alice.locator(".message")).to_have_count(messages)

        await gm.get_by_text("Ways out").click()
        await gm.get_by_role("button", name="South stair").click()
        await expect(gm.get_by_text("Went s")).to_be_in_viewport()
        await you.page.get_by_label("Type as Alice").focus()
        await you.say("[Drop]")
        await you.sees("alice", "Silence falls")
        await expect(gm.get_by_text("Went s")).to_have_count(0)
        await expect(alice.get_by_role("button", name="Knock")).to_have_count(0)


async def test_the_panel_keeps_its_news_in_sight_beside_the_doors_card(game, address):
    game.dice.randint = lambda low, high: min(high, 2)
    async with visit(address, WIDE) as you:
        alice, gm = (you.page.locator(f"#{who} .feed:visible") for who in ("alice", "gm"))
        await you.say("GM> /gm panel\nexample")
        await gm.locator("summary", has_text="Rooms").click()
        await gm.locator(".choices").get_by_role("button", name="Kitchen").click()
        await you.sees("alice", "The range is lit")

        await you.page.get_by_label("Type as Alice").focus()
        await you.say("/character set name:Wren per:12\n[Pantry door]\n[Listen]")
        await you.sees("alice", "listens at it")
        await expect(gm.get_by_role("button", name="Tell the table")).to_be_in_viewport()
        await expect(alice.get_by_text("licking a spoon")).to_have_count(0)


async def test_a_double_tap_counts_once_and_enter_finishes_a_command(game, address):
    await add_live_cards(game.table)
    async with visit(address, PHONE) as you:
        box, card = you.page.get_by_label("Type as Alice"), you.newest("alice")
        await you.say("/tal")
        await expect(box).to_have_value("/tally ")
        await you.keys.press("Enter")
        await you.sees("alice", "0 knocks")

        start = time.time()
        await you.tap(card.get_by_role("button", name="Knock"), start)
        await you.sees("alice", "1 knocks")
        await you.tap(card.get_by_role("button", name="Drop"), start + 0.2)
        await you.tap(card.get_by_role("button", name="Knock"), start + 0.7)
        await you.sees("alice", "2 knocks")

        await box.fill("/help hid")
        await expect(you.page.get_by_role("option").first).to_contain_text("hidden")
        await you.keys.press("ArrowDown")
        taken = await box.input_value()
        await you.keys.press("Enter")
        await expect(box).to_have_value(taken)
    assert "2 knocks" in game.seen_by(game.alice)[-1].text
