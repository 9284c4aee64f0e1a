import pytest
from playwright.sync_api import expect

from benchmarks.serving import Server

MARKUP = "<img src=x onerror=alert(1)><a href='/x'>%{x}</a>"


@pytest.mark.thorough
def test_engels_link_opens_the_same_runs_step_and_view_after_a_restart(visit):
    with Server() as own:
        author = visit(own.url + "/").settle()
        author.button("Engel's food spending").click()
        author.settle().seek(77)
        author.labelled("Time axis").select_option("epoch")
        author.button("Close Weights").click()
        losses, link = author.read("state.runs.map((each) => each.frames.train_loss)"), author.share()
        [cookie] = author.page.context.cookies()
        assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Lax")

        own.kill()
        author.type("Learning rate", 0.01)
        expect(author.notices).to_contain_text("Reconnecting")
        own.start()
        expect(author.settle().notices).to_be_empty()

        reader = visit(link).settle()
        assert reader.read("state.runs.map((each) => each.frames.train_loss)") == losses
        expect(reader.step).to_have_text("77")
        expect(reader.labelled("Time axis")).to_have_value("epoch")
        expect(reader.panel("weights")).to_have_count(0)


@pytest.mark.in_3d
@pytest.mark.thorough
def test_a_link_keeps_the_zoom_and_the_camera(playground, visit):
    def framing(page):
        page.traces("surface"), page.traces("bowl")
        zoom = page.panel("surface").locator(".plot").first.evaluate("(plot) => plot.layout.xaxis.range")
        eye = page.panel("bowl").locator(".plot").first.evaluate("(plot) => plot.layout.scene.camera.eye")
        return [*zoom, *(eye[axis] for axis in "xyz")]

    usual, mouse = framing(playground), playground.page.mouse
    for panel in ("surface", "bowl"):
        playground.panel(panel).locator(".chart").hover()
        mouse.down()
        playground.panel(panel).locator(".chart").hover(position={"x": 70, "y": 60}, force=True)
        mouse.up()
    playground.until(lambda: playground.read("state.view.options.surface?.zoom && state.view.options.bowl?.camera"))
    moved = framing(playground)
    assert all(before != pytest.approx(after) for before, after in zip(usual, moved, strict=True))
    assert framing(visit(playground.share()).settle()) == pytest.approx(moved, abs=0.02)


def test_editing_a_link_forks_it_and_leaves_the_original(playground, visit):
    link, original = playground.share(), playground.read("run.frames.train_loss")
    reader = visit(link).settle()
    expect(reader.page.get_by_text("read-only")).to_be_visible()
    reader.button("Fork").click()
    expect(reader.page.get_by_text("read-only")).to_be_hidden()
    reader.type("Learning rate", 0.1)
    assert reader.settle().read("run.frames.train_loss") != original
    assert "/r/" not in reader.page.url
    assert not set(reader.read("state.runs.map((each) => each.stored?.id)")[1:]) & set(link.split("/"))
    reader.share()
    assert not set(reader.read("state.runs.map((each) => each.stored.id)")) & set(
        playground.read("state.runs.map((each) => each.stored.id)")
    )
    assert visit(link).settle().read("run.frames.train_loss") == original


def test_a_posted_run_plays_at_its_url(visit, post):
    page = visit(post({"batch_size": 1, "stop": {"steps": 100}})["url"]).settle()
    expect(page.step).to_have_text("100")
    page.button("Play").click()
    page.until(lambda: 5 < int(page.step.inner_text()) < 100)
    expect(page.facts("surface")).to_contain_text("Held: bias b")


def test_a_running_run_streams_into_its_page(visit, post, server):
    run = post({"batch_size": 1, "optimizer": {"learning_rate": 0.01}, "stop": {"steps": 500_000_000}}, wait=0)
    page = visit(run["url"])
    first = page.until(lambda: page.read("run?.frames.step.at(-1)"))
    page.until(lambda: page.read("run.frames.step.at(-1)") > first)
    with server.client() as client:
        client.post(f"/runs/{run['id']}/cancel", headers={"Authorization": f"Bearer {run['owner_token']}"})
        assert page.settle().read("run.frames.step") == client.get(f"/runs/{run['id']}/frames").json()["step"]
    expect(page.page.locator(".run").first).to_contain_text("cancelled")


def test_my_runs_lists_renames_forks_and_deletes(playground, visit, server):
    expect(visit("/runs").page.get_by_text("Nothing saved yet")).to_be_visible()
    link, page = playground.share(), playground.page
    assert playground.share() != link  # A second link, to the same two runs.
    page.goto(f"{server.url}/runs")
    cards = page.locator("#gallery li")
    expect(cards).to_have_count(2)
    playground.until(lambda: cards.locator("canvas").first.evaluate("(canvas) => canvas.toDataURL().length > 9000"))
    cards.first.get_by_label("Name").fill("Monday")
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        page.keyboard.press("Enter")
    page.reload()
    cards.first.get_by_role("button", name="Fork").click()
    expect(cards.first.get_by_label("Name")).to_have_value("Fork of Monday")
    page.on("dialog", lambda dialog: dialog.accept())
    cards.last.get_by_role("button", name="Delete").click()
    expect(cards).to_have_count(2)
    expect(visit(link).settle().notices).to_contain_text("1 of the runs in this link no longer exist")


def test_users_text_stays_text(visit, post):
    data = {"x": [[1, 2], [2, 1], [3, 5]], "y": [1, 2, 3], "names": [MARKUP, MARKUP + "2", MARKUP + "3"]}
    page = visit(post({"title": MARKUP, "data": data, "stop": {"steps": 5}})["url"]).settle()
    page.page.mouse.move(*page.pixel("surface", *page.read("run.frames.weights[1].slice(0, 2)")))
    expect(page.panel("surface").locator(".hovertext")).to_contain_text(MARKUP)
    expect(page.panel("data").locator(".xtitle")).to_have_text(MARKUP)
    expect(page.page.locator("main img, main a")).to_have_count(0)


@pytest.mark.parametrize(
    "spec",
    [
        {"data": {"x": [[1], [2]], "y": [2, 4]}, "model": {"bias": False}},
        {"data": {"x": [[0, 0]], "y": [0]}, "stop": {"steps": 0}},
        {"data": {"inputs": 100, "points": 3000}, "stop": {"steps": 50}},
        {"data": {"x": [[1, 2], [3, 1]], "y": [[1, 0], [0, 1]]}, "model": {"hidden": [3]}, "stop": {"steps": 50}},
        {"data": {"x": [[1], [2], [3]], "y": ["a", "b", "c"]}, "loss": "hinge", "stop": {"steps": 50}},
        {"data": {"name": "engel", "scale": "none"}, "optimizer": {"learning_rate": 1e30}},
    ],
)
@pytest.mark.in_3d
@pytest.mark.thorough
def test_odd_runs_open_with_every_panel_drawn(visit, post, spec):
    page = visit(post(spec)["url"]).settle()
    for name in page.page.locator("[data-panel]:has(.chart:not(.relief), .diagram)").evaluate_all(
        "(all) => all.map((each) => each.dataset.panel)"
    ):
        page.until(lambda name=name: page.colours(name) > 2)
