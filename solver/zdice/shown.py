"""Results as the commands print them, and as a notebook shows them. It must stay light: a warm `zdice ask` loads it."""

from abc import ABC, abstractmethod
from html import escape
from itertools import groupby

from zdice.phrases import TableLine


class Shown(ABC):
    @abstractmethod
    def lines(self) -> list[str]:
        """What its command prints."""

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def _repr_html_(self) -> str:
        return as_html(self.lines())


def as_html(lines: list[str]) -> str:
    """Each run of `TableLine`s is a table, and the other lines are text."""
    parts = []
    for is_table, run in groupby(lines, lambda line: isinstance(line, TableLine)):
        if is_table:
            rows = (_row(line.cells) for line in run if isinstance(line, TableLine))
            parts.append(f"<table>{''.join(rows)}</table>")
        elif text := "\n".join(run).strip("\n"):
            parts.append(f'<p style="white-space: pre-wrap">{escape(text)}</p>')
    return "\n".join(parts)


def _row(cells: tuple[str, ...]) -> str:
    return f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in cells)}</tr>"
