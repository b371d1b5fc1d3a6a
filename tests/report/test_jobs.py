"""The jobs that a page is for, each by pointer, by keyboard alone and by touch."""

import numpy as np
import pytest
import report_samples as samples
from report_hands import card, column, pane, shown_range, shown_span

pytestmark = pytest.mark.extended


def node(page, label):
    return page.locator(f".graph .node:has(> b:text-is('{label}'))")


def test_learn_about_an_op(use_page):
    hand = use_page("graph/digits")
    hand.pick(node(hand.page, "Conv2D"))
    wanted = {
        "input": "float32 [-1, 8, 8, 1] from image",
        "filter": "float32 [3, 3, 1, 4] from filter",
        "output": "float32 [-1, 8, 8, 4]",
        "strides": "[1, 1, 1, 1]",
        "padding": "SAME",
        "read by": "Relu",
    }
    assert wanted.items() <= card(hand.page).items()

    hand.search(hand.page.get_by_label("Find a node or op"), "  Reshape/shape ")
    found = card(hand.page)
    assert (found["heading"], found["value"]) == ("Reshape/shape", "[-1, 64]")
    assert hand.page.locator(".pinned > b").inner_text() == "Reshape"
    hand.close_details()
    assert hand.page.locator(".pinned").count() == 0


def test_follow_the_edges_of_a_scope(use_page, sample):
    hand = use_page(sample("deep"))
    page = hand.page
    assert page.locator(".graph .input b").all_inner_texts() == ["image"]
    assert sorted(page.locator(".graph .output b").all_inner_texts()) == ["best", "scores"]
    hand.pick(node(page, "block7"))
    outside = page.locator(".graph .outside b").all_inner_texts()
    assert sorted(outside) == ["block6/Tanh", "block8/Conv2D", "block8/add"]
    hand.pick(node(page, "Conv2D"))
    assert card(page)["strides"] == "[1, 2, 2, 1]"
    hand.close_details()
    hand.pick(node(page, "block6/Tanh"))
    assert page.locator(".crumbs b").first.inner_text() == "block6"
    assert page.locator(".pinned > b").inner_text() == "Tanh"
    assert card(page)["read by"] == "block7/Conv2D"

    # "block1" is also part of ten other scopes' names, and of all their nodes'.
    hand.search(page.get_by_label("Find a node or op"), "block1")
    assert card(page)["heading"] == "block1"
    hand.search(page.get_by_label("Find a node or op"), "Identity_1")
    assert card(page)["key"] == "scores"


def test_learn_about_a_keras_layer_and_a_tflite_op(use_page, sample):
    hand = use_page(sample("net.keras"))
    hand.pick(node(hand.page, "stem"))
    wanted = {"kernel": "float32 [3, 3, 3, 4]", "strides": "[2, 2]", "read by": "mixer, join"}
    assert wanted.items() <= card(hand.page).items()
    hand = use_page(sample("net.tflite"))
    hand.search(hand.page.get_by_label("Find a node or op"), "conv_2d")
    wanted = {"output": "float32 [-1, 6, 6, 4]", "stride_w": "2", "padding": "SAME"}
    assert wanted.items() <= card(hand.page).items()


def test_read_a_spike_among_twelve_runs(use_page, sample):
    hand = use_page(sample("logs"))
    page = hand.page
    chart = page.get_by_role("group", name="loss")
    hand.pick_at(chart, 0.505, 0.05, keys=["h"])
    shown = card(page)
    assert shown.pop("heading") == "run03: 9 at step 5,005"
    others = [run for run in range(samples.RUNS) if run != samples.SPIKE_RUN]
    assert shown == {f"run{run:02}": f"{samples.loss(run, 5005):.6g}" for run in others}

    for _ in range(8):
        hand.press(page.get_by_label("Zoom in").first)
    start, end = shown_range(page, ".chart")
    assert (start + end) / 2 == pytest.approx(5005)
    hand.pick_at(chart, (5006 - start) / (end - start), 0.99, keys=["ArrowRight"])
    run, told = card(page)["heading"].split(": ")
    assert told == f"{samples.loss(int(run[3:]), 5006):.6g} at step 5,006"


def test_zoom_pan_rescale_and_switch_off_runs(use_page, sample):
    hand = use_page(sample("logs"))
    page = hand.page
    chart = page.get_by_role("group", name="loss")

    def levels():
        return [float(text) for text in chart.locator(".level").all_inner_texts()]

    assert levels() == [2, 4, 6, 8]
    hand.press(page.get_by_label("run03"))
    assert chart.locator(".curve").count() == 11
    assert levels() == [1, 2, 3]
    hand.press(page.get_by_label("Log scale").first)
    assert levels() == [0.03, 0.1, 0.3, 1, 3]

    hand.zoom_in(chart)
    start, end = shown_range(page, ".chart")
    assert end - start <= samples.STEPS / 2
    hand.pan_right(chart)
    assert shown_range(page, ".chart")[0] > start
    assert shown_span(page, ".chart") == pytest.approx(end - start)


def test_count_labels(use_page, sample):
    hand = use_page(sample("labels.tfrecord"))
    page = hand.page
    counts = samples.label_counts()
    species = pane(page, "Values of species")
    found = dict(zip(column(species, "value"), column(species, "count"), strict=True))
    assert found == {f"kind{label:02}": count for label, count in enumerate(counts)}
    hand.search(species.get_by_label("Filter rows"), " kind01 ")
    assert column(species, "count") == [30]
    bars = page.get_by_role("group", name="label", exact=True)
    hand.pick_at(bars, 0.055, 0.5, keys=["PageDown"])
    assert (card(page)["heading"], card(page)["count"]) == ("5", str(counts[5]))


def test_find_a_small_tensor_and_read_tiles_and_histograms(use_page, sample, tf):
    hand = use_page(sample("net.ckpt"))
    page = hand.page
    hand.pick(page.locator(".tile:has(> span:text-matches('^stem')) i").first)
    assert (card(page)["heading"], card(page)["type"]) == ("stem/kernel", "float32 [3, 3, 3, 4]")
    assert page.locator(".crumbs").inner_text() == "all / stem"
    hand.search(page.get_by_label("Find a name"), "learning_rate")
    assert (card(page)["heading"], card(page)["type"]) == ("adam/learning_rate", "float32 []")

    hand.close_details()
    name = column(pane(page, "Tensors"), "name")[0]
    hand.pick(page.locator(".spark").first)
    histogram = page.locator(".enlarged .histogram")
    assert histogram.bounding_box()["height"] > 200
    hand.close_details()
    hand.pick_at(histogram, 0.004, 0.3, keys=["Home"])
    low, high = map(float, card(page)["heading"].split(" to "))
    values = tf.train.load_variable(str(sample("net.ckpt")), name + "/.ATTRIBUTES/VARIABLE_VALUE")
    assert low <= values.min() < high
    assert card(page)["count"] == str(np.sum(values < high))


def test_read_a_chunk_of_a_heap(use_page, tfdig, fixtures):
    hand = use_page("memory/fragmented.log")
    hand.pick(hand.page.locator(".heap .hole").first)
    chunks = tfdig.json("ls", "memory/fragmented.log", "--sort", "size", cwd=fixtures)
    hole = next(chunk for chunk in chunks if not chunk["in_use"])
    assert card(hand.page)["address"] == hex(hole["address"])
    assert card(hand.page)["size"] == f"{hole['size_bytes']:,} bytes"


def test_read_a_step_and_the_memory_at_a_moment(use_page, tfdig, fixtures):
    hand = use_page("profile/profiler")
    page = hand.page
    hand.pick(page.locator(".steps .c2").last)
    step = tfdig.json("ls", "profile/profiler", "--by", "step", cwd=fixtures)[-1]
    assert card(page)["heading"] == f"step {step['step']}"
    assert card(page)["host"].endswith(f"{step['host_compute_us'] / step['duration_us']:.1%}")

    hand.close_details()
    peak = tfdig.json("show", "profile/profiler", cwd=fixtures)["allocators"][0]
    start, end = shown_range(page)
    across = (peak["at_us"] + 5000 - start) / (end - start)
    hand.pick_at(page.get_by_role("group", name="Memory", exact=True), across, 0.6, keys=["h"])
    level = int(card(page)["in use"].split()[0].replace(",", ""))
    assert level == pytest.approx(peak["peak_bytes"], rel=0.02)


def test_go_from_a_row_to_its_op_in_two_profiles(use_page, tfdig, fixtures):
    pair = ("profile/run_metadata.pb", "profile/slower.pb")
    hand = use_page(*pair)
    page = hand.page
    a, b = (tfdig.json_lines("cat", path, cwd=fixtures) for path in pair)
    ends = [event["start_us"] + event["duration_us"] for event in a + b]
    assert shown_range(page) == pytest.approx((0, max(ends)))
    lanes = [page.get_by_role("group", name=f"Timeline of {side}") for side in "AB"]
    assert lanes[1].bounding_box()["y"] - lanes[0].bounding_box()["y"] < 450

    hand.pick(pane(page, "Operations").last.locator("[data-leads]:text-is('Conv2D')"))
    event = next(event for event in b if event["op"] == "Conv2D")
    assert (card(page)["heading"], card(page)["profile"]) == (event["node"], "B")
    matches = sum("conv2d" in (one["node"] + one["op"]).lower() for one in a + b)
    assert page.locator(".found").inner_text().endswith(f" of {matches}")

    hand.press(page.get_by_role("button", name="Fit"))
    for _ in range(4):
        hand.press(page.get_by_label("Zoom in"))
    middle = event["start_us"] + event["duration_us"] / 2
    assert sum(shown_range(page)) / 2 == pytest.approx(middle)
    assert shown_span(page) == pytest.approx(max(ends) / 16)


def test_walk_the_events_of_a_timeline(use_page, write_step):
    hand = use_page(write_step([(f"n{i}", "Add", 100 * i, 90 - i) for i in range(10)]))
    lanes = hand.page.get_by_role("group", name="Timeline")
    hand.pick_at(lanes, 0.24, 0.75, keys=["ArrowRight"] * 3)
    assert (card(hand.page)["heading"], card(hand.page)["duration"]) == ("n2", "88.0 us")
    hand.zoom_in(lanes)
    assert shown_span(hand.page) < 500
