"""The main jobs again, in Firefox as Debian ships it, which Playwright cannot drive."""

import os
import shutil
import socket

import pytest
import report_samples as samples

pytestmark = pytest.mark.extended

# Beyond what Marionette itself switches off.
QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "toolkit.telemetry.enabled": False,
}
HOME, LEFT, RIGHT, DOWN, ENTER = "\ue011", "\ue012", "\ue014", "\ue015", "\ue007"


class Window:
    def __init__(self, driver):
        self.driver = driver

    def open(self, path):
        self.driver.navigate(path.as_uri())
        self.find("body[data-ready]")
        self.settle()
        return self

    def settle(self):
        """Painting and scroll events come with the next frames."""
        wait = "requestAnimationFrame(() => requestAnimationFrame(() => arguments[0]()))"
        self.driver.execute_async_script(wait)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.driver.execute_script(script, [selector])

    def card(self):
        assert self.find("#pinned").is_displayed()
        heading, *rest = self.texts("#pinned :is(b, dt, dd)")
        return {"heading": heading, **dict(zip(rest[::2], rest[1::2], strict=True))}

    def press(self, pointer, selector, across=0.5, down=0.5):
        """With "mouse" or "touch", at those shares of an element."""
        element = [self.find(selector)]
        self.driver.execute_script('arguments[0].scrollIntoView({ block: "center" })', element)
        self.settle()
        measure = "return arguments[0].getBoundingClientRect().toJSON()"
        box = self.driver.execute_script(measure, element)
        x, y = box["x"] + across * box["width"], box["y"] + down * box["height"]
        actions = self.driver.actions.sequence("pointer", pointer, {"pointerType": pointer})
        actions.pointer_move(round(x), round(y)).click().perform()

    def shown_range(self, selector):
        return [float(self.find(selector).get_attribute(f"data-{end}")) for end in ("from", "to")]


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    from marionette_driver.marionette import Marionette

    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "these tests need firefox on PATH"
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    driver = Marionette(
        bin=os.path.realpath(program),
        port=port,
        headless=True,
        prefs=QUIET_FIREFOX,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
    )
    driver.start_session()
    driver.timeout.implicit = 60
    driver.set_window_rect(width=1280, height=1000)
    yield Window(driver)
    driver.quit(in_app=False)
    driver.cleanup()


@pytest.fixture(params=["mouse", "touch", "keyboard"])
def pick(request, firefox):
    """Pins a spot of a figure: by the element and place, or by the keys that lead there."""

    def pick_spot(figure, keys, *where):
        if request.param == "keyboard":
            firefox.find(figure).send_keys(keys)
        else:
            firefox.press(request.param, *where)
        return firefox.card()

    return pick_spot


def test_an_op_in_a_scope(firefox, shared_page, sample, pick):
    firefox.open(shared_page(sample("deep")))
    pick(".stage", HOME + DOWN * 2 + ENTER, ".node[data-details^='block0']")
    told = pick(".stage", HOME + RIGHT, ".node[data-details^='block0/Conv2D']")
    assert told["filter"] == "float32 [3, 3, 4, 4] from block0/kernel"
    assert (told["padding"], told["read by"]) == ("SAME", "block0/mul")
    assert firefox.texts(".graph .outside b")[0] == "add"


def test_a_spike_and_a_zoom_on_it(firefox, shared_page, sample, pick):
    firefox.open(shared_page(sample("logs")))
    told = pick(".chart", "h", ".chart", 0.503, 0.05)
    assert (told["heading"], len(told)) == ("run03: 9 at step 5,005", samples.RUNS)
    firefox.find(".chart").send_keys("+++")
    assert sum(firefox.shown_range(".chart")) / 2 == pytest.approx(5005)
    firefox.find(".runs input[value='3']").click()
    assert len(firefox.texts("figure:first-child .curve")) == samples.RUNS - 1


def test_a_bar_and_a_chunk(firefox, shared_page, sample, pick):
    firefox.open(shared_page(sample("labels.tfrecord")))
    bars = ".histogram[aria-label='label']"
    assert pick(bars, HOME + RIGHT, bars, 0.015)["count"] == "30"
    firefox.open(shared_page("memory/fragmented.log"))
    assert pick(".heap", HOME, ".heap i")["heading"] == "4.00 MiB free"


def test_an_event_and_a_search(firefox, shared_page, write_step, pick):
    firefox.open(shared_page(write_step([(f"n{i}", "Add", 100 * i, 90) for i in range(12)])))
    assert pick(".lanes", RIGHT * 4 + LEFT, ".lanes", 0.2, 0.75)["heading"] == "n2"
    firefox.find(".find").send_keys(" N1 " + ENTER)
    assert (firefox.card()["heading"], firefox.texts(".found")) == ("n1", ["1 of 3"])
