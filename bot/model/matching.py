"""Which of a sheet's traits a typed name means."""

import re
from collections.abc import Iterator, Sequence

from bot.errors import Question
from bot.model.spelling import letters, stem, words
from bot.model.traits import Kind, Trait, attribute_called
from bot.text import listed, quote

_MOST_MEANINGS = 5
_NEAR = 70  # Out of 100.
_FILLER = re.compile(r"^(?:my|an?|the) | (?:with|using)(?: (?:my|an?|the))?(?= )| (?:roll|check)$")


class Names:
    """Traits, to be found by name."""

    def __init__(self, traits: Sequence[Trait]) -> None:
        self._spelled = [(letters(trait.name), trait) for trait in traits]

    def called(self, typed: str) -> list[Trait]:
        """Those that `typed` is a name of, by the closest way that finds any."""
        ways = (
            found
            for text in dict.fromkeys((typed, _FILLER.sub("", typed.lower())))
            for found in self._ways(text)
        )
        return _distinct(next(filter(None, ways), []))

    def _ways(self, typed: str) -> Iterator[list[Trait]]:
        wanted, spelled = letters(typed), self._spelled
        same = [trait for name, trait in spelled if name == wanted]
        yield [trait for trait in same if trait.name.casefold() == typed.casefold()]
        if not wanted:
            return
        at_level = letters(typed, tech_level=True)
        yield [trait for trait in same if letters(trait.name, tech_level=True) == at_level]
        yield same
        with_kind = re.sub("spell$", Kind.SKILL, wanted)  # Spells are saved among the skills.
        yield [trait for name, trait in spelled if name + trait.kind == with_kind]
        yield [
            trait
            for name, trait in spelled
            if (name.startswith(wanted) and letters(stem(trait.name)) == wanted)
            or (trait.aliases and wanted in map(letters, trait.aliases))
            or (trait.weapon and letters(stem(trait.weapon)) == wanted)
        ]

    def begun(self, typed: str) -> list[Trait]:
        """The one that `typed` is short for: `lockp`, but not `Karate` for Karate Art."""
        wanted = letters(typed)
        # `st` must not find Stealth on a sheet that has no ST.
        if not wanted or attribute_called(typed):
            return []
        found = _distinct([trait for name, trait in self._spelled if name.startswith(wanted)])
        if len(found) != 1:
            return []
        all_but_the_last_word = "".join(words(stem(found[0].name))[:-1])
        return found if len(wanted) > len(all_but_the_last_word) else []

    def like(self, typed: str) -> list[Trait]:
        """Those that `typed` may be a part of, or else a slip for."""
        from rapidfuzz import fuzz, process  # Slow to import, and seldom needed.

        parts, wanted = words(_FILLER.sub("", typed.lower())), letters(typed)
        if not wanted or attribute_called(typed):
            return []
        found: list[Trait] = []
        for name, trait in self._spelled:
            if name.startswith(wanted) or (
                all(part in name for part in parts) and _begin_words(parts, trait.name)
            ):
                found.append(trait)
                if len(found) > 4 * _MOST_MEANINGS:
                    break
        if not found:
            names = [name for name, _ in self._spelled]
            stems = [letters(stem(t.name)) if "(" in t.name else "" for _, t in self._spelled]
            near = process.extract(
                wanted, names + stems, scorer=fuzz.ratio, score_cutoff=_NEAR, limit=3
            )
            found = [self._spelled[index % len(names)][1] for _, _, index in near]
        return _distinct(found)


def which(typed: str, traits: Sequence[Trait], form: str = "{}") -> Question:
    """Ask which is meant. Each meaning, put in `form`, finds its trait and no other."""
    names = [trait.name.casefold() for trait in traits]
    meanings = [
        form.format(trait.name if names.count(name) == 1 else f"{trait.name} ({trait.kind})")
        for name, trait in zip(names[:_MOST_MEANINGS], traits, strict=False)
    ]
    choices = listed(map(quote, meanings), "or")
    message = f"{quote(typed)} is not on the sheet. Did you mean {choices}?"
    if len(traits) > 1:
        others = ", among others" if len(traits) > len(meanings) else ""
        message = f"{quote(typed)} could be {choices}{others}."
    return Question(message, typed, meanings)


def _begin_words(parts: list[str], name: str) -> bool:
    whole = words(name)
    return all(any(word.startswith(part) for word in whole) for part in parts)


def _distinct(traits: list[Trait]) -> list[Trait]:
    """A weapon's usages are one roll if they are at one level, as is a weapon with its skill."""
    traits = list(dict.fromkeys(traits))
    if len(traits) < 2 or len({trait.level for trait in traits}) > 1:
        return traits
    first = traits[0]
    for shared in ({t.name for t in traits}, {t.weapon for t in traits}):
        if len(shared) == 1 and (name := shared.pop()):
            return [first._replace(name=name)]
    return traits
