"""Readers of single values. Each gets lower-case ASCII, with single spaces between words."""

import re
from collections.abc import Callable, Mapping
from typing import TypeVar

from bot.errors import Refusal
from bot.model import limits
from bot.options.reader import Unreadable
from bot.text import listed, quote
from rules.gurps import Effort, Grade
from rules.oldschool import Method, Task, ability_bonus

T = TypeVar("T")

_NUMBER = re.compile(r"([-+]?) ?(\d[\d,]{0,99})")
_DURATION = re.compile(r"(?:(\d{1,9}) ?h(?:ours?|rs?)? ?)?(?:(\d{1,9}) ?(?:m|mins?|minutes?)?)?")
NOTHING = ("none", "no", "off", "false")


def number(
    low: int = -limits.STAT, high: int = limits.STAT, *, unit: str = ""
) -> Callable[[str], int]:
    def read(text: str) -> int:
        found = _NUMBER.fullmatch(text.removesuffix(unit).strip())
        if not found:
            raise Unreadable("a whole number")
        value = int(found[1] + found[2].replace(",", ""))
        if not low <= value <= high:
            raise Unreadable(f"a number within the limit of {low:,} to {high:,}")
        return value

    return read


stat = number()
percentage = number(unit="%")


def one_of(meanings: Mapping[str, T], **spellings: T) -> Callable[[str], T]:
    """Spaces and hyphens make no difference. `spellings` are taken but not advertised."""

    def squeezed(text: str) -> str:
        return re.sub(r"[-_ ]", "", text)

    known = {squeezed(word): meaning for word, meaning in {**meanings, **spellings}.items()}

    def read(text: str) -> T:
        if squeezed(text) not in known:
            raise Unreadable(listed([f"`{word}`" for word in meanings], "or"))
        return known[squeezed(text)]

    return read


yes_or_no = one_of(
    {"yes": True, "no": False},
    **dict.fromkeys(("y", "true", "on", "1"), True),
    **dict.fromkeys(("n", "false", "off", "0", "none"), False),
)
grade = one_of(
    {each.value: each for each in Grade},
    **dict.fromkeys(("avg", "ave", "medium", "normal"), Grade.AVERAGE),
    **dict.fromkeys(("extraheavy", "xhvy", "xh"), Grade.X_HEAVY),
    hvy=Grade.HEAVY,
    lite=Grade.LIGHT,
)
task = one_of(
    {each.value: each for each in Task},
    stuckdoor=Task.STUCK,
    **dict.fromkeys(("lock", "lockeddoor"), Task.LOCKED),
    **dict.fromkeys(("bendbars", "bend", "portcullis"), Task.BARS),
)
method = one_of(
    {each.value: each for each in Method},
    **dict.fromkeys(("percent", "d100", "d%", "%"), Method.PERCENTILE),
    **dict.fromkeys(("diesize", "dice"), Method.DIE),
    d20=Method.TEST,
)


def grade_or_none(text: str) -> Grade | None:
    return None if text in NOTHING else grade(text)


def heritage(text: str) -> bool:
    return text in ("yirinn", "vrun", "western isles vrun") or yes_or_no(text)


def max_fp(text: str) -> int:
    return 0 if text in (*NOTHING, "n/a") else number(0)(text)


def relative_skill(text: str) -> int:
    if text in (*NOTHING, "dx"):
        return 0
    level = stat(text.removeprefix("dx").strip())
    if level > 5 and text[0].isdigit():
        raise Refusal(
            f"`skill:{level}` looks like a skill level. Give Forced Entry relative to DX: "
            f"at DX {level - 1}, skill {level} is `skill:+1`."
        )
    return level


def effort(text: str) -> Effort:
    percent = text.endswith("%")
    amount = number(0)(text.removesuffix("%").removesuffix("st"))
    return Effort(amount, percent)


def bonus(text: str) -> int:
    """Signed is a bonus. Unsigned is a score, but for the 0, 1 and 2 that no score can be."""
    value = stat(text)
    if text[0] in "+-" or value < 3:
        return value
    if value == 3:
        raise Refusal("A bare 3 is ambiguous. Give `+3` for the bonus, or `-3` for a score of 3.")
    if value > 18:
        raise Unreadable("a score up to 18, or a bonus with its sign")
    return ability_bonus(value)


def minutes(text: str) -> int:
    found = _DURATION.fullmatch(text)
    if not found:
        raise Unreadable("a time, such as `30` or `2h`")
    return number(0, 100_000)(str(60 * int(found[1] or 0) + int(found[2] or 0)))


def fp_change(text: str) -> int | None:
    """None is a full recovery."""
    if text in ("full", "max", "all"):
        return None
    change = number(unit="fp")(text)
    if change == 0:
        raise Unreadable("a change, such as `-3`, `+2` or `full`")
    if text[0] not in "+-":
        raise Refusal(f"Spent or regained? Give {quote(f'-{change}')} or {quote(f'+{change}')}.")
    return change
