import pytest

from bot.errors import Refusal
from bot.model.params import Name
from bot.options.attempts import ForceOptions
from bot.options.parsing.passage import TooLong
from bot.options.parsing.reader import Unsure
from rules.gurps import Effort, Grade


@pytest.mark.parametrize(
    ("values", "given"),
    [
        (
            {"st": "２０　crowbar，lock：Ｘ‑Heavy"},
            {"st": 20, "crowbar": True, "lock": Grade.X_HEAVY},
        ),
        (
            {"st": "crowbar st=1,000 wedge : xheavy."},
            {"st": 1000, "crowbar": True, "bar": Grade.X_HEAVY},
        ),
        ({"crowbar": "FALSE hidden new"}, {"crowbar": False, "hidden": True, "new": True}),
        ({"crowbar": "crowbar", "st": "9 crowbar"}, {"st": 9, "crowbar": True}),
        ({"effort": "10 % motivated"}, {"effort": Effort(10, percent=True), "motivated": True}),
        ({"st": "st:20 Forced Entry @ DX+1"}, {"st": 20, "skill": 1}),
        ({"skill": "+9"}, {"skill": 9}),
        ({"lock": "avg -2"}, {"lock": Grade.AVERAGE, "modifier": -2}),
        ({"st": "20 hidden, no crowbar"}, {"st": 20, "hidden": True, "crowbar": False}),
        ({"st": "20 extra effort:+2"}, {"st": 20, "effort": Effort(2)}),
        ({"door": "Hidden Vault, hidden:yes"}, {"door": Name("Hidden Vault"), "hidden": True}),
        ({"door": '"The lock: stuck" st:9'}, {"door": Name("The lock: stuck"), "st": 9}),
        ({"door": "Room 3: İstanbul"}, {"door": Name("Room 3: İstanbul")}),
    ],
)
def test_readings(values, given):
    assert ForceOptions(values).given == given


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"st": "20 heavy"}, "more than one way"),
        ({"st": "20 lok:heavy"}, "`lok`"),
        ({"lock": "avg extra effort"}, "`effort` needs a value"),
        ({"st": "20 21"}, "`21`"),
        ({"st": "20 hidden no crowbar"}, "more than one way"),
        ({"st": "20 lock:"}, "`lock` needs a value"),
        ({"lock": "crowbar"}, "`lock` takes `light`.* not `crowbar`"),
        ({"st": "st:-1 stuck"}, "`st` takes a number within the limit"),
        ({"st": "20 bar:spike"}, "`bar` takes `light`.* not `spike`"),
        ({"st": "20 bar:wedge"}, "`wedge` does not say which `bar`"),
        ({"st": "20 crowbar", "crowbar": "no"}, "two values"),
        ({"st": "12.5"}, "whole number"),
        ({"modifier": "-1001"}, "limit"),
        ({"hidden": "maybe"}, "`yes` or `no`"),
    ],
)
def test_nothing_is_dropped_in_silence(values, cause):
    with pytest.raises(Refusal, match=cause):
        ForceOptions(values)


@pytest.mark.parametrize(
    ("option", "typed", "offers"),
    [
        ("lock", "", ["light", "average", "heavy", "x-heavy", "vault"]),
        ("lock", "H", ["heavy"]),
        ("dr", "1 ablative lock:heavy", ["1 ablative lock:heavy"]),
        ("hp", "20 lo", ["20 lo"]),
        ("hp", "2", ["2", "23", "29"]),
        ("lock", "heavy whatever", ["heavy whatever"]),
        ("lock", "heavy " + "x" * 100, []),
    ],
)
async def test_autocomplete_keeps_what_was_typed(seated, option, typed, offers):
    offered = await seated.offers(seated.gm, "door edit", option, typed)
    assert offered == offers


async def test_an_offered_name_reads_back(seated):
    await seated.type(seated.gm, '/door add "The bar: east" stuck:yes')
    (offer,) = await seated.offers(seated.gm, "door edit", "name", "east")
    card = await seated.send(seated.gm, "door edit", {"name": offer, "dr": "3"})
    assert "The bar: east" in card.title


@pytest.mark.parametrize("words", ["heavy ", "as x ", "st:1 ", "x"])
def test_the_work_of_reading_is_bounded(words):
    with pytest.raises(TooLong):
        ForceOptions(dict.fromkeys(("st", "lock", "bar"), words * 2001))
    with pytest.raises(Refusal):
        ForceOptions({"st": words * 900})


def test_a_guess_that_every_meaning_shares_is_shown_too():
    with pytest.raises(Unsure) as asked:
        ForceOptions({"st": "20 crowbr heavy"})
    assert next(iter(asked.value.meanings)) == "Heavy lock, crowbar"


async def test_a_name_that_is_also_a_grade_is_offered_as_one(seated):
    asked = await seated.type(seated.gm, "/door show Vault heavy lock")
    assert len(asked.buttons) == 3
    await seated.press(seated.gm, asked, "Show “Vault”, heavy lock")
    assert "Vault" in seated.seen_by(seated.alice)[-1].title
