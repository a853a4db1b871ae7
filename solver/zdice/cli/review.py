from typing import Any

import click

from zdice.cli.common import echo_json, json_option, objective_option, rules_options, rules_were_given
from zdice.coach.review import Record
from zdice.coach.review import review as review_file
from zdice.coach.telling import result_text, scores_text
from zdice.rules.ruleset import RuleSet


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, readable=False))
@objective_option
@json_option
@rules_options
def review(rules: RuleSet, file: str, objective: str, as_json: bool) -> None:
    """Each player's luck, skill and mistakes in a game that the coach or the app saved.

    FILE names its own rules, so --rules is needed only for a rule-set file of your own.
    """
    found = review_file(file, rules if rules_were_given() else None, objective=objective)
    if as_json:
        head = {"rules": found.rules.label, "objective": found.objective, "kind": found.kind}
        players = list(map(_json, found.players))
        return echo_json(head | {"scores": found.scores, "winners": found.winners, "players": players})
    scores = scores_text([one.name for one in found.players], found.scores)
    return click.echo(
        f"{result_text(found.winners) if found.winners else 'The game is not over.'} {scores}.\n\n{found}"
    )


def _json(record: Record) -> dict[str, Any]:
    mistakes = [mistake._asdict() | {"position": str(mistake.position)} for mistake in record.mistakes]
    return vars(record) | {"mistakes": mistakes}
