"""Users' text: tidying, matching and sorting it, and keeping it text in Markdown and CSV."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from typing import Self

from rules.dice.keyboard import plain, visible

# Controls, halves of surrogate pairs, and the fillers that count as letters but draw nothing.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u115f\u1160\u2800\u3164\uffa0]")
_ONLY_JOINERS = re.compile("[\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e0fff]+")
# A colon inside a word makes links and emoji; headings and lists matter only at a line's start.
_MARKUP = re.compile(r"[\\*_~`|<>\[\]@]|:(?=\S)|^[#+=-]|(?<=\d)\.(?= )")
_LIST_NUMBER = re.compile(r"^\d+(?=\)(?: |$)|\.$)")
_LONGEST_CACHED = 100
MENTION = re.compile(r"<(?:@[!&]?|#|a?:\w{2,32}:)\d{1,20}>", re.ASCII)
"""A user, role, channel or server emoji, as Discord sends it."""
_AFTER_THE_HEAD = re.compile(r" (?:of|to|in|on|at|by|with|from|under|behind) | \(|,", re.IGNORECASE)
_PLURAL = re.compile(r"[^\W\d_]{2}(?<![aiosu])s$", re.IGNORECASE)  # Not "portcullis" or "abyss".
_PLURAL_VERBS = {
    "is": "are",
    "has": "have",
    **{f"{verb}s": verb for verb in ("hold", "open", "show", "stand")},
}
_DIGITS = re.compile(r"\d+")
_NUMBERS_SORTED = 4  # In one name, as in "level 2, room 10".
FORMULA_SIGN = "[-=+@＝＋－＠]"
"""A pattern for what makes a spreadsheet run a cell that starts with it."""


def tidy(text: str) -> str:
    """Return `text` as one line, with single spaces and no invisible characters."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    text = _INVISIBLE.sub(" ", visible(text))
    words = text.split()
    if not _ONLY_JOINERS.search(text):
        return " ".join(words)
    return " ".join(word for word in words if not _ONLY_JOINERS.fullmatch(word))


class KeyedName(str):
    """A stored name with its key, which is too slow to work out for each of a long list."""

    __slots__ = ("key",)
    key: str

    def __new__(cls, name: str, name_key: str) -> Self:
        keyed = super().__new__(cls, name)
        keyed.key = name_key
        return keyed

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return str(self), self.key


def key(name: str) -> str:
    """Return the form of a name that is compared, ignoring case, spacing and typography."""
    if isinstance(name, KeyedName):
        return name.key
    return _recent_key(name) if len(name) <= _LONGEST_CACHED else _key(name)


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", plain(tidy(name))).casefold()


_recent_key = lru_cache(maxsize=512)(_key)


def clip(text: str, most: int) -> str:
    """Shorten `text`, with an ellipsis, to at most `most` characters as `length` counts them."""
    if len(text) * 2 <= most or length(text) <= most:
        return text
    kept = _utf16(text)[: 2 * (most - 1)]
    return kept.decode("utf-16-le", "ignore") + "…"  # Half of a surrogate pair is dropped.


def length(text: str) -> int:
    """Count `text` in UTF-16 units, the strictest way that Discord might count characters."""
    return len(text) if text.isascii() else len(_utf16(text)) // 2


def _utf16(text: str) -> bytes:
    return text.encode("utf-16-le", "surrogatepass")


def escape(text: str, most: int = 4000) -> str:
    """Return `text` as Markdown that renders literally, in at most `most` characters."""
    return _recent_escape(text, most) if len(text) <= _LONGEST_CACHED else _escape(text, most)


def _escape(text: str, most: int) -> str:
    start = text[: most + 4]  # A long text is slow to tidy, and most of it will be cut.
    shown = tidy(start)
    shrank_to_fit = len(shown) <= most + 1
    if shrank_to_fit and start != text:
        shown = tidy(text)
    escaped = _MARKUP.sub(r"\\\g<0>", shown)
    escaped = _LIST_NUMBER.sub(r"\g<0>\\", escaped)
    clipped = clip(escaped, most)
    if clipped == escaped:
        return escaped
    kept = clipped.removesuffix("…")
    trailing_backslashes = len(kept) - len(kept.rstrip("\\"))
    if trailing_backslashes % 2:  # The cut fell inside an escape.
        kept = kept[:-1]
    return kept + "…"


_recent_escape = lru_cache(maxsize=512)(_escape)  # A door's card repeats its earlier lines.


def with_mentions(text: str) -> str:
    """Escape `text`, but let mentions and server emoji show. In an embed they ping nobody."""
    escaped = escape(text)
    for mention in set(MENTION.findall(text)):
        escaped = escaped.replace(escape(mention), mention)
    return escaped


def quote(text: str) -> str:
    """Return `text` as Markdown inline code, shortened to 100 characters."""
    shown = clip(tidy(text), 100).replace("`", "ˋ")
    return f"`{shown or ' '}`"


def matching(typed: str, names: Iterable[str]) -> list[str]:
    """Return the names that `typed` fits best: whole, or else by first words, or else by prefix.

    One result is the name that was meant, and several call for a question. A leading "the" is
    optional.
    """
    wanted = key(typed)
    keys = {str(name): key(name) for name in names}
    if whole := [name for name, name_key in keys.items() if name_key == wanted]:
        return whole
    wanted = wanted.removeprefix("the ")
    if not wanted:
        return []
    rests = {}  # For each name that begins with what was typed, what follows that.
    for name, name_key in keys.items():
        bare = name_key.removeprefix("the ")
        if bare.startswith(wanted):
            rests[name] = bare.removeprefix(wanted)
    if but_for_the := [name for name, rest in rests.items() if not rest]:
        return but_for_the
    if by_first_words := [name for name, rest in rests.items() if not rest[0].isalnum()]:
        return by_first_words
    # Door 1 is not the beginning of Door 12.
    return [name for name, rest in rests.items() if not (wanted[-1] + rest[0]).isdigit()]


def nearest(typed: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Return the known name most like `typed`, if its likeness, from 0 to 1, reaches `cutoff`."""
    # Imported here because it costs 5 MiB, and only a typo needs it.
    from rapidfuzz import fuzz, process

    by_key = {key(name): name for name in known}
    match = process.extractOne(
        key(typed), list(by_key), scorer=fuzz.ratio, score_cutoff=100 * cutoff
    )
    return str(by_key[match[0]]) if match else None


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    match = nearest(typed, known)
    return f" Did you mean {quote(match)}?" if match else ""


def signed(number: int) -> str:
    """Write a number with its sign: +2, or −2 with a real minus."""
    return f"{number:+}".replace("-", "−")


def plural(count: int, one: str, many: str = "") -> str:
    """Write a count with its noun: "1 door", "2 doors". `many` is an irregular plural."""
    if count == 1:
        return f"1 {one}"
    return f"{count:,} {many or one + 's'}"


def agreeing(subject: str, phrase: str) -> str:
    """Put a phrase such as "is shut" in the plural, if its subject is a name like "Rusty bars"."""
    head = _AFTER_THE_HEAD.split(subject, maxsplit=1)[0]
    if not _PLURAL.search(head):
        return phrase
    return " ".join(_PLURAL_VERBS.get(word, word) for word in phrase.split(" "))


def listed(items: Iterable[str], joint: str = "and") -> str:
    """Join items as a sentence would: "a, b and c"."""
    *first, last = items
    return f"{', '.join(first)} {joint} {last}" if first else last


def either(names: Iterable[str]) -> str:
    return listed(map(quote, names), "or")


def with_room(name: str, room: str | None) -> KeyedName:
    """Return a name with its room in brackets, such as `Iron door (Crypt)`."""
    if room is None:
        return KeyedName(name, key(name))
    return KeyedName(f"{name} ({room})", f"{key(name)} ({key(room)})")


def name_hash(name: str) -> int:
    """Return a number that stands for a name in a button's id, the same in every release."""
    return int.from_bytes(blake2b(key(name).encode(), digest_size=7).digest())


def stamped(number: int, imported: int) -> int:
    """Return a door's id or a room's `name_hash` as a GM's button holds it, or the reverse.

    `imported` is the table's latest import, so that after the next the button names nothing.
    """
    return number ^ name_hash(str(imported))


def natural_sort_key(name: str) -> str:
    """Return a sort key that puts room 2 before room 10."""
    return zero_pad_numbers(key(name))


def zero_pad_numbers(name_key: str) -> str:
    """Pad the first few numbers in a name's key with zeros, so that they sort by value."""
    return _DIGITS.sub(lambda number: number[0].zfill(12), name_key, count=_NUMBERS_SORTED)


def csv_bytes(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
