"""The app's "one position" screen as HTML that needs no other file, to stand at the top of a chart's page."""

import re
from pathlib import Path

from zdice.app.site import WEB, catalogue, compact, set_data, set_id
from zdice.rules.ruleset import RuleSet

_IMPORT = re.compile(r'^import \{([^}]*)\} from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|const|class) (\w+))", re.MULTILINE)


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


def bundle(entry: Path) -> str:
    """A module and all that it imports, as one plain script: a page opened from a file may not load modules.

    The app's modules use only `import { a, b } from "./x.js"` and `export` before a declaration.
    """
    numbers: dict[Path, int] = {}
    parts = ['"use strict";']

    def add(path: Path) -> str:
        if path not in numbers:
            numbers[path] = len(numbers)
            source = _IMPORT.sub(
                lambda found: f"const {{{found[1]}}} = {add((path.parent / found[2]).resolve())};",
                path.read_text("utf-8"),
            )
            exported = ", ".join(name for _, name in _EXPORT.findall(source))
            body = _EXPORT.sub(r"\1", source)
            parts.append(f"const module{numbers[path]} = (() => {{\n{body}return {{ {exported} }};\n}})();")
        return f"module{numbers[path]}"

    add(entry.resolve())
    return "\n".join(parts)
