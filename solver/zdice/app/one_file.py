"""The app's "one position" screen as HTML that needs no other file, to stand at the top of a chart's page."""

from zdice.app.bundle import bundle
from zdice.app.site import WEB, catalogue, compact, set_data, set_id
from zdice.rules.ruleset import RuleSet


def style() -> str:
    return "".join(path.read_text("utf-8") for path in sorted((WEB / "style").glob("*.css")))


def position_screen(rules: RuleSet) -> str:
    data = {"catalogue": catalogue({set_id(rules): rules}, rules), set_id(rules): set_data(rules)}
    blocks = [_inert(f"data/{name}.json", compact(document)) for name, document in data.items()]
    blocks.append(_inert("data/worker.json", compact({"source": bundle(WEB / "solver" / "worker.js")})))
    return "\n".join(['<div id="screen"></div>', *blocks, f"<script>{bundle(WEB / 'one-file.js')}</script>"])


def _inert(name: str, document: str) -> str:
    """JSON in a page. With no < in it, no name in a rule set can end the block."""
    escaped = document.replace("<", "\\u003c")
    return f'<script type="application/json" id="{name}">{escaped}</script>'
