"""The manual's examples run. `make examples` runs its commands too, which here are only parsed."""

import doctest
import re
import tomllib

import pytest
from typer.main import get_command

import sim
from sim import files
from sim.cli import app
from sim.standalone import as_toml
from tests.manual import PAGES, ROOT, blocks, commands, lay_out_files

# The scenario that a page's fragments of TOML are laid over.
BASES = {"space-marine-battles": "armageddon", "40k": "40k/tomb"}


def pages_with(text):
    pages = [page for page in PAGES if text in page.read_text("utf-8")]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with(">>>")
def test_the_python_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8").replace("\n```", "\n\n```")
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert result.attempted
    assert not result.failed


@pages_with("```toml")
def test_the_toml_loads(page, tmp_path):
    lay_out_files(tmp_path)
    base = files.read_data(files.find_scenario(BASES.get(page.stem, "engage-and-destroy"))[1])
    for block in blocks(page, "toml"):
        data = tomllib.loads(block)
        if "version" not in data:
            data = base | data | {"sides": base["sides"] | data.get("sides", {})}
        (tmp_path / "example.toml").write_text(as_toml(data), "utf-8")
        assert sim.load(tmp_path / "example.toml").sides == tuple(data["sides"])


@pages_with("\nhulldown ")
def test_the_commands_have_such_options(page):
    for words in commands(page):
        command = get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        assert not command.make_context("hulldown", words).args


def anchors(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
    headings = re.findall(r"^#+ (.*)", prose, re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pages_with("](")
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    targets = [(page.parent / file if file else page, anchor) for file, anchor in links]
    assert [(t.name, a) for t, a in targets if not t.exists() or (a and a not in anchors(t))] == []


def test_every_page_and_picture_is_linked_to():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    paths = [path for path in (ROOT / "docs").rglob("*") if path.is_file()]
    assert [path.name for path in paths if not re.search(rf"[(/]{path.name}[)#]", manual)] == []
