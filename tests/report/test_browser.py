"""Reports in headless Chromium."""

import base64
import json

import numpy as np
import pytest
from report_hands import card, column, hover, pane, shown_range, shown_span

pytestmark = pytest.mark.extended

# For each kind: an input, and which keys of `show --json` the page gives under which labels.
KINDS = {
    "profile": ("profile/run_metadata.pb", {"wall": "wall_us"}),
    "xspace": ("profile/profiler", {"wall": "wall_us"}),
    "events": ("profile/logs", {"graphs": "graphs", "profiles": "profiles"}),
    "dump": ("memory/training.dump", {"in use": "in_use_bytes", "chunks": "chunks"}),
    "log": ("memory/fragmented.log", {"largest free": "largest_free_bytes", "pool": "pool_bytes"}),
    "checkpoint": (
        "graph/digits/variables/variables",
        {"parameters": "parameters", "size": "size_bytes"},
    ),
    "saved_model": ("graph/digits", {"nodes": "nodes", "saved tensors": "tensors"}),
    "graph": ("graph/gate.pbtxt", {"nodes": "nodes"}),
    "keras": ("keras/model.keras", {"parameters": "parameters"}),
    "tflite": ("keras/model.tflite", {"operators": "nodes"}),
    "transfer": (None, {"nodes": "nodes"}),
    "snapshot": ("dataset/sentences", {"elements": "elements", "shards": "shards"}),
    "tfrecord": ("dataset/shapes.tfrecord", {"records": "records", "size": "size_bytes"}),
}


def pixels(page, selector=".lanes canvas"):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.locator(selector).first.evaluate("canvas => canvas.toDataURL()")


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_agrees_with_show_sorts_and_fits(kind, open_page, tfdig, fixtures, transfer):
    path, keys = KINDS[kind]
    path = path or transfer
    page = open_page(path)
    shown = tfdig.json("show", path, cwd=fixtures)
    assert page.locator(".kind").inner_text() == shown["kind"]
    for label, key in keys.items():
        figure = page.locator(f".facts dt:text-is('{label}') + dd")
        assert json.loads(figure.get_attribute("data-value")) == shown[key]

    table = page.locator("table:has(th.number)").first
    heading = table.locator("th.number").last
    for descending in (True, False):
        heading.locator("button").press("Enter")
        values = [value for value in column(table, heading.text_content()) if value != ""]
        assert values == sorted(values, reverse=descending)

    for width in (400, 1920):
        page.set_viewport_size({"width": width, "height": 900})
        # The canvas follows the window a frame or two later.
        for _ in range(3):
            page.evaluate("new Promise(requestAnimationFrame)")
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_operations_are_those_of_ls_and_can_be_filtered(open_page, tfdig, fixtures):
    page = open_page("profile/run_metadata.pb")
    ops = tfdig.json("ls", "profile/run_metadata.pb", cwd=fixtures)
    assert column(pane(page, "Operations"), "op") == [op["name"] for op in ops]
    assert column(pane(page, "Operations"), "self") == [op["self_us"] for op in ops]
    nodes = tfdig.json("ls", "profile/run_metadata.pb", "--by", "node", cwd=fixtures)
    pane(page, "Nodes").get_by_label("Filter rows").fill("matmul")
    wanted = [node["name"] for node in nodes if "matmul" in (node["name"] + node["op"]).lower()]
    assert column(pane(page, "Nodes"), "node") == wanted


def test_timeline_zooms_and_pans_with_its_memory(open_page, tfdig, fixtures):
    page = open_page("profile/run_metadata.pb")
    wall = tfdig.json("show", "profile/run_metadata.pb", cwd=fixtures)["wall_us"]
    assert shown_range(page) == pytest.approx((0, wall))
    lanes, levels = pixels(page), pixels(page, ".levels canvas")
    page.get_by_label("Zoom in").click()
    assert shown_range(page) == pytest.approx((wall / 4, 3 * wall / 4))
    assert pixels(page) != lanes
    assert pixels(page, ".levels canvas") != levels

    tracks = page.get_by_role("group", name="Timeline")
    tracks.press("Shift+ArrowRight")
    assert shown_range(page)[0] == pytest.approx(0.35 * wall)
    page.mouse.move(300, tracks.bounding_box()["y"] + 50)
    page.mouse.down()
    page.mouse.move(500, tracks.bounding_box()["y"] + 50)
    page.mouse.up()
    assert shown_range(page)[0] < 0.3 * wall
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    pixels(page)
    assert shown_span(page) < wall / 2
    tracks.press("Escape")
    tracks.press("0")
    assert pixels(page) == lanes


def test_timeline_finds_events_and_walks_the_critical_path(open_page, tfdig, fixtures):
    page = open_page("profile/run_metadata.pb")
    events = tfdig.json_lines("cat", "profile/run_metadata.pb", cwd=fixtures)
    matches = [event for event in events if "matmul" in (event["node"] + event["op"]).lower()]
    search = page.get_by_label("Find a node or op")
    search.fill("MatMul")
    assert page.locator(".found").inner_text() == f"{len(matches)} matches"
    search.press("Enter")
    first = next(event for event in matches if event["op"] == "MatMul")
    assert card(page)["heading"] == first["node"]
    start, end = shown_range(page)
    assert start <= first["start_us"] <= end

    search.fill("")
    page.get_by_label("Critical path only").check()
    walked = []
    path = tfdig.json("ls", "profile/run_metadata.pb", "--critical-path", cwd=fixtures)
    for _ in path:
        search.press("Enter")
        walked.append(card(page)["heading"])
    assert sorted(walked) == sorted(event["node"] for event in path)


def test_hover_gives_an_event_and_names_stay_text(open_page, write_step, hostile):
    page = open_page(write_step([(hostile, "Add", 0, 100), ("b", hostile, 100, 100)], hostile))
    pixels(page)
    hover(page.locator(".lanes canvas"), position={"x": 100, "y": 30})
    tip = card(page, "#tip")
    assert [tip[key] for key in ("heading", "op", "duration")] == [hostile, "Add", "100 us"]
    assert hostile in column(pane(page, "Nodes"), "node")
    assert page.locator("img").count() == 0


def test_hostile_names_stay_text_in_every_kind(open_page, hostile_inputs, hostile):
    page = open_page(*hostile_inputs)
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 1
    for section in page.locator("section").all():
        assert hostile in section.locator(".panes").text_content()
    hover(page.locator(".node[data-item]").first)
    assert hostile in page.locator("#tip").inner_text()


def test_a_large_profile_is_merged_and_still_found(open_page, write_step):
    events = [(f"n{i % 1000}", "Add", 3 * i, 2) for i in range(320_000)]
    page = open_page(write_step([*events, ("needle", "Mul", 1_000_000, 5000)]))
    assert "merges 320,001 records" in page.locator(".notes").inner_text()
    assert column(pane(page, "Operations"), "count") == [320_000, 1]
    page.get_by_label("Find a node or op").fill("needle")
    assert page.locator(".found").inner_text() == "1 match"


def test_two_profiles_show_the_changes_of_diff(open_page, tfdig, fixtures):
    pair = ("profile/run_metadata.pb", "profile/slower.pb")
    page = open_page(*pair)
    changes = tfdig.json("diff", *pair, cwd=fixtures, exit=1)["changes"]
    for heading, key in {"op": "name", "self A": "a_us", "self B": "b_us"}.items():
        assert column(pane(page, "Changes by op"), heading) == [row[key] for row in changes]


def test_the_request_is_to_scale_with_the_largest_hole(open_page, tfdig, fixtures):
    page = open_page("memory/fragmented.log")
    shown = tfdig.json("show", "memory/fragmented.log", cwd=fixtures)
    assert page.locator(".panes > :first-child").get_attribute("data-verdict") == shown["verdict"]
    for figure in (".scales", ".heap"):
        request, hole = (
            sum(part.bounding_box()["width"] for part in page.locator(f"{figure} {look}").all())
            for look in (".request", ".hole")
        )
        ratio = shown["request_bytes"] / shown["largest_free_bytes"]
        assert request / hole == pytest.approx(ratio, rel=0.02)


def test_treemap_has_true_areas_and_opens_scopes(open_page, tmp_path):
    sizes = {"a/x": 500, "a/y": 250, "b": 250}
    np.savez(tmp_path / "w.npz", **{name: np.ones(size) for name, size in sizes.items()})
    page = open_page(tmp_path / "w.npz")

    def area_ratio():
        first, second = (tile.bounding_box() for tile in page.locator(".tile").all())
        return first["width"] * first["height"] / (second["width"] * second["height"])

    assert area_ratio() == pytest.approx(3, rel=0.01)
    page.locator(".tile[data-opens]").click()
    assert page.locator(".crumbs").inner_text() == "all / a"
    assert area_ratio() == pytest.approx(2, rel=0.01)
    page.get_by_role("button", name="Back").click()
    assert area_ratio() == pytest.approx(3, rel=0.01)


def test_graph_search_opens_the_scope_of_a_node(open_page, tmp_path):
    (tmp_path / "g.pbtxt").write_text(
        'node { name: "x" op: "Placeholder" }'
        'node { name: "block/first" op: "Relu" input: "x" }'
        'node { name: "block/second" op: "Tanh" input: "block/first" }'
    )
    page = open_page(tmp_path / "g.pbtxt")
    assert page.locator(".node:not(.outside) b").all_inner_texts() == ["x", "block"]
    page.get_by_label("Find a node or op").fill("tanh")
    page.keyboard.press("Enter")
    assert page.locator(".node:not(.outside) b").all_inner_texts() == ["first", "second"]
    assert page.locator(".pinned b").inner_text() == "second"


def test_images_are_shown_as_images(open_page, tfdig, tmp_path):
    page = open_page("dataset/shapes.tfrecord")
    widths = page.locator(".element img").evaluate_all("all => all.map(i => i.naturalWidth)")
    assert len(widths) == 8
    assert all(widths)

    image = np.zeros((1, 8, 10, 3), np.uint8)
    image[0, 0, 9] = (200, 100, 50)
    np.savez(tmp_path / "pixels.npz", image=image)
    tfdig("convert", tmp_path / "pixels.npz", tmp_path / "pixels", "--to", "snapshot")
    picture = open_page(tmp_path / "pixels").locator(".element img")
    assert base64.b64decode(picture.get_attribute("src").split(",")[1]).startswith(b"BM")
    top_right = """image => {
        const pen = new OffscreenCanvas(10, 8).getContext("2d");
        pen.drawImage(image, 0, 0);
        return [...pen.getImageData(9, 0, 1, 1).data];
    }"""
    assert picture.evaluate(top_right) == [200, 100, 50, 255]


def test_themes_follow_the_system_and_the_switch(open_page):
    page = open_page("profile/run_metadata.pb")

    def look():
        return pixels(page), page.evaluate("getComputedStyle(document.body).backgroundColor")

    light = look()
    page.emulate_media(color_scheme="dark")
    assert all(now != before for now, before in zip(look(), light, strict=True))
    page.get_by_role("button", name="Switch theme").click()
    assert look() == light


def test_a_hover_gives_what_a_click_pins(open_page, sample):
    for path, selector in [
        ("graph/digits", ".node.input"),
        ("graph/digits", ".tile"),
        ("memory/training.dump", ".heap .hole"),
        ("profile/run_metadata.pb", ".levels"),
        (sample("logs"), ".chart"),
        (sample("labels.tfrecord"), ".histogram"),
    ]:
        page = open_page(path)
        hover(page.locator(selector).first)
        tip = card(page, "#tip")
        page.locator(selector).first.click()
        assert len(tip) > 1
        assert card(page) == tip
        page.keyboard.press("Escape")
        assert not page.locator("#pinned").is_visible()


def test_twelve_runs_have_twelve_swatches_which_their_lines_share(open_page, sample):
    page = open_page(sample("logs"))
    colours = "(all, key) => all.map(one => getComputedStyle(one)[key])"
    swatches = page.locator(".runs i").evaluate_all(colours, "borderTopColor")
    assert len(set(swatches)) == 12
    assert (
        page.locator(".chart").first.locator(".curve").evaluate_all(colours, "stroke") == swatches
    )


def test_a_thinned_curve_keeps_its_spike_and_what_is_not_finite(open_page, tf, tmp_path):
    with tf.io.TFRecordWriter(str(tmp_path / "events.out.tfevents.1")) as writer:
        for step in range(100_500):
            value = {"tag": "loss", "simple_value": {777: 50, 888: np.nan}.get(step, 1)}
            event = tf.compat.v1.Event(wall_time=1, step=step, summary={"value": [value]})
            writer.write(event.SerializeToString())
    page = open_page(tmp_path / "events.out.tfevents.1")
    assert "Thinned 1 curve" in page.locator(".notes").inner_text()
    assert "1 not finite" in page.locator(".caption").inner_text()
    assert page.locator(".broken").get_attribute("d") == "M0.8 0V100"
    page.locator(".chart").press("Home")
    page.keyboard.press("h")
    assert card(page)["heading"] == "50 at step 777"


def test_bars_are_as_tall_as_their_counts(open_page, sample):
    page = open_page(sample("labels.tfrecord"))
    height = """(svg, bin) => Array.from({ length: 1000 }).filter(
        (_, y) => svg.firstChild.isPointInFill(new DOMPoint(bin + 0.5, y + 0.5))).length"""
    bars = page.get_by_role("group", name="label", exact=True).locator("svg")
    assert [bars.evaluate(height, label) for label in (0, 1, 99)] == [1, 33, 1000]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_treemap_labels_have_a_contrast_of_4_5(open_page, theme, tmp_path):
    arrays = {f"scope{i}/{name}": np.ones(99) for i in range(7) for name in "ab"}
    np.savez(tmp_path / "w.npz", **arrays, **{f"small{i}": np.ones(1, bool) for i in range(999)})
    page = open_page(tmp_path / "w.npz")
    page.emulate_media(color_scheme=theme)
    colours = page.locator(".treemap small").evaluate_all("""all => all.map(label => {
        const pen = new OffscreenCanvas(2, 1).getContext("2d");
        const { color, opacity } = getComputedStyle(label);
        pen.fillStyle = getComputedStyle(label.parentElement.parentElement).backgroundColor;
        pen.fillRect(0, 0, 2, 1);
        Object.assign(pen, { fillStyle: color, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
        return [...pen.getImageData(0, 0, 2, 1).data];
    })""")
    shares = np.array(colours).reshape(-1, 2, 4)[..., :3] / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    light = linear @ [0.2126, 0.7152, 0.0722] + 0.05
    assert len(np.unique(light[:, 1])) == 15
    assert (light.max(axis=1) / light.min(axis=1)).min() >= 4.5


def test_sorting_the_peaks_keeps_each_tensor_with_its_allocator(open_page, tf, tmp_path):
    stats = tf.compat.v1.RunMetadata().step_stats
    for gpu in range(2):
        device = stats.dev_stats.add(device=f"/device:GPU:{gpu}")
        for i in range(12):
            start = 1_700_000_000_000_000 + 10 * i
            node = device.node_stats.add(
                node_name=f"gpu{gpu}/n{i}", all_start_micros=start, all_end_rel_micros=5
            )
            node.timeline_label = f"{node.node_name} = Fill()"
            memory = node.memory.add(allocator_name=f"GPU_{gpu}_bfc")
            memory.allocation_records.add(alloc_micros=start, alloc_bytes=256 * (1 + 2 * i + gpu))
    (tmp_path / "gpus.pb").write_bytes(stats.SerializeToString())
    peaks = pane(open_page(tmp_path / "gpus.pb"), "Peak memory, and what was live then")
    peaks.get_by_role("button", name="size").click()
    assert column(peaks, "allocator") == ["GPU_1_bfc", "GPU_0_bfc"] * 12
    assert [node[:4] for node in column(peaks, "node")] == ["gpu1", "gpu0"] * 12


def test_at_400_pixels_names_stay_in_view_and_a_graph_opens_on_its_input(open_page, tmp_path):
    def is_in_view(element):
        box = element.bounding_box()
        return box["x"] >= 0 and box["x"] + box["width"] <= 400

    nodes = [f'node {{ name: "variable_of_a_long_name_{i}" op: "VariableV2" }}' for i in range(6)]
    (tmp_path / "g.pbtxt").write_text("\n".join([*nodes, 'node { name: "x" op: "Placeholder" }']))
    page = open_page(tmp_path / "g.pbtxt", "profile/run_metadata.pb")
    page.set_viewport_size({"width": 400, "height": 900})
    pixels(page)
    assert page.locator(".graph").evaluate("frame => frame.scrollLeft") > 400
    assert is_in_view(page.locator(".graph .input"))
    table = pane(page, "Nodes").locator(".scroller")
    table.evaluate("frame => frame.scrollTo(9999, 0)")
    assert table.evaluate("frame => frame.scrollLeft") > 100
    assert is_in_view(table.locator("td").first)
    assert is_in_view(table.locator("td").last)


def test_a_search_finds_tensors_that_have_no_tile(open_page, tmp_path):
    small = {f"small/n{i}": np.ones(1, bool) for i in range(5)}
    np.savez(tmp_path / "w.npz", big=np.ones(99_999), rate=np.ones(1), empty=np.ones(0), **small)
    page = open_page(tmp_path / "w.npz")
    assert page.locator(".tile").count() == 2
    for name, kind in {"rate": "float64 [1]", "n3": "bool [1]", "empty": "float64 [0]"}.items():
        page.get_by_label("Find a name").fill(name)
        page.keyboard.press("Enter")
        assert page.locator(".found").inner_text() == "1 of 1"
        assert card(page)["type"] == kind


def test_the_history_of_a_heap_gives_bytes_at_an_action(open_page, tfdig, tmp_path):
    trace = b"op,id,bytes\nalloc,a,4096\nalloc,b,1024\nfree,a,\nalloc,c,8192\n"
    tfdig("replay", "-", "--limit", "1MiB", "--dump", tmp_path / "heap.dump", stdin=trace)
    page = open_page(tmp_path / "heap.dump")
    told = []
    for _ in range(4):
        page.locator(".chart").press("ArrowRight")
        told.append(card(page)["heading"].split(" at action ")[0])
    assert told == ["4.00 KiB", "5.00 KiB", "1.00 KiB", "9.00 KiB"]


def test_the_growth_of_two_heaps_sorts_by_its_bytes(open_page, tfdig, tmp_path):
    for name, sizes in {"a": [1024, 8192], "b": [512, 2**21, 9 * 2**16]}.items():
        trace = "op,id,bytes\n" + "".join(f"alloc,{size},{size}\n" for size in sizes)
        dump = tmp_path / f"{name}.dump"
        tfdig("replay", "-", "--limit", "16MiB", "--dump", dump, stdin=trace.encode())
    page = open_page(tmp_path / "a.dump", tmp_path / "b.dump")
    table = page.locator("table", has_text="chunks in A").last
    table.get_by_role("button", name="growth").click()
    growth = table.locator("td:last-child").all_inner_texts()
    assert growth == ["+2.00 MiB", "+576 KiB", "+512 B", "-1.00 KiB", "-8.00 KiB"]
