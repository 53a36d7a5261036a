"""Places are in shares of a picture, from its top left corner."""

import re

SAMPLE_1, UNIT_1, UNIT_3 = (0.9, 0.17), (0.27, 0.56), (0.74, 0.43)  # of the neighbors example
EXPLORER = "import somteach as st\nshown = st.explore(st.examples.neighbors())\nshown"


def at(page, x, y):
    box = page.locator(".st-pointer").bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def drag(page, first, *rest):
    page.mouse.move(*at(page, *first))
    page.mouse.down()
    for point in rest:
        page.mouse.move(*at(page, *point), steps=12)
    page.mouse.up()


def in_python(page, expression):
    """The value of an expression in the notebook's kernel, as text."""
    ask = """async (expression) => {
      const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
      const request = { code: "", user_expressions: { expression } };
      const reply = await kernel.requestExecute(request).done;
      return reply.content.user_expressions.expression.data["text/plain"];
    }"""
    return page.evaluate(ask, expression)


def test_the_mouse_picks_and_drags_and_reset_undoes_it(notebook, expect):
    page = notebook(EXPLORER)
    numbers = page.locator(".st-right")
    expect(numbers).to_contain_text("Unit 4 wins")
    page.mouse.click(*at(page, *UNIT_3))
    expect(numbers.locator(".warning").first).to_contain_text("d₃")

    drag(page, SAMPLE_1, (0.6, 0.6), (0.25, 0.6))
    expect(numbers).to_contain_text("Unit 1 wins")
    assert in_python(page, "bool(shown.problem.samples[0].max() < 0.45)") == "True"
    page.get_by_role("button", name="Reset").click()
    expect(numbers).to_contain_text("x = (0.9, 0.8)")


def test_a_finger_drags_a_weight(notebook, expect):
    page = notebook(EXPLORER, theme="dark")
    numbers, device = page.locator(".st-right"), page.context.new_cdp_session(page)
    expect(numbers).to_contain_text("Unit 4 wins")
    expect(page.locator(".st-pointer")).to_be_visible()
    device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    touches = [("touchStart", UNIT_1), ("touchMove", (0.5, 0.4)), ("touchMove", SAMPLE_1)]
    for kind, place in touches:
        point = dict(zip("xy", at(page, *place), strict=True))
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(numbers).to_contain_text("Unit 1 wins")


def test_the_keys_pick_drag_and_reveal(notebook, expect):
    page = notebook(EXPLORER, "1")
    numbers, sheet = page.locator(".st-right"), page.get_by_role("application")
    expect(numbers).to_contain_text("Unit 4 wins")
    for key in [*["ArrowLeft"] * 8, "Space"]:
        sheet.press(key)
    expect(numbers.locator(".warning").first).to_contain_text("(0.8 − 0.4)²")
    page.keyboard.press("Shift+ArrowDown")
    expect(numbers.locator(".warning").first).to_contain_text(re.compile(r"0.8 − 0.3[78]\)"))
    page.keyboard.press("Shift+ArrowDown")
    expect(numbers.locator(".warning").first).to_contain_text(re.compile(r"0.8 − 0.3[3-6]\)"))
    expect(sheet).to_be_focused()
    page.get_by_role("button", name="Reset").press("Enter")
    expect(numbers.locator(".warning").first).to_contain_text("(0.8 − 0.4)²")
    sheet.press("Shift+ArrowUp")  # a new drag, and not more of the last
    expect(numbers.locator(".warning").first).to_contain_text(re.compile(r"0.8 − 0.4[23]\)"))

    page.get_by_role("button", name="In parts").press("Enter")
    expect(numbers).not_to_contain_text("d₁")
    page.get_by_role("button", name="Next").press("Enter")
    expect(numbers).to_contain_text("Predict the winner")


def test_strokes_become_the_playgrounds_data(notebook, expect):
    page = notebook("import somteach as st\nshown = st.playground(size=5, steps=300)\nshown")
    page.get_by_role("button", name="Draw").click()
    expect(page.get_by_text("Drag to draw")).to_be_visible()
    drag(page, (0.3, 0.2), (0.3, 0.7), (0.85, 0.7))
    page.get_by_role("button", name="Code").click()
    expect(page.locator(".st-code")).to_contain_text("samples=[[0.")
    in_an_l = "len(s := shown.problem.samples) > 200 and bool(s.min(axis=1).max() < 0.25)"
    assert in_python(page, in_an_l) == "True"


def test_the_inspector_selects_units_and_clusters(notebook, expect):
    trace = "st.fit(st.datasets.iris(), shape=(6, 6))"
    page = notebook(f"import somteach as st\nshown = st.inspect({trace}, clusters=2)\nshown")
    status = page.locator(".st-selection [role=status]")
    expect(page.get_by_text("Click a unit")).to_be_visible()
    page.mouse.click(*at(page, 0.03, 0.09))
    expect(status).to_contain_text("Unit 1:")
    page.keyboard.down("Shift")
    page.mouse.click(*at(page, 0.03, 0.45))
    page.keyboard.up("Shift")
    expect(status).to_contain_text("2 units")
    drag(page, (0.03, 0.09), (0.03, 0.45))
    expect(status).to_contain_text("6 units")
    assert in_python(page, "shown.units.tolist()") == "[0, 6, 12, 18, 24, 30]"
    page.keyboard.press("Space")
    expect(status).to_contain_text("Unit 31:")
    for key in ("ArrowRight", "ArrowUp", "Space"):
        page.keyboard.press(key)
    expect(status).to_contain_text("Unit 26:")
    page.keyboard.press("Shift+ArrowRight")
    expect(status).to_contain_text("2 units")
    page.get_by_label("cluster").select_option("2")
    expect(status).to_contain_text("Cluster 2")
    expect(status).to_contain_text(f"{in_python(page, 'len(shown.rows)')} of 150 rows")
