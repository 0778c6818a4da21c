"""What a command's author can count on."""

import pytest

from bot.dispatch.cog import LINE
from bot.dispatch.request import _answers
from bot.errors import Refusal
from bot.options import shared
from bot.options.parsing.reader import Options
from bot.options.parsing.text import Prose
from rules.gurps import Grade
from tests.shapes import KEYS, REGISTERED


class Cellar(Options):
    lock = shared.LOCK
    padlock = shared.LOCK
    crowbar = shared.CROWBAR
    lever = shared.CROWBAR
    for_ = Prose("What for", ["traps"])


def test_an_option_bound_under_a_second_name_keeps_its_first():
    cellar = Cellar({"lock": "light lever padlock:heavy"})
    assert (cellar.lock, cellar.padlock) == (Grade.LIGHT, Grade.HEAVY)
    assert (cellar.crowbar, cellar.lever) == (None, True)
    assert (shared.LOCK.name, shared.CROWBAR.name) == ("lock", "crowbar")


def test_a_key_may_be_named_by_a_python_keyword():
    assert Cellar({"lock": "light for:traps"}).for_ == "traps"


def test_every_word_reaches_every_command():
    """Discord drops loose words, on a command with several options of which none is required."""
    for name, options in REGISTERED.items():
        first, *others = options.values() or [None]
        assert not others or first.required, name


def test_a_line_has_no_suggestions_and_no_key_of_its_own_name():
    lines = {name: options[LINE] for name, options in REGISTERED.items() if LINE in options}
    assert lines.keys() >= {"force", "door open", "character set", "gm room"}
    for name, line in lines.items():
        assert not line.autocomplete, name
        assert LINE not in KEYS[name], name
    assert not REGISTERED["roll"]["dice"].autocomplete


def test_a_blank_holds_one_value():
    blanks = Cellar.from_form({"lock": " Extra-Heavy. ", "for": "bar:heavy crowbar", "lever": ""})
    assert blanks.given == {"lock": Grade.X_HEAVY, "for": "bar:heavy crowbar"}
    with pytest.raises(Refusal, match="`lock` takes"):
        Cellar.lock.read_alone("heavy crowbar")


def test_a_form_gives_what_was_typed_ticked_or_chosen():
    answers = [
        {"type": 4, "custom_id": "for", "value": "traps"},
        {"type": 23, "custom_id": "crowbar", "value": False},
        {"type": 3, "custom_id": "lock", "values": ["heavy"]},
        {"type": 21, "custom_id": "padlock", "value": None},
    ]
    form = [{"type": 10, "id": 1}, *({"type": 18, "component": each} for each in answers)]
    given = Cellar.from_form(dict(_answers(form))).given
    assert given == {"for": "traps", "crowbar": False, "lock": Grade.HEAVY}
