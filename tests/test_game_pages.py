"""Each game's page lists what its source asks and accepts."""

import ast
import re

import pytest

from sim.games.wh40k import traits
from tests.manual import ROOT

PAGES = {
    "epic1": ["space-marine", "titanicus"],
    "epic2": ["space-marine-battles"],
    "wh40k": ["40k"],
    "hulk": ["space-hulk"],
}


def first_table(page, heading):
    text = (ROOT / "docs" / "games" / f"{page}.md").read_text("utf-8")
    rows = text.partition(heading)[2].partition("\n\n")[0].splitlines()[2:]
    return [row.split("|")[1:-1] for row in rows]


def quoted(cells):
    return [word for cell in cells for word in re.findall(r"`(.*?)`", cell)]


def is_topic(node):
    return isinstance(node, ast.Name) and node.id == "topic"


def topics_in(game):
    """Every string that is passed as a `topic`, or assigned to or compared with one."""
    files = [ROOT / "sim/engine/decisions.py", *(ROOT / "sim/games" / game).rglob("*.py")]
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8")))]
    places = {"Decision": 2}
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            names = [each.arg for each in node.args.args]
            if "topic" in names:
                places[node.name] = names.index("topic")
    values = []
    for node in nodes:
        match node:
            case ast.Call(ast.Name(id=name) | ast.Attribute(attr=name), args) if name in places:
                values += args[places[name] :][:1]
            case ast.keyword("topic", value):
                values.append(value)
            case ast.Assign([to], value) | ast.For(to, value) | ast.Compare(to, _, [value]):
                values += [value] * is_topic(to)
    constants = (each for v in values for each in ast.walk(v) if isinstance(each, ast.Constant))
    return {each.value for each in constants if isinstance(each.value, str)}


@pytest.mark.parametrize(
    "game", sorted(path.parent.name for path in ROOT.glob("sim/games/*/game.py"))
)
def test_the_page_has_each_topic_once_and_no_other(game):
    rows = [row for page in PAGES[game] for row in first_table(page, "| Topic | Answer |")]
    assert sorted(quoted(topics for topics, _ in rows)) == sorted(topics_in(game))


def test_the_40k_page_has_each_ability_that_is_played():
    rows = first_table("40k", "| In | The abilities that are played |")
    weapons, models = ({traits.trait(text)[0] for text in quoted(row[1:])} for row in rows)
    assert weapons == {*traits.OF_WEAPONS, "anti-keyword"}
    assert models == {*traits.OF_MODELS}
