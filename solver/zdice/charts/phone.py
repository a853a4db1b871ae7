"""A sheet laid out for a phone's width, so that no table scrolls sideways. The app and the HTML page both show it."""

from math import inf
from typing import Any

from zdice.app.site import HOUSE, set_id
from zdice.charts.card_sheet import card_sheet
from zdice.charts.sheet import Cell, Grid, Sheet, with_columns
from zdice.charts.win_card_words import win_card_sheet
from zdice.game.win_card_search import win_card
from zdice.reading.rule_files import load_rules
from zdice.rules.ruleset import RuleSet
from zdice.strategies.card import Card
from zdice.strategies.card_search import cards as brains_cards
from zdice.turn import turn_of

MOST_STATES = 200_000  # base-bus has 158,000
MOST_COLUMNS = 13  # of numbers, across 360 pixels
WIDEST_BESIDE = 40  # characters in a row, its label included; with more, the label has a line of its own
NARROWEST_COLUMN = 3  # characters


def cards_for_the_app(rules: RuleSet) -> dict[str, Any]:
    """What app/web/ui/cards.js shows, and the `numbers` by which the trainer plays them.

    A large set has only those that are shipped, as a search takes too long.
    """
    small, built_in = turn_of(rules).size <= MOST_STATES, set_id(rules) != HOUSE
    plain, cards, numbers = load_rules(rules.name) if built_in else None, {}, {}
    if small or (plain and rules.game_fingerprint == plain.game_fingerprint):
        cards["win"], numbers["win"] = for_a_phone(win_card_sheet(rules)), win_card(rules)._asdict()
    if small or (plain and rules.fingerprint == plain.fingerprint):
        cards["brains"], numbers["small"] = for_a_phone(card_sheet(rules)), _numbers(brains_cards(rules)["small"])
    return cards | {"numbers": numbers}


def _numbers(small: Card) -> dict[str, Any]:
    """It has one entry for each way to roll. JSON has no infinity, so "never" is null."""

    def entry(stop_at: list[float]) -> float | None:
        return stop_at[0] if stop_at and stop_at[0] < inf else None

    lines = [{"lives": one.lives, "on_foot": entry(one.on_foot[0]), "by_bus": entry(one.by_bus)} for one in small.lines]
    return {"lines": lines, "catch_up_to": small.catch_up_to, "stay_up_to": small.stay_up_to}


def for_a_phone(sheet: Sheet) -> dict[str, Any]:
    return {
        "title": sheet.title,
        "notes": sheet.notes,
        "tables": [table for grid in sheet.grids for table in _tables(grid)],
    }


def _tables(grid: Grid) -> list[dict[str, Any]]:
    """A grid with too many columns is cut into several tables."""
    if not grid.rows:
        return [{"title": grid.title, "notes": grid.notes, "columns": 0, "labelsAbove": False, "heads": [], "rows": []}]
    columns = sum(cell.span for cell in grid.rows[0][1:])
    tables = []
    for first in range(0, columns, MOST_COLUMNS):
        kept = range(first, min(first + MOST_COLUMNS, columns))
        heads, rows = ([_row(row, kept) for row in part] for part in (grid.heads, grid.rows))
        label = max(len(row["label"]) for row in heads + rows)
        tables.append(
            {
                "title": f"{grid.title} (continued)" if first else grid.title,
                "notes": () if first else grid.notes,
                "columns": len(kept),
                "labelsAbove": label + NARROWEST_COLUMN * len(kept) > WIDEST_BESIDE,
                "heads": heads,
                "rows": rows,
            }
        )
    return tables


def _row(row: list[Cell], kept: range) -> dict[str, Any]:
    spans = [(cell, min(at + cell.span, kept.stop) - max(at, kept.start)) for cell, at in with_columns(row[1:])]
    cells = [{"text": cell.text, "span": span, "shade": round(cell.shade, 2)} for cell, span in spans if span > 0]
    return {"label": row[0].text.strip(), "cells": cells}
