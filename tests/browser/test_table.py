"""`hulldown serve`, as a player uses it."""

import json
import re
import threading
from contextlib import ExitStack, contextmanager

import pytest

import sim

expect = pytest.importorskip("playwright.sync_api", reason="browser tests need playwright").expect
pytest.importorskip("fastapi", reason="these tests need the extra `web`")

from sim.web.server import Server  # noqa: E402
from tests.sim.wh40k.harness import unit  # noqa: E402
from tests.sim.wh40k.written import written  # noqa: E402
from tests.web.players import TANKS  # noqa: E402

pytestmark = pytest.mark.slow

MARKUP = '<img src=x onerror="alert(1)"><b>'
WHERE = """name => {
    const grip = document.querySelector(`[data-handle="${name}"]`);
    const box = grip?.getBoundingClientRect();
    const scale = grip?.getScreenCTM().a;
    return scale > 1 && [box.x + box.width / 2, box.y + box.height / 2, scale];
}"""


@pytest.fixture(scope="module", autouse=True)
def _compiled():
    """The first use of a kernel may take longer than a page waits."""
    sim.play("engage-and-destroy", last_turn=2)
    sim.measure("scene", "A", "B")
    sim.scene("scene").template("burst", "B")
    expect.set_options(timeout=20_000)


@contextmanager
def serving(folder, port=0):
    server = Server(port, folder)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server.address
    finally:
        server.stop()
        thread.join()


@pytest.fixture
def address(tmp_path):
    with serving(tmp_path / "battles") as served:
        yield served


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def asked(page):
    return expect(page.locator(".panel h2"))


def drag(page, handle, east, north, drop=True):
    """By centimetres."""
    # All in one go, since handles are redrawn with every sketch.
    x, y, scale = page.wait_for_function(WHERE, arg=handle).json_value()
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + east * scale, y - north * scale, steps=3)
    if drop:
        page.mouse.up()


def choose_file(page, label, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.get_by_label(label, exact=True).set_input_files(file)


def downloaded(page, control):
    with page.expect_download() as saving:
        control.click()
    return saving.value.path()


def start(page, text, **choices):
    choose_file(page, "Open a scenario file", "mine.toml", text)
    expect(page.locator(".muster")).to_contain_text("mine.toml")
    page.get_by_label("Seed").fill("1")
    for label, value in choices.items():
        page.get_by_label(label, exact=True).select_option(value)
    press(page, "Start the battle")


def test_a_table_is_laid_out_saved_and_measured(visit, address):
    page = visit(f"{address}#lay-out")
    press(page, "Tower")
    expect(page.get_by_label("id", exact=True)).to_have_value("b1")
    press(page, "Undo")
    expect(page.locator('[data-handle="piece/b1"]')).to_have_count(0)
    drag(page, "piece/ruin", 10, -3)
    expect(page.get_by_label("x", exact=True)).to_have_value("44")
    page.get_by_label("height").fill("2in")
    page.keyboard.press("Enter")
    expect(page.get_by_label("The file")).to_have_value(re.compile('height = "2in"'))
    page.reload()
    expect(page.get_by_label("height")).to_have_value("2in")
    scene = sim.scene(downloaded(page, page.get_by_role("button", name="Save", exact=True)))
    _, ruin, _ = scene.table.features
    assert (*ruin.outline.centroid.coords[0], ruin.height) == pytest.approx((44, 8, 5.08))

    page.get_by_role("link", name="Measure").click()
    verdict = expect(page.get_by_role("button", name="right las-cannon"))
    verdict.to_contain_text("in cover")
    drag(page, "model/B", 0, -5, drop=False)
    verdict.to_contain_text("exposed")
    page.mouse.up()
    press(page, "Template")
    expect(page.locator(".mark.caught")).to_have_count(1)
    press(page, "Shot")
    page.get_by_label("Start from").select_option(label="epic2/scene")
    expect(page.locator(".drawing .culprit")).to_be_visible()


def test_a_turn_is_played_by_hand_with_real_dice_across_a_restart(visit, tmp_path):
    with ExitStack() as first:
        address = first.enter_context(serving(tmp_path))
        page = visit(address)
        start(page, TANKS, red="", Dice="typed")
        for side, order in (("blue", "Advance"), ("red", "No orders")):
            press(page, f"Only {side} can see it")
            asked(page).to_have_text(f"Give {side[0].upper()}1 its orders")
            expect(page.locator(".roster")).not_to_contain_text("advance")
            press(page, order)
        press(page, "Only blue can see it")
        drag(page, "model/B1a", 0, 12)
        expect(page.locator(".notice.refused")).to_contain_text("10.00 cm apart, limit 6 cm")
        expect(page.locator(".mark.chain.broken")).to_have_count(1)
        expect(page.get_by_role("button", name="Move", exact=True)).to_be_disabled()
        drag(page, "model/B1b", 0, 20)
        expect(page.locator(".notice.cut")).to_contain_text("moves 20.00 cm, limit 16 cm")
        press(page, "Move")
        asked(page).to_have_text("Who fires next?")
        page.locator('[data-handle="B1b"]').click()
        press(page, "Fire")
        asked(page).to_have_text("B1b: las cannon at R1a")
        press(page, "5")
        expect(page.locator(".tray svg")).to_have_count(1)

    with serving(tmp_path, int(address.split(":")[2].strip("/"))):
        page.reload()
        expect(page.locator('.tray [aria-label="5"]')).to_be_visible()
        expect(page.locator(".story .now")).to_be_in_viewport()
        page.keyboard.press("Backspace")
        expect(page.locator(".tray svg")).to_have_count(0)
        page.keyboard.type("11")
        expect(page.locator(".story")).to_contain_text("rolls 1, 1: no hits")
        expect(page.locator(".story")).to_contain_text("B1b advances 16.0 cm")


def test_a_battle_is_finished_by_touch_and_watched_and_names_stay_text(visit, address):
    page = visit(address, "tablet")
    page.on("dialog", lambda dialog: dialog.accept())
    named = f"[sides.blue]\nname = {json.dumps(MARKUP)}"
    text = TANKS.replace('"Tanks"', json.dumps(MARKUP)).replace('"block"', json.dumps(MARKUP))
    start(page, text.replace("[sides.blue]", named))
    page.get_by_role("button", name="Advance").tap()
    asked(page).to_contain_text("Move B1")
    box, finger = page.locator(".knob.move").bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for kind, rise, ghosts in (("touchStart", 0, 0), ("touchMove", 30, 2), ("touchMove", 300, 2)):
        touch = {"type": kind, "touchPoints": [{"x": x, "y": y - rise}]}
        finger.send("Input.dispatchTouchEvent", touch)
        expect(page.locator(".ghost")).to_have_count(ghosts)
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator(".meter").first).to_contain_text("0.0 cm left")
    expect(page.locator(".eyebrow bdi")).to_have_text(MARKUP)
    press(page, "Tactician plays the battle")
    expect(page.locator(".eyebrow")).to_have_text("The battle is over")
    record = downloaded(page, page.get_by_role("link", name="Save the record"))
    assert sim.replay(record) is None
    assert page.locator("#mode :is(img, b)").count() == 0

    page.get_by_role("link", name="Watch", exact=True).click()
    expect(page.locator(".kept strong")).to_have_text(MARKUP)
    choose_file(page, "Open a record", "mine.jsonl", record.read_text("utf-8"))
    expect(page.locator(".result")).to_have_text(sim.Record.read(record).events[-1]["text"])
    assert page.locator("#mode :is(img, b)").count() == 0


def test_a_squad_is_marched_and_a_stratagem_is_waved_away(visit, address):
    page = visit(f"{address}#play")
    text = written([unit("intercessors", 10, 10, 2)], [unit("termagants", 28, 10, 2)])
    start(page, text, red="", Secrets="open")
    for question, name in (("Which unit moves", "Intercessors B1"), ("How does", "Normal move")):
        asked(page).to_contain_text(question)
        page.locator(".panel").get_by_role("button", name=name).click()
    press(page, "Stop asking this battle")
    asked(page).to_have_text("Move Intercessors B1")
    drag(page, "all", 30, 0)
    expect(page.locator(".meter")).to_contain_text(['6.0 of 6"'] * 2)
    press(page, "Move")
    asked(page).to_have_text("Which unit shoots next?")


@pytest.mark.parametrize("first", ["a click on a control", "Suggest by its key"])
def test_enter_gives_the_answer_after_a_button_is_pressed(visit, address, first):
    page = visit(f"{address}#play")
    start(page, TANKS, red="", Secrets="open")
    for side in "BR":
        asked(page).to_have_text(f"Give {side}1 its orders")
        press(page, "Advance")
    asked(page).to_contain_text("Move B1")
    if first == "Suggest by its key":
        page.get_by_role("button", name="Suggest").press("Enter")
        expect(page.locator(".panel .notice")).to_contain_text("Tactician")
    else:
        press(page, "Stop at the limit")
    page.keyboard.press("Enter")
    asked(page).to_contain_text("Move R1")
