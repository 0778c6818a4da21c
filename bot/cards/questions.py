"""A question about what was typed, with a button for each meaning."""

from collections.abc import Iterable

from bot.cards.buttons import Action, Button
from bot.cards.card import PrivateCard


def question(message: str, meanings: Iterable[str], ref: int) -> PrivateCard:
    buttons = [Button(each, Action.MEANT, ref, which=n) for n, each in enumerate(meanings)]
    return PrivateCard(message, buttons=buttons)
