"""Whatever is typed, the answer fits Discord and users' text stays text."""

import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.text import escape, length, quote, tidy
from tests.reference import cases
from tests.shapes import KEYS, REGISTERED

MARKDOWN = MarkdownIt("gfm-like")
NASTY = [
    "**",
    "_",
    "~~",
    "||",
    "`",
    "```",
    "\\",
    "[a](https://b.c)",
    "<@1>",
    "@everyone",
    "# ",
    "- ",
    "> ",
    "1. ",
    ":x:",
    "😀",
    "\n",
    "'; DROP TABLE doors; --",
    "a",
]
TEXT = st.lists(st.sampled_from(NASTY), min_size=1, max_size=8).map("".join).filter(tidy)


def rendered(markdown):
    """The plain text that Markdown comes to, with any formatting named where it happens."""
    blocks = [token for token in MARKDOWN.parse(markdown) if not token.type.startswith("paragraph")]
    tokens = [child for block in blocks for child in block.children or [block]]
    return "".join(token.content if token.type == "text" else f"<{token.type}>" for token in tokens)


@given(TEXT)
def test_escaped_text_renders_literally(text):
    text = text.replace("b.c", "b")  # A bare domain is a link to this parser, and not to Discord.
    assert rendered(escape(text)) == tidy(text)
    assert rendered(f"**a {escape(text, 9)} z**").endswith(" z<strong_close>")
    assert rendered(quote(text)) == "<code_inline>"
    assert not re.search(r"(?<!\\)(\|\||<@|@everyone|://)", escape(text))


def assert_fits(message):
    assert length(message.content) <= 2000
    for embed in message.embeds:
        parts = [
            (embed.title, 256),
            (embed.description, 4096),
            (embed.footer.text, 2048),
            (embed.author.name, 256),
        ]
        parts += [
            pair for field in embed.fields for pair in ((field.name, 256), (field.value, 1024))
        ]
        assert all(length(text or "") <= most for text, most in parts)
        assert sum(length(text or "") for text, _ in parts) <= 6000


@pytest.mark.parametrize(("typed", "reading", "lowest", "highest", "label"), cases("dice"))
async def test_the_dice_cases_through_the_cog(game, typed, reading, lowest, highest, label):
    action = game.send(game.alice, "roll", {"dice": typed})
    if reading.startswith("refused"):
        await game.refused(action)
        return
    card = await action
    field = "Dice showing 8 or more" if reading.startswith("count") else "Total"
    assert int(lowest) <= card.numbers(field)[0] <= int(highest)
    assert not label or rendered(card.description.splitlines()[0]) == label


@pytest.mark.parametrize(
    ("dice", "total"),
    [
        ("1000d1000000", 10**9),
        ("20#50d1000000", 5 * 10**7),
        ("1000d6kh1", 6),
        ("20#" + "+".join(["1d999999"] * 50), 49_999_950),
        ("20#1d9*" + "1" * 30, 10**30 - 1),
    ],
    ids=lambda value: str(value)[:14],
)
async def test_long_output_is_shortened_with_totals_intact(game, dice, total):
    game.dice.fallback = 10**6
    card = await game.send(game.alice, "roll", {"dice": dice, "label": "*" * 200})
    assert_fits(card.message)
    assert card.fields["Total"].split(", ") == [str(total)] * (20 if "#" in dice else 1)


async def test_each_die_is_shown_and_anyone_may_roll_again(game):
    asked = await game.type(game.alice, "/roll 4d6kh3+2d10>=8 axe")
    (card,) = (await game.press(game.alice, asked, "Count", dice=[1, 6, 3, 4, 9, 2])).public
    assert (
        card.description
        == "axe\n`4d6kh3+2d10>=8`\n`4d6kh3` (~~1~~, 6, 3, 4) · `2d10>=8` (**9**, 2)"
    )
    again = await game.press(game.bob, card, "Roll again")
    assert (card.numbers("Total"), again.numbers("Total"), again.title) == (
        (14,),
        (15,),
        "Bob rolls 15",
    )


@pytest.mark.parametrize("mark", ["*", "😀", "\\"])
async def test_the_longest_texts_fit_every_card(seated, mark):
    game, name, note = seated, mark * 80, mark * 1000
    await game.send(game.alice, "character set", {"name": name, "st": "12", "wisdom": "+9"})
    await game.send(game.gm, "gm secret", {"feature": note, "works": note})
    for number in range(16):
        door = f"{name[2:]}{number}"
        await game.send(game.gm, "door add", {"name": door, "stuck": "yes", "note": note})
        await game.send(game.gm, "door show", {"name": door})
        card = await game.type(game.alice, "/force")
    assert card.title.endswith("holds")
    await game.press(game.gm, card, "GM view")
    behind = await game.press(game.gm, await game.type(game.alice, "/search"), "GM view")
    await game.press(game.gm, await game.press(game.gm, behind, "Tell"), "Tell how")
    for line in (
        "/status",
        "/log",
        "/door list",
        "/gm party st",
        f"/contest first:{name[1:]}a 9 second:{name[1:]}b 9 label:{mark * 200}",
    ):
        assert (await game.type(game.gm, line)).title
    for card in game.seen_by(game.gm):
        assert_fits(card.message)


NUMBERS = ["0", "3", "12", "20", "-1", "+2", "1000", "10000", "9" * 40, "10%", "3d", "d%", "٣", "²"]
KNOWN = ["yes", "no", "none", "heavy", "stuck", "hidden", "new", "party", "search", "die", "full"]
COLONS = ["lock:", "st:", "door:", "will:", "kind:", "name:"]
WORDS = [*NASTY, *NUMBERS, *KNOWN, *COLONS, *'\x00",:=', "Gate", "x" * 6000, f"<@{'9' * 20}>"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
async def test_any_typing_gets_an_answer_that_fits(seated, seed):
    game, rng = seated, Random(seed)
    commands = {
        name: options
        for name, options in KEYS.items()
        if all(each.kind is str for each in options.values() if each.required)
    }
    cards = []
    for _ in range(400):
        who, name = rng.choice([game.gm, game.gm, game.alice]), rng.choice(list(commands))
        values = {}
        for key, option in commands[name].items():
            if option.kind is str and (option.required or rng.random() < 0.2):
                typed = rng.choice(["", " "]).join(rng.choices(WORDS, k=rng.choice([1, 1, 2, 4])))[
                    :6000
                ]
                offers = (
                    await game.offers(who, name, key, rng.choice(["", "", typed]))
                    if key in REGISTERED[name] and REGISTERED[name][key].autocomplete
                    else []
                )
                assert len(offers) <= 25
                assert all(0 < length(offer) <= 100 for offer in offers)
                values[key] = rng.choice(offers) if offers and rng.random() < 0.8 else typed
        game.dice.fallback = rng.randint(1, 6)
        answer = await game.send(who, name, values)
        for card in answer.cards:
            assert_fits(card.message)
            cards += [(who, card, label) for label in card.buttons]
        if cards and rng.random() < 0.3:
            owner, card, label = rng.choice(cards[-9:])
            if game.now(card):  # A panel is deleted when the next one is sent.
                await game.press_stale(owner if card.private else who, card, label)
    assert cards
