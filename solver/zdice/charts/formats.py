"""Writing a sheet in the format that a file's name asks for."""

from zdice.charts import plain
from zdice.charts.page import as_page
from zdice.charts.picture import draw_sheet
from zdice.charts.sheet import Sheet
from zdice.errors import InputError
from zdice.rules.ruleset import RuleSet
from zdice.storage.output import writing

PICTURES = ("png", "svg", "pdf")
ENDINGS = (*PICTURES, "csv", "md", "html", "txt")


def ending_of(path: str) -> str:
    if (ending := path.rpartition(".")[2].lower()) not in ENDINGS:
        raise InputError(f"a chart's file must end in {', '.join('.' + ending for ending in ENDINGS)}")
    return ending


def write_sheet(sheet: Sheet, path: str, advise_on: RuleSet | None = None) -> None:
    ending = ending_of(path)
    if ending in PICTURES:
        draw_sheet(sheet, path)
        return
    with writing(path) as file:
        if ending == "html":
            file.write(as_page(sheet, advise_on))
        elif ending == "csv":
            plain.write_csv(sheet, file)
        else:
            file.write(plain.as_markdown(sheet) if ending == "md" else plain.as_text(sheet))
