import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from random import Random

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icepool import d

from rules.dice import LimitError, NotationError, ScriptedDice, parse, roll
from rules.dice.expression import bounds
from tests.reference import cases

# The case table describes these in words.
READINGS = {"count of 6d10 at 8 or more": "6d10>=8", "1000d100, dice list shortened": "1000d100"}
CAUSES = {
    "two rolls with nothing between": "nothing between two rolls",
    "keeps more than rolled": "keeps more dice than it rolls",
}


class Extreme:
    def __init__(self, pick):
        self.randint = pick


@pytest.mark.parametrize(("typed", "reading", "lowest", "highest", "label"), cases("dice"))
def test_the_case_table(typed, reading, lowest, highest, label):
    if reading.startswith("refused: "):
        cause = reading.removeprefix("refused: ")
        with pytest.raises(NotationError, match=CAUSES.get(cause, cause)):
            parse(typed)
        return
    expression = parse(typed)
    assert (str(expression), expression.label) == (READINGS.get(reading, reading), label)
    ends = tuple(roll(expression, Extreme(pick))[0].total for pick in (min, max))
    assert ends == bounds(expression.root) == (int(lowest), int(highest))


@pytest.mark.parametrize(
    ("typed", "reading", "label"),
    [
        ("", "3d6", ""),
        ("# axe", "3d6", "axe"),
        ("３Ｄ６＋２", "3d6+2", ""),
        ("٣d٦\u00a0—\u200b١", "3d6-1", ""),
        ("3d6.", "3d6", ""),
        ("3 d6", "3d6", ""),
        ("4d6 KH 3", "4d6kh3", ""),
        ("2d20kl", "2d20kl1", ""),
        ("4d6dh1", "4d6kl3", ""),
        ("4d6d1", "4d6kh3", ""),
        ("4d6!dl1", "4d6!dl1", ""),
        ("4d6r1k3", "4d6r1kh3", ""),
        ("6d10 ≥ 8", "6d10>=8", ""),
        ("6 # 4d6k3 stats", "6#4d6kh3", "stats"),
        ("2d + 1 x 3 cut", "(2d6+1)*3", "cut"),
        ("2d+(1x3)", "2d6+(1*3)", ""),
        ("2d6+1x3", "2d6+(1*3)", ""),
        ("2d+1x3+1", "2d6+(1*3)+1", ""),
        ("4dfx2", "4dF*2", ""),
        ("d20+-3", "1d20-3", ""),
        ("3d6÷2", "3d6/2", ""),
        ("2d+1cut", "2d6+1", "cut"),
        ("2dfat", "2d6", "fat"),
        ("2d pi++", "2d6", "pi++"),
        ("2d fire", "2d6", "fire"),
        ("d20 2nd attack", "1d20", "2nd attack"),
        ("d20 kick door 3", "1d20", "kick door 3"),
        ("d20, (Sneak)", "1d20", "(Sneak)"),
        ("d20 AK–47", "1d20", "AK–47"),
        ("d20 Ünïcode İ 剣", "1d20", "Ünïcode İ 剣"),
        ("d8 # +1 sword", "1d8", "+1 sword"),
    ],
)
def test_readings(typed, reading, label):
    expression = parse(typed)
    assert (str(expression), expression.label) == (reading, label)


@pytest.mark.parametrize(
    "typed",
    [
        *("d20 dex +2", "d20 dex+2", "d20 dex-2", "d20 save − 2", "d20 hit 2d6", "d20 hit d6"),
        *("d20 fire x2", "d20 plus 2", "4d6 keep 3", "4d6 stats kh3", "d20 ro1", "d20ro1"),
        *("d20 adv", "d20 + dex", "d20+3 d6", "d20, d6", "d20+5>=15", "3d6<=12", "1d6²", "1d6 ½"),
        *("1d6*1.5", "1d6+1,000", "2(1d6)", "2d(2)", "(1d6", "1d6)", "3d6!!", "3d x", "1d6^2"),
        *("4d6 drop lowest", "3d6 reroll 1s", "3d6 exploding", "3d6 mod:2", "3d6 minus two"),
        *("0d6", "4d6k0", "4d6dl4", "1d6r7", "1d6/(1d2-1)", "20", "dodge", "0#d6", "d20 (+2)"),
        *("2d6 crit", "8d6 halved", "d20 plus eleven", "d20 R2D2", "d20 advantge", "d6 per goblin"),
    ],
)
def test_what_might_change_a_total_is_never_taken_for_a_label(typed):
    with pytest.raises(NotationError):
        parse(typed)


@pytest.mark.parametrize(
    ("allowed", "past"),
    [
        ("1000d6", "1001d6"),
        ("20#50d6", "20#51d6"),
        ("20#d6", "21#d6"),
        ("d1000000", "d1000001"),
        ("(" * 20 + "d6" + ")" * 20, "(" * 21 + "d6" + ")" * 21),
        ("1d10" + "+1" * 248, "1d100" + "+1" * 248),
        ("d6 " + "a" * 200, "d6 " + "a" * 201),
        ("d9*" + "1" * 30, "d10*" + "1" * 30),
    ],
    ids=lambda text: text[:12],
)
def test_limits(allowed, past):
    assert roll(parse(allowed), Random(1))
    with pytest.raises(LimitError, match="limit"):
        parse(past)


def test_explosions_count_towards_the_dice_limit():
    with pytest.raises(LimitError, match="explosions"):
        roll(parse("1d6!"), Extreme(max))


def test_each_die_is_accounted_for():
    (result,) = roll(parse("3d6r1!kh3+1"), ScriptedDice([1, 1, 6, 4, 2]))
    (throw,) = result.throws
    assert (throw.faces, throw.discarded, throw.exploded) == ((1, 1, 6, 4, 2), (0, 1), (2,))
    assert result.total == 13


def distribution(text, longest=99):
    """Exact, by rolling every sequence of faces."""

    class Branching(ScriptedDice):
        def randint(self, a, b):
            self.range = range(a, b + 1)
            return super().randint(a, b)

    expression, found, pending = parse(text), Counter(), [((), Fraction(1))]
    while pending:
        script, weight = pending.pop()
        dice = Branching(script)
        try:
            found[roll(expression, dice)[0].total] += weight
        except LookupError:
            if len(script) < longest:
                pending += [((*script, face), weight / len(dice.range)) for face in dice.range]
    return found


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("3d", 3 @ d(6)),
        ("d%", d(100)),
        ("4dF", 4 @ icepool.Die([-1, 0, 1])),
        ("4d6kh3+2", d(6).highest(4, 3) + 2),
        ("4d6dh1", d(6).lowest(4, 3)),
        ("2d20kl1", d(20).lowest(2, 1)),
        ("2d6r1", 2 @ d(6).reroll([1], depth=1)),
        ("3d10>=8", 3 @ (d(10) >= 8)),
        ("2d-1x3", (2 @ d(6) - 1) * 3),
        ("(d6-4)/d3", (d(6) - 4) // d(3)),
        ("-d6/2+d4*d4", -d(6) // 2 + d(4) * d(4)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_distributions_match_icepool(text, die):
    assert distribution(text) == {total: die.probability(total) for total in die.outcomes()}


def test_explosions_match_icepool():
    found, die = distribution("2d4!", longest=6), 2 @ d(4).explode(depth=6)
    assert [found[total] for total in range(20)] == [die.probability(total) for total in range(20)]


PIECES = [*"0123456789dddd+-*/x()!#%fkr<>= −×", "d6", "2d", "3d6", "kh", "dl1", ">=", " axe", "+1"]
NEARLY_DICE = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
DICE = st.recursive(
    st.sampled_from(["3", "2d", "d20", "4dF", "4d6k3", "3d6!dl1", "2d6r1", "5d10>7", "d%"]),
    lambda inner: st.one_of(
        st.tuples(inner, st.sampled_from(["+", " - ", "x", "*-", "/", "−"]), inner).map("".join),
        inner.map("({})".format),
        inner.map("-{}".format),
    ),
)


@settings(max_examples=1500)
@given(st.one_of(st.text(), NEARLY_DICE, DICE, st.tuples(DICE, NEARLY_DICE).map("".join)))
@pytest.mark.slow
def test_any_text_rolls_or_is_refused_and_its_reading_reads_back(text):
    try:
        expression = parse(text)
        results = roll(expression, Random(0))
    except NotationError as refusal:
        message = str(refusal)
    else:
        assert parse(str(expression)) == replace(expression, label="")
        low, high = bounds(expression.root)
        assert all(low <= result.total <= high for result in results)
        return
    assert re.search(r"\w+ \w+.*\.$", message, re.DOTALL)


@given(
    st.sampled_from(["d20", "2d6+1", "4d6k3"]),
    st.sampled_from(["", " axe", " MG-42", " dex save"]),
    st.sampled_from(["+", "-", "−", "–", "—", "＋"]),
    st.sampled_from(["", " ", "\u00a0"]),
)
def test_a_modifier_is_counted_or_refused(dice, words, sign, gap):
    text = f"{dice}{words} {sign}{gap}7"
    if words:
        with pytest.raises(NotationError, match="would not be counted"):
            parse(text)
    else:
        assert abs(bounds(parse(text).root)[0] - bounds(parse(dice).root)[0]) == 7
