"""The kinds of word that a roll's text is made of.

Each kind is a regular expression for whole words in lower case, and the first that fits is taken.
`DICE` is a kind too, but has none, since `notation` says how far notation goes.

Near synonyms are separate kinds where one is surer than the other. `keep 3` and `drop 1` are about
dice, but `take 10` and `lose 1` need not be. So it is with `plus` and `add`, `highest` and `best`,
and `adv` and `advantage`.
"""

from rules.dice import numerals

DISTANCE = "ft|feet|foot|yards?|yds?|mm?|met(?:er|re)s?|hex(?:es)?|squares?|miles?"
_UNIT = f"{DISTANCE}|lbs?|kg|sec(?:ond)?s?|min(?:ute)?s|minute|hours?|days?|rounds?"
_N = numerals.NUMBER
_COUNT = rf"(?:\d{{1,9}}|{numerals.IN_WORDS})"  # Unlike `_N`, it may touch what follows: 2in6, 25%.

# Words that only look as if they could change a roll.
_LOOKALIKES = {
    "ORDINAL": r"\d+(?:st|nd|rd|th)",
    "MEASURE": rf"\d+-?(?:{_UNIT})|(?:tl|lvl)\d+",
    "DIFFICULTY": f"(?:dc|ac) ?{_N}",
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
    "REPEATS": f"{_N} times(?! {_N})|twice|thrice",
    "TIMES": rf"(?:times|x) ?{_N}|\d+ ?x(?! ?\d+\b)",
    "AFTER_A_WORD": r"(?<=[a-z]{4})-\d\d+(?!%)",  # Broadsword-14, range-10
    "NUMERAL": numerals.IN_WORDS,
    "FIGURE": _N,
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
    "NAMING": f"(?:tl|room|level|lvl|round|turn|day|floor|door|table)(?= {_N})",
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
