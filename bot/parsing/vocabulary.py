"""The words that one command knows, and cutting text into them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from bot.parsing.option import Flag, Option, Verbatim
from bot.parsing.values import word_set
from bot.text import MENTION, nearest
from rules.dice.keyboard import plain

LINKS = word_set(": = @ - is are of at to a an it")
"""What may stand between a key and its value."""
COURTESIES = word_set("( ) [ ] ! ? please pls roll")
FILLER = (
    LINKS
    | COURTESIES
    | word_set("the my our this that it's its i i'm we have has got and & but then")
    | word_set("with w/ using use on for vs versus against door try again force open")
)
"""The only words that are passed over, besides a command's own `filler`."""
NEGATIONS = word_set("no not without w/o non")
LONGEST = 4
"""The most words in a key or a bare value."""

_WORD = re.compile(
    rf"""
      {MENTION.pattern.replace("#", "[#]")} | "[^"]*" | [][()!?:=\#]
    | (?: \d,(?=\d{{3}}\b) | \.(?=\S) | [^][()!?:=\#\s,;."] )+
    """,
    re.VERBOSE,
)
# The marks in `a 6" altar` and `a 2" idol` do not quote what lies between them.
_IN_QUOTES = r'(?<!\w)"[^"]*"(?!\w)'
_BONUS = re.compile(r"\+\d")  # No 3d6 roll is at +14, so that is a score.
_KEY_ON_A_NUMBER = re.compile(r"([a-z]+)[-+]?\d.*|[-+]?\d+%?([a-z]+)")


class Word(NamedTuple):
    """One word of some text, with its place there and whether a comma or the like came before."""

    text: str
    """The word in lower case, with ASCII signs and digits."""
    start: int
    end: int
    after_pause: bool


class Piece(NamedTuple):
    """Where the text that follows one `key:` starts and ends, and the option that it is for."""

    option: Option[Any]
    start: int
    end: int


class Vocabulary:
    """The words that one command's options are known by, indexed for the grammar."""

    def __init__(self, options: Iterable[Option[Any]], filler: Iterable[str] = ()) -> None:
        self.options, self.filler = list(options), FILLER.union(filler)
        self.keys: dict[str, list[Option[Any]]] = defaultdict(list)
        self.hints: dict[str, list[Option[Any]]] = defaultdict(list)
        self.bare: dict[str, Option[Any]] = {}
        for each in self.options:
            for word in (each.name, *each.aliases):
                self.keys[word].append(each)
            for word in each.hints:
                self.hints[word].append(each)
            names = (each.name, *each.aliases, *each.opposites) if isinstance(each, Flag) else ()
            self.bare |= dict.fromkeys((*names, *each.bare), each)
        plurals = {f"{word}s": of for word, of in self.keys.items() if len(word) > 2}
        self.keys = {word: of for word, of in plurals.items() if _countable(of)} | self.keys
        self.hints = dict(self.hints)
        flags = (each for each in self.options if isinstance(each, Flag))
        self.hiding = next((each for each in flags if each.hides), None)
        self.keyless = [each for each in self.options if each.alone or each.choices]
        choices = (word for each in self.options for word in each.choices)
        self.known = {word: word for word in (*self.keys, *self.hints, *self.bare, *choices)}
        self.openers = {each.split()[0] for each in self.known}
        self.has_both_systems = len({each.system for each in self.options} - {None}) > 1
        offered = ", ".join(f"`{each.name}`" for each in self.options)
        self.advice = f"Write each as `key:value`. This command has {offered}."
        prose = [
            option for option in self.options if isinstance(option, Verbatim) and option.is_prose
        ]
        if prose:
            self.advice += " Text that holds a colon goes in quotes."
        # `notes:` must not end up in the text before it, though `notes` alone is no key.
        self._before_a_colon = {f"{option.name}s": [option] for option in prose} | self.keys
        longest_first = sorted(self._before_a_colon, key=len, reverse=True)
        keys = "|".join(map(re.escape, longest_first)) or "(?!)"
        self._key = re.compile(
            rf"{_IN_QUOTES}|{MENTION.pattern}|(?<![^\W\d])(?P<key>{keys})(?P<mark>\s*[:=]\s*)"
        )

    def words(self, text: str) -> list[Word]:
        """Cut `text` into words, parting a key from a number that touches it: `ST14`."""
        words: list[Word] = []
        folded, end = plain(text), 0
        for found in _WORD.finditer(folded):
            pause = bool(folded[end : found.start()].strip())
            start, end = found.span()
            glued = _KEY_ON_A_NUMBER.fullmatch(found[0])
            if glued and (glued[1] or glued[2]) in self.keys:
                middle = start + (glued.end(1) if glued[1] else glued.start(2))
                words.append(Word(folded[start:middle], start, middle, pause))
                start, pause = middle, False
            words.append(Word(folded[start:end], start, end, pause))
        return words

    def pieces(self, option: Option[Any], text: str) -> Iterator[Piece]:
        """Cut `text`, which began as `option`'s value, at each `key:`."""
        start = 0
        for found in self._key.finditer(plain(text)):
            if not found["key"]:
                continue
            keyed = self._owner(found["key"])
            if _cuts(option, keyed, found):
                yield Piece(option, start, found.start())
                option = keyed
                start = found.end()
        yield Piece(option, start, len(text))

    def typo_for(self, word: str) -> str | None:
        """The known word that `word` is a misspelling of, if there is one."""
        if len(word) < 3 or word in self.known or word in FILLER or not word.isalpha():
            return None
        alike = [each for each in self.known if each[0] == word[0] and len(each) > 2]
        return nearest(word, alike, 0.75)

    def may_be_a_bonus(self, option: Option[Any], word: str) -> bool:
        """Whether `word` may be a modifier that arrived as a score: the `+2` of `/force +2`."""
        return option is self.options[0] and not option.signed and bool(_BONUS.fullmatch(word))

    def _owner(self, key: str) -> Option[Any]:
        """The option that `key` stands for: of several, the one whose name is most like it."""
        return max(
            self._before_a_colon[key],
            key=lambda option: (option.name == key, option.name[:3] == key[:3]),
        )


def _countable(options: Sequence[Option[Any]]) -> bool:
    """Whether the name of these options may be typed in the plural, as in `hinges`."""
    return not any(isinstance(each, Verbatim) for each in options)


def _cuts(current: Option[Any], keyed: Option[Any], found: re.Match[str]) -> bool:
    """Whether the key that was `found` ends `current`'s text and starts `keyed`'s.

    An option's own name with a colon always does. Free text ends at an alias only if a value for
    it follows.
    """
    if not isinstance(current, Verbatim):
        return True
    if found["key"] == keyed.name or (isinstance(keyed, Verbatim) and keyed.is_prose):
        return True
    following = found.string[found.end() : found.end() + 80].split()
    values = (" ".join(following[:count]) for count in (1, 2))
    return not isinstance(keyed, Verbatim) and any(map(keyed.reads, values))
