"""An entry in a few words of plain text, for the log, its export, `/status` and `/undo`."""

from typing import NamedTuple

from bot.cards.words import true_minus
from bot.text import escape


class Summary(NamedTuple):
    who: str
    action: str
    result: str = ""
    roll: str = ""
    target: str = ""

    def markdown(self) -> str:
        target = true_minus(self.target)
        dice = f"{self.roll} against {target}" if self.roll and target else self.roll
        outcome = ", ".join(filter(None, (dice and f"rolled {dice}", self.result)))
        deed = f"**{escape(self.who, 60)}** {escape(self.action, 130)}"
        return f"{deed}: {escape(outcome, 130)}" if outcome else deed
