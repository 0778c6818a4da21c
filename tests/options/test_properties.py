"""What holds for any line."""

import re
from contextlib import suppress
from random import Random

import pytest

from bot.errors import Refusal
from bot.options.attempts import FeatOptions, ForceOptions, OddsOptions
from bot.options.commands import SetOptions, SettingsOptions
from bot.options.doors import DoorOptions
from bot.options.parsing.reader import Unsure
from bot.options.rolls.dice import CheckOptions, ContestOptions, RollOptions
from bot.options.ways import BashOptions, ListenOptions, PickOptions, SearchOptions
from rules import RulesError
from tests.shapes import KEYS

# For each command, lines that run: a beginning, and phrases that may follow in any order.
LINES = {
    ForceOptions: ("st 14", ["heavy lock", "with a crowbar", "skill:+1", "as Ogre", "-2", "new"]),
    OddsOptions: ("18 ST", ["lock is light", "no crowbar", "door:Crypt", "will 12"]),
    FeatOptions: ("bend bars", ["str 16", "method die", "mod -5", "character:Mara"]),
    PickOptions: ("25%", ["new", "door Crypt", "mod +5"]),
    BashOptions: ("2d+1 cut", ["3 blows", "dr 2", "hp:20", "ablative"]),
    ListenOptions: ("Oak door", ["hearing 12", "mod -1"]),
    SearchOptions: ("wis 12", ["int:14", "elf", "the north wall"]),
    RollOptions: ("d20+5", ["attack", "label:axe", "# the orc"]),
    CheckOptions: ("Stealth -2", ["defence", "mod +1", "label:past the guard", "character:Mara"]),
    ContestOptions: ("Guard 12 vs Thief 15", ["label:sneak"]),
    SetOptions: ("Grog", ["ST 14", "dex 12", "has a crowbar", "fp:11", "skills:Traps 13"]),
    DoorOptions: ("Cellar", ["heavy lock", "DR 3", "pick -2", "note:ghouls", "room:3, 7"]),
    SettingsOptions: ("percentile", ["noise on", "monsters 1 in 6", "dm", "test:12"]),
}
ROLLS = {
    "force": ForceOptions,
    "feat": FeatOptions,
    "pick": PickOptions,
    "bash": BashOptions,
    "roll": RollOptions,
    "check": CheckOptions,
    "contest": ContestOptions,
}
MAY_MEAN_HIDDEN = [
    *("hidden", "HIDDEN", "Hidden", "hiden", "hiddn", "(hidden)", "hidden!", "hidden please"),
    *("secret", "Secret", "secretly", "secert", "in secret", "secret roll", "privately", "private"),
    *(
        "hide",
        "hide it",
        "whisper",
        "blind",
        "gm only",
        "for the gm",
        "ｈｉｄｄｅｎ",
        "hid\u200bden",
    ),
    *("hide:yes", "secret:true", "hiden:yes", "hidden=yes", "Hidden: y"),
]


def read(kind, text):
    """Every reading that can be run from `text`, at once or by a tap."""
    try:
        return [kind({next(iter(kind.declared)): text})], []
    except Unsure as unsure:
        return [], list(unsure.meanings.values())
    except (Refusal, RulesError):
        return [], []


def line(kind, rng):
    start, phrases = LINES[kind]
    return [start, *rng.sample(phrases, rng.randint(0, min(3, len(phrases))))]


@pytest.mark.parametrize("kind", LINES, ids=lambda kind: kind.__name__)
def test_no_word_is_dropped_unseen(kind):
    """A foreign word or number, put anywhere, is refused, or is in the words of some value."""
    rng, ran = Random(kind.__name__), 0
    for _ in range(150):
        words = rng.choice([" ", ", "]).join(line(kind, rng)).split()
        ran += len(read(kind, " ".join(words))[0])
        foreign = rng.choice(["zqx", "Zqx", "917", "+917", "-917", "zqx:917", "(zqx)", "剣"])
        words.insert(rng.randint(0, len(words)), foreign)
        at_once, by_a_tap = read(kind, " ".join(words))
        for options in at_once + by_a_tap:
            held = " ".join(options.typed.values())
            is_summed = foreign[-3:] == "917" and re.search(r"[-+]9[12]\d", held)
            assert is_summed or all(each in held for each in re.findall(r"\w+", foreign)), words
    assert ran > 100


@pytest.mark.parametrize("kind", [ForceOptions, OddsOptions, FeatOptions, SettingsOptions])
def test_phrases_mean_the_same_in_any_order_or_are_asked_about(kind):
    rng = Random(0)
    for _ in range(100):
        phrases = line(kind, rng)
        wanted = kind({next(iter(kind.declared)): phrases[0]}).given
        for each in phrases[1:]:
            wanted |= kind({next(iter(kind.declared)): f"{phrases[0]}, {each}"}).given
        for options in read(kind, " ".join(phrases))[0]:
            assert options.given == wanted, phrases


def hidden_lines(kind, rng, count):
    """The word ends a phrase. Before a noun it describes that noun: `the hidden door`."""
    for _ in range(count):
        phrases = line(kind, rng)
        at = rng.randint(0, len(phrases))
        phrases.insert(at, rng.choice(MAY_MEAN_HIDDEN) + ("," if at < len(phrases) else ""))
        yield rng.choice([" ", ", "]).join(phrases)


@pytest.mark.parametrize("kind", ROLLS.values(), ids=ROLLS)
def test_a_line_that_may_mean_hidden_is_never_read_as_public(kind):
    reachable = 0
    for text in hidden_lines(kind, Random(kind.__name__), 400):
        at_once, by_a_tap = read(kind, text)
        assert all(options.hidden for options in at_once), text
        reachable += any(options.hidden for options in at_once + by_a_tap)
    assert reachable > 200


async def test_a_line_that_may_mean_hidden_never_rolls_in_public(seated):
    game, rng, hidden_rolls = seated, Random(1), 0
    await game.type(game.gm, "/character set name:Mara st:14 strength:14 skills:Stealth 12")
    await game.type(game.gm, "/door add name:Crypt lock:heavy")
    with_hidden = {name for name, options in KEYS.items() if "hidden" in options}
    assert with_hidden - ROLLS.keys() == {"odds", "search", "listen", "open"}
    for name, kind in ROLLS.items():
        for text in hidden_lines(kind, rng, 20):
            answer = await game.send(game.gm, name, {next(iter(kind.declared)): text})
            assert not answer.public, (name, text)
            hidden_rolls += "Reveal" in answer.buttons
    assert hidden_rolls > 20


@pytest.mark.parametrize("kind", LINES, ids=lambda kind: kind.__name__)
def test_any_jumble_of_known_words_is_read_or_refused(kind):
    rng = Random(kind.__name__)
    known = sorted(kind.vocabulary.known.keys() | kind.vocabulary.filler)
    marks = [*'#:,;"()-+%!<', "12", "-2", "3d6", "d20", "sw", "vs", "in", "6", "<@1>", "Grog", "no"]
    for _ in range(400):
        words = [rng.choice(rng.choice([known, marks])) for _ in range(rng.randint(1, 7))]
        name = rng.choice([each.name for each in kind.declared.values() if each.kind is str])
        with suppress(Refusal, RulesError):
            options = kind({name: rng.choice(["", " ", " "]).join(words)})
            assert options.given.keys() == options.typed.keys() <= kind.declared.keys()


@pytest.mark.parametrize("kind", [RollOptions, CheckOptions, BashOptions])
def test_any_jumble_of_a_rolls_words_is_read_or_refused(kind):
    rng = Random(kind.__name__)
    words = [
        *'[]|!#&;,()"+-*/<>%.',
        *("S:", "(Based:Per)", "d", "3d6", "d20", "2d", "sw", "cut", "0", "2", "12", "x0.5", "x0"),
        *("one", "twenty", "hundred", "plus", "less", "times", "half", "keep", "drop", "best"),
        *("of", "vs", "in", "under", "sided", "dice", "adv", "DX", "Stealth", "<@1>", "hidden"),
    ]
    for _ in range(600):
        text = "".join(
            rng.choice(words) + rng.choice(["", " ", " "]) for _ in range(rng.randint(1, 7))
        )
        at_once, by_a_tap = read(kind, text)
        assert all(each.given.keys() <= kind.declared.keys() for each in at_once + by_a_tap)
