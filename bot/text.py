"""Users' text: tidying it, matching it, and keeping it text inside Markdown."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

from rules.dice.keyboard import plain, visible

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
# A colon inside a word makes links and emoji; `#`, `-` and `1.` matter only at a line's start.
_MARKUP = re.compile(r"[\\*_~`|<>\[\]@]|:(?=\S)|^[#-]|(?<=\d)\.(?= )")


def tidy(text: str) -> str:
    """One line, with nothing invisible in it."""
    if text.isprintable():
        return " ".join(text.split())
    return " ".join(_CONTROLS.sub(" ", visible(text)).split())


def key(name: str) -> str:
    """What two spellings of one name have in common."""
    return unicodedata.normalize("NFKC", plain(tidy(name))).casefold()


def clip(text: str, most: int) -> str:
    """At most `most` UTF-16 units, the strictest way Discord might count characters."""
    if len(text) * 2 <= most or length(text) <= most:
        return text
    return text.encode("utf-16-le")[: 2 * (most - 1)].decode("utf-16-le", "ignore") + "…"


def length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def escape(text: str, most: int = 4000) -> str:
    """`text` as Markdown that renders literally, in at most `most` characters."""
    escaped = _MARKUP.sub(r"\\\g<0>", tidy(text))
    clipped = clip(escaped, most)
    if clipped == escaped:
        return escaped
    kept = clipped.removesuffix("…")
    cut_in_two = (len(kept) - len(kept.rstrip("\\"))) % 2
    return kept[: len(kept) - cut_in_two] + "…"


def quote(text: str) -> str:
    """`text` as inline code, where only a backtick has any power."""
    return f"`{clip(tidy(text), 100).replace('`', 'ˋ') or ' '}`"


def nearest(typed: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_key = {key(name): name for name in known}
    matches = difflib.get_close_matches(key(typed), by_key, n=1, cutoff=cutoff)
    return by_key[matches[0]] if matches else None


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence to append to a refusal, or nothing."""
    match = nearest(typed, known)
    return f" Did you mean {quote(match)}?" if match else ""


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(items: Iterable[str], joint: str = "and") -> str:
    *first, last = items
    return f"{', '.join(first)} {joint} {last}" if first else last
