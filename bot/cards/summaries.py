"""An entry in a few words of plain text, for the log, its export, `/status` and `/undo`."""

from bot.cards import feats, rolls, words
from bot.cards.summary import Summary
from bot.model import views
from bot.model.rolls import EverydayView
from bot.text import listed
from rules.gurps import Outcome


def summary(view: views.View) -> Summary:
    if isinstance(view, EverydayView):
        return rolls.summary(view)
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
