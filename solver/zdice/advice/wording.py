"""Positions and actions in words."""

from zdice.phrases import plural
from zdice.rules.position import Action, Bus, Position
from zdice.rules.ruleset import RuleSet, write_dice
from zdice.rules.standing import Standing

OBJECTIVES = {
    "brains": "the most brains this turn, on average",
    "need": "the best chance of banking the brains needed this turn",
    "win": "the best chance to win the game",
}


def headline(action: Action, bus: Bus | None) -> str:
    if action is Action.BUS:
        return "STAY ON THE BUS" if bus is Bus.RIDING else "CATCH THE BUS"
    return "GET OFF AND ROLL" if action is Action.ROLL and bus is Bus.RIDING else action.upper()


def set_text(rules: RuleSet) -> str:
    """All the dice that a rule set is played with."""
    cup = write_dice(rules, (die.number for die in rules.dice))
    return f"{cup} and the bus" if rules.bus else cup


def cup_text(position: Position) -> str:
    return write_dice(position.rules, (lot.cup for lot in position.lots)).replace(
        "none", "empty", not position.cup_count
    )


def position_text(position: Position) -> str:
    """`3 brains, 1 shotgun; feet: 1 green; cup: 2 green, 4 yellow, 2 red`."""
    extras = [position.item, position.bus and f"bus {position.bus}"]
    counts = ", ".join([plural(position.brains, "brain"), plural(position.shotguns, "shotgun"), *filter(None, extras)])
    return (
        f"{counts}; feet: {write_dice(position.rules, (lot.feet for lot in position.lots))}; cup: {cup_text(position)}"
    )


def why_it_differs(to_win: Action, for_brains: Action, position: Position, standing: Standing) -> str | None:
    """A sentence on why playing to win is not playing for brains here, if it is not."""
    if to_win is for_brains:
        return None
    total = standing.score + position.brains
    lead = total - standing.rival_score
    stands = "level" if not lead else f"{abs(lead)} {'ahead' if lead > 0 else 'behind'}"
    if to_win is Action.STOP:
        reason = (
            "stopping wins"
            if len(standing.closing) == 1 and lead > 0
            else f"stopping at {total}, {stands}, is worth keeping safe"
        )
    elif for_brains is not Action.STOP:
        reason = f"at {total}, {stands}, the risk counts differently"
    elif standing.closing and lead < 0:
        reason = f"it is your last turn, and stopping {stands} loses"
    else:
        reason = f"stopping at {total}, {stands}, is not enough"
    return f"Playing for brains you would {headline(for_brains, position.bus).lower()}, but {reason}."
