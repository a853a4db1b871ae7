"""Any chart, by name."""

import os

from zdice.charts import formats, plain
from zdice.charts.card_picture import draw_cards
from zdice.charts.card_sheet import card_sheet, chosen_cards
from zdice.charts.full_sheet import full_sheet
from zdice.charts.overview_sheet import overview_sheet
from zdice.charts.sheet import Sheet
from zdice.charts.win_card_picture import draw_win_card
from zdice.charts.win_card_words import win_card_sheet
from zdice.charts.wins_sheet import wins_sheet
from zdice.checked import checked
from zdice.errors import InputError, unknown
from zdice.reading.rule_files import built_in_name, load_rules
from zdice.rules.chance import check_can_score
from zdice.rules.ruleset import RuleSet
from zdice.storage.output import sparing
from zdice.strategies.card import SIZES

KINDS = ("card", "win", "full", "overview", "two-players")


@checked
def chart(
    rules: RuleSet | str = "base",
    kind: str = "card",
    *,
    size: str | None = None,
    out: str | os.PathLike[str] | None = None,
    **settings: object,
) -> str:
    """A strategy chart as text. With `out` it is written there too, in the format that the file's ending names.

    `kind` is `"card"`, `"win"`, `"full"`, `"overview"` or `"two-players"`. `size` picks one card: `"small"`,
    `"medium"` or `"large"`. Any `settings` are as for `load_rules`, and in the overview they change every set.

    >>> import zdice
    >>> print(zdice.chart("base", size="small").splitlines()[0])
    Zombie Dice: when to stop
    """
    with sparing([] if isinstance(rules, RuleSet) or built_in_name(str(rules)) else [rules]):
        return _chart(load_rules(rules, **settings), kind, size, os.fspath(out) if out else None, settings)


def _chart(rules: RuleSet, kind: str, size: str | None, path: str | None, settings: dict[str, object]) -> str:
    if kind not in KINDS:
        raise unknown("kind of chart", kind, KINDS)
    if size not in (None, *SIZES):
        raise unknown("size of card", size, SIZES)
    if size and kind != "card":
        raise InputError("only the cards for brains have a size")
    if path:
        formats.ending_of(path)
    sheet = _sheet(rules, kind, size, settings)
    is_picture = path and formats.ending_of(path) in formats.PICTURES
    if path and is_picture and kind == "card":
        draw_cards(rules, chosen_cards(rules, size), path)
    elif path and is_picture and kind == "win":
        draw_win_card(rules, path)
    elif path:
        formats.write_sheet(sheet, path, rules if kind in ("card", "win", "full") else None)
    return plain.as_text(sheet)


def _sheet(rules: RuleSet, kind: str, size: str | None, settings: dict[str, object]) -> Sheet:
    if kind == "card":
        return card_sheet(rules, size)
    if kind == "win":
        return win_card_sheet(rules)
    if kind == "overview":
        return overview_sheet(settings)
    return full_sheet(_scoring(rules)) if kind == "full" else wins_sheet(_scoring(rules))


def _scoring(rules: RuleSet) -> RuleSet:
    check_can_score(rules, "there is nothing to chart")
    return rules
