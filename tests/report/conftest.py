"""Pages, as markup and in a browser, and inputs that the fixtures lack."""

import functools
import itertools
import json
import re
import shutil
import sys
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

sys.path.append(str(Path(__file__).parent))  # for report_hands and report_samples

import report_hands
import report_samples

# Without these, Chromium reaches for its maker's hosts.
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class Markup(HTMLParser):
    """The tags of a page, and the text outside its script and style."""

    def __init__(self, source):
        super().__init__()
        self.source = source
        self.tags = []
        self.text = ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        if self.cdata_elem is None:
            self.text += data

    def of_class(self, name):
        return [attrs for _, attrs in self.tags if name in attrs.get("class", "").split()]

    def tips(self):
        return [attrs["title"] for _, attrs in self.tags if "title" in attrs]

    def details(self, heading):
        """Of the first node with that name, by label."""
        tip = next(tip for tip in self.tips() if tip.startswith(heading + "\n") and "\nop\t" in tip)
        return dict(line.split("\t") for line in tip.split("\n")[1:])

    def rows(self, title):
        """The text of each cell of the table in that pane."""
        table = self.source.split(f"<h3>{title}</h3>")[1].split("</table>")[0].split("<tbody>")[1]
        cells = (re.findall("<td.*?</td>", row) for row in table.splitlines()[:-1])
        return [[Markup(cell).text for cell in row] for row in cells]


@pytest.fixture
def write_page(tfdig, fixtures, tmp_path):
    numbers = itertools.count()

    def write(*words, exit=0):
        path = tmp_path / f"page{next(numbers)}.html"
        tfdig("report", *words, "-o", path, cwd=fixtures, exit=exit)
        return path

    return write


@pytest.fixture
def markup(write_page):
    return lambda *words, exit=0: Markup(write_page(*words, exit=exit).read_text())


@pytest.fixture(scope="session")
def sample(tf, tmp_path_factory):
    """The path of a file of report_samples, which is written when it is first asked for."""
    folder = tmp_path_factory.mktemp("samples")
    writers = {
        "logs": report_samples.write_long_log,
        "deep": report_samples.write_deep_model,
        "labels.tfrecord": report_samples.write_labels,
    }

    def path_of(name):
        if name in writers and not (folder / name).exists():
            writers[name](tf, folder / name)
        if name.startswith("net.") and not (folder / "net.tflite").exists():
            report_samples.write_keras_files(tf, folder)
        return folder / name

    return path_of


@pytest.fixture(scope="session")
def shared_page(tfdig, fixtures, tmp_path_factory):
    """Writes the page of the same words only once."""
    folder = tmp_path_factory.mktemp("pages")
    pages, numbers = {}, itertools.count()

    def path_of(*words, exit=0):
        if words not in pages:
            path = folder / f"page{next(numbers)}.html"
            tfdig("report", *words, "-o", path, cwd=fixtures, exit=exit)
            pages[words] = path
        return pages[words]

    return path_of


@pytest.fixture(scope="session")
def tab():
    """A desktop's tab and a phone's serve all tests, since starting one takes a while."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield functools.cache(lambda is_phone: Tab(browser, is_phone))


class Tab:
    """It collects every error, dialog and request as trouble."""

    def __init__(self, browser, is_phone):
        self.is_phone = is_phone
        self.page = page = browser.new_page(has_touch=is_phone, is_mobile=is_phone)
        self.trouble = trouble = []
        self.own = own = ["data:"]
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error.message))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda ask: ask.url.startswith(tuple(own)) or trouble.append(ask.url))

    def open(self, path):
        self.own.append(path.as_uri())
        self.page.set_viewport_size({"width": 400 if self.is_phone else 1280, "height": 900})
        self.page.emulate_media(color_scheme="light")
        self.page.goto(path.as_uri())
        self.page.wait_for_selector("body[data-ready]")
        report_hands.settle(self.page)
        return self.page

    def check(self):
        trouble = self.trouble.copy()
        self.trouble.clear()
        assert trouble == []


@pytest.fixture
def open_page(tab, shared_page):
    """Opens a report in Chromium. The test fails at any error, dialog or request."""
    desktop = tab(False)
    yield lambda *words, exit=0: desktop.open(shared_page(*words, exit=exit))
    desktop.check()


@pytest.fixture(params=["pointer", "keyboard", "touch"])
def use_page(request, tab, shared_page):
    """Opens a report, and gives the hand that uses it. Touch is on a screen 400 pixels wide."""
    own = tab(request.param == "touch")
    yield lambda *words: report_hands.HANDS[request.param](own.open(shared_page(*words)))
    own.check()


def field(number, value):
    """One field of a protocol buffer: a varint, or text or bytes."""

    def varint(n):
        return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + varint(n >> 7)

    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


@pytest.fixture
def write_step(tmp_path):
    """Writes a StepStats of (node, op, start, duration), in microseconds."""

    def write(events, device="/device:CPU:0"):
        records = (
            field(1, node)
            + field(2, 1_700_000_000_000_000 + start)
            + field(5, duration)
            + field(8, f"{node} = {op}()")
            for node, op, start, duration in events
        )
        path = tmp_path / "step.pb"
        path.write_bytes(field(1, field(1, device) + b"".join(field(2, one) for one in records)))
        return path

    return write


@pytest.fixture
def transfer(tfdig, fixtures, tmp_path):
    path = tmp_path / "transfer.pb"
    words = ("--input", "image=1,8,8,1", "--ops", "graph/ops.csv")
    tfdig("lower", "graph/digits", path, *words, cwd=fixtures)
    return path


@pytest.fixture
def hostile():
    """It has no space or double quote, which would end it in a log."""
    return "</script><img/onerror=alert(1)/src=x>'&amp;"


@pytest.fixture
def hostile_inputs(hostile, tfdig, tf, fixtures, tmp_path, write_step):
    """One of each kind, with that name wherever it has names."""
    folder = tmp_path / "<img onerror=alert(2) src=x>"
    folder.mkdir()
    quoted = json.dumps(hostile)
    (folder / "graph.pbtxt").write_text(f"node {{ name: {quoted} op: {quoted} }}")
    (folder / "transfer.pbtxt").write_text(
        f"node_info {{ name: {quoted} node_id: 1 type_name: {quoted} }}"
    )
    (folder / "rows.jsonl").write_text(json.dumps({hostile: hostile}) + "\n")
    np.savez(folder / "weights.npz", **{hostile: np.ones(4)})
    tfdig("convert", folder / "weights.npz", folder / "w.ckpt", "--partition", ".=2")
    for kind in ("tfrecord", "snapshot"):
        tfdig("convert", folder / "rows.jsonl", folder / kind, "--to", kind)
    log = (fixtures / "memory/fragmented.log").read_text()
    (folder / "oom.log").write_text(re.sub(r"(?<=requested by op) ?\S*", " " + hostile, log))
    with tf.summary.create_file_writer(str(folder / "logs")).as_default():
        tf.summary.write(hostile, 1.0, step=0, metadata=field(1, field(1, "scalars")))
    made = ["graph.pbtxt", "transfer.pbtxt", "w.ckpt", "tfrecord", "snapshot", "oom.log", "logs"]
    return [write_step([(hostile, "Add", 0, 5)], hostile), *(folder / name for name in made)]
