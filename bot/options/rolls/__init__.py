"""The options of `/roll`, `/check` and `/contest`, and the reading of a roll's text.

One rule runs through it, from `rules.dice.labels`: words are a label only when none of them could
change the roll. Any that could, and are not plainly a phrase, are refused and never guessed at.

`dice` declares the options, and takes a `/roll` through these steps:

1. `spoken.in_plain_words` takes off GURPS Game Aid's brackets and prefixes.
2. `spoken.without_comment` sets aside what follows a `#`.
3. `spoken.with_dice_in_figures` makes `2d6` of `two d six`.
4. Notation that may not mean what it says, such as `d66`, is refused, and `sw+2 cut` is damage.
5. With dice, `spoken.with_phrases_done` does what the words say, and what is left must be a label.
6. With none, it is a check, and `targets` cuts up its target or asks about it.
"""
