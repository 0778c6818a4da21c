"""The notation of GURPS Game Aid, put as it would be said: `[S:"Fast-Draw (Knife)" +1]`.

Its `!` for a blind roll is left for the reader, which asks about anything that may hide a roll.
"""

from bot.options.rolls.spoken import Spellings, respelled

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


def in_plain_words(text: str) -> str:
    """Return `text` without Game Aid's brackets and prefixes. Any other text is unchanged."""
    if (bare := respelled(text, _BRACKETS)) != text:
        text = " ".join(bare.split())
    roll, mark, label = text.partition("#")
    return respelled(roll, _TRAITS) + mark + label
