"""From a file to a run, in the page."""

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
ROWS = [
    f"{k};{-200 if k % 9 == 0 else k % 7},5;{'ab'[k % 2]};{2 * (k % 7)},25".replace("-200,5", "-200") for k in range(60)
]
TABLE = "\n".join(["Our survey", f"id;{MARKUP};kind;price", *ROWS])

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
PASTE = """(text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


def test_a_dropped_file_is_mended_and_trained_on_in_two_clicks(playground):
    page, dialog = playground.page, playground.page.get_by_role("dialog")
    page.evaluate(DROP, [f"{MARKUP}.csv", TABLE])
    for words in (f"{MARKUP}.csv", "60 rows, 4 columns", "left out: an id", "starting with “Our survey”"):
        expect(dialog).to_contain_text(words)
    expect(dialog.locator("img")).to_have_count(0)
    playground.button("Count −200 as missing").click()
    expect(playground.labelled("Missing values").first).to_contain_text("Fill 7 gaps")
    playground.button("Train").click()
    data = playground.until(lambda: playground.read("run?.about.settings.data.id && run.about.settings.data"))
    assert (data["target"], data["features"], data["task"]) == ("price", [MARKUP, "kind"], "regression")

    playground.button("Columns, or another table…").click()
    playground.labelled("Use kind").uncheck()
    expect(dialog).to_contain_text("From 1 feature.")
    playground.button("Other data").click()
    expect(dialog.get_by_role("listitem")).to_have_count(1)  # The first reading was replaced.


def test_a_pasted_table_gets_past_a_refusal_and_can_be_used_again_and_deleted(playground):
    dialog = playground.page.get_by_role("dialog")
    playground.page.evaluate(PASTE, "a\tb\n1,250\t1\n2,500\t2\n")
    expect(dialog.get_by_role("alert")).to_contain_text("Line 2 has “1,250”, which may be 1.250 or 1250.")
    dialog.get_by_role("combobox", name="Decimal mark").select_option("comma")
    expect(dialog).to_contain_text("1.25 to 2.5")

    playground.button("Other data").click()
    playground.button("Use Pasted table").click()
    expect(dialog).to_contain_text("1.25 to 2.5")
    dialog.get_by_role("combobox", name="Decimal mark").select_option("point")
    expect(dialog).to_contain_text("1250 to 2500")

    playground.button("Other data").click()
    expect(dialog.get_by_role("listitem")).to_have_count(2)
    playground.button("Delete Pasted table").first.click()
    playground.button("Delete for good").click()
    expect(dialog.get_by_role("listitem")).to_have_count(1)
