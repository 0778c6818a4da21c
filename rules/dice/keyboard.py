"""What phones, PDFs and other scripts type in place of ASCII."""

import re
import unicodedata

# Joiners and variation selectors are not here, since emoji and some scripts are spelled with them.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u17b4\u17b5\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff"
    "\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a]"
)
_LOOKALIKES = {
    **dict.fromkeys("‐‑‒–—―−﹣➖", "-"),
    **dict.fromkeys("×✕✖⨯∗·⋅", "*"),
    **dict.fromkeys("÷∕⁄➗", "/"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‘’", "'"),
    **dict.fromkeys("➕﹢", "+"),
    **dict.fromkeys("、،", ","),
    **{chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)},  # Full-width forms.
    "İ": "i",  # `lower` would make it two characters,
    "Σ": "σ",  # and would spell this by its place in the word.
}
_TRANSLATION = str.maketrans(_LOOKALIKES)
_OTHER_DIGITS_AND_SPACES = re.compile(r"[^\D0-9]|[^\S ]")


def visible(text: str) -> str:
    """`text` without the zero-width and direction marks that pasting brings along."""
    return _INVISIBLE.sub("", text)


def plain(text: str) -> str:
    """`text` in lower case with ASCII signs, digits and spaces, one character for one.

    Positions in the result are positions in `text`, so names can be cut from what was typed.
    NFKC would move them, and would read `1d6²` as `1d62`.
    """
    if not text.isascii():
        text = _OTHER_DIGITS_AND_SPACES.sub(_in_ascii, text.translate(_TRANSLATION))
    return text.lower()


def _in_ascii(found: re.Match[str]) -> str:
    return " " if found[0].isspace() else str(unicodedata.decimal(found[0]))
