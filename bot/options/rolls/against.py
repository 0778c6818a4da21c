"""Cutting a target into its name, number and modifiers, and writing one back as text."""

import re
from dataclasses import replace

from bot.characters.traits import attribute_called, chance_text, read_chance
from bot.errors import Refusal
from bot.model import limits
from bot.model.params import Against, AgainstBest, AgainstChance
from bot.options.rolls.spoken import Spellings, respelled, without_comment
from bot.text import quote
from rules.dice.labels import suspect_words
from rules.dice.words import Words

_LEADING_WORDS = r"vs\.?|versus|against|under|my|his|her|their|every(?:one|body)|rolls?|for"
_SPELLINGS: Spellings = {
    r"^3d6? ?(?=<=|vs|versus|against|under)": "",
    rf"^(?:<= ?|(?:{_LEADING_WORDS}) +)+": "",
    r" ?\(([-+]?\d{1,9})\)": r" \1",  # Vision (14)
    r"(?<![\w-])(?:st|dx|iq|ht|will|per|dodge|parry|block)(?=\d)": (  # ST26
        lambda found: f"{attribute_called(found[0]) or found[0].title()} "
    ),
    r"(?<=[io]n )1(?=d\d)": "",  # 1-2 on 1d6
    r"(?<=\S)[. ]+$": "",
}
_ANY_MODIFIER = "MODIFIER | USING SIGN (NUMBER | PERCENT) | HYPHENED"
_LEVEL = """
      ^DASH FIGURE | HYPHENED
    | (?<! SIGN | OPERATOR | UNSUPPORTED) (FIGURE (?!UNIT) | PERCENT | CHANCE)
    | NUMERAL (?= $ | COMMA | OR_LESS | TO | FOR | USING SIGN | MODIFIER)  # Not: two swords
"""
_TARGET = f"""
    (?P<name> .*?) ((?P<number> {_LEVEL}) OR_LESS? | (?= {_ANY_MODIFIER}) | $)
    (?P<modifiers> ({_ANY_MODIFIER})*) (?P<words> .*)
"""
_AFTER_A_NAME = re.compile(r"(?i)(?: roll|(?<!fright) check)?(?: vs\.?)?[\s,:=]*$")
_JOINED_TO_THE_NUMBER = re.compile(r"(?i)(?<= )(?:by|down|up|off|and|or|x)$")  # Stealth down 4
_ONLY_MARKS = re.compile(r"[!-/:-@\[-`{-~]+")  # The $ of $5
_MOST_CHOICES = 6


def against(text: str) -> Against:
    """Read a target. Any words after a `#` are what the roll is for."""
    roll, comment = without_comment(text)
    target = _best_of(roll) if "|" in roll else _one_target(roll)
    return replace(target, words=f"{target.words} {comment}".strip())


def _one_target(text: str) -> Against:
    """Read one number, chance or trait, refusing one that is missing or past a limit."""
    target = target_parts(text)
    if suspect_in_target(target):  # This runs only if it is the name of a trait: `Guns, 7.62mm`.
        target = as_one_name(text)
    if abs(target.level or 0) > limits.ST or abs(target.modifier) > limits.STAT:
        raise Refusal(
            f"The limit is {limits.ST:,} for a target and ±{limits.STAT:,} for a modifier."
        )
    if target.level is None and not (target.name or isinstance(target, AgainstChance)):
        raise Refusal(f"{quote(text)} is no target. Give a number, an attribute or a skill.")
    return target


def _best_of(text: str) -> AgainstBest:
    """Read `Acrobatics|DX-4 +2`, where modifiers after the last trait's own are for them all."""
    if text.count("|") >= _MOST_CHOICES:
        raise Refusal(f"The limit is the best of {_MOST_CHOICES}.")
    *firsts, last = (_one_target(choice.strip()) for choice in text.split("|"))
    shared = sum(modifiers_in(_parts(last.typed)["modifiers"])[1:])
    choices = (*firsts, replace(last, modifier=last.modifier - shared))
    words = " ".join(choice.words for choice in choices).strip()
    name = " or ".join(choice.name or choice.typed for choice in choices)
    return AgainstBest(text, name, None, shared, words, choices=choices)


def target_words(text: str) -> Words:
    """Return a target's words, without any that only lead up to it, as `3d6 vs my` does."""
    return Words.read(respelled(text, _SPELLINGS))


def _parts(text: str) -> dict[str, Words]:
    """Return a target's `name`, `number`, `modifiers` and later `words`. Any may be empty."""
    return target_words(text).parts(_TARGET)


def target_parts(typed: str) -> Against:
    """Cut a target into its name, its number or chance, its modifiers and any words after."""
    parts = _parts(typed)
    name = _AFTER_A_NAME.sub("", str(parts["name"]))
    number = parts["number"]
    words = str(parts["words"]).lstrip(",: ")
    target = Against(typed, name, None, sum(modifiers_in(parts["modifiers"])), words)
    if number.has("PERCENT | CHANCE"):
        form = "{}%" if number.has("PERCENT") else "{} in {}"
        if chance := read_chance(form.format(*number.numbers[-2:])):  # Not the 1 of `1-2 on d6`.
            return AgainstChance(typed, name, None, target.modifier, words, chance=chance)
    if number.has("HYPHENED"):  # GURPS writes a level as Broadsword-14.
        return replace(target, level=number.numbers[0], hyphened=True)
    return replace(target, level=number.signed) if number else target


def as_one_name(text: str) -> Against:
    """Read all of `text`, but for modifiers at its end, as the name of a trait."""
    name, modifiers, _ = Words.read(text).cut("(USING SIGN FIGURE)+ $")
    return Against(text, str(name), None, sum(modifiers_in(modifiers)))


def modifiers_in(words: Words) -> list[int]:
    """Return each modifier in words such as `+2 at minus one`."""
    return [cut.phrase.signed for cut in words.cuts(_ANY_MODIFIER)]


def suspect_in_target(target: Against) -> str:
    """Return words beside a target's number or trait that could change the roll, or ""."""
    starts_with_a_modifier = target.words and target_words(target.typed).has(f"^({_ANY_MODIFIER})")
    if starts_with_a_modifier or _ONLY_MARKS.fullmatch(target.name):
        return target.typed
    if target.level is not None and (joint := _JOINED_TO_THE_NUMBER.search(target.name)):
        return f"{joint[0]} {target.level}"
    return suspect_words(Words.read(target.name)) or suspect_words(Words.read(target.words))


def as_text(target: Against) -> str:
    """Return text that reads back as `target`, and leaves nothing in doubt."""
    number = chance_text(target.chance) if isinstance(target, AgainstChance) else target.level
    modifier = f"{target.modifier:+}" if target.modifier else ""
    if target.modifier <= -10 and number is None:  # Not to be taken for Broadsword-14.
        modifier = f" {modifier}"
    head = f"{target.name} {'' if number is None else number}".strip() + modifier
    return f"{head} # {target.words}" if target.words else head
