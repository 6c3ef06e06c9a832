"""A report as one HTML file: the viewer and its film, with nothing to fetch."""

import base64
import hashlib
import html
import json
import re
from importlib.resources import files
from string import Template

from sim.render.films.format import Whole

VIEWER = files("sim.render") / "viewer"
"""The folder of ES modules and style sheets, which a server can also send as they are."""

STYLES = ("table.css", "timeline.css", "panels.css", "card.css", "viewer.css", "report.css")

_IMPORT = re.compile(r'^import \{[\w\s,]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def webpage(film: Whole) -> str:
    style, script = "\n".join(map(_read, STYLES)), _joined("report.js", set())
    policy = (
        f"default-src 'none'; script-src {_fingerprint(script)}; style-src {_fingerprint(style)};"
        " img-src data:; base-uri 'none'; form-action 'none'"
    )
    # With no "<" in it, no name can end the element that holds the film.
    data = json.dumps(film, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c")
    title = html.escape(film["title"].encode(errors="replace").decode())
    page = Template(_read("report.html"))
    return page.substitute(policy=policy, title=title, style=style, film=data, script=script)


def _joined(name: str, taken: set[str]) -> str:
    """A module after all those that it imports, as one. Their top-level names must differ."""
    if name in taken:
        return ""
    taken.add(name)
    source = _read(name)
    needed = "".join(_joined(each, taken) for each in _IMPORT.findall(source))
    return needed + _EXPORT.sub("", _IMPORT.sub("", source))


def _read(name: str) -> str:
    return (VIEWER / name).read_text("utf-8")


def _fingerprint(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
