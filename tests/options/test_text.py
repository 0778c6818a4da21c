import pytest

from bot.text import clip, escape, length, matching, nearest, tidy, with_mentions

NAMES = [
    "Mirko the Fingers",
    "Mir",
    "Mirabel",
    "The Crypt",
    "Crypt Gate",
    "Door 12",
    "Door 1, east",
]


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("MIR", ["Mir"]),
        ("mirko", ["Mirko the Fingers"]),
        ("mira", ["Mirabel"]),
        ("mi", ["Mirko the Fingers", "Mir", "Mirabel"]),
        ("crypt", ["The Crypt"]),
        ("the crypt g", ["Crypt Gate"]),
        ("door 1", ["Door 1, east"]),
        ("door", ["Door 12", "Door 1, east"]),
        ("fingers", []),
        ("", []),
    ],
)
def test_a_name_matches_whole_then_by_first_words_then_by_its_beginning(typed, names):
    assert matching(typed, NAMES) == names


def test_a_number_is_not_the_beginning_of_a_longer_one():
    assert matching("1", ["12", "13"]) == []


def test_the_nearest_name_keeps_its_spelling():
    assert (nearest("MIRABLE", NAMES), nearest("zzz", NAMES)) == ("Mirabel", None)


@pytest.mark.parametrize("mark", "\u061c\u3164\uffa0\u115f\u2800\u2062\u200d\ufe0f\ud800\U000e0041")
def test_what_draws_nothing_is_no_name(mark):
    assert (tidy(mark * 2), tidy(f"Grog {mark}")) == ("", "Grog")


def test_joined_emoji_stay_whole():
    assert tidy("🧙\u200d♀\ufe0f Mara") == "🧙\u200d♀\ufe0f Mara"


def test_half_a_surrogate_pair_can_be_measured_and_cut():
    assert (length("a\ud800"), clip("ab\ud800def", 4)) == (2, "ab…")


@pytest.mark.parametrize(
    ("text", "shown"), [("+ a", r"\+ a"), ("1) a", r"1\) a"), ("12.", r"12\."), ("(2) a", "(2) a")]
)
def test_a_label_starts_no_list(text, shown):
    assert escape(text) == shown


def test_mentions_and_server_emoji_are_kept_and_nothing_else_is():
    label = "<@1> *hits* <:big_axe:22> \\<#3> @everyone"
    assert with_mentions(label) == r"<@1> \*hits\* <:big_axe:22> \\<#3> \@everyone"
