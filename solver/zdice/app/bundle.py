"""The app's modules joined into one script. A browser loads that far sooner, and from a file it may load no other."""

import re
from pathlib import Path

_IMPORT = re.compile(r'^import \{([^}]*)\} from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|const|class) (\w+))", re.MULTILINE)


def bundle(entry: Path) -> str:
    """A module and all that it imports, as one plain script.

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
            parts.append(
                f"// {path.name}\nconst module{numbers[path]} = (() => {{\n{body}return {{ {exported} }};\n}})();"
            )
        return f"module{numbers[path]}"

    add(entry.resolve())
    return "\n".join(parts)
