"""The options of `/roll`, `/check` and `/contest`, and the reading of a roll's text.

One rule runs through it, from `rules.dice.labels`: words are a label only when none of them could
change the roll. Any that could, and are not plainly a phrase, are refused and never guessed at.

`commands` declares the options, whose classes are in `dice`, `damage` and `targets`. A `/roll`
takes these steps:

1. `game_aid` takes off GURPS Game Aid's brackets and prefixes.
2. `spoken` sets aside what follows a `#`, and puts `two d six` into figures.
3. `dialects` refuses notation that may not mean what it says, such as `d66`.
4. `damage` takes `sw+2 cut`.
5. With dice, `phrases` does what the words say, and what is left must be a label.
6. With none, it is a check. `against` cuts up its target, and `doubts` asks about it.
"""
