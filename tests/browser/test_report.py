"""The HTML report, as a reader uses it."""

import functools
import itertools
import re
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import sim
from sim.engine.records import Record
from sim.render import Film
from sim.render.webpage import STYLES, VIEWER
from tests.render.battles import MARKUP, hostile, skirmish, stranger
from tests.render.scenes import armies

expect = pytest.importorskip("playwright.sync_api", reason="browser tests need playwright").expect
pytestmark = pytest.mark.slow


@pytest.fixture
def read(visit, tmp_path):
    def opened(battle, device="laptop"):
        sim.report(battle, tmp_path / "report.html")
        page = visit((tmp_path / "report.html").as_uri(), device)
        page.locator(".label").first.wait_for()
        return page

    return opened


def boxes(page, selector):
    """Left, top, right and bottom of each."""
    sides = "all => all.map(e => e.getBoundingClientRect()).map(b => [b.x, b.y, b.right, b.bottom])"
    return page.locator(selector).evaluate_all(sides)


def overlap(one, other):
    return all(min(one[n + 2], other[n + 2]) - max(one[n], other[n]) > 0.5 for n in (0, 1))


def pixel(page, x, y):
    """Where a point of the 100 by 60 cm table is, going by the ground as it is drawn."""
    [(left, top, right, bottom)] = boxes(page, "[data-key='ground/0']")
    return left + (right - left) * x / 100, bottom - (bottom - top) * y / 60


def middle(page, model):
    [(left, top, right, bottom)] = boxes(page, f"[data-model='{model}']")
    return pytest.approx(((left + right) / 2, (top + bottom) / 2), abs=1.5)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_the_map_story_and_roster_keep_in_step_forwards_and_back(read):
    page = read(skirmish())
    expect(page.locator(".result")).to_have_text("Victory for Blue.")
    assert middle(page, "a1") == pixel(page, 10, 10)
    press(page, "ArrowRight", "ArrowRight", "ArrowRight")
    expect(page.locator(".story .now h3")).to_have_text("A moves")
    assert middle(page, "a1") == pixel(page, 30, 30)
    [(left, top, right, bottom)] = boxes(page, "[data-model='a1']")
    assert bottom - top > right - left  # it has turned to the north

    press(page, "End")
    expect(page.locator("[data-model='z1']")).to_have_count(0)
    expect(page.locator(".score").last).to_contain_text("1 of 2")
    page.get_by_role("tab", name="Forces").click()
    expect(page.locator(".row").last).to_contain_text("1 destroyed")
    expect(page.locator(".pips .lost")).to_have_count(1)

    [(left, top, _, bottom)] = boxes(page, ".bar")
    page.mouse.click(left + 12, (top + bottom) / 2)
    expect(page.locator(".score").last).to_contain_text("2 of 2")
    assert middle(page, "z1") == pixel(page, 80, 30)
    assert middle(page, "a1") == pixel(page, 10, 10)


def test_it_plays_to_the_end_and_stops(read):
    page = read(skirmish())
    page.get_by_label("Speed").select_option("4")
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.get_by_role("button", name="Play")).to_be_visible(timeout=20_000)
    expect(page.locator(".caption")).to_have_text("Turn 2 · The result Victory for Blue.")


def test_a_shot_is_explained_from_the_map_the_story_or_the_keyboard(read):
    battle = skirmish()
    battle.events[-3]["modifiers"] = {"cover": -1}
    page = read(battle)
    card = page.locator(".card")
    press(page, "End")
    x, y = pixel(page, 60, 30)
    page.mouse.click(x, y + 3)
    expect(card).to_contain_text(re.compile(r"a1 at z1.*Range47\.5 cm.*cover-1Needs5\+.*1 hit"))
    faces = card.locator(".die").evaluate_all("all => all.map(die => die.children.length)")
    assert faces == [5, 3]
    expect(card.get_by_label("5, a hit")).to_be_visible()
    expect(page.locator(".label", has_text="47.5 cm")).to_be_visible()
    expect(page.locator(".line[aria-current]")).to_contain_text("a1 fires")
    assert middle(page, "z1") == pixel(page, 80, 30)  # it is back, as it was when it was shot

    page.get_by_role("button", name="z1 fires").click()
    expect(card).to_contain_text(re.compile("z1 at a1.*no hits"))
    press(page, ".")
    expect(card).to_contain_text("a1 at z1")
    press(page, "Escape")
    expect(card).to_have_count(0)
    expect(page.locator("[data-key^='proof']")).to_have_count(0)


def test_the_table_pans_and_zooms_about_the_pointer(read):
    page = read(skirmish())
    whole, (x, y) = pixel(page, 10, 10), pixel(page, 80, 30)
    page.mouse.move(x, y)
    page.mouse.wheel(0, -400)
    page.wait_for_function("() => document.querySelector('.sprite').getBoundingClientRect().x < 0")
    assert middle(page, "z1") == (x, y)
    page.mouse.down()
    page.mouse.move(x - 50, y + 20, steps=2)
    page.mouse.up()
    assert middle(page, "z1") == (x - 50, y + 20)
    press(page, "0")
    assert middle(page, "a1") == whole


def test_fingers_pinch_and_tap(read):
    page = read(skirmish(), "tablet")
    page.get_by_role("button", name="Next turn").tap()
    page.get_by_role("button", name="Next turn").tap()
    (x, y), (east, _) = pixel(page, 50, 30), pixel(page, 60, 30)
    screen = page.context.new_cdp_session(page)
    for kind, spread in (
        ("touchStart", 50),
        ("touchMove", 75),
        ("touchMove", 100),
        ("touchEnd", 0),
    ):
        fingers = [{"x": x + way * spread, "y": y} for way in (-1, 1) if spread]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert pixel(page, 60, 30) == pytest.approx((x + 2 * (east - x), y), abs=2)
    expect(page.locator(".card")).to_have_count(0)
    page.touchscreen.tap(x + 30, y + 7)
    expect(page.locator(".card")).to_contain_text("z1 at a1")


@pytest.mark.parametrize("device", ["laptop", "tablet", "wide tablet"])
def test_everything_fits_the_screen(read, device):
    page = read(stranger(), device)
    press(page, ".")
    expect(page.locator(".card")).to_contain_text(re.compile(r"titan at s1.*massed\+2"))
    parts = boxes(page, ".viewer > header, .map, .caption, .timeline, .panels, .card")
    size = page.viewport_size
    assert not any(overlap(*pair) for pair in itertools.combinations(parts, 2))
    assert all(box[2] <= size["width"] and box[3] <= size["height"] for box in parts)
    assert pixel(page, 100, 0)[0] - pixel(page, 0, 0)[0] > 0.6 * size["width"]


def test_a_crowd_is_named_by_detachment_until_zoomed_and_no_labels_overlap(read):
    page = read(armies(100))
    for keys, pattern in (("", r"[BR]\d"), ("++wwwww", r"[BR]\d[a-j]")):
        press(page, *keys)
        names = page.locator(".label text").all_text_contents()
        assert sum(bool(re.fullmatch(pattern, name)) for name in names) >= 10
        labels = boxes(page, ".label rect")
        assert not any(overlap(*pair) for pair in itertools.combinations(labels, 2))
        hearts = [
            [(3 * box[n] + box[n - 2]) / 4 for n in range(4)] for box in boxes(page, "[data-model]")
        ]
        assert not any(overlap(*pair) for pair in itertools.product(labels, hearts))


def test_names_stay_text(read):
    page = read(hostile())
    press(page, ".")
    assert page.title() == MARKUP
    for part in ("h1", ".result", ".scoreboard", ".story", ".roster", ".legend", ".modifiers"):
        assert MARKUP in page.locator(part).text_content(), part
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 2
    assert page.evaluate("() => window.broken") is None
    policy = page.locator("meta[http-equiv]").get_attribute("content")
    assert policy.startswith("default-src 'none'; script-src 'sha256-")
    assert "unsafe" not in policy


@pytest.fixture
def modules():
    """The viewer's folder, as a server would send it."""

    class Files(SimpleHTTPRequestHandler):
        def do_GET(self):
            if self.path != "/":
                return super().do_GET()
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            styles = "".join(f"<link rel=stylesheet href={name}>" for name in STYLES)
            return self.wfile.write(f"<!doctype html><link rel=icon href=data:,>{styles}".encode())

    handler = functools.partial(Files, directory=str(VIEWER))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_the_table_works_by_itself(visit, modules):
    page = visit(modules)
    page.evaluate(
        """async (data) => {
          const { TableView } = await import("/table.js"), { Film } = await import("/film.js");
          const film = new Film(data), table = new TableView(film);
          table.element.style.height = "100%";
          document.body.append(table.element);
          table.show(film.spritesAt(film.end));
          table.addEventListener("pick", ({ detail }) => (window.picked = detail));
        }""",
        Film.of(skirmish()),
    )
    page.locator(".label").first.wait_for()
    page.mouse.click(*pixel(page, 20, 20))
    picked = page.evaluate("() => window.picked")
    assert picked["sprite"]["model"] == "a2"
    assert picked["place"] == pytest.approx({"x": 20, "y": 20}, abs=0.1)


def test_a_viewer_plays_on_as_its_film_is_extended(visit, modules):
    battle, page = skirmish(), visit(modules)
    film = Film(Record(battle.header, battle.events[:-3]))
    page.evaluate(
        """async (data) => {
          window.viewer = new (await import("/viewer.js")).Viewer(data);
          document.body.append(viewer.element);
          viewer.timeline.seek(viewer.film.end);
        }""",
        film.to_json(),
    )
    expect(page.locator("[data-model='z1']")).to_have_count(1)
    page.evaluate("reel => viewer.extend(reel)", film.extend(battle.events[-3:]))
    expect(page.locator(".story h2")).to_have_text(["Set-up", "Turn 1", "Turn 2"])
    expect(page.locator("[data-model='z1']")).to_have_count(0, timeout=20_000)
    expect(page.locator(".result")).to_have_text("Victory for Blue.")
