import time

import pytest
from playwright.sync_api import expect

from benchmarks.browsing import DESKTOP, chromium

expect.set_options(timeout=20_000)

# Without a GPU, a 3-D plot costs more than all the other panels together. Tests that look at one are marked `in_3d`.
WITHOUT_3D = """addEventListener("DOMContentLoaded", () => {
    const textContent = "[data-panel=bowl] .relief, [data-panel=hills] .relief { display: none }";
    document.head.append(Object.assign(document.createElement("style"), { textContent }));
})"""


class Playground:
    """A visitor's tab, with the few gestures that tests repeat."""

    def __init__(self, page):
        self.page = page

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def labelled(self, name):
        return self.page.get_by_label(name, exact=True)

    def panel(self, name):
        return self.page.locator(f"[data-panel={name}]")

    def facts(self, name):
        return self.panel(name).locator(".facts")

    @property
    def step(self):
        return self.page.locator("[data-role=step]")

    @property
    def notices(self):
        return self.page.locator("#notices")

    def read(self, expression):
        """Of the page's store: `state`, and `run`, the selected run."""
        return self.page.evaluate(
            "async () => { const store = `${document.documentElement.dataset.root ?? ''}/static/state/store.js`;"
            "const { state, selectedRun } = await import(store);"
            f"const run = selectedRun(); return {expression}; }}"
        )

    def until(self, condition, seconds=40):
        deadline = time.monotonic() + seconds
        while not (found := condition()):
            assert time.monotonic() < deadline, "the page never got there"
            self.page.wait_for_timeout(30)
        return found

    def settle(self):
        """Until every spec has its whole results, and the cursor its moment."""
        current = (
            "state.moment && state.runs.length === state.specs.length && state.runs.every((each, k) => "
            "each.stopReason && each.key === JSON.stringify({ ...state.specs[k], title: undefined })) && "
            "state.moment.step === Math.min(state.view.step ?? Infinity, run.frames.step.at(-1))"
        )
        self.until(lambda: self.read(current))
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return self

    def choose(self, preset):
        self.labelled("Model").select_option(preset)
        return self.settle()

    def type(self, field, value):
        self.labelled(f"{field}, typed").fill(str(value))
        self.page.keyboard.press("Enter")

    def seek(self, step):
        self.labelled("Update").fill(str(step))
        return self.settle()

    def rest(self):
        """Until Plotly has done its chores. They are done in order, and laying out axes leads to one more."""
        self.page.evaluate(
            """async () => {
                const folder = `${document.documentElement.dataset.root ?? ""}/static`;
                const { later } = await import(`${folder}/draw/chores.js`);
                const { isAtRest } = await import(`${folder}/state/store.js`);
                for (const _ of ["axes", "marks"]) {
                    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
                    await new Promise((done, fail) => {
                        setTimeout(fail, 40_000, new Error("the page never came to rest"));
                        later({ element: document.body }, isAtRest, async () => done(), { isSeen: false });
                    });
                }
            }"""
        )
        return self

    def traces(self, panel):
        """What Plotly holds for hover, once the page is at rest."""
        plot = self.panel(panel).locator(".plot").first
        script = "(plot) => plot.data?.map(({ type, name, x, y, z }) => ({ type, name, x, y, z }))"
        self.rest()
        return self.until(lambda: plot.evaluate(script))

    def pixel(self, panel, x, y):
        """Where a point in data lies on the screen, by Plotly's own axes."""
        script = """(plot, [x, y]) => {
            const [{ xaxis, yaxis }, box] = [plot._fullLayout, plot.getBoundingClientRect()];
            return [box.x + xaxis._offset + xaxis.d2p(x), box.y + yaxis._offset + yaxis.d2p(y)];
        }"""
        self.traces(panel)
        return self.panel(panel).locator(".plot").first.evaluate(script, [x, y])

    def colours(self, panel):
        """How many different colours a panel's canvases show. An empty panel has one."""
        script = """(canvases) => new Set(canvases.filter((canvas) => canvas.width).flatMap((canvas) => {
            const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
            return [...new Set(new Uint32Array(data.buffer))];
        })).size"""
        return self.panel(panel).locator(".chart > canvas, .diagram > canvas").evaluate_all(script)

    def share(self):
        self.button("Share").click()
        expect(self.page.get_by_role("dialog")).to_be_visible()
        link = self.labelled("Link").input_value()
        self.button("Done").click()
        return link


@pytest.fixture(scope="session")
def browser():
    """A context's tabs share a process, which keeps Plotly compiled and seldom stops to collect garbage."""
    scripts = "--no-script-streaming --no-flush-bytecode --min-semi-space-size=64 --initial-old-space-size=512"
    with chromium("--process-per-site", f"--js-flags={scripts}", shell=True) as running:
        yield running


@pytest.fixture(scope="session")
def idle_contexts():
    """Visitors who have left. A new one takes over a cache, which spares most of a page's loading, and nothing else."""
    return []


def new_visitor(browser, server, options):
    """One tab stays open, to keep the context's process alive."""
    context = browser.new_context(**{"viewport": DESKTOP, **options})
    (page := context.new_page()).goto(f"{server.url}/api/v1/health")
    return context, context.new_cdp_session(page)


def forget_visitor(context, tools, server):
    for page in context.pages[1:]:
        page.close()
    tools.send("Storage.clearDataForOrigin", {"origin": server.url, "storageTypes": "local_storage"})
    context.clear_cookies()


@pytest.fixture
def visit(browser, server, idle_contexts, request):
    """Opens an address as a new visitor. It fails on a script error, or a request outside the origin or `within`."""
    contexts, faults = {}, []

    def open_page(address="/", within=None, **options):
        url = server.url + address if address.startswith("/") else address
        origin = within or "/".join(url.split("/")[:3])
        is_usual = origin == server.url and not options
        context, tools = idle_contexts.pop() if is_usual and idle_contexts else new_visitor(browser, server, options)
        contexts[context] = tools if is_usual else None
        page = context.new_page()
        if not request.node.get_closest_marker("in_3d"):
            page.add_init_script(WITHOUT_3D)
        page.on("pageerror", lambda error: faults.append(error.stack))
        # Refusals and a server that is down show up as failed loads, and have tests of their own.
        page.on(
            "console",
            lambda note: note.type == "error" and "Failed to load" not in note.text and faults.append(note.text),
        )
        page.on(
            "request",
            lambda request: origin in request.url or request.url.startswith("blob:") or faults.append(request.url),
        )
        page.on("response", lambda response: response.status < 500 or faults.append(response.url))
        page.goto(url)
        return Playground(page)

    yield open_page
    for context, tools in contexts.items():
        if tools:
            forget_visitor(context, tools, server)
            idle_contexts.append((context, tools))
        else:
            context.close()
    assert not faults


@pytest.fixture
def playground(visit):
    return visit().settle()


@pytest.fixture
def post(server):
    with server.client() as client:
        yield lambda spec, wait=30: client.post("/runs", params={"wait": wait}, json=spec).raise_for_status().json()
