"""Using the live parts of a page, and reading what they show."""

import numpy as np


def middle(element):
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def handle(visit, kind=""):
    """The map's, or a cloud's ``".shift"``, ``".turn"`` or ``".stretch"``."""
    return visit.page.locator(f".zsda-handle{kind}").filter(visible=True).first


def drag(visit, element, right, down):
    """The button stays down, until ``let_go``."""
    x, y = middle(element)
    visit.page.mouse.move(x, y)
    visit.page.mouse.down()
    visit.page.mouse.move(x + right, y + down, steps=4)
    return visit.settle()


def let_go(visit):
    visit.page.mouse.up()
    return visit.settle()


def swipe(visit, element, right, down):
    """With a finger."""
    (x, y), touch = middle(element), visit.context.new_cdp_session(visit.page)
    for i, kind in enumerate(["touchStart", *["touchMove"] * 8]):
        point = {"x": x + right * i / 8, "y": y + down * i / 8}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    return visit.settle()


def dragged(visit, name="z"):
    return visit.page.evaluate("name => window.zsdaDragged[name].value", name)


def _values(visit, selector):
    found = visit.page.locator(selector)
    return found.evaluate_all("all => all.map(each => Number(each.dataset.value))")


def bars(visit, kind="scores"):
    return _values(visit, f".behaviour .{kind} .bar")


def accuracies(visit):
    """Of a cloud's two panels."""
    return _values(visit, ".cloud .title strong:visible")


def picture(visit, number=0):
    return visit.page.locator(".zsda-plot canvas").nth(number).evaluate("c => c.toDataURL()")


def _of_cloud(visit, script, *values):
    root = visit.page.locator(".zsda-live:has(.cloud)").filter(visible=True)
    return root.evaluate(f"({{ live: {{ view }} }}, values) => {script}", values)


def points(visit):
    """A cloud's points, each as x, y and class."""
    script = "view.heldOut.places.map((place, i) => [...place, view.heldOut.truth[i]])"
    return np.reshape(_of_cloud(visit, script), (-1, 3))


def dab(visit, x, y):
    """Click on the drawing pad."""
    left, top = _of_cloud(visit, "view.panels[1].plot.pixel(values)", x, y)
    visit.page.locator(".cloud .pad").click(position={"x": left, "y": top})
    return visit
