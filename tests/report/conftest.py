"""Pages, as markup and in a browser, and inputs that the fixtures lack."""

import itertools
import json
import re
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest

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
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def open_page(browser, write_page):
    """Opens a report. The test fails at any error, dialog or request."""
    trouble = []
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    own = ["data:"]
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error.message))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda ask: ask.url.startswith(tuple(own)) or trouble.append(ask.url))

    def open_report(*words, exit=0):
        own.append(write_page(*words, exit=exit).as_uri())
        page.goto(own[-1])
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_report
    page.close()
    assert trouble == []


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
