from typing import TYPE_CHECKING, Any

import click

from zdice.advice.advise import Advice, Prospect, advise
from zdice.advice.objective import standing_of
from zdice.advice.wording import OBJECTIVES, cup_text, headline, why_it_differs
from zdice.cli.common import echo_json, echo_table, json_option, numbers, percent, rules_options
from zdice.errors import InputError
from zdice.phrases import fraction_text, plural, short_fraction
from zdice.reading.description import Description, describe, settle
from zdice.rules.position import Action
from zdice.rules.ruleset import RuleSet

if TYPE_CHECKING:
    from zdice.advice.survey import Survey

COLOURS = {Action.STOP: "red", Action.ROLL: "green", Action.BUS: "yellow"}


@click.command()
@click.option("--brains", metavar="DICE|N", help="The brain pile: GGY, 2g1y, hunk, santa-double; or a total.")
@click.option("--shotguns", metavar="DICE|N", help="The shotguns: RY, hunk-double; or a total.")
@click.option("--feet", metavar="DICE|N", help="The feet from the last roll.")
@click.option("--discarded", metavar="DICE|N", help="Feet set aside on the bus.")
@click.option("--cup", metavar="DICE|N", help="The cup, in place of the brain dice's colours.")
@click.option("--brain-tokens", type=int, metavar="N", help="Brains from before a refill, or from the bus.")
@click.option("--shotgun-tokens", type=int, metavar="N", help="Shotguns from the bus.")
@click.option("--item", type=click.Choice(["helmet", "drink"], case_sensitive=False), help="Santa's gift.")
@click.option("--bus", type=click.Choice(["available", "riding", "gone"], case_sensitive=False), help="[available]")
@click.option("--run-over", is_flag=True, help="You were just Run Over; describe the table before losing the brain.")
@click.option("--need", type=int, metavar="N", help="Play for the best chance of N brains or more.")
@click.option("--scores", metavar="A,B,...", help="Play to win: the banked scores, in seat order.")
@click.option("--seat", type=int, metavar="N", help="Your seat, from 1.")
@click.option("--exact", is_flag=True, help="Give the values as fractions.")
@click.option("--explain", is_flag=True, help="Show the sum behind the advice.")
@json_option
@rules_options
def ask(
    rules: RuleSet,
    need: int | None,
    scores: str | None,
    seat: int | None,
    exact: bool,
    explain: bool,
    as_json: bool,
    **table: Any,
) -> None:
    """Should I roll? Say what is on the table."""
    said, banked, run_over = describe(rules, **table), numbers(scores, "--scores"), table["run_over"]
    if said.is_bare:
        from zdice.advice.survey import survey_of

        found = survey_of(said, need, banked, seat)
        if found.positions > 1:
            if exact or explain or run_over:
                raise InputError("--exact, --explain and --run-over need one position; give the dice's colours")
            return echo_json(_survey_json(found)) if as_json else _echo_survey(found, said)
    position = found.example if said.is_bare else settle(said)
    advice = advise(position, run_over=run_over, need=need, scores=banked, seat=seat, exact=exact)
    if advice.kind == "proved":
        click.echo(f"The fractions of {rules.name} are out of reach; proving bounds in their place.", err=True)
    standing = standing_of(rules, banked, seat)
    differs = why_it_differs(advice.best, advise(advice.position).best, advice.position, standing) if standing else None
    if as_json:
        extras = ({"give_up": advice.give_up} if run_over else {}) | ({"differs": differs} if standing else {})
        return echo_json(_json(advice) | extras | ({"explain": _explain_json(advice)} if explain else {}))
    _echo(advice, run_over, differs)
    return _echo_explanation(advice) if explain else None


def _json(advice: Advice) -> dict[str, Any]:
    def action(prospect: Prospect) -> dict[str, Any]:
        fractions = {"bust": prospect.bust, "exact": prospect.exact}
        fractions |= dict(zip(("lower", "upper"), prospect.bounds or (), strict=False))
        return {"value": prospect.value} | {key: fraction_text(f) for key, f in fractions.items() if f is not None}

    return {
        "rules": advice.position.rules.name,
        "objective": advice.objective,
        "kind": advice.kind,
        "best": advice.best,
        "equal": advice.equal,
        "actions": {name: action(prospect) for name, prospect in advice.actions.items()},
        "holds_up_to": advice.holds_up_to,
        "cup": advice.position.cup,
    }


def _value(advice: Advice, value: float) -> str:
    if advice.objective != "brains":
        return percent(value, 2)
    return f"{value:,}" if isinstance(value, int) else f"{value:,.4f}"


def _echo(advice: Advice, run_over: bool, differs: str | None) -> None:
    position = advice.position
    if run_over:
        lost = "A TOKEN" if advice.give_up == "token" else f"THE {advice.give_up} BRAIN".upper()
        click.secho(f"GIVE UP {lost}, then" if advice.give_up else "No brain to give up, so", bold=True)
    click.secho(headline(advice.best, position.bus), fg=COLOURS[advice.best], bold=True)
    if advice.equal:
        others = " and ".join(advice.equal)
        click.echo(f"An exact tie with {others}." if advice.kind == "exact" else f"Equal to {others}.")
    heading = {"brains": "expected brains", "need": "chance to get them", "win": "chance to win"}[advice.objective]
    rows = [
        [
            action,
            _value(advice, prospect.value),
            f"{percent(float(prospect.bust))} ({prospect.bust})" * (action != "stop"),
        ]
        for action, prospect in advice.actions.items()
    ]
    click.echo()
    echo_table([["action", heading, "chance to bust"], *rows], left=(0, 2))
    click.echo()
    for action, prospect in advice.actions.items():
        if prospect.exact is not None:
            click.echo(f"{action} = {short_fraction(prospect.exact)}")
        elif prospect.bounds and action is not Action.STOP:
            click.echo(f"{action} lies between {prospect.bounds[0]} and {prospect.bounds[1]}")
    click.echo(f"Cup: {cup_text(position)}.")
    if position.is_start:
        click.echo("The first roll is compulsory.")
    else:
        limit = "any more brains" if advice.holds_up_to is None else f"up to {plural(advice.holds_up_to, 'brain')}"
        click.echo(f"You have {plural(position.brains, 'brain')}; with these dice the advice holds for {limit}.")
    if differs:
        click.echo(differs)
    note = "approximate, from two-player chances" if advice.kind == "approximate" else advice.kind
    click.echo(f"Objective: {OBJECTIVES[advice.objective]} ({position.rules.name}; {note}).")


def _explain_json(advice: Advice) -> dict[str, Any]:
    from zdice.advice.explain import explain

    found = {action: explain(advice, action) for action in advice.actions if action is not Action.STOP}
    return {
        action: {
            "outcomes": [
                group._asdict() | {"chance": str(group.chance), "bust": group.brains is None} for group in groups
            ],
            "formula": formula,
            "break_even": None if break_even is None else str(break_even),
            "pays_up_to": "any" if pays_up_to == float("inf") else pays_up_to,
        }
        for action, (groups, formula, break_even, pays_up_to) in found.items()
    }


def _echo_explanation(advice: Advice) -> None:
    from zdice.advice.explain import explain

    for action in advice.actions:
        if action is Action.STOP:
            continue
        groups, formula, break_even, pays_up_to = explain(advice, action)
        click.secho(f"\nIf you {headline(action, advice.position.bus).lower()}", bold=True)
        rows = [
            [
                "bust"
                if brains is None
                else f"{brains:+} brain{'s' * (abs(brains) != 1)}, {plural(shotguns or 0, 'shotgun')}",
                str(chance),
                percent(float(chance)),
                _value(advice, worth),
            ]
            for brains, shotguns, chance, worth in groups
        ]
        total = ["in all", "1", "100.0%", _value(advice, advice.actions[action].value)]
        echo_table([["outcome", "chance", "", "then worth"], *rows, total])
        even = (
            "always more than b" if break_even is None else f"equal to b at b = {break_even} ({float(break_even):.2f})"
        )
        click.echo(f"With b brains, this one roll and then stopping gives {formula}: {even}.")
        if pays_up_to is None:
            truth = "does not pay even at the fewest brains that these dice can hold"
        else:
            truth = "always pays" if pays_up_to == float("inf") else f"pays up to {plural(int(pays_up_to), 'brain')}"
        click.echo(f"With best play after it, it {truth}.")


def _survey_json(found: "Survey") -> dict[str, Any]:
    return {
        "rules": found.example.rules.name,
        "objective": found.objective,
        "kind": found.kind,
        "best": found.best,
        "actions": {action: {"share": share} for action, share in found.shares.items()},
        "positions": found.positions,
        "weighted": found.weighted,
        "depends_on": found.depends_on,
    }


def _echo_survey(found: "Survey", said: Description) -> None:
    if found.best:
        click.secho(f"{headline(found.best, said.bus)}, whatever the colours", fg=COLOURS[found.best], bold=True)
        click.echo(f"\nThat is right in all {found.positions:,} positions that fit.")
    else:
        click.secho("IT DEPENDS on the colours\n", bold=True)
        shares = sorted(found.shares.items(), key=lambda item: -item[1])
        echo_table([["action", "is right"], *([headline(a, said.bus).lower(), percent(share)] for a, share in shares)])
        how = "weighted by how often optimal play meets each" if found.weighted else "counted equally"
        click.echo(f"\n{found.positions:,} positions fit, {how}.")
        click.echo(f"To settle it, give colours for {', '.join('--' + part for part in found.depends_on)}.")
    click.echo(f"Objective: {OBJECTIVES[found.objective]} ({said.rules.name}; {found.kind}).")
