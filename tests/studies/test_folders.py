import json
import tomllib
import tracemalloc

import pytest

import sim
from sim.games import built_in_scenarios
from sim.standalone import as_toml
from sim.studies.dealing import Dealer, Fixture
from sim.studies.findings import Findings
from sim.studies.folders import claimed
from sim.studies.outcomes import Outcome
from sim.studies.own_commanders import sources_of
from terrain import FileError
from terrain.files import read_toml


def line(battle):
    facts = {"winner": "red", "ended": "victory", "turns": 2, "deaths": {"blue": [(3, 4)]}}
    return Outcome(battle=battle, seed=battle, swapped=False, **facts).model_dump_json()


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def fill(out, plan, battles=(0,)):
    with claimed(out, plan) as folder:
        for battle in battles:
            folder.journal.add(line(battle))


def refusal(out, plan):
    with pytest.raises(sim.StudyError) as caught, claimed(out, plan):
        pass
    return str(caught.value)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_only_missing_and_torn_battles_are_played_again(out, plan):
    fill(out, plan(), [3, 0, 7, 1])
    with (out / "battles.jsonl").open("a") as file:
        file.write(line(2)[:30])
    with claimed(out, plan()) as folder:
        assert list(folder.journal.missing(6)) == [2, 4, 5]
        assert folder.journal.count_missing(6) == 3
        folder.journal.add(line(2))
        folder.journal.sort()
    assert (out / "battles.jsonl").read_text().splitlines()[1:] == [*map(line, (0, 1, 2, 3, 7))]


def test_a_torn_header_is_written_again(out, plan):
    fill(out, plan(), [])
    (out / "battles.jsonl").write_text('{"format": "hull')
    fill(out, plan(), [0])
    with claimed(out, plan()) as folder:
        assert list(folder.journal.missing(2)) == [1]


def test_a_damaged_line_is_named_and_nothing_is_dropped(out, plan, files):
    fill(out, plan(), [0, 1, 2])
    edit(out / "battles.jsonl", line(1), "rubbish")
    before = files(out)
    assert "line 3 is damaged" in refusal(out, plan())
    assert files(out) == before


@pytest.mark.parametrize("left", [(), (0, 2)])
@pytest.mark.parametrize(("mark", "end"), [("", "\r\n"), ("\ufeff", "\n"), ("\ufeff", "\r\n")])
def test_a_line_may_be_deleted_in_any_editor(out, plan, left, mark, end):
    fill(out, plan(), [0, 1, 2])
    whole = (out / "battles.jsonl").read_bytes()
    header, *lines = whole.decode().splitlines()
    kept = [header, *(text * (n in left) for n, text in enumerate(lines)), ""]
    (out / "battles.jsonl").write_bytes((mark + end.join(kept)).encode())
    with claimed(out, plan()) as folder:
        missing = list(folder.journal.missing(3))
        assert missing == sorted({0, 1, 2} - {*left})
        for battle in missing:
            folder.journal.add(line(battle))
        folder.journal.sort()
    assert (out / "battles.jsonl").read_bytes() == whole


def test_a_variant_that_is_edited_again_is_told_to_take_a_new_name(out, plan, skirmish):
    fill(out, plan())
    edit(skirmish, "turn_limit = 3", "turn_limit = 4")
    with (
        pytest.raises(sim.StudyError, match="variant's file a new name"),
        claimed(out, plan(), variant=True),
    ):
        pass


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 5}, "the first seed was 0, and is now 5"),
        ({"swap": True}, "--swap was off, and is now on"),
        ({"commanders": ["random", "tactician"]}, "random,random, and is now random,tactician"),
    ],
)
def test_a_different_study_is_refused(out, plan, files, change, named):
    fill(out, plan())
    before = files(out)
    assert named in refusal(out, plan().model_copy(update=change))
    assert files(out) == before


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("skirmish.toml", "turn_limit = 3", "turn_limit = 4", "turn_limit was 3, and is now 4"),
        ("town.geojson", "[22, 17]", "[23, 17]", "the map that it is read from, has changed"),
        ("study_bots.py", "importing", "loading", "source study_bots.py has changed"),
        ("study_habits.py", "*_", "*given", "source study_habits.py has changed"),
        ("../out/scenario.toml", "turn_limit = 3", "turn_limit = 9", "has been edited"),
    ],
)
def test_a_changed_file_is_refused(out, plan, skirmish, file, old, new, named):
    fill(out, plan(commanders=["study_bots:Quitter"]))
    edit(skirmish.parent / file, old, new)
    assert named in refusal(out, plan(commanders=["study_bots:Quitter"]))


def test_sides_in_another_order_are_a_different_study(out, plan, skirmish):
    fill(out, plan())
    data = read_toml(skirmish)
    skirmish.write_text(as_toml(data | {"sides": dict(reversed(data["sides"].items()))}))
    assert "sides are in another order" in refusal(out, plan())


def test_a_comment_a_new_name_or_the_stored_copy_is_the_same_study(out, plan, skirmish):
    fill(out, plan())
    renamed = skirmish.with_name("renamed.toml")
    renamed.write_text("# a comment" + skirmish.read_text())
    for scenario in (renamed, out / "scenario.toml"):
        with claimed(out, plan(scenario=scenario)) as folder:
            assert (folder.plan.name, list(folder.journal.missing(2))) == ("skirmish", [1])


def test_a_study_with_no_battles_gives_way(out, plan):
    fill(out, plan(), [])
    fill(out, plan(seed=5))
    assert json.loads((out / "study.json").read_text())["seed"] == 5


def test_a_folder_in_use_is_refused(out, plan):
    with claimed(out, plan()):
        assert "another study is running" in refusal(out, plan())


@pytest.mark.parametrize("name", ["notes.txt", "study.json", "scenario.toml"])
def test_a_foreign_folder_is_left_as_it_is(out, plan, files, name):
    out.mkdir()
    (out / name).write_text("{}")
    assert name in refusal(out, plan())
    assert files(out) == {name: b"{}"}


def test_the_stored_scenario_needs_no_map_and_keeps_its_layout(out, plan, skirmish):
    fill(out, plan())
    theirs = [sim.play(skirmish, seed, ["random"] * 2).record for seed in (1, 2)]
    skirmish.with_name("town.geojson").unlink()
    ours = [sim.play(out / "scenario.toml", seed, ["random"] * 2).record for seed in (1, 2)]
    assert [(r.header["table"], r.events) for r in ours] == [
        (r.header["table"], r.events) for r in theirs
    ]
    assert ours[0].header["table"] != ours[1].header["table"]


def test_toml_reads_back_the_same():
    odd = {"a.b": {"": {}, 'é"\\\x7f\n😀': [[1e-07, -2], [{"x": True}]]}, "none": [], "empty": {}}
    for data in (odd, *map(read_toml, built_in_scenarios().values())):
        assert tomllib.loads(as_toml(data)) == data


def test_a_packaged_commander_brings_only_what_it_imports(tmp_path, monkeypatch):
    modules = {
        "study_pack/__init__.py": "",
        "study_pack/bots/mine.py": "import json\ndef f():\n    from ..maths import sums\n",
        "study_pack/maths.py": "from . import deep\nsums = 1\n",
        "study_pack/deep.py": "",
        "study_pack/unused.py": "",
    }
    for path, text in modules.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    __import__("study_pack.bots.mine")
    del modules["study_pack/unused.py"]
    assert sources_of("study_pack.bots.mine:Mine") == modules


def test_memory_does_not_grow_with_the_battles(tmp_path, plan):
    def peak(battles):
        fill(tmp_path / str(battles), made, (n ^ 3 for n in range(battles)))
        tracemalloc.start()
        with claimed(tmp_path / str(battles), made) as folder:
            folder.journal.sort()
            assert Findings(made, folder.journal.outcomes(battles), []).summary().battles == battles
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    made = plan()
    peak(4)
    assert peak(4000) < peak(100) + 100_000


def test_hands_grow_for_quick_battles_and_shrink_at_the_end():
    dealer, hands = Dealer((Fixture(0, n, n, False) for n in range(400)), 400), []
    while hand := dealer.deal(2):
        hands.append([fixture.battle for fixture in hand])
        dealer.timed(len(hand), len(hand) / 32)
    assert [battle for hand in hands for battle in hand] == list(range(400))
    assert (len(hands[0]), max(map(len, hands)), len(hands[-1])) == (1, 8, 1)


def test_a_study_of_a_newer_format_is_refused(out, plan):
    fill(out, plan())
    edit(out / "study.json", '"version": 1,\n "release"', '"version": 2, "release"')
    with pytest.raises(FileError, match="version 1, not 2: upgrade"), claimed(out, plan()):
        pass
