"""Rows from a spreadsheet saved as text, whatever it is separated by."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from operator import add

from zdice.errors import InputError, quoted

# Of two that fit alike, the earlier is meant: a later one may well be in every row's text.
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
ONE_COLUMN = ";"  # as a comma there is a decimal mark
SAMPLE = 60  # lines

_END = "\uffff"  # no character of any text: it follows the last line, to show a quotation that runs off the end
_GROUPED = re.compile(r"\d{1,3}(?:([,. '_\u00a0\u202f\u2019])\d{3})(?:\1\d{3})*")


def heading(text: str) -> str:
    """A column's name without the case, spacing and decoration that people vary."""
    return re.sub(r"\(.*?\)|[\W_]+", "", text).casefold()


def is_comment(cell: str) -> bool:
    """A spreadsheet's errors begin with # too."""
    return cell.startswith("#") and not re.match(r"#(N/A|[A-Z/0]+[!?])", cell)


def delimiter_of(lines: Iterable[str]) -> str:
    """The separator of these lines, told from the first few. A space stands for any run of spaces."""
    filled = (line for line in lines if line.strip() and not is_comment(line))
    sample = [re.sub(" +", " ", line.strip(" ")) for line in islice(filled, SAMPLE)]
    choices = [mark for mark in SEPARATORS if mark != " " or len(sample) > 1]  # a lone heading may hold spaces
    alike = {mark: _rows_alike(sample, mark) for mark in choices}
    return max(alike, key=alike.__getitem__) if any(alike.values()) else ONE_COLUMN


def _rows_alike(lines: list[str], mark: str) -> int:
    """How many lines a mark cuts into the same number of cells; none, if it leaves most of them whole."""
    widths = Counter(re.sub(r'"[^"]*"', "", line).count(mark) for line in lines)
    whole = widths.pop(0, 0)
    return max(widths.values()) if widths.total() > whole or (widths and widths.total() == whole) else 0


def rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds anything, with the number of its first line. A quoted cell may run over several lines."""
    for number, cells in raw_rows(lines, delimiter):
        if any(cells := [cell.strip() for cell in cells]):
            yield number, cells


def raw_rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """`rows` for long files: the cells are not stripped, and rows of empty cells are kept."""
    ended = chain(map(add, map(str.strip, lines, repeat(" ")), repeat("\n")), [_END])
    reader, number = csv.reader(ended, delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            if cells and cells[-1][-1:] == _END:
                if reader.line_num > number + 1:
                    raise InputError(f"line {number}: a quotation mark is never closed")
                cells[-1] = cells[-1].removesuffix(_END)  # at most, the file's last line was cut off inside quotes
            if len(cells) > 1 or any(cells):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {number}: a quotation mark is never closed, or a cell is too long") from None


def whole_number(text: str, what: str, *, grouped: bool = False) -> int:
    """`3`, `3.0`, `3,0`, `+3` or `3e0`; and if the number may be large, `1,234`, `1.234` or `1 234`."""
    plain = text.strip().lstrip("'+=").strip('"')
    if plain.isascii() and plain.isdigit() and len(plain) < 19:
        return int(plain)
    if grouped:
        digits = re.sub(r"[.,]0{1,2}$", "", plain)
        if _GROUPED.fullmatch(digits) and digits[0] != "0" and len(digits) < 24:
            return int(re.sub(r"\D", "", digits))
    if re.fullmatch(r"\d{1,15}(?:[.,]\d{0,20})?(?:[eE]\+?0?\d)?", plain):
        value = float(plain.replace(",", "."))
        if value.is_integer():
            return int(value)
    raise InputError(f"{what} must be a whole number, 0 or more, not {quoted(text)}")
