"""A game's file. Whatever its owner has added, such as a title or a column of notes, is written back with it."""

import csv
import os
import time
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice

from zdice.coach.rows import COLUMNS, PLAY, Row, from_rows, to_rows
from zdice.coach.session import Session, Step
from zdice.errors import InputError
from zdice.reading import spreadsheet
from zdice.reading.lines import read_lines
from zdice.rules.ruleset import RuleSet
from zdice.storage.output import cell, holding, uncell, writing

MOST_LINES = 20_000

Cells = list[str]


class GameLog:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = path
        self._delimiter, self._header = ",", list(COLUMNS)
        self._places = {column: place for place, column in enumerate(COLUMNS)}
        self._above: list[Cells] = []
        self._as_read: list[Cells] = []  # the game's rows
        self._remarks: dict[int, list[Cells]] = defaultdict(list)  # other rows, by how many of the game's came first
        self._saved: list[Step] = []
        self._stamp = self._stamp_now()

    def read(self, rules: RuleSet | None = None) -> Session | None:
        """The game in the file; None if it has no entries yet. With no `rules`, they are those that the file names."""
        lines = list(islice(read_lines(self.path, tidy=False), MOST_LINES + 1))
        if len(lines) > MOST_LINES:
            raise InputError(f"{self.path} is longer than the limit of {MOST_LINES:,} lines for one game")
        rows = list(self._game_rows(self._below_the_header(lines)))
        try:
            session = from_rows(rows, rules) if rows else None
        except InputError as error:
            raise InputError(f"{self.path}, {error}") from None
        self._saved = list(session.steps) if session else []
        return session

    def _below_the_header(self, lines: list[str]) -> list[tuple[int, Cells]]:
        wanted = {spreadsheet.heading(column): column for column in COLUMNS}
        if not any(line.strip() for line in lines):
            return []
        self._delimiter = spreadsheet.delimiter_of(line for line in lines if "face1" in _heading(line))
        rows = spreadsheet.rows(lines, self._delimiter)
        for _, cells in rows:
            headings = list(map(_heading, cells))
            if wanted.keys() <= set(headings):
                self._header, self._places = cells, {wanted[name]: headings.index(name) for name in wanted}
                return list(rows)
            self._above.append(cells)
        raise InputError(f"{self.path} is not a game that the coach or the app saved")

    def _game_rows(self, rows: list[tuple[int, Cells]]) -> Iterator[tuple[int, Row]]:
        for line, cells in rows:
            padded = cells + [""] * (len(self._header) - len(cells))
            row = {column: _plain(column, padded[place]) for column, place in self._places.items()}
            is_play = any(row[column].strip("-:") for column in ("roll", "die1", "action"))
            if is_play and cells != self._header and not spreadsheet.is_comment(cells[0]):
                self._as_read.append(padded)
                yield line, row
            else:
                self._remarks[len(self._as_read)].append(cells)

    def save(self, session: Session) -> None:
        if self._stamp_now() not in (self._stamp, None):
            raise InputError(f"something else has changed {self.path}, so it is left as it is")
        with writing(self.path) as file:
            writer = csv.writer(file, delimiter=self._delimiter, lineterminator="\n")
            writer.writerows([*self._above, self._header, *self._merged(to_rows(session))])
        self._saved, self._stamp = list(session.steps), self._stamp_now()

    def unsaved(self, session: Session) -> list[Step] | None:
        """The entries that the file lacks; None if it is up to date."""
        if self._saved == session.steps:
            return None
        pairs = zip(self._saved, session.steps, strict=False)
        return session.steps[next((at for at, (old, new) in enumerate(pairs) if old != new), len(self._saved)) :]

    def _merged(self, rows: list[Row]) -> Iterator[Cells]:
        """A note stays on its line even when the entry beside it is undone."""
        for number in range(max(len(rows), len(self._as_read)) + 1):
            yield from self._remarks[number]
            cells = list(self._as_read[number]) if number < len(self._as_read) else [""] * len(self._header)
            ours = ["game", *PLAY] if number else COLUMNS
            kept = {column: uncell(text) for column in ("game", "rules") if (text := cells[self._places[column]])}
            row = {"game": "1"} | rows[number] | kept if number < len(rows) else {}
            for column in ours:
                cells[self._places[column]] = cell(row.get(column, ""))
            if any(cells):
                yield cells

    def _stamp_now(self) -> tuple[int, int] | None:
        if not os.path.isfile(self.path):
            return None
        return os.stat(self.path).st_mtime_ns, os.stat(self.path).st_size


def _heading(text: str) -> str:
    return spreadsheet.heading(unicodedata.normalize("NFKC", text))


def _plain(column: str, text: str) -> str:
    """Names stay as they were typed."""
    return uncell(text if column in ("player", "players") else unicodedata.normalize("NFKC", text))


@contextmanager
def claimed(path: str | None) -> Iterator[str]:
    """A log's path, kept from any other coach while this one runs. With none given, a new name in this folder."""
    stem = time.strftime("zdice-game-%Y%m%d-%H%M%S")
    new_names = (f"{stem}-{number}.csv" if number else f"{stem}.csv" for number in count())
    for name in [path] if path else new_names:
        with holding(name) as is_free:
            if is_free and (path or not os.path.lexists(name)):
                yield name
                return
    raise InputError(f"another coach is recording in {path}; quit that one, or choose another --log")
