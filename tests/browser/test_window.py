"""Word windows in the playground."""

from playwright.sync_api import expect

MARKUP = "<b>%{x}</b>"


def test_the_pitfall_shows_and_uploaded_words_stay_text(playground, visit):
    playground.choose("window")
    expect(playground.facts("one-window")).to_contain_text("“television” is given O, but is DEVICE")
    expect(playground.panel("word-vectors")).to_contain_text("Hand-placed")
    expect(playground.facts("sentences")).to_contain_text("generated")
    playground.page.get_by_role("button", name="Frozen vectors").click()
    expect(playground.facts("one-window")).to_contain_text("“television” is given DEVICE, rightly")

    def send(text):
        playground.labelled("Text file").set_input_files({"name": "a.txt", "mimeType": "", "buffer": text.encode()})

    send("a O\nb X\nlost\n")
    expect(playground.page.locator(".word-file").first).to_contain_text("a.txt: line 3: expected 2 columns")
    send(f"we O\nsaw O\n{MARKUP} B-<i>\n\n" * 10)
    expect(playground.facts("one-window")).to_contain_text(f"“{MARKUP}” is given <i>")
    playground.settle().panel("sentences").get_by_role("button", name="saw").first.click()
    expect(playground.facts("one-window")).to_contain_text("“saw” is given O")
    assert "&#60;i&#62;" in [trace["name"] for trace in playground.traces("word-vectors")]
    assert playground.page.locator("#board :is(b, i)").count() == 0
