import json
import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

README = Path(__file__).parents[2] / "README.md"


def test_the_curl_example_gives_its_weights_and_a_url_that_plays(server, visit):
    [command] = re.findall(r"```sh\n(curl .*?)```", README.read_text("utf-8"), re.DOTALL)
    run = json.loads(subprocess.check_output(["sh", "-c", command.replace("http://127.0.0.1:8000", server.url)]))
    assert run["weights"] == pytest.approx([70, 100, 80])
    page = visit(run["url"]).settle()
    expect(page.facts("weights")).to_have_text("w = (70, 100, 80)")
    page.button("Step back").click()
    expect(page.facts("weights")).to_have_text("w = (50, 50, 50)")


def test_its_links_lead_somewhere():
    targets = re.findall(r"\]\(([^)]+)\)", README.read_text("utf-8"))
    assert len(targets) > 5
    assert [target for target in targets if not (README.parent / target).exists()] == []
