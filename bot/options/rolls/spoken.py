"""Dice as people say them and as GURPS Game Aid writes them, and what words beside them do.

Two tables hold the phrases, by where each is done. Anywhere else, or where it could mean two
things, a phrase is left among the words, and the guard on labels refuses it.

Game Aid's `!` for a blind roll is left for the reader, which asks about anything that may hide one.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from rules.dice import parse
from rules.dice.labels import HYPHENED, IN_WORDS, NUMBER, Cut, Words, folded, to_int
from rules.gurps import Damage

Spellings: TypeAlias = Mapping[str, str | Callable[[re.Match[str]], str]]
"""For each pattern of lower-case text, what to write in its place or a function that says."""

_SIDES = rf"(?P<sides>\d{{1,7}}|{HYPHENED})"
_COUNT = rf"(?P<count>{NUMBER}|an?)"
_WHERE_DICE_GO = r"(?P<lead>^|[(,;&] ?|\b(?:plus|minus|add|and|then|of|with|roll) )"
_AFTER_GURPS_DICE = r"(?=$| ?[-+*(]| ?x ?\d| (?:plus|minus|cr|cut|imp|pi|burn))"


def _die(found: re.Match[str]) -> str:
    """Return the notation for a die whose matched sides may be in words: `d20` for `twenty`."""
    return f"d{to_int(found['sides'])}"


def _count(found: re.Match[str]) -> str:
    return "" if found["count"] in ("a", "an") else str(to_int(found["count"]))


def _as_a_fraction(found: re.Match[str]) -> str:
    """Return notation, which has no decimals, for the matched factor: `*3/2` for `1.5`."""
    factor = Fraction(found["factor"])
    return f"*{factor.numerator}/{factor.denominator}".replace("*1/", "/")


_DICE_IN_WORDS: Spellings = {
    r"^(?:(?:please|roll|me) )+(?=\S)": "",
    r"^(?:an? |for )?percent(?:iles?(?: dic?e)?\b| dic?e\b|$)|\bd00\b": "d100",
    r"\b(?:fudge|fate) dice\b": "dF",
    # Brackets round a list of rolls are no arithmetic.
    r"(?<!\S)(?<![*/+x] )\(([^()]*[,:] ?\d*d\d[^()]*)\)$": r"\1",
    rf"(?<![\w'])d(?: |-(?=[a-z])){_SIDES}\b(?! times\b(?! {NUMBER}))": _die,  # d twenty
    rf"(?P<sides>{IN_WORDS})[ -]sided die\b": _die,  # twenty four sided die
    rf"\b{_SIDES}[ -]?side(?:d(?: dic?e)?|rs?)\b": _die,  # six-sided dice
    rf"\bdic?e (?:with|of) {_SIDES} sides\b": _die,
    r"\b(\d*d\d+)'?s\b": r"\1",  # d6s
    r"\b(3d6?(?:[-+]\d+)?) ?(vs?)(?=\d)": r"\1 \2 ",  # 3d6 v12
    r"(?<=[a-z])(?<!dis)-(?=(?:high|low)est\b|adv|dis(?:adv|\b))": " ",  # drop-lowest
    r"\b(\d+d\d+) d1\b": r"\1d1",  # It drops a die, as nobody rolls a d1.
    rf"{_WHERE_DICE_GO}{_COUNT} (?=d(?:\d|%|f\b)|d{_AFTER_GURPS_DICE})": (
        lambda found: found["lead"] + _count(found)  # two d6
    ),
    rf"^{_COUNT} dic?e\b": lambda found: f"{_count(found) or 1}d6",  # three dice
    # A multiplier that ends GURPS dice applies to the whole.
    r"^\d+d ?[-+] ?\d+(?= ?[x*] ?\d*\.\d)": r"(\0)",
    # So does a decimal one after any sum, unless it is written as plain arithmetic.
    r"(?<!\S)(?<![-+*/] )\d*d\d+(?:[-+]\d*d?\d+)+(?=(?: ?x| \*) ?\d*\.\d)": r"(\0)",
    r"(?<=[\dd)]) ?[x*] ?(?P<factor>\d{0,3}\.\d{1,3})\b": _as_a_fraction,
}
_REPEATS = r"^ *\d+ *#(?=[-+(\d *]*d(?![a-eg-z]))|(?<=\d)#(?=\(*\d*d\d)"
_NUMBERED = r"#(?=\d+\))"  # A sheet's namesakes: Knife (#2)
_BEFORE_A_COMMENT = re.compile(f"(?:{_REPEATS}|{_NUMBERED}|[^#])*+")

_OPENING = r"^((?:[^][\d#]|3d6? vs)*)\[+"
_BRACKETS: Spellings = {
    r"^(\[\d*d\d+), ?(\d*d\d+\])": r"\1 and \2",  # [3d4, 2d6] may well be a sum.
    r"^\[(\d+d[^][]*)\] ?(\d+)$": r"\2#\1",  # [3d cut] 5
    rf'{_OPENING}"([^"]+)" ?([^][]+)\]+(.*)': r"\1 \3 \4 # \2",  # ["Sneak" Stealth]
    rf"{_OPENING}([^][]+)\]+": r"\1 \2 ",  # [DX-2]
}
_TRAITS: Spellings = {
    r'\bs[kp]?: ?(?:"([^"]+?)\*?"|([^\s"*|]+)\*?)': r"\1\2",  # S:Acrobatics
    r"(?<![^|]) ?([^|]+?) ?\(based: ?([a-z]+) ?\)": r"\2-based \1",  # Traps (Based:Per)
}

_POOL = re.compile(r"(?P<count>\d+)d(?P<sides>\d+|F)")
_FACTORS = {"hal": "/2", "dou": "*2", "tri": "*3"}
_MOST_PHRASES = 8


def respelled(text: str, spellings: Spellings) -> str:
    """Return `text` with each of `spellings` applied in turn, and the rest as it was typed."""
    for pattern, spelling in spellings.items():
        for found in reversed(list(re.finditer(pattern, folded(text)))):
            new = _expanded(spelling, found, text) if isinstance(spelling, str) else spelling(found)
            text = text[: found.start()] + new + text[found.end() :]
    return text


def _expanded(template: str, found: re.Match[str], text: str) -> str:
    """Return `template` with its groups as they were typed in `text`, and not in lower case."""

    def as_typed(reference: re.Match[str]) -> str:
        start, end = found.span(int(reference[1]))
        return text[start:end]

    return re.sub(r"\\(\d)", as_typed, template)


def without_comment(text: str) -> tuple[str, str]:
    """Split `text` at the `#` after which anything is a label. That of `6#4d6` is not one."""
    found = _BEFORE_A_COMMENT.match(folded(text))
    end = found.end() if found else len(text)
    return text[:end].strip(), text[end + 1 :].strip()


def with_dice_in_figures(text: str) -> str:
    """Return `text` with dice that are named in words, such as `d twenty`, in notation."""
    return respelled(text, _DICE_IN_WORDS)


def in_plain_words(text: str) -> str:
    """Return `text` without Game Aid's brackets and prefixes. Any other text is unchanged."""
    without_brackets = respelled(text, _BRACKETS)
    if without_brackets != text:
        text = " ".join(without_brackets.split())
    roll, mark, label = text.partition("#")
    return respelled(roll, _TRAITS) + mark + label


class Roll(NamedTuple):
    """A roll part of the way into notation."""

    dice: str
    """Notation in full, as an `Expression` prints it, without any repeats."""
    words: Words
    """The words that are not yet accounted for, with `ROLL` where the dice stood."""
    repeats: int = 1

    @classmethod
    def of(cls, words: Words) -> Roll:
        """Return the first dice in `words`, with the rest around them. Faulty dice are refused."""
        before, dice, after = words.cut("DICE")
        whole = parse(str(dice))
        is_all_six_sided = not re.search(r"d(?!6\b)\d", str(whole))
        if is_all_six_sided:
            after = _with_damage_notes(after)
        return cls(str(whole.root), before + Words.one("ROLL", " ") + after, whole.repeats)

    @property
    def notation(self) -> str:
        return f"{self.repeats}#{self.dice}" if self.repeats != 1 else self.dice

    @property
    def dice_thrown(self) -> int:
        """How many dice it throws, before any reroll or explosion."""
        return self.repeats * sum(int(pool["count"]) for pool in _POOL.finditer(self.dice))

    @property
    def label(self) -> str:
        """The words that are left, without the punctuation that joined them to the dice."""
        before, _, after = (str(part).strip(" ,:;") for part in self.words.cut("ROLL"))
        label = " ".join(f"{before} {after}".split()).replace(" ,", ",")
        return label.lstrip(".? ").removeprefix("- ").removesuffix(" -").removesuffix(" .")

    def with_dice(self, dice: str) -> Roll:
        return self._replace(dice=dice)


def _with_damage_notes(after: Words) -> Words:
    """Return the words after six-sided dice, with a sheet's `(2) cr [1d cut]` made one word.

    Only a damage type shows that such brackets are no arithmetic, and no die's size.
    """
    text = "".join(after.typed)
    if "(" not in text and "[" not in text:
        return after
    found = Damage.leading(f"1d{text}")
    if found is None:
        return after
    damage, rest = found
    is_arithmetic = (damage.count, damage.add, damage.multiplier, damage.sides) != (1, 0, 1, 6)
    has_other_brackets = "[" in damage.notes and not re.search(r"\[\d+[dD]", damage.notes)
    if is_arithmetic or has_other_brackets or not damage.type:
        return after
    notes = str(damage).removeprefix("1d").strip()
    return Words.one("TEXT", f" {notes}") + Words.read(f" {rest}")


Effect: TypeAlias = Callable[[Roll, Words], Roll | None]
"""A function that does a phrase to a roll, or gives None if it has no one meaning there."""


def _first_number(phrase: Words, otherwise: int = 1) -> int:
    return next(iter(phrase.numbers), otherwise)


def _added(roll: Roll, phrase: Words) -> Roll | None:
    """Add the phrase's dice or number, or take it away."""
    dice = phrase.cut("DICE").phrase.lower
    if not dice:
        return roll.with_dice(f"{roll.dice}{phrase.signed:+}")
    if "#" in dice:  # Several rolls cannot be added.
        return None
    sign = "-" if phrase.has("NEGATIVE") else "+"
    return roll.with_dice(roll.dice + sign + dice)


def _scaled(roll: Roll, phrase: Words) -> Roll:
    factor = next(factor for stem, factor in _FACTORS.items() if stem in phrase.lower)
    return roll.with_dice(f"({roll.dice}){factor}")


def _multiplied(roll: Roll, phrase: Words) -> Roll | None:
    """Multiply or divide the total, unless only its last term may be meant."""
    operator = "/" if re.search("divided|/", phrase.lower) else "*"
    factor = f"{operator}{_first_number(phrase)}"
    of_the_total = parse(f"({roll.dice}){factor}")
    of_the_last_term = parse(roll.dice + factor)
    return roll.with_dice(roll.dice + factor) if of_the_total == of_the_last_term else None


def _repeated(roll: Roll, phrase: Words) -> Roll | None:
    if roll.repeats != 1:
        return None
    if "thrice" in phrase.lower:
        return roll._replace(repeats=3)
    return roll._replace(repeats=_first_number(phrase, otherwise=2))  # `twice` has no number.


def _with_option(roll: Roll, option: str, *, least_dice: int = 1) -> Roll | None:
    """Give a roll's only pool an option, such as `kh3`."""
    pool, *others = _POOL.finditer(roll.dice)
    if others or int(pool["count"]) < least_dice:
        return None
    return roll.with_dice(roll.dice[: pool.end()] + option + roll.dice[pool.end() :])


def _rerolled(roll: Roll, phrase: Words) -> Roll | None:
    return _with_option(roll, f"r{_first_number(phrase)}")


def _selected(roll: Roll, phrase: Words) -> Roll | None:
    """Keep or drop the highest or lowest dice. With no rank named, the high ones are kept."""
    keeps = not phrase.has("DROP | DISCARD | MINUS | DASH")
    count = _first_number(phrase)
    if roll.repeats > 1 and keeps and count == 1:
        return None  # The best of several totals, which notation cannot say.
    rank = phrase.cut("RANK").phrase.lower
    is_low = rank.startswith(("lo", "wors", "small", "less")) if rank else not keeps
    keep_or_drop = "k" if keeps else "d"
    low_or_high = "l" if is_low else "h"
    return _with_option(roll, f"{keep_or_drop}{low_or_high}{count}", least_dice=2)


def _with_advantage(roll: Roll, phrase: Words) -> Roll | None:
    """Throw the roll's only d20 twice, and keep the better or the worse."""
    twice = "2d20kl1" if "dis" in phrase.lower else "2d20kh1"
    dice, pools = re.subn(r"\b[12]d20\b(?![!<>=])", twice, roll.dice)
    return roll.with_dice(dice) if pools == 1 else None


_WHICH = "THE? NUMBER? RANK NUMBER? (DIE | ROLLS)?"  # the three best dice
_ENDS = "(?= $ | COMMA | AND | FOR | SIGN | PLUS | MINUS | REROLL | REPEATS)"
_MORE_FACES = "DASH FIGURE | (AND | COMMA)? (NUMBER | FACES) | OR_LESS | OR_MORE"
_LEADING_IN = "(?<!REROLL FIGURE) (COMMA | AND)*"  # The 2 of `reroll 1-2` is no modifier.
_AFTER_THE_DICE = "ROLL (BRACKET [^BRACKET]+ BRACKET)* $"  # As is the +2 of d8[fire]+2.

_DONE_ANYWHERE: dict[str, Effect] = {
    "((WITH | AT) EDGE | (?<!DISCARD) ADV) (?= MARK* $)": _with_advantage,  # stealth adv
    # `drop the lowest`, but not `use the highest slot`
    f"(?! TAKE THE? EXTREME TEXT) SELECT (?= THE? NUMBER? EXTREME) {_WHICH}": _selected,
    f"WITH? REROLL (FACES | FIGURE) (?!{_MORE_FACES})": _rerolled,  # reroll ones
}
_DONE_BESIDE_THE_DICE: dict[str, Effect] = {
    "MODIFIER | USING SIGN NUMBER $": _added,  # with a bonus of five, at -2
    "(SIGN | PLUS_OR_MINUS) AN? (DICE | NUMBER)": _added,  # plus a d4
    "(OPERATOR | MULTIPLIED_BY) NUMBER": _multiplied,  # divided by two
    "DOUBLED | HALF $ | HALF OF? (?=ROLL)": _scaled,  # half of 8d6
    "ROUNDED_DOWN | (?<=ROLL) DIE": lambda roll, _: roll,  # 2d6 dice
    "REPEATS (?!ROLL)": _repeated,  # six times
    "USING EDGE (?!OF)": _with_advantage,  # at disadvantage
    f"(SELECT | (?!THE? PLACE (?!NUMBER))) {_WHICH} {_ENDS}": _selected,  # take the best three
    f"{_WHICH} OF (?=ROLL)": _selected,  # best of 2d20
    "KEEP_OPTION": lambda roll, phrase: _with_option(roll, phrase.lower),  # 2d20+5 kh
    "(KEEP | DROP) NUMBER (?!RANK)": _selected,  # keep 3
    f"WITH? EXPLODE DIE? ({_ENDS} | (?=ROLL))": lambda roll, _: _with_option(roll, "!"),
}


def with_phrases_done(roll: Roll) -> Roll:
    """Return the roll once every phrase that has one meaning has been done to it."""
    for _ in range(_MOST_PHRASES):
        changed = _with_first_phrase_done(roll)
        if changed is None:
            break
        if changed.repeats != roll.repeats:  # What follows may be said of each roll, or of all.
            return changed
        roll = changed
    return roll


def _with_first_phrase_done(roll: Roll) -> Roll | None:
    """Do the leftmost phrase that can be done, or the longest of those that start together."""
    if len(roll.words) == 1:
        return None
    phrases: list[tuple[Cut, Effect]] = []
    for table, is_in_place in ((_DONE_ANYWHERE, _is_meant), (_DONE_BESIDE_THE_DICE, _is_beside)):
        for pattern, effect in table.items():
            cuts = roll.words.cuts(f"{_LEADING_IN} ({pattern})")
            phrases += [(cut, effect) for cut in cuts if is_in_place(cut)]
    phrases.sort(key=lambda found: (len(found[0].before), len(found[0].after)))
    for cut, effect in phrases:
        if changed := effect(roll._replace(words=cut.rest), cut.phrase):
            in_full = str(parse(changed.notation).root)
            return changed.with_dice(in_full)
    return None


def _is_meant(cut: Cut) -> bool:
    """Whether no word such as `not` or `if` takes a phrase back."""
    return not cut.rest.has("HEDGE")


def _is_beside(cut: Cut) -> bool:
    """Whether a phrase is next after the dice, or is all that stands before them."""
    if cut.before:
        return cut.before.has(_AFTER_THE_DICE)
    return cut.after.has("^COMMA? ROLL")
