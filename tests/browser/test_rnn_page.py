"""A visitor trains a recurrent net on their own text."""

from playwright.sync_api import expect

TEXT = "<b>%{x}</b> & co. " * 30


def test_pasted_text_is_learned_written_back_as_text_and_shared(post, visit):
    playground = visit(f"/r/{post({'kind': 'rnn', 'stop': {'steps': 60}})['id']}")
    playground.labelled("Your own text").fill(TEXT)
    playground.page.keyboard.press("Tab")
    playground.until(lambda: playground.read("run.about.sequences.symbols.length < 20"))
    playground.labelled("Temperature").fill("0")
    playground.labelled("Prompt").fill("<b>")
    written = playground.labelled("What the net wrote")
    expect(written).to_contain_text(TEXT[:25])
    assert written.locator("*").count() == 2
    for panel in ("rnn-unrolled", "rnn-states", "rnn-lags", "rnn-weights", "rnn-length"):
        playground.until(lambda panel=panel: playground.colours(panel) > 5)
    assert "bigram model" in [trace.get("name") for trace in playground.traces("error")]

    other = visit(playground.share()).settle()
    expect(other.labelled("What the net wrote")).to_contain_text(TEXT[:25])
    expect(other.labelled("Your own text")).to_have_value(TEXT)
    expect(other.seek(0).labelled("What the net wrote")).not_to_contain_text(TEXT[:10])
