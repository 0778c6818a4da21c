"""A roll's text as a row of words of known kinds, and patterns that find phrases in it.

`vocabulary` names the kinds. `4d6+1 drop the lowest six times` is five words:

    DICE DROP THE EXTREME REPEATS

A pattern is a verbose regular expression in which a kind stands for one whole word, as a letter
stands for one character. So `DROP THE? EXTREME` finds `drop lowest` and `dropping the highest`, and
`[^COMMA]` is any word but a comma. A group, such as `NUMBER`, works anywhere but inside `[]`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from rules.dice.keyboard import plain
from rules.dice.notation import split
from rules.dice.numerals import IN_WORDS, to_int
from rules.dice.vocabulary import GROUPS, KINDS
from rules.errors import RulesError

# Each kind is one character to a pattern. `ROLL` marks where a roll's own dice stood.
_LETTERS = {kind: chr(0xE000 + at) for at, kind in enumerate([*KINDS, "DICE", "ROLL"])}
_WHOLE_WORD = r"(?:(?<!\w)|(?<!\d)(?=\d)|(?![\w']|-[^\W\d]))"  # `plus5` is two words.
_MENTION = re.compile(r"<(?:@[!&]?|#|a?:\w+:)\d+>")  # A chat's tag, whose id is no number.

_DICE_START = re.compile(
    r"""
      ^ [-+\d\ (\#*/x]* (?!(?<!\d)d\ [a-z]) d (?![a-eg-z])  # Arithmetic may open the line.
    | (?: (?<![^\s:,]) [-(]* )? (?: \d+\ ?\#\ ? | \d+x )? (?: \d*d(?:\d|%|f\b) | \d+d(?![a-wyz]) )
    """,
    re.VERBOSE,
)
# Where dice end, though notation would read on.
_DICE_END = re.compile(
    r"""
      (?: (?<=\b3d6) | (?<=\b3d) ) \ ? (?=[<≤])                          # Before a target
    | (?: (?<=\S[-+]\d) | (?<=\S[-+]\d\d) )  # Before a factor set apart from a sum: 2d6+3 / 2
      (?= \ (?: / | (?<!d[-+]\d\ ) (?<!d[-+]\d\d\ ) [x*] ) \ ? \d+\b )  # GURPS multiplies it all.
    | \ ? (?= [-+]\ ? (?: (?!df)[a-z]{2} | \d+(?:st|nd|rd|th)\b ) ) | $  # Before a sign and a word
    """,
    re.VERBOSE,
)


def folded(text: str) -> str:
    """Return `text` as patterns read it: in lower case, with mentions blanked, and no shorter."""
    return _MENTION.sub(lambda found: "_" * len(found[0]), plain(text))


class Cut(NamedTuple):
    """Some words, cut around a phrase that was found in them."""

    before: Words
    phrase: Words
    after: Words

    @property
    def rest(self) -> Words:
        """The words without the phrase or any brackets round it, and a space where it was."""
        before = self.before
        after = self.after
        if f"{before[-1:]}{after[:1]}" in ("()", "[]"):
            before = before[:-1]
            after = after[1:]
        spaced = tuple(f" {word.lstrip()}" for word in after.typed[:1])
        return before + Words(spaced + after.typed[1:], after.kinds)


@dataclass(frozen=True, slots=True)
class Words:
    """Words as they were typed, each with the spaces before it and a letter for its kind."""

    typed: tuple[str, ...] = ()
    kinds: str = ""

    @classmethod
    def read(cls, text: str) -> Words:
        """Cut `text` into words. Dice notation is one word, however long."""
        lower = folded(text).rstrip()
        typed = []
        kinds = ""
        at = 0
        while at < len(lower):
            start = len(lower) - len(lower[at:].lstrip())
            kind, end = _word_at(lower, start)
            typed.append(text[at:end])
            kinds += _LETTERS[kind]
            at = end
        return cls(tuple(typed), kinds)

    @classmethod
    def one(cls, kind: str, typed: str) -> Words:
        """Return `typed` as a single word of the given kind."""
        return cls((typed,), _LETTERS[kind])

    def __str__(self) -> str:
        return "".join(self.typed).strip()

    def __len__(self) -> int:
        return len(self.kinds)

    def __getitem__(self, part: slice) -> Words:
        return Words(self.typed[part], self.kinds[part])

    def __add__(self, other: Words) -> Words:
        return Words(self.typed + other.typed, self.kinds + other.kinds)

    @property
    def lower(self) -> str:
        """The text, in lower case."""
        return folded(str(self))

    @property
    def numbers(self) -> list[int]:
        """Every number in the text, whether in figures or in words."""
        return [to_int(number) for number in re.findall(rf"\d{{1,9}}|{IN_WORDS}", self.lower)]

    @property
    def signed(self) -> int:
        """The number that a modifier such as `minus two` adds."""
        return -self.numbers[0] if self.has("NEGATIVE") else self.numbers[0]

    def has(self, pattern: str) -> bool:
        """Whether the phrase `pattern` is anywhere in these words."""
        return bool(_compiled(pattern).search(self.kinds))

    def cuts(self, pattern: str) -> Iterator[Cut]:
        """Yield these words cut around each phrase that fits `pattern`, from left to right."""
        for found in _compiled(pattern).finditer(self.kinds):
            yield Cut(self[: found.start()], self[found.start() : found.end()], self[found.end() :])

    def cut(self, pattern: str) -> Cut:
        """Cut around the first phrase that fits `pattern`, as `str.partition` does."""
        return next(self.cuts(pattern), Cut(self, Words(), Words()))

    def sub(self, pattern: str, spelling: Callable[[Words], str]) -> str:
        """Return the text, with what `spelling` gives in place of each phrase that fits."""
        typed = list(self.typed)
        for before, phrase, _ in reversed([*self.cuts(pattern)]):
            typed[len(before) : len(before + phrase)] = [spelling(phrase)]
        return "".join(typed).strip()

    def parts(self, pattern: str) -> dict[str, Words]:
        """Return the words in each named group of `pattern`, or {} unless it fits them all."""
        found = _compiled(pattern).fullmatch(self.kinds)
        return {name: self[slice(*found.span(name))] for name in found.groupdict()} if found else {}


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern over kinds into one over their letters."""

    def letters(name: re.Match[str]) -> str:
        return _LETTERS.get(name[0]) or f"(?:{_compiled(GROUPS[name[0]]).pattern})"

    return re.compile(re.sub("[A-Z][A-Z_]+", letters, pattern), re.VERBOSE)


@cache
def _any_word() -> re.Pattern[str]:
    """Compile the pattern for a word of any kind, which plain notation never needs."""
    kinds = (f"(?P<{kind}>{spelling}){_WHOLE_WORD}" for kind, spelling in KINDS.items())
    return re.compile("|".join(kinds))


def _word_at(text: str, start: int) -> tuple[str, int]:
    """Return the kind of the word that begins at `start`, and where it ends."""
    if _DICE_START.match(text, start) and (limit := _DICE_END.search(text, start)):
        try:
            notation, _ = split(text[start : limit.start()])
        except RulesError:
            return "DICE", len(text)  # Parsing it will say what is wrong.
        if "d" in notation:
            return "DICE", start + len(notation)
    found = _any_word().match(text, start)
    return (found.lastgroup, found.end()) if found and found.lastgroup else ("TEXT", start + 1)
