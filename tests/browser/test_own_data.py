"""From a table to a judged run and its predictions, and from a run to a sweep and back."""

import csv
import re

import numpy as np
from playwright.sync_api import expect
from pytest import approx

TABLE = "id,note,size,<b>town</b>,price\n" + "".join(
    f"{k + 1},private {k},{'' if k == 3 else 30 + k},{'Oslo' if k % 2 else '=Bern'},{3 * k + 90 * (k % 2)}\n"
    for k in range(120)
)


def test_a_table_is_trained_judged_predicted_with_and_shared(visit):
    owner = visit("/")
    page = owner.page
    owner.button("Use your own table…").click()
    page.locator("dialog[open] input[type=file]").set_input_files(
        {"name": "t.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    )
    owner.button("Train").click()
    expect(page.locator("#setup")).to_contain_text("Not used: id, note. Gaps filled: size (1).")
    owner.settle()
    expect(owner.panel("score").locator("tr")).to_have_text(
        [re.compile(r"test \(12\)"), *[re.compile(r"\dsealed$")] * 3]
    )
    expect(owner.panel("worst")).to_contain_text("<b>town</b>")

    owner.labelled("Rows to predict").fill("size,<b>town</b>\n90,=Bern\n91,Lima")
    expect(owner.facts("predict")).to_contain_text("filled in: <b>town</b> (1)")
    with page.expect_download() as download:
        owner.button("Download CSV").click()
    _, bern, _ = csv.reader(download.value.path().read_text().splitlines())
    assert (bern[1], float(bern[2])) == ("'=Bern", approx(180, abs=10))

    owner.button("Share").click()
    expect(page.locator("#shared-data")).to_have_text(
        re.compile("only: price, size, <b>town</b>. The test rows stay sealed")
    )
    guest = visit(owner.labelled("Link").input_value())
    expect(guest.panel("score")).to_contain_text("Only the run’s owner can unseal")
    guest.type("Batch size", 8)
    guest.settle()
    assert guest.read("[run.about.data.count, run.about.data.test]") == [108, 0]

    owner.button("Done").click()
    owner.button("Unseal the test score").click()
    expect(owner.panel("score").locator("tr").nth(1)).to_have_text(re.compile(r"\d$"))

    # Few rows of a straight line with noise: the network is worse than a linear model, and the page offers one.
    rng = np.random.default_rng(0)
    x = rng.normal(size=(50, 6))
    rows = "\n".join(",".join(map(str, row)) for row in np.c_[x, x.sum(axis=1) + 0.3 * rng.normal(size=50)])
    owner.button("Columns, or another table…").click()
    page.locator("dialog[open] input[type=file]").set_input_files(
        {"name": "few.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    )
    owner.button("Train").click()
    expect(owner.panel("score")).to_contain_text("the linear model’s. 40 rows are few for 257 weights.")
    owner.button("Try: linear model").click()
    owner.settle()
    _, _, offered, baseline, _ = (
        row.locator("td").all_inner_texts() for row in owner.panel("score").locator("tr").all()
    )
    assert offered[1:3] == baseline[1:3]


def test_a_sweep_is_set_up_watched_sorted_and_opened(visit):
    visitor = visit("/")
    page = visitor.page
    visitor.button("Sweep…").click()
    visitor.labelled("Values as").select_option("list")
    visitor.labelled("Values").fill("0.01, .1, 50, fast")
    visitor.button("Start the sweep").click()
    expect(page.get_by_role("alert")).to_contain_text('"fast"')
    visitor.labelled("Values").fill("0.01, .1, 50")
    visitor.button("+ Vary another field").click()
    visitor.button("Start the sweep").click()

    expect(page.locator("#standing")).to_have_text("15 of 15 cells · 5 diverged · finished")
    expect(page.locator("#best a")).to_have_text("learning rate 0.1")
    expect(visitor.panel("sweep")).to_contain_text("diverged")
    for _ in range(2):
        visitor.button("learning rate").click()
    expect(page.locator("#cells tr").nth(1)).to_contain_text("diverged")
    error = page.locator("#cells .best td").nth(3).inner_text()
    page.locator("#cells .best a").first.click()
    visitor.settle()
    assert visitor.read("run.frames.train_loss.at(-1)") == approx(float(error.replace("−", "-")), rel=1e-3)

    page.goto(page.url.partition("?")[0] + "runs")
    expect(page.locator("#sweeps")).to_contain_text("learning rate × seed")
