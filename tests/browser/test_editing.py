import numpy as np
import pytest
from playwright.sync_api import expect


def test_the_paths_follow_the_start_while_it_is_dragged_and_nothing_is_stored(playground):
    page, posts = playground.page, []
    page.on("request", lambda request: posts.append(request.url) if request.method == "POST" else None)
    target = playground.pixel("surface", 2, 2.5)
    page.locator("[data-role=start]").hover()
    page.mouse.down()
    page.mouse.move(*target, steps=6)
    playground.settle()
    starts = playground.read("state.runs.map((each) => each.frames.weights[0])")
    np.testing.assert_allclose(starts, [[2, 2.5], [2, 2.5]], atol=0.03)
    page.mouse.up()
    assert posts
    assert all("/preview" in url for url in posts)

    page.go_back()  # The whole drag is one step back.
    playground.until(lambda: playground.read("run.frames.weights[0][0]") < 0)


def test_the_start_moves_by_keyboard_and_by_touch(visit):
    phone = visit(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True).settle()
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 390
    handle, first = phone.page.locator("[data-role=start]"), phone.read("run.about.start")
    handle.press("ArrowRight")
    second = phone.settle().read("run.about.start")
    assert second[0] > first[0]

    box, touch = handle.bounding_box(), phone.page.context.new_cdp_session(phone.page)
    for kind, down in (("touchStart", 0), ("touchMove", 30), ("touchMove", 60)):
        point = {"x": box["x"] + 11, "y": box["y"] + 11 + down}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    phone.until(lambda: phone.read("run.about.start[1]") < second[1] - 0.5)


def test_points_can_be_moved_added_and_removed(playground):
    page = playground.page

    def rows():
        return playground.settle().read("run.about.data.x.map((x, k) => [...x, run.about.data.y[k]])")

    x, _, t = rows()[0]
    point, goal = playground.pixel("data", x, t), playground.pixel("data", 0.1, 0.2)
    page.mouse.move(*point)
    page.mouse.down()
    page.mouse.move(*goal, steps=3)
    page.mouse.up()
    moved = np.array(rows())
    assert moved[0, [0, 2]] == pytest.approx([0.1, 0.2], abs=0.06)
    assert playground.read("run.about.bowls[0].optimum") == pytest.approx(np.linalg.lstsq(moved[:, :2], moved[:, 2])[0])

    playground.button("Add points").click()
    page.mouse.click(*playground.pixel("data", 0.5, -0.5))
    assert len(rows()) == 7
    playground.button("Remove points").click()
    page.mouse.click(*playground.pixel("data", moved[0, 0], moved[0, 2]))
    assert rows()[:5] == moved[1:].tolist()


def test_the_address_restores_the_setup_and_back_undoes(playground, visit):
    playground.type("Noise", 0.77)
    playground.type("Examples", 9)
    losses = playground.settle().read("run.frames.train_loss")
    assert visit(playground.page.url).settle().read("run.frames.train_loss") == losses
    playground.page.go_back()
    expect(playground.labelled("Examples, typed")).to_have_value("6")
    expect(playground.labelled("Noise, typed")).to_have_value("0.77")


def test_a_rate_changed_from_here_keeps_the_past_and_its_link_replays_it(playground, visit):
    before = playground.seek(10).read("run.frames.weights")
    playground.type("Learning rate", 0.05)
    assert playground.settle().read("run.frames.weights")[1] != before[1]
    playground.button("from here").click()
    after = playground.settle().read("run.frames.weights")
    assert after[:11] == before[:11]
    assert after[11] != before[11]
    other = visit(playground.share()).settle()
    assert other.read("run.frames.weights") == after
    expect(other.labelled("Changes in mid-run")).to_contain_text("After 10: learning rate 0.05")


def test_up_to_eight_runs_share_the_surface(playground):
    for _ in range(6):
        playground.button("+ Add a run to compare").click()
    expect(playground.button("+ Add a run to compare")).to_be_hidden()
    assert {f"Run {number}" for number in range(3, 9)} <= {
        each["name"] for each in playground.settle().traces("surface")
    }
    playground.button("Remove run 1").click()
    assert playground.settle().read("state.runs.length") == 7


def test_typing_replaces_a_value_that_arrived_after_the_field_took_focus(playground):
    field = playground.labelled("Learning rate, typed")
    field.select_text()
    playground.page.get_by_role("button", name="Batch descent").dispatch_event("click")
    expect(field).to_have_value("0.3")
    playground.page.keyboard.type("0.12\n")
    assert playground.settle().read("run.about.phases[0].rate") == 0.12


def test_a_refused_value_is_named_and_the_last_picture_stays(playground):
    playground.type("Input correlation", 3)
    expect(playground.notices).to_contain_text("data.correlation: Input should be less than or equal to 1")
    assert playground.colours("surface") > 50
    playground.type("Input correlation", 1)
    expect(playground.facts("surface")).to_contain_text("∞ (collinear)")
    expect(playground.notices).to_be_empty()


def test_a_broken_address_opens_the_usual_start(visit):
    expect(visit("/#not-a-set-up").settle().notices).to_contain_text("This link cannot be opened")
