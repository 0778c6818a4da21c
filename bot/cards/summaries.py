"""An entry in a few words of plain text, for the log, its export, `/status` and `/undo`."""

from typing import NamedTuple

from bot.cards import feats, rolls, words
from bot.model import views
from bot.text import escape, listed
from rules.gurps import Outcome


class Summary(NamedTuple):
    who: str
    action: str
    result: str = ""
    roll: str = ""
    target: str = ""

    def markdown(self) -> str:
        dice = f"{self.roll} against {self.target}" if self.roll and self.target else self.roll
        outcome = ", ".join(filter(None, (dice and f"rolled {dice}", self.result)))
        deed = f"**{escape(self.who, 60)}** {escape(self.action, 130)}"
        return f"{deed}: {escape(outcome, 130)}" if outcome else deed


def summary(view: views.View) -> Summary:
    match view:
        case views.ForceVerdict():
            verb = {Outcome.CANNOT: "cannot try", Outcome.COLLAPSES: "collapses at"}.get(
                view.outcome
            )
            if verb:
                return Summary(view.who, f"{verb} {view.door}")
            return _attempt(view.who, view.door, view.attempts, view.outcome.opened)
        case views.SecretDoorForce():
            return summary(view.verdict)._replace(roll=str(sum(view.faces)) if view.faces else "")
        case views.OpenForce(attempt=attempt):
            roll = str(sum(attempt.faces)) if attempt.faces else ""
            return summary(view.verdict)._replace(roll=roll, target=str(attempt.target))
        case views.FeatVerdict():
            return _attempt(view.who, view.door, view.attempts, view.opened)
        case views.SecretDoorFeat():
            return summary(view.verdict)
        case views.OpenFeat():
            return summary(view.verdict)._replace(
                roll=feats.die(view.roll), target=feats.target(view.roll.chance)
            )
        case views.HiddenSearch():
            return Summary(view.who, "searches")
        case views.OpenSearch():
            return Summary(view.who, "searches", roll=str(view.face))
        case views.JudgedSearch(roll=judged):
            result = "succeeds" if judged.success else "misses"
            return Summary(
                view.search.who, "searches", result, feats.die(judged), feats.target(judged.chance)
            )
        case views.SearchReport(party=False):
            return summary(view.searches[0])
        case views.SearchReport():
            each = (f"{s.search.who} {s.roll.face} ({summary(s).result})" for s in view.searches)
            return Summary("The party", "searches", "; ".join(each))
        case views.PartySearch():
            return Summary(
                "The party", "searches", "; ".join(f"{s.who} {s.face}" for s in view.searches)
            )
        case views.Told(how_it_works=True):
            return Summary("The Referee", "tells how it works", view.text)
        case views.Told():
            return Summary(listed(view.finders), "found something", view.text)
        case views.HiddenRoll():
            return Summary(view.who, _for("makes a hidden roll", view.purpose))
        case views.DiceRoll():
            totals = ", ".join(str(result.total) for result in view.results)
            return Summary(view.who, _for(f"rolls {view.reading}", view.label), totals)
        case views.Check(roll=rolled):
            action = _for(f"checks {view.trait}".strip(), view.label)
            return Summary(
                view.who, action, words.margin(rolled), str(rolled.total), str(rolled.target)
            )
        case views.QuickContest(contest=contest):
            both = contest.first, contest.second
            return Summary(
                view.who,
                _for("rolls a Quick Contest", view.label),
                rolls.contest_result(view),
                listed(str(side.total) for side in both),
                listed(str(side.target) for side in both),
            )
        case views.PartyCheck():
            each = (f"{c.who} {c.roll.total} ({words.margin(c.roll)})" for c in view.checks)
            return Summary("The party", f"rolls {view.trait}".strip(), "; ".join(each))
        case views.Monsters():
            return Summary("The GM", "checks for monsters", words.monsters(view.check))
        case views.FatigueChange():
            action = words.fp_change(view.before, view.after) + " by resting" * bool(view.minutes)
            return Summary(view.who, action, words.fp_left(view.after))
        case views.DoorShown():
            return Summary("The GM", f"shows {view.door}")
        case views.DoorLeft():
            return Summary(view.who, f"leaves {view.door}")


def _attempt(who: str, door: str, number: int, opened: bool) -> Summary:
    return Summary(who, f"tries {door} (attempt {number})", "opens" if opened else "holds")


def _for(action: str, label: str) -> str:
    return f"{action} ({label})" if label else action
