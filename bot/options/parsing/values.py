"""Readers of single values. Each gets lower-case ASCII, with single spaces between words."""

import re
from collections.abc import Callable, Mapping
from enum import Enum
from typing import TypeVar

from bot.errors import Question, Refusal
from bot.model import limits
from bot.text import either, listed
from rules.dice.labels import in_figures
from rules.gurps import Effort, Grade
from rules.oldschool import Method, Task, ability_bonus

T = TypeVar("T")
E = TypeVar("E", bound=Enum)

NOTHING = ("none", "no", "off", "false")
_NUMBER = re.compile(r"(?P<sign>[-+]|plus |minus |) ?(?P<digits>\d[\d,]{0,99})")
_SIGNS = {"plus ": "+", "minus ": "-"}
_DURATION = re.compile(
    r"(?:(?P<hours>\d{1,9}(?:\.\d{1,2})?) ?h(?:ours?|rs?)? ?(?:and )?)?"
    r"(?:(?P<minutes>\d{1,9}) ?(?:m|mins?|minutes?)?)?"
)
_HOURS_IN_WORDS = {
    r"(?:a )?quarter (?:of an |an )?hour": "15",
    r"(?:a )?half[ -](?:an )?hour": "30",
    r"(?:an |one )?hour and a half": "90",
    r"^(?:an |one )?hour": "1h",
}
_LEVEL_AT_DX = re.compile(r"(?P<level>\d{1,4}) (?:at |with )?dx ?[:=]? ?(?P<dx>\d{1,4})")
DX_THEN_LEVEL = re.compile(r"dx ?(?P<dx>\d{1,4}) (?:skill|fe) (?P<level>\d{1,4})")
_FP_CHANGE = re.compile(r"(?:([a-z]+) )?(\d{1,9})(?: ?fp)?(?: ([a-z]+))?")
_FP_LEFT = re.compile(r"(-?\d{1,9}) ?(?:/|of|out of) ?(\d{1,9})(?: ?fp)?")
_SPENDING = ("spend", "spent", "lose", "lost", "use", "used", "burn", "burned", "pay", "paid")
_REGAINING = ("gain", "gained", "regain", "regained", "recover", "recovered", "restore", "add")
_FP_SIGNS = {
    **dict.fromkeys((*_SPENDING, "down"), "-"),
    **dict.fromkeys((*_REGAINING, "back", "up"), "+"),
}
_KEEN_EYED = re.compile(
    r"yirinn|(?:western isles )?vrun|(?:half[ -]?)?el(?:f|ves|ven|vish)"
    r"|dwar(?:f|fs|ves|ven|vish)|gnom(?:e|es|ish)|halflings?"
)


class Unreadable(Exception):
    """A value is not of its option's kind. The message says what the option takes."""


def number(
    low: int = -limits.STAT, high: int = limits.STAT, *, unit: str = ""
) -> Callable[[str], int]:
    """A reader of a whole number from `low` to `high`, which may be followed by `unit`."""

    def read(text: str) -> int:
        if text.startswith(tuple(_SIGNS)):  # Without a sign, `one` is as likely an everyday word.
            text = in_figures(text)
        found = _NUMBER.fullmatch(text.removesuffix(unit).strip())
        if not found:
            raise Unreadable("a whole number")
        sign = _SIGNS.get(found["sign"], found["sign"])
        value = int(sign + found["digits"].replace(",", ""))
        if not low <= value <= high:
            raise Unreadable(f"a number within the limit of {low:,} to {high:,}")
        return value

    return read


stat = number()
percentage = number(unit="%")


def one_of(meanings: Mapping[str, T], **spellings: T) -> Callable[[str], T]:
    """A reader of one of the words in `meanings`, in which spaces and hyphens make no difference.

    `spellings` are taken too, but a refusal does not list them.
    """

    def squeezed(text: str) -> str:
        return re.sub(r"[-_ ]", "", text)

    known = {squeezed(word): meaning for word, meaning in {**meanings, **spellings}.items()}

    def read(text: str) -> T:
        if squeezed(text) not in known:
            raise Unreadable(listed([f"`{word}`" for word in meanings], "or"))
        return known[squeezed(text)]

    return read


def by_value(kind: type[E]) -> dict[str, E]:
    return {member.value: member for member in kind}


yes_or_no = one_of(
    {"yes": True, "no": False},
    **dict.fromkeys(("y", "true", "on", "1"), True),
    **dict.fromkeys(("n", "false", "off", "0", "none"), False),
)
grade = one_of(
    by_value(Grade),
    **dict.fromkeys(("avg", "ave", "medium", "med", "normal"), Grade.AVERAGE),
    **dict.fromkeys(("extraheavy", "veryheavy", "xhvy", "xh"), Grade.X_HEAVY),
    hvy=Grade.HEAVY,
    lite=Grade.LIGHT,
)
task = one_of(
    by_value(Task),
    **dict.fromkeys(("stuckdoor", "opendoor", "opendoors", "jammed"), Task.STUCK),
    **dict.fromkeys(("lock", "lockeddoor"), Task.LOCKED),
    **dict.fromkeys(("bendbars", "bend", "portcullis", "gate", "liftgate", "liftgates"), Task.BARS),
)
method = one_of(
    by_value(Method),
    **dict.fromkeys(("percent", "d100", "d%", "%"), Method.PERCENTILE),
    **dict.fromkeys(("diesize", "dice"), Method.DIE),
    d20=Method.TEST,
)


def grade_or_none(text: str) -> Grade | None:
    return None if text in NOTHING else grade(text)


def heritage(text: str) -> bool:
    if _KEEN_EYED.fullmatch(text):
        return True
    return text != "human" and yes_or_no(text)


def max_fp(text: str) -> int:
    """Read a maximum FP, where `none` is 0: a creature that never tires."""
    return 0 if text in (*NOTHING, "n/a") else number(0)(text)


class SkillLevel(int):
    """Forced Entry as a sheet prints it: a number too high to be relative to DX."""

    def relative_to(self, dx: int | None) -> int:
        """This level less `dx`. With no DX, it raises a `Refusal` that explains what to type."""
        if dx is None:
            raise Refusal(
                f"`skill:{self}` looks like a skill level. Give Forced Entry relative to DX: "
                f"at DX {self - 1}, skill {self} is `skill:+1`."
            )
        return self - dx


def skill_or_level(text: str) -> int:
    if text in (*NOTHING, "dx"):
        return 0
    if re.match(r"dx ?\d", text):  # That is DX itself, not a level from it.
        raise Unreadable("a level relative to DX, such as `+1`")
    level = stat(text.removeprefix("dx").strip())
    return SkillLevel(level) if level > 5 and text[0].isdigit() else level


def relative_skill(text: str) -> int:
    """Read Forced Entry relative to DX, refusing what looks like a skill level."""
    skill = skill_or_level(text)
    return skill.relative_to(None) if isinstance(skill, SkillLevel) else skill


def skill_at_dx(text: str) -> int:
    """Read Forced Entry relative to DX, or as a level with the DX beside it: `14 dx:12`."""
    both = _LEVEL_AT_DX.fullmatch(text) or DX_THEN_LEVEL.fullmatch(text)
    if not both:
        return relative_skill(text)
    relative = int(both["level"]) - int(both["dx"])
    return stat(str(relative))  # Read again, for its limits.


def effort(text: str) -> Effort:
    """Read Extra Effort, as more ST (`+2`) or as a percentage (`10%`)."""
    percent = text.endswith("%")
    amount = number(0)(text.removesuffix("%").removesuffix("st"))
    return Effort(amount, percent)


def bonus(text: str) -> int:
    """Read an old-school ability as its bonus. A number with no sign, from 4 up, is a score."""
    value = stat(text)
    if not text[0].isdigit() or value < 3:
        return value
    if value == 3:
        raise Question(
            "A bare 3 is ambiguous. Give `+3` for the bonus, or `-3` for a score of 3.",
            text,
            ["+3", "-3"],
        )
    if value > 18:
        raise Unreadable("a score up to 18, or a bonus with its sign")
    return ability_bonus(value)


def minutes(text: str) -> int:
    """Read a length of time, such as `30`, `2h` or `half an hour`, as minutes."""
    for words, time in _HOURS_IN_WORDS.items():
        text = re.sub(words, time, text)
    found = _DURATION.fullmatch(in_figures(text))
    if not found:
        raise Unreadable("a time such as `30` or `2h` (after a night's sleep, use `/fp full`)")
    total = round(60 * float(found["hours"] or 0)) + int(found["minutes"] or 0)
    return number(0, 100_000)(str(total))  # Read again, for its limits.


def fp_change(text: str) -> int | tuple[int, int] | None:
    """Read a change in FP. None is a full recovery, and a pair is what is left of a maximum."""
    if left := _FP_LEFT.fullmatch(text):
        return stat(left[1]), stat(left[2])
    if text.removeprefix("back ").removeprefix("to ") in ("full", "max", "all"):
        return None
    if spoken := _FP_CHANGE.fullmatch(text):  # `spend 3`, or `3 spent`
        before, amount, after = spoken.groups(default="")
        if sign := _FP_SIGNS.get(before + after):
            text = sign + amount
    change = number(unit="fp")(text)
    if change == 0:
        raise Unreadable("a change, such as `-3`, `+2` or `full`")
    if text[0].isdigit():
        meanings = [f"-{change}", f"+{change}"]
        raise Question(f"Spent or regained: {either(meanings)}?", text, meanings)
    return change
