"""Three ways to use a page, with the same methods, and what tests read from a page."""


def pane(page, title):
    return page.locator(".pane", has=page.get_by_role("heading", name=title, exact=True))


def column(table, heading):
    """Raw values where there are any, and otherwise text."""
    headings = table.locator("th").all_text_contents()
    cells = table.locator(f"tbody tr:visible td:nth-child({headings.index(heading) + 1})")
    return cells.evaluate_all(
        "cells => cells.map(c => 'value' in c.dataset ? Number(c.dataset.value) : c.textContent)"
    )


def settle(page):
    """Painting and scroll events come with the next frames."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def hover(element, **where):
    """Scrolling hides a tip, so it must have ended first."""
    element.scroll_into_view_if_needed()
    settle(element.page)
    element.hover(**where)


def card(page, selector="#pinned"):
    """The details that show, by label."""
    assert page.locator(selector).is_visible()
    heading, *rest = page.locator(f"{selector} :is(b, dt, dd)").all_text_contents()
    return {"heading": heading, **dict(zip(rest[::2], rest[1::2], strict=True))}


def shown_range(page, selector=".range"):
    ends = page.locator(selector).first
    return float(ends.get_attribute("data-from")), float(ends.get_attribute("data-to"))


def shown_span(page, selector=".range"):
    start, end = shown_range(page, selector)
    return end - start


class Pointer:
    def __init__(self, page):
        self.page = page

    def press(self, control, **where):
        control.click(**where)

    def pick(self, mark):
        """Pins the details of a mark, and opens what it leads to."""
        self.press(mark)

    def pick_at(self, figure, across, down, keys):
        """Pins the spot at those shares of a figure, to which those keys lead too."""
        box = figure.bounding_box()
        self.press(figure, position={"x": across * box["width"], "y": down * box["height"]})

    def search(self, box, text):
        self.press(box)
        self.page.keyboard.press("Control+a")
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")

    def centre_of(self, figure):
        figure.evaluate("figure => figure.scrollIntoView({ block: 'center' })")
        box = figure.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def zoom_in(self, figure):
        figure.dblclick()

    def pan_right(self, figure):
        x, y = self.centre_of(figure)
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x - 60, y, steps=3)
        self.page.mouse.up()

    def close_details(self):
        self.press(self.page.get_by_label("Close the details"))


class Touch(Pointer):
    def press(self, control, **where):
        control.tap(**where)

    def slide(self, figure, *paths):
        """Each path is the offsets from the centre through which one finger goes."""
        x, y = self.centre_of(figure)
        session = self.page.context.new_cdp_session(self.page)
        for i, offsets in enumerate(zip(*paths, strict=True)):
            points = [{"x": x + offset, "y": y, "id": n} for n, offset in enumerate(offsets)]
            kind = "touchMove" if i else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        session.detach()

    def zoom_in(self, figure):
        self.slide(figure, range(-20, -101, -20), range(20, 101, 20))

    def pan_right(self, figure):
        self.slide(figure, range(0, -81, -20))


class Keyboard(Pointer):
    """It never moves the focus but with Tab."""

    WAY = """element => element === document.activeElement ? null :
        element.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING
        ? "Shift+Tab" : "Tab" """

    def tab_to(self, element):
        handle = element.element_handle()
        for _ in range(100):
            if not (key := handle.evaluate(self.WAY)):
                return
            self.page.keyboard.press(key)
        raise AssertionError("Tab does not reach it")

    def keys(self, figure, *keys):
        self.tab_to(figure)
        for key in keys:
            self.page.keyboard.press(key)

    def press(self, control):
        self.keys(control, *([] if control.get_attribute("type") == "search" else ["Space"]))

    def pick(self, mark):
        handle = mark.element_handle()
        self.keys(mark.locator("xpath=ancestor::*[@data-marks]"), "Home")
        for _ in range(200):
            if handle.evaluate("mark => mark.matches('.pinned')"):
                return self.page.keyboard.press("Enter")
            self.page.keyboard.press("ArrowRight")
        raise AssertionError("the arrow keys do not reach it")

    def pick_at(self, figure, across, down, keys):
        self.keys(figure, *keys)

    def zoom_in(self, figure):
        self.keys(figure, "+")

    def pan_right(self, figure):
        self.keys(figure, "Shift+ArrowRight")

    def close_details(self):
        self.page.keyboard.press("Escape")


HANDS = {"pointer": Pointer, "touch": Touch, "keyboard": Keyboard}
