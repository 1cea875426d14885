"""A report as one HTML file, made of the dashboard's own components."""

import re
from base64 import b64encode
from hashlib import sha256
from html import escape
from pathlib import Path

import msgspec

from ..evaluator.audit.report import Report

_STATIC = Path(__file__).with_name("static")
_LIBRARIES = {
    "chart.js": ("chart.umd.min.js",),
    "preact": ("preact.umd.js", "hooks.umd.js"),
    "htm": ("htm.umd.js",),
}
_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|function) (\w+))", re.MULTILINE)


def report_page(report: Report) -> str:
    """It loads nothing, and its policy lets only its own scripts run."""
    style = _read("base.css") + _read("panels.css")
    scripts = [*map(_library, _LIBRARIES), '"use strict";\n' + _bundle(_STATIC / "standalone.js", set())]
    allowed = " ".join(map(_hash, scripts))
    policy = f"default-src 'none'; script-src {allowed}; style-src {_hash(style)}; base-uri 'none'; form-action 'none'"
    data = msgspec.json.encode(report).decode().replace("<", "\\u003c")
    tags = "\n".join(f"<script>{script}</script>" for script in scripts)
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(report.name)} · rolecast report</title>
<style>{style}</style>
</head>
<body>
<noscript><main><h1>{escape(report.name)}</h1>{"".join(f"<p>{escape(line)}</p>" for line in report.summary)}
<p>The charts and tables need JavaScript.</p></main></noscript>
<div id="page"></div>
<script type="application/json" id="report">{data}</script>
{tags}
</body>
</html>
"""


def _read(name: str | Path) -> str:
    return (_STATIC / name).read_text(encoding="utf-8")


def _library(name: str) -> str:
    code = "\n".join(_read(f"vendor/{file}") for file in _LIBRARIES[name])
    code = re.sub(r"(?m)^//# sourceMappingURL=.*$", "", code)
    return f"/* {name}\n{_read(f'vendor/LICENSE.{name}.txt')}*/\n{code}"


def _bundle(module: Path, seen: set[Path]) -> str:
    """A module after those it imports, each in a scope of its own. No two may export the same name."""
    if module in seen:
        return ""
    seen.add(module)
    source = _read(module)
    imported = "".join(_bundle((module.parent / path).resolve(), seen) for path in _IMPORT.findall(source))
    names = ", ".join(name for _, name in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub("", source))
    return f"{imported}const {{ {names} }} = (() => {{\n{body}return {{ {names} }};\n}})();\n"


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
