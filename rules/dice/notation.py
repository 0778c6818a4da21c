"""Reading dice notation, by recursive descent. The grammar is:

whole   = [NUMBER "#"] sum
sum     = product {("+" | "-") product}
product = signed {("*" | "x" | "/") signed}
signed  = {"+" | "-"} operand
operand = DICE {OPTION} | NUMBER | "(" sum ")"
"""

import re
from typing import Literal

from rules.dice.expression import (
    MAX_DEPTH,
    MAX_DIGITS,
    MAX_LENGTH,
    Chain,
    Expression,
    LimitError,
    Negative,
    Node,
    NotationError,
    Pool,
)
from rules.dice.keyboard import plain, visible

MAX_LABEL = 200
_LONGEST = MAX_LENGTH + len(" # ") + MAX_LABEL
_TOO_LONG = f"The limit is {MAX_LENGTH} characters of dice, written out in full."
_TOO_DEEP = f"The limit is {MAX_DEPTH} levels of brackets."

# A letter that cannot begin a dice option makes a word: `dodge` is no die, and `keep` no `k`.
_NOT_A_WORD = r"(?=[^a-z]|$|[kdrx][hl]?(?![a-z]))"
_REPEATS = re.compile(r"\s*(\d+)\s*#(?=\s*[-+(\dd])")
_SPACED_COUNT = re.compile(r"\s*(\d+)\s+d(\d+|%)")
# With neither count nor sides, no letter may follow: `dx-2` and `dr2` are not dice.
_DICE = re.compile(rf"\s*(?:(\d+)|(?=d(?:f{_NOT_A_WORD}|(?![a-z]))))d(\d+|%|f{_NOT_A_WORD})?")
_NUMBER = re.compile(r"\s*(\d+)")
_SIGN = re.compile(r"\s*([-+])")
_TIMES = re.compile(r"\s*(?:([*/])|x(?=\s*[-+]?\s*(?:[\d(]|d[\d%f])))")
_OPEN = re.compile(r"\s*\(")
_CLOSE = re.compile(r"\s*\)")
_BRACKET = re.compile(r"[()]")
_OPTION = re.compile(
    rf"""
      (?P<explode> ! | \s+ ! (?! \s* (?![kdr][hl]?\s*\d) [^\W\d] ) )  # Not another bot's comment.
    | \s* r \s* (?P<reroll>-?\d+) {_NOT_A_WORD} (?!d\d)
    | (?: \s* (?P<select>k[hl]?|d[hl]) | (?P<drop>d)(?=\d) )
      (?: \s* (?P<kept>\d+) )? {_NOT_A_WORD}
    | \s* (?P<compare>[<>]=?|[=≥≤]) \s* (?P<number>-?\d+)
    """,
    re.VERBOSE,
)
_NAMED_SIDES: dict[str | None, int | Literal["F"]] = {"f": "F", "%": 100}
_SPELLINGS = {"k": "kh", "d": "dl", "≥": ">=", "≤": "<="}
_KEEPS_THE_OTHERS = {"dl": "kh", "dh": "kl"}


def leading_expression(text: str) -> tuple[Expression, str]:
    """The expression that `text` starts with, and the rest. Raises `NotationError` if none."""
    if len(text) > _LONGEST:
        raise LimitError(_TOO_LONG)
    text = visible(text).strip()
    parser = _Parser(plain(text))
    repeats, root = parser.whole()
    expression = Expression(root, repeats)
    # The reading is held to the limits too, so that it can always be typed back in.
    reading = str(expression)
    if max(parser.at, len(reading)) > MAX_LENGTH:
        raise LimitError(_TOO_LONG)
    if _too_deep(reading):
        raise LimitError(_TOO_DEEP)
    return expression, text[parser.at :]


def split(text: str) -> tuple[str, str]:
    """The notation that `text` starts with, which need hold no dice, and the rest."""
    if len(text) > _LONGEST:
        raise LimitError(_TOO_LONG)
    parser = _Parser(plain(text))
    parser.whole()
    return text[: parser.at], text[parser.at :]


def _too_deep(text: str) -> bool:
    depth = 0
    for bracket in _BRACKET.findall(text):
        depth += 1 if bracket == "(" else -1
        if depth > MAX_DEPTH:
            return True
    return False


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self._depth = 0
        self._sideless: Pool | None = None
        """The latest dice that were written as in GURPS: `2d`."""

    def whole(self) -> tuple[int, Node]:
        """Read as far as notation goes, and return the count of repeats and what is repeated."""
        if self.text[:1] in ("", "#"):
            return 1, Pool(3, 6)
        repeats = self._take(_REPEATS)
        count = int(repeats[1]) if repeats else 1
        return count, self._sum()

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def _sum(self) -> Node:
        first = self._product()
        starts_as_gurps = first is self._sideless
        rest: list[tuple[str, Node]] = []
        while sign := self._take(_SIGN):
            op = sign[1]
            term = self._product()
            if isinstance(term, Negative):
                op = "+" if op == "-" else "-"
                term = term.operand
            rest.append((op, term))
        if not rest:
            return first
        ends_in_a_bracket = self.text[: self.at].endswith(")")
        if starts_as_gurps and not ends_in_a_bracket:
            return _multiply_whole(first, rest) or Chain(first, tuple(rest))
        return Chain(first, tuple(rest))

    def _product(self) -> Node:
        first = self._signed()
        rest: list[tuple[str, Node]] = []
        while times := self._take(_TIMES):
            rest.append((times[1] or "*", self._signed()))
        return Chain(first, tuple(rest)) if rest else first

    def _signed(self) -> Node:
        negative = False
        while sign := self._take(_SIGN):
            if sign[1] == "-":
                negative = not negative
        node = self._operand()
        if not negative:
            return node
        return node.operand if isinstance(node, Negative) else Negative(node)

    def _operand(self) -> Node:
        dice = self._take(_DICE)
        # `3 d6` is plain at the start. After `d20+` it could as well be a forgotten sign.
        if dice is None and self.at == 0:
            dice = self._take(_SPACED_COUNT)
        if dice:
            return self._pool(count=int(dice[1] or 1), size=dice[2])
        if number := self._take(_NUMBER):
            if len(number[1]) > MAX_DIGITS:
                raise LimitError(f"The limit is numbers of {MAX_DIGITS} digits.")
            return int(number[1])
        if self._take(_OPEN):
            return self._rest_of_brackets()
        if read := self.text[: self.at].strip():
            raise NotationError(f"That is unfinished: “{read}” needs dice or a number after it.")
        rest = self.text[self.at :].strip()
        raise NotationError(f"“{rest}” does not start with dice. Try 3d6, d20+5 or 2d+1.")

    def _rest_of_brackets(self) -> Node:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise LimitError(_TOO_DEEP)
        node = self._sum()
        self._depth -= 1
        if self._take(_CLOSE):
            return node
        inside, closed, _ = self.text[self.at :].partition(")")
        if not closed:
            raise NotationError("That is unfinished: a bracket is never closed.")
        raise NotationError(
            f"Brackets hold only dice and arithmetic, so not “{inside.strip()}”. "
            "To repeat a roll, write 6#4d6k3."
        )

    def _pool(self, count: int, size: str | None) -> Pool:
        sides = _NAMED_SIDES[size] if size in _NAMED_SIDES else int(size or 6)
        reroll = select = compare = None
        explode = False
        while option := self._take(_OPTION):
            selection = option["select"] or option["drop"]
            comparison = option["compare"]
            if option["explode"] and not explode:
                explode = True
            elif option["reroll"] and reroll is None:
                reroll = int(option["reroll"])
            elif selection and select is None:
                select = _SPELLINGS.get(selection, selection), int(option["kept"] or 1)
            elif comparison and compare is None:
                compare = _SPELLINGS.get(comparison, comparison), int(option["number"])
            else:
                raise NotationError(f"“{option[0].strip()}” is a second option of the same kind.")
        # Dropping is keeping the others, unless explosions leave their number open.
        if select and not explode:
            how, dropped = select
            if how in _KEEPS_THE_OTHERS and dropped < count:
                select = _KEEPS_THE_OTHERS[how], count - dropped
        pool = Pool(count, sides, reroll, explode, select, compare)
        if size is None:
            self._sideless = pool
        return pool


def _multiply_whole(dice: Node, rest: list[tuple[str, Node]]) -> Chain | None:
    """GURPS damage: `2d+1x3` means (2d+1)×3. None if the terms are not of that form."""
    *adds, (sign, last) = rest
    if not isinstance(last, Chain) or any(op != "*" for op, _ in last.rest):
        return None
    adds.append((sign, last.first))
    if not all(isinstance(number, int) for _, number in (*adds, *last.rest)):
        return None
    return Chain(Chain(dice, tuple(adds)), last.rest)
