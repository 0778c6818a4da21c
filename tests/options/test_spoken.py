"""No typed roll is ever a different roll, and what is said instead of rolling is of use."""

import re
from random import Random

import pytest

from bot.errors import Refusal
from bot.model import limits
from bot.options.parsing.reader import Unsure
from bot.options.rolls.dice import CheckOptions, RollOptions
from rules import RulesError
from rules.dice import parse
from tests.game import faces
from tests.options.typist import effect, meanings, typist
from tests.reference import cases

SMALL = re.findall(
    r"\w+",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen",
)
TENS = {20: "twenty", 30: "thirty", 40: "forty"}
LABELS = ["attack", "for the half-orc", "hit the second goblin", "fire damage", "dex save"]


def said(number, rng):
    if rng.random() < 0.3:
        return str(number)
    if number == 100:
        return rng.choice(["hundred", "one hundred"])
    if number < 20:
        return SMALL[number]
    tens, units = divmod(number, 10)
    return TENS[10 * tens] + (rng.choice(" -") + SMALL[units] if units else "")


def said_dice(count, sides, rng):
    many, size = said(count, rng), said(sides, rng)
    if count == 1:
        forms = ["d{1}", "d {2}", "a d {2}", "a {2} sided die", "{0} d {2}", "one {2}-sided die"]
    else:
        forms = ["{3}d{1}", "{0} d{1}", "{0} d {2}", "{0} {2}-sided dice", "{0} d{1}s"]
    return rng.choice(forms).format(many, sides, size, count)


def said_roll(rng):
    """Return a random roll in words, and in notation."""
    count, sides = rng.choice([1, 1, 2, 3, 4, 8, 12]), rng.choice([4, 6, 8, 10, 12, 20, 100])
    words, dice = [said_dice(count, sides, rng)], f"{count}d{sides}"

    def maybe(chance, forms, number=0):
        if rng.random() >= chance:
            return None
        form, notation = rng.choice(list(forms.items()))
        words.append(form.format(said(number, rng)))
        return notation.format(number)

    if (count, sides) == (1, 20):
        edges = {"with advantage": "2d20kh1", "at disadvantage": "2d20kl1", "adv": "2d20kh1"}
        dice = maybe(0.4, edges) or dice
    elif count > 1:
        selections = {
            **dict.fromkeys(("keep the highest {}", "take the best {}", "best {}"), "kh{}"),
            **dict.fromkeys(("keep the {} lowest", "and take the worst {}"), "kl{}"),
            **dict.fromkeys(("drop the lowest {}", "dropping the {} lowest"), "dl{}"),
            "take the higher": "kh1",
            "keep lowest": "kl1",
            "discard the highest": "dh1",
        }
        dice += maybe(0.2, {"reroll ones": "r1", "rerolling 1s": "r1"}) or ""
        dice += maybe(0.5, selections, rng.randint(1, count - 1)) or ""
    more = said_dice(2, 4, rng)
    dice += maybe(0.15, {f"plus {more}": "+2d4", f"minus {more}": "-2d4"}) or ""
    modifiers = {
        **dict.fromkeys(("plus {}", "add {}", "and add {}", "with a bonus of {}", "+ {}"), "+{}"),
        **dict.fromkeys(("minus {}", "less {}", "subtract {}", "with a penalty of {}"), "-{}"),
        "at minus {}": "-{}",
        "take away {}": "-{}",
        "and {}": "+{}",
        "with a {} bonus": "+{}",
    }
    dice += maybe(0.7, modifiers, rng.randint(1, 45)) or ""
    scales = {"halved": "/2", "doubled": "*2", "divided by {}": "/{}", "multiplied by {}": "*{}"}
    if scale := maybe(0.2, scales, rng.randint(2, 5)):
        dice = f"({dice}){scale}"
    dice = (maybe(0.2, {"{} times": "{}#", "twice": "2#"}, rng.randint(2, 9)) or "") + dice
    if rng.random() < 0.3:
        words.insert(rng.randint(0, len(words)), rng.choice(LABELS))
    return rng.choice([" ", " ", ", "]).join(words), str(parse(dice))


def test_a_roll_in_words_rolls_the_same_dice_or_is_refused_with_no_button():
    rng, ran = Random(0), 0
    for _ in range(1000):
        text, dice = said_roll(rng)
        try:
            rolled = RollOptions({"dice": text}).dice
        except Unsure:
            pytest.fail(f"a guess was offered for {text}")
        except (Refusal, RulesError):
            continue
        assert [*map(str, rolled)] == [dice], text
        ran += 1
    assert ran > 650


async def test_a_roll_in_words_shows_the_same_dice_on_its_card(game):
    rng, ran = Random(1), 0
    for _ in range(30):
        text, dice = said_roll(rng)
        answer = await game.send(game.alice, "roll", {"dice": text})
        assert not answer.public or f"`{dice}`" in answer.description, text
        ran += bool(answer.public)
    assert ran > 15


def test_a_check_in_words_has_the_same_target_or_asks():
    rng = Random(2)
    forms = {"plus {}": 1, "at minus {}": -1, "with a penalty of {}": -1, "and a bonus of {}": 1}
    for _ in range(200):
        level, by, form = rng.randint(3, 25), rng.randint(1, 12), rng.choice(list(forms))
        name = rng.choice(["", "vs ", "Stealth ", "3d6 against "])
        text = f"{name}{said(level, rng)} {form.format(said(by, rng))}"
        target = CheckOptions({"target": text}).target
        assert (target.level, target.modifier) == (level, forms[form] * by), text


UNSURE = [
    (who, line)
    for table in ("casual", "thumbed", "said", "public", "played", "reported")
    for who, line, _, outcome, *_ in cases(table)
    if outcome != "ran"
] + [(who, line) for who, line, means in cases("typed") + cases("typed-more") if means == "asks"]


@pytest.mark.parametrize(("who", "line"), UNSURE)
@pytest.mark.sampled(every=10)
async def test_every_button_on_a_question_works(game, who, line):
    """Each is pressed at a table of its own. One that asks again must end in a result too."""
    paths = [()]
    while paths:
        path = paths.pop()
        person = await typist(game, who)
        answer, result = await effect(game, person.type(line))
        for label in path:
            answer, result = await effect(game, game.press(person.user, answer, label))
        further = [] if result else meanings(answer)
        assert result or further or not path, (path, answer)
        assert len(path) < 3, path
        paths += [(*path, label) for label in further]


@pytest.mark.parametrize(
    ("line", "meant", "unworkable"),
    [
        ("/door show heavy lok", "Heavy lock", "Heavy lock, kind lock"),
        ("/door edit Vault lgiht lock", "Name “Vault”, light lock", "Name “Vault lgiht lock”"),
        ("/door shut Vault haevy bar", "Name “Vault”, bar heavy", "Name “Vault haevy bar”"),
        ("/odds 14 heavy lok", "Heavy lock", "Heavy metalwork, lock"),
    ],
)
async def test_a_reading_that_would_be_refused_gets_no_button(seated, line, meant, unworkable):
    await seated.type(seated.gm, "/door add name:Vault lock:vault")
    offered = meanings(await seated.type(seated.gm, line))
    assert offered[0] == meant
    assert unworkable not in offered


async def test_a_line_with_no_workable_reading_is_refused_and_not_asked_about(game):
    answer = await game.refused(game.type(game.alice, "/force 14 bar stuck"), "not both")
    assert not answer.buttons


async def test_a_players_typo_tells_nothing_of_the_gms_doors(seated):
    await seated.type(seated.gm, "/door add Crypt heavy lock")
    for command in ("edit", "shut"):
        real = await seated.type(seated.alice, f"/door {command} Crypt haevy bar")
        made_up = await seated.type(seated.alice, f"/door {command} Attic haevy bar")
        assert real.text.replace("Crypt", "Attic") == made_up.text
        assert "Only this table's GM" in real.text


async def test_every_button_fits_a_phone_and_has_no_option_syntax(game):
    player = await typist(game, "armed")
    table = cases("casual") + cases("thumbed") + cases("said")
    labels = []
    for who, line, _, outcome in table:
        if outcome == "asked" and who not in ("gm", "keeper"):
            labels += meanings(await player.type(line))
    assert len(labels) > 20
    assert [each for each in labels if len(each) > limits.BUTTON or re.search(r"\w:|…", each)] == []


@pytest.mark.parametrize(
    "line",
    [
        "/roll 2d6 plus my strength",
        "/roll 5d6 d2l",
        "/roll 2d6 crit",
        "/roll d20 stealth plus five",
        "/roll d20+5 attack x2 & 1d8 damage",
        "/roll 2d12 x2",
        "/roll d66",
        "/roll 3d6+2 vs 12",
        "/roll with advantage",
        "/roll I want to sneak past",
        "/roll sw+2 cut halved",
        "/roll repeat (4d6k3, 6)",
        "/roll stealth at minus two",
        "/check swimming 30 feet",
        "/check d20 >= 14",
        "/check DC 15",
        "/check will with advantage",
        "/rest overnight",
    ],
)
async def test_the_advice_in_a_refusal_works_when_it_is_followed(game, line):
    player = await typist(game, "weary")
    refusal = await game.refused(player.type(line))
    advice = re.split(
        r"understood there\.|, not `|called `.*?`|its target\.|so not|` (?:may|usually|has) ",
        refusal.text,
    )
    examples = re.findall(r"`([^`]+)`|write (\S+)\.", advice[0 if "/rest" in line else -1])
    examples = [each for each in map("".join, examples) if each not in ("/roll", "minutes", "#")]
    assert examples
    for example in examples:
        assert "minus" not in example
        followed = await player.type(
            example if example[0] == "/" else f"{line.split()[0]} {example}"
        )
        assert followed.title, (example, followed)
        await player.type("/fp -5")


async def test_brackets_that_are_closed_are_not_called_open(game):
    refusal = await game.refused(game.type(game.alice, "/roll repeat (4d6k3, 6)"), ", 6")
    assert "never closed" not in refusal.text
    await game.refused(game.type(game.alice, "/roll (4d6k3"), "never closed")


async def test_a_nights_rest_is_pointed_to_full_recovery(game):
    await game.refused(game.type(game.alice, "/rest overnight"), "`/fp full`")


async def test_a_stat_that_is_not_kept_is_named_and_no_name_is_made_of_the_line(game):
    line = "/character set Grog ST 14 DX 12 HP 14"
    assert not meanings(await game.refused(game.type(game.alice, line), "`HP`"))


@pytest.mark.parametrize("helpers", ["Salt and Pepper and 9", "9, salt and pepper"])
async def test_a_helper_may_have_and_in_their_name(game, helpers):
    await game.type(game.bob, "/character set name:Salt and Pepper st:16")
    named = await game.type(game.alice, f"/odds st:12 stuck:yes helpers:{helpers}")
    assert named.text == (await game.type(game.alice, "/odds st:12 stuck:yes helpers:16, 9")).text


@pytest.mark.parametrize(
    "line",
    [
        *("/roll !Per", "/roll ![Per-2]", "/roll [!S:Per]", "/roll 3d6 vs !Per", "/roll !3d6"),
        *("/check !Per", "/check target:! Per", '/check ["Look" !Per]', "/check DX|!Per"),
        *("/contest ST vs !Per", "/bash !2d cut dr 1 hp 9", "/pick !14", "/roll ！Per"),
    ],
)
async def test_a_blind_roll_is_never_made_in_public_unasked(game, line):
    player = await typist(game, "hero")
    asked = await game.refused(player.type(line), "blind")
    (hidden,) = [each for each in meanings(asked) if each.endswith("hidden")]
    card = await game.press(player.user, asked, hidden)
    assert "GM view" in card.buttons
    assert "Roll" not in card.fields


async def test_the_best_of_several_names_the_trait_that_was_rolled(game):
    await game.type(game.alice, "/character set name:Mara dx:12 skills:Climbing 9, Listen 2 in 6")
    card = await game.type(game.alice, "/roll Climbing|DX-2 +1", dice=faces(10))
    assert (card.numbers("Target"), "DX 12" in card.description) == ((11,), True)
    await game.refused(game.type(game.alice, "/roll Listen|DX"), "different dice")
    await game.refused(game.type(game.alice, "/roll Juggling|Dancing"), "`Juggling`")


@pytest.mark.parametrize("between", [" & ", "; ", ", ", ","])
async def test_an_attack_and_its_damage_share_a_card(game, between):
    card = await game.type(game.alice, f"/roll 1d20+1 attack{between}1d-4 cut", dice=[11, 2])
    again = await game.press(game.bob, card, "Roll again", dice=[11, 2])
    assert card.description.splitlines() == [
        *("`1d20+1` attack", "**12** ← (11)", "`1d6-4` cut", "**1** ← (2)"),
        "Damage of this type is at least 1.",
    ]
    assert (card.fields, again.description) == ({"Total": "12, 1"}, card.description)
    assert "1d20+1 & 1d6-4" in (await game.type(game.bob, "/log")).text.replace("\\", "")


async def test_several_hidden_rolls_show_only_the_gm_anything_of_either(seated):
    game = seated
    card = await game.type(game.alice, "/roll d100 ambush & d100 loot hidden", dice=[73, 89])
    log = await game.type(game.bob, "/log")
    assert not re.search("73|89|d100|loot", card.text + log.text)
    assert (await game.press(game.gm, card, "GM view")).fields["Total"] == "73, 89"


async def test_several_rolls_are_held_to_the_limits_of_one(game):
    for dice in ("d6; " * 6, "600d6 & 600d6", "15#d6 & 15#d6"):
        await game.refused(game.send(game.alice, "roll", {"dice": dice}), "limit")
    dice = "; ".join([f"4#50d1000 a{'_' * 120}"] * 5)
    assert len((await game.send(game.alice, "roll", {"dice": dice})).description) <= 4096
