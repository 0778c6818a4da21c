"""Reading dice with their label, and finding the words in it that could change the roll.

A line is cut into words, each of one *kind*. A kind is a regular expression for whole words in
lower case, and the first that fits is taken. `DICE` is a kind too, but has none, since `notation`
says how far notation goes.

Near synonyms are separate kinds where one is surer than the other. `keep 3` and `drop 1` are about
dice, but `take 10` and `lose 1` need not be. So it is with `plus` and `add`, `highest` and `best`,
and `adv` and `advantage`.

`4d6+1 drop the lowest six times` is five words:

    DICE DROP THE EXTREME REPEATS

A pattern is a verbose regular expression in which a kind stands for one whole word, as a letter
stands for one character. So `DROP THE? EXTREME` finds `drop lowest` and `dropping the highest`, and
`[^COMMA]` is any word but a comma. A group, such as `NUMBER`, works anywhere but inside `[]`.

Words are a label only when none of them could change the roll, so that no modifier is dropped in
silence. Any that could are *suspect*. Text after a `#` is a label whatever it says.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from rules import RulesError
from rules.dice.expression import Expression, LimitError, NotationError
from rules.dice.keyboard import plain
from rules.dice.notation import MAX_LABEL, leading_expression, split

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = dict(zip((*_SMALL, *_TENS), (*range(20), *range(20, 100, 10)), strict=True))


def _in_words(between: str) -> str:
    """A pattern for a number in words under a thousand, with `between` in `twenty-five`."""
    unit = "|".join(_SMALL[1:10])
    under_100 = f"(?:{'|'.join(_TENS)})(?:{between}(?:{unit}))?|{'|'.join(_SMALL)}"
    hundreds = f"(?:(?:a|{unit})[ -])?hundred(?:{between}(?:{under_100}))?"
    return rf"\b(?:{hundreds}|{under_100})(?![a-z]|-(?!side)[a-z])"


IN_WORDS = _in_words("[ -]")
"""A pattern for a number in words that is no part of a longer word, as in `two-handed`."""
HYPHENED = _in_words("-")
"""The same, for where `twenty two` is as likely to be two numbers."""
NUMBER = rf"(?:\d{{1,9}}(?![\w%]|[.,/]\d)|{IN_WORDS})"
"""A pattern for a whole number, in figures or in words."""


def to_int(number: str) -> int:
    """Return the value of a number in figures or in words, such as `twenty-one`."""
    if number.isdecimal():
        return int(number)
    total = 0
    for word in re.split("[ -]", number):
        if word == "hundred":
            total = (total or 1) * 100
        else:
            total += _VALUES.get(word, 0)  # The `a` of `a hundred` adds nothing.
    return total


def in_figures(text: str) -> str:
    return re.sub(IN_WORDS, lambda found: str(to_int(found[0])), text)


DISTANCE = "ft|feet|foot|yards?|yds?|mm?|met(?:er|re)s?|hex(?:es)?|squares?|miles?"
_UNIT = f"{DISTANCE}|lbs?|kg|sec(?:ond)?s?|min(?:ute)?s|minute|hours?|days?|rounds?"
_COUNT = rf"(?:\d{{1,9}}|{IN_WORDS})"  # It may touch what follows, as in 2in6 and 25%.

# Words that only look as if they could change a roll.
_LOOKALIKES = {
    "ORDINAL": r"\d+(?:st|nd|rd|th)",
    "MEASURE": rf"\d+-?(?:{_UNIT})|(?:tl|lvl)\d+",
    "DIFFICULTY": f"(?:dc|ac) ?{NUMBER}",
    "IDIOM": (
        r"pi\+\+?|(?:hit|or|to) dic?e|(?:one|two) hand(?:ed|er)?|half (?:orc|elf|ogre)"
        "|bonus action|negative energy"
    ),
}

# Words that could change a roll. None is ever taken for a label.
_CHANGING = {
    # No phrase does what these say.
    "UNSUPPORTED": (
        # Amounts
        r"dozens?|hundreds|thousands?|few|several|pair|couple|sides|sided|[½¼]|%(?=\d)|sw|thr"
        "|twos|threes|fours|fives|sixes|eights|tens|twelves|twenties|percentiles?"
        # Arithmetic
        "|added|subtracted|divide|multiply|sum|together|squared|negated|flipped|reversed"
        "|round(?:ed|ing)? up|crit(?:ical)?s?|halve|double|triple"
        "|rounded(?! down)|halves|quarter(?:ed)?|a third$|resisted|vulnerable|empowered"
        "|dbl|doubles|triples|(?:quadrup|treb)le[ds]?|(?:two|three|four|five|ten|hundred)fold"
        # Bounds
        "|max(?:ed|imum|imi[sz]ed?)?|minimum|min$|average|capped|at (?:best|worst)"
        # How often
        "|repeat(?:ed)?|once more|and again|each|apiece|separately|per (?:level|rank|point)"
        # Which dice count
        "|open[ -]ended|acing|successes|count(?:ing)? hits"
    ),
    # Numbers
    "CHANCE": (
        r"1(?:-| to )\d{1,9} [io]n (?:a )?d?\d{1,9}"  # 1-2 on d6
        f"|{_COUNT}[ -]?(?:in|out of)[ -]?(?:an? |d)?{_COUNT}"  # 2 in 6
    ),
    "PERCENT": f"{_COUNT} ?(?:%|per ?cent)",
    "FACES": r"\d+'?s|ones",
    "REPEATS": f"{NUMBER} times(?! {NUMBER})|twice|thrice",
    "TIMES": rf"(?:times|x) ?{NUMBER}|\d+ ?x(?! ?\d+\b)",
    "AFTER_A_WORD": r"(?<=[a-z]{4})-\d\d+(?!%)",  # Broadsword-14, range-10
    "NUMERAL": IN_WORDS,
    "FIGURE": NUMBER,
    "OTHER_FIGURES": r"(?:(?<![\w.])\.)?\d+(?:[.,/]\d+)*\w*|times",
    # Comparisons
    "OR_MORE": r"(?:or|and) (?:more|up|over|above|higher|better)|(?<=[\d%])\+(?! ?\w)",
    "OR_LESS": "(?:or|and) (?:less|under|lower|below)",
    "AT_LEAST": ">=?|≥|at least",
    "AT_MOST": "<=|≤|at most|at or under",
    "LESS_THAN": "<",
    # Arithmetic
    "PLUS_SIGN": r"\+",
    "OPERATOR": r"[*/](?=\d)|(?<= )(?:\*(?= )|/(?= \d))",
    "PLUS": "plus",
    "MINUS": "minus",
    "ADD": "add(?:ing)?",
    "SUBTRACT": "less|subtract(?:ing)?|take away|negative",
    "BONUS": "bonus|modifier|mod",
    "PENALTY": "penalty",
    "DOUBLED": "halved|doubled|tripled",
    "MULTIPLIED_BY": "(?:divided|multiplied) by",
    "HALF": "half(?: damage$)?",
    # Which dice are thrown, and which count
    "EXTREME": "highest|lowest",
    "BETTER": "higher|lower|best|better|wors[te]|(?:larg|bigg|great|small)e(?:r|st)",
    "ADV": "dis(?:[ -]?ad(?:v|van)?)?|adv(?:an)?",
    "ADVANTAGE": "(?:dis)?advantaged?",
    "REROLL": "re-?roll(?:s|ed|ing)?",
    "EXPLODE": "explod(?:e|es|ing)",
    "DIE": "dic?e",
    "KEEP_OPTION": r"k[hl]?\d+|[kd][hl]\d*",
    "OPTION": r"[a-z]{1,3}\d+[a-z]*",  # Another bot's: t6, km3
}

# Words that change nothing alone, though they may in a phrase.
_EVERYDAY = {
    "KEEP": "keep(?:ing)?",
    "TAKE": "take|taking|use|using|pick(?:ing)?|choose",
    "DROP": "drop(?:ping)?",
    "DISCARD": "discard|ignore|remove|lose|without|toss|throw (?:out|away)|except|all but",
    "PLACE": "high|top|low|lesser|(?<=keep )(?:hi|lo)",
    "MIDDLE": "middle|most|least",
    "ROLLS": "rolls?|results?|sets",
    "ROUNDED_DOWN": "round(?:ed|ing)? down",
    "OVER": "over|above|beats?|more than",
    "UNDER": "under|below",
    "VERSUS": r"vs\.?|v\.?(?= \d)|versus|against|target",
    "FOR_EACH": (
        r"per(?= (?!\d*d\d)\w)|a level|every|for (?:both|all|everyone)|again|in order|down the line"
    ),
    "NAMING": f"(?:tl|room|level|lvl|round|turn|day|floor|door|table)(?= {NUMBER})",
    "UNIT": _UNIT,
    "ATTRIBUTE": (
        "st|dx|iq|ht|str|dex|con|int|wis|cha"
        "|strength|dexterity|constitution|intelligence|wisdom|charisma"
    ),
    "WILL": "will|per",
    "FEATURE": (
        "level|prof(?:iciency)?|expertise|sneak attack"
        "|bless|guidance|inspiration|boon|bane|edge|resistance"
    ),
    "HEDGE": r"if|unless|no[nt]?|never|\w+n't|dont|cant|cannot|w/o|giv(?:e|es|ing)|grants?",
    "AND": "and|then|but",
    "WITH": "with|w/",
    "AT": "at|on",
    "AN": "an?",
    "THE": "the",
    "OF": "(?:out )?of|:",
    "TO": "to",
    "FOR": "for",
    "MY": "my",
    "AFTER_LETTERS": r"(?<=[a-z])-\d\d+(?!%)",  # MG-42
    "DASH": "-",
    "COMMA": "[,;&]",
    "BRACKET": r"[]()[]",
    "TEXT": r"\w[\w']*(?:-[^\W\d][\w']*)*",
    "MARK": r"\S",  # Anything else
}

KINDS = _LOOKALIKES | _CHANGING | _EVERYDAY

GROUPS = {
    "CHANGING": " | ".join(_CHANGING),
    "NUMBER": "FIGURE | NUMERAL",
    "HYPHENED": "AFTER_A_WORD | AFTER_LETTERS",
    "SIGN": "PLUS_SIGN | DASH",
    "PLUS_OR_MINUS": "PLUS | MINUS | ADD | SUBTRACT",
    "NEGATIVE": "MINUS | SUBTRACT | PENALTY | DASH | HYPHENED",
    "EDGE": "ADV | ADVANTAGE",
    "RANK": "EXTREME | BETTER | PLACE",
    "SELECT": "KEEP | TAKE | DROP | DISCARD | MINUS",
    "USING": "((WITH | AT | AND) AN?)?",
    "MODIFIER": """AND* USING (
          (BONUS | PENALTY) OF? (SIGN | PLUS_OR_MINUS)? NUMBER  # with a bonus of two
        | (SIGN | PLUS_OR_MINUS | AN) NUMBER (BONUS | PENALTY)  # with a -2 penalty
        | PLUS_OR_MINUS NUMBER                                  # at minus two
    )""",
}
"""Names for patterns over kinds, which other patterns may use as if they were kinds."""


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
        """Whether some of these words fit `pattern`, a regular expression over their kinds."""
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
        if found is None:
            return {}
        return {name: self[found.start(name) : found.end(name)] for name in found.groupdict()}


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern over kinds into one over their letters."""

    def letters(name: re.Match[str]) -> str:
        if name[0] in _LETTERS:
            return _LETTERS[name[0]]
        return f"(?:{_compiled(GROUPS[name[0]]).pattern})"

    return re.compile(re.sub("[A-Z][A-Z_]+", letters, pattern), re.VERBOSE)


@cache
def _any_word() -> re.Pattern[str]:
    """Compile the pattern for a word of any kind, which plain notation never needs."""
    kinds = (f"(?P<{kind}>{spelling}){_WHOLE_WORD}" for kind, spelling in KINDS.items())
    return re.compile("|".join(kinds))


def _word_at(text: str, start: int) -> tuple[str, int]:
    """Return the kind of the word that begins at `start`, and where it ends."""
    dice_end = _DICE_END.search(text, start) if _DICE_START.match(text, start) else None
    if dice_end:
        try:
            notation, _ = split(text[start : dice_end.start()])
        except RulesError:
            return "DICE", len(text)  # Parsing it will say what is wrong.
        if "d" in notation:
            return "DICE", start + len(notation)
    found = _any_word().match(text, start)
    if found and found.lastgroup:
        return found.lastgroup, found.end()
    return "TEXT", start + 1


_COULD_CHANGE_ANY_ROLL = """(
      DICE | (SIGN | OPERATOR) NUMBER | (?<!NAMING) NUMBER (?!UNIT)
    | (SELECT THE?)? (?!NUMBER) CHANGING | SELECT THE? (PLACE | MIDDLE) | (PLACE | MIDDLE) ROLL? $
    | ATTRIBUTE HYPHENED | MY ATTRIBUTE | (VERSUS | UNDER | OVER) (ATTRIBUTE | WILL)
    | (WITH | AND) (AN | MY)? (ATTRIBUTE | FEATURE)
)+"""
# Beside a check's target, these are everyday words.
_COULD_CHANGE_DICE = "(FOR_EACH | ROLL DASH (?! TEXT | ORDINAL)) .?"

# What follows the dice so closely that it was meant as more notation.
_MORE_NOTATION = re.compile(
    r"""
      (?! (?i:burn|cor|cr|cut|fat|imp|pi|tox)\b | \([a-zA-Z] | [,:;.?<>=\[] ) [!-~\w]  # It touches.
    | \.\w | ,\d | \[[^a-zA-Z] | \ ?[!%^\\)*/+&]  # It is a sign, or more of a number.
    | \ (?: [adehlrsx] | da | ea | ro | rr ) $    # It is another bot's option.
    """,
    re.VERBOSE,
)
_OFTEN_MISSPELT = (
    *("advantage", "disadvantage", "highest", "lowest", "halved", "doubled", "exploding"),
    *("reroll", "subtract", "modifier", "penalty"),
)


def parse(text: str) -> Expression:
    """Read `text`, or raise a `NotationError` that says why not. No dice at all mean 3d6."""
    expression, rest = leading_expression(text)
    before_the_hash = len(plain(rest).partition("#")[0])
    unmarked = rest[:before_the_hash]
    marked = rest[before_the_hash + 1 :]
    label = " ".join([*unmarked.lstrip(",:;. ").split(), *marked.split()])
    if len(label) > MAX_LABEL:
        raise LimitError(f"The limit for a label is {MAX_LABEL} characters.")
    if unmarked.strip():
        _refuse_suspects(Words.read(unmarked))
    return replace(expression, label=label) if label else expression


def suspect_words(words: Words) -> str:
    """Return the first of `words` that could change any roll, or "" if they are only a label."""
    if phrase := words.cut(_COULD_CHANGE_ANY_ROLL).phrase:
        return str(phrase)
    return next((word.strip() for word in words.typed if _is_misspelt(word)), "")


def suspect_beside_dice(words: Words) -> str:
    """Return the first of `words` that could change the dice, which stood where `ROLL` does."""
    before, _, after = words.cut("ROLL")
    typed = "".join(after.typed)
    if _MORE_NOTATION.match(typed if typed.isascii() else folded(typed)):
        return str(after)
    if before.lower.endswith(("&", "then")):  # A check, most likely, and then these dice.
        return str(before)
    return suspect_words(words) or str(words.cut(_COULD_CHANGE_DICE).phrase)


def _refuse_suspects(after: Words) -> None:
    """Raise a `NotationError` if the words after some dice could change them."""
    in_place_of_the_dice = Words.one(kind="ROLL", typed=" ")
    suspect = suspect_beside_dice(in_place_of_the_dice + after)
    if not suspect:
        return
    if after.has("^DICE"):
        raise NotationError(f"There is nothing between two rolls. Put + or - before “{suspect}”.")
    if after.has("^FIGURE"):
        raise NotationError(f"There is a stray number in “{after}”. Put +, - or # before it.")
    raise NotationError(
        f"“{suspect}” would not be counted. Write it in the notation, or put # before a label."
    )


def _is_misspelt(typed: str) -> bool:
    """Return whether `typed` is nearly a word that changes a roll."""
    word = typed.strip().lower()
    if len(word) <= 4:
        return False
    alike = [right for right in _OFTEN_MISSPELT if right[:2] == word[:2] and right not in word]
    return bool(get_close_matches(word, alike, cutoff=0.83))
