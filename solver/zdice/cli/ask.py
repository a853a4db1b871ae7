"""It must stay light: a warm `zdice ask` loads neither Numba nor SciPy."""

from math import inf
from typing import TYPE_CHECKING, Any

import click

from zdice.advice.advise import Advice, Prospect, advise
from zdice.cli.common import COLOURS, echo_json, json_option, numbers, rules_options, typed_name
from zdice.errors import InputError
from zdice.phrases import fraction_text
from zdice.reading.description import describe, settle
from zdice.rules.position import Action
from zdice.rules.ruleset import RuleSet

if TYPE_CHECKING:
    from zdice.advice.survey import Survey


@click.command()
@click.argument("words", nargs=-1, metavar="[BRAINS SHOTGUNS | DICE...]")
@click.option("-b", "--brains", metavar="DICE|N", help="The brain pile: GGY, 2g1y, hunk, santa-double; or a total.")
@click.option("-s", "--shotguns", metavar="DICE|N", help="The shotguns: RY, hunk-double; or a total.")
@click.option("-f", "--feet", "--footprints", metavar="DICE|N", help="The feet from the last roll.")
@click.option("--discarded", metavar="DICE|N", help="Feet set aside on the bus.")
@click.option("--cup", metavar="DICE|N", help="The cup, in place of the brain dice's colours.")
@click.option("--brain-tokens", type=int, metavar="N", help="Brains from before a refill, or from the bus.")
@click.option("--shotgun-tokens", type=int, metavar="N", help="Shotguns from the bus.")
@click.option("--item", type=click.Choice(["helmet", "drink"], case_sensitive=False), help="Santa's gift.")
@click.option(
    "--bus",
    type=click.Choice(["available", "riding", "gone"], case_sensitive=False),
    help="Where the bus is (default: available).",
)
@click.option(
    "--run-over", is_flag=True, help="You were just Run Over; describe the dice as they lie before losing the brain."
)
@click.option("--need", type=int, metavar="N", help="Play for the best chance of N brains or more.")
@click.option("--scores", metavar="A,B,...", help="Play to win: the banked scores, in seat order.")
@click.option("--seat", type=int, metavar="N", help="Your seat, from 1.")
@click.option("--exact", is_flag=True, help="Give the values as fractions.")
@click.option("--explain", is_flag=True, help="Show the sum behind the advice.")
@json_option
@rules_options
def ask(
    rules: RuleSet,
    words: tuple[str, ...],
    need: int | None,
    scores: str | None,
    seat: int | None,
    exact: bool,
    explain: bool,
    as_json: bool,
    **parts: Any,
) -> None:
    """Should I roll? Say what is on the table.

    \b
      zdice ask 4 2                  four brains and two shotguns
      zdice ask gb gb yb rs gf yf    each die: its colour, then brain, shotgun or feet
      zdice ask -b GGY -s R -f GY    the same

    The heroes are hu (Hunk), ho (Hottie) and sa (Santa). Double the face for a double: huss, sabb.
    """
    called, banked, run_over = typed_name(rules), numbers(scores, "--scores"), parts["run_over"]
    said = describe(rules, " ".join(words), called, **parts)
    if said.is_bare:
        from zdice.advice.survey import survey_of

        found = survey_of(said, need, banked, seat)
        if found.positions > 1:
            if exact or run_over:
                raise InputError("--exact and --run-over need one position; give the dice's colours")
            return echo_json(_survey_json(found)) if as_json else _echo(found.lines(called, explain), found.likely)
    position = found.example if said.is_bare else settle(said)
    advice = advise(position, run_over=run_over, need=need, scores=banked, seat=seat, exact=exact)
    if advice.kind == "proved":
        click.echo(
            f"The fractions of {rules.called(called)} are out of reach; proving bounds in their place.", err=True
        )
    if not as_json:
        return _echo(advice.lines(called) + (advice.workings() if explain else []), advice.best)
    report = _json(advice) | ({"give_up": advice.give_up} if run_over else {})
    return echo_json(report | ({"explain": _explain_json(advice)} if explain else {}))


def _echo(lines: list[str], action: Action) -> None:
    """The lines before the first empty one are the answer itself."""
    gap = lines.index("")
    click.secho("\n".join(lines[:gap]), fg=COLOURS[action], bold=True)
    click.echo("\n".join(lines[gap:]))


def _json(advice: Advice) -> dict[str, Any]:
    def action(prospect: Prospect) -> dict[str, Any]:
        fractions = {"bust": prospect.bust, "exact": prospect.exact}
        fractions |= dict(zip(("lower", "upper"), prospect.bounds or (), strict=False))
        values = dict.fromkeys(("value", "low", "high"), prospect.value)  # as for counts that fit many positions
        return values | {key: fraction_text(f) for key, f in fractions.items() if f is not None}

    report: dict[str, Any] = {
        "rules": advice.position.rules.label,
        "objective": advice.objective,
        "kind": advice.kind,
        "best": advice.best,
        "likely": advice.best,
        "equal": advice.equal,
        "actions": {name: action(prospect) for name, prospect in advice.actions.items()},
        "holds_up_to": advice.holds_up_to,
        "cup": advice.position.cup,
    }
    if advice.objective == "win":
        report |= {"chances": advice.chances, "differs": advice.differs, "command": advice.command}
    return report


def _explain_json(advice: Advice) -> dict[str, Any]:
    found = {action: advice.explain(action) for action in advice.actions if action is not Action.STOP}
    return {
        action: {
            "outcomes": [
                group._asdict() | {"chance": str(group.chance), "bust": group.brains is None} for group in groups
            ],
            "formula": formula,
            "break_even": None if break_even is None else str(break_even),
            "pays_up_to": "any" if pays_up_to == inf else pays_up_to,
        }
        for action, (groups, formula, break_even, pays_up_to) in found.items()
    }


def _survey_json(found: "Survey") -> dict[str, Any]:
    report: dict[str, Any] = {
        "rules": found.example.rules.label,
        "objective": found.objective,
        "kind": found.kind,
        "best": found.best,
        "likely": found.likely,
        "cost": found.cost,
        "clue": found.clue and found.clue._asdict(),
        "actions": {
            action: worth._asdict() | {"share": found.shares.get(action, 0.0)}
            for action, worth in found.actions.items()
        },
        "risks": {
            action: {"mean": risk.mean, "bust": None if risk.known is None else fraction_text(risk.known)}
            for action, risk in found.risks.items()
        },
        "positions": found.positions,
        "weighted": found.weighted,
        "depends_on": found.depends_on,
    }
    return report | {"chances": found.chances, "command": found.command} if found.objective == "win" else report
