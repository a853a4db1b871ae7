"""Writing a sheet in the format that a file's name asks for."""

from zdice.charts import plain
from zdice.charts.sheet import Sheet
from zdice.errors import InputError
from zdice.rules.ruleset import RuleSet
from zdice.storage.output import writing

ENDINGS = ("png", "svg", "pdf", "csv", "md", "html", "txt")


def ending_of(path: str) -> str:
    if (ending := path.rpartition(".")[2].lower()) not in ENDINGS:
        raise InputError(f"a chart's file must end in {', '.join('.' + ending for ending in ENDINGS)}")
    return ending


def write_sheet(sheet: Sheet, path: str, tap_table_for: RuleSet | None = None) -> None:
    ending = ending_of(path)
    if ending in ("png", "svg", "pdf"):
        from zdice.charts.picture import draw_sheet

        draw_sheet(sheet, path)
        return
    with writing(path) as file:
        if ending == "html":
            from zdice.charts.page import as_page

            file.write(as_page(sheet, tap_table_for))
        elif ending == "csv":
            plain.write_csv(sheet, file)
        else:
            file.write(plain.as_markdown(sheet) if ending == "md" else plain.as_text(sheet))
