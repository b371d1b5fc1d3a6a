"""Reports in headless Chromium."""

import base64
import json

import numpy as np
import pytest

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
    "transfer": (None, {"nodes": "nodes"}),
    "snapshot": ("dataset/sentences", {"elements": "elements", "shards": "shards"}),
    "tfrecord": ("dataset/shapes.tfrecord", {"records": "records", "size": "size_bytes"}),
}


def pane(page, title):
    return page.locator(".pane", has=page.get_by_role("heading", name=title, exact=True))


def column(table, heading):
    """Raw values where there are any, and otherwise text."""
    headings = table.locator("th").all_text_contents()
    cells = table.locator(f"tbody tr:visible td:nth-child({headings.index(heading) + 1})")
    return cells.evaluate_all(
        "cells => cells.map(c => 'value' in c.dataset ? Number(c.dataset.value) : c.textContent)"
    )


def shown_range(page):
    ends = page.locator(".range").first
    return float(ends.get_attribute("data-from")), float(ends.get_attribute("data-to"))


def shown_span(page):
    start, end = shown_range(page)
    return end - start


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
    tracks.press("ArrowRight")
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
    assert page.locator(".chosen").inner_text().startswith(matches[0]["node"])
    start, end = shown_range(page)
    assert start <= matches[0]["start_us"] <= end

    search.fill("")
    page.get_by_label("Critical path only").check()
    walked = []
    path = tfdig.json("ls", "profile/run_metadata.pb", "--critical-path", cwd=fixtures)
    for _ in path:
        search.press("Enter")
        walked.append(page.locator(".chosen").inner_text().split(" · ")[0])
    assert sorted(walked) == sorted(event["node"] for event in path)


def test_hover_gives_an_event_and_names_stay_text(open_page, write_step, hostile):
    page = open_page(write_step([(hostile, "Add", 0, 100), ("b", hostile, 100, 100)], hostile))
    pixels(page)
    page.locator(".lanes canvas").hover(position={"x": 100, "y": 30})
    assert page.locator("#tip").inner_text().split("\n")[:3] == [hostile, "Add", "100 us, from 0"]
    assert hostile in column(pane(page, "Nodes"), "node")
    assert page.locator("img").count() == 0


def test_hostile_names_stay_text_in_every_kind(open_page, hostile_inputs, hostile):
    page = open_page(*hostile_inputs)
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 1
    for section in page.locator("section").all():
        assert hostile in section.locator(".panes").text_content()
    page.locator(".node[data-item]").first.hover()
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
    assert page.locator(".timeline").count() == 2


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
    page.locator("button.tile").press("Enter")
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
    assert page.locator("button.node b").all_inner_texts() == ["x", "block"]
    page.get_by_label("Find a node or op").fill("tanh")
    page.keyboard.press("Enter")
    assert page.locator("button.node b").all_inner_texts() == ["first", "second"]
    assert page.locator(".match b").inner_text() == "second"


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
