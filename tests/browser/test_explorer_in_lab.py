import nbformat

import somteach as st

# The second widget repeats the style sheet, which must not upset the first.
TWO_CARDS = """
import somteach as st
second = st.explore(st.examples.fausett())
second.widget.children = second.widget.children[:1]
display(st.explore(st.examples.fausett()), second)
"""


def handle(page, label):
    slider = page.locator(".widget-hslider").filter(has=page.get_by_text(label, exact=True))
    return slider.locator(".noUi-handle")


def box(page, label):
    control = page.locator(".st-number").filter(has=page.get_by_text(label, exact=True))
    return control.locator("input")


def tile(page, name):
    return page.locator(f"[data-name='{name}'] b")


def type_in(page, label, text):
    box(page, label).fill(text)
    box(page, label).press("Enter")


def command(page, name):
    page.evaluate(f"jupyterapp.commands.execute('{name}').then(() => null)")


def restart_kernel(page):
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")


def test_the_explorer_follows_the_keyboard_and_the_mouse(notebook, expect):
    page = notebook(TWO_CARDS, theme="dark")
    numbers, picture = page.locator(".st-right"), page.locator(".st-left img")
    expect(numbers).to_contain_text("0.8 + 0.6 × (1 − 0.8) = 0.92")
    expect(picture).to_have_js_property("naturalWidth", 800)
    assert (
        picture.bounding_box()["x"] + picture.bounding_box()["width"] < numbers.bounding_box()["x"]
    )
    assert page.locator(".st-card").first.evaluate("card => card.scrollWidth <= card.clientWidth")
    expect(page.locator(".st-card")).to_have_count(2)
    expect(page.locator(".st-stage")).to_have_css("align-items", "flex-start")

    handle(page, "learning rate").press("ArrowLeft")
    expect(numbers).to_contain_text("0.8 + 0.59 × (1 − 0.8) = 0.918")
    page.get_by_role("button", name="Reset").click()
    expect(numbers).to_contain_text("0.8 + 0.6 × (1 − 0.8) = 0.92")

    handle(page, "step").press("ArrowRight")
    expect(numbers).to_contain_text("0.9 + 0.6 × (1 − 0.9) = 0.96")
    handle(page, "radius").hover()
    page.mouse.down()
    page.mouse.move(handle(page, "radius").bounding_box()["x"] + 300, 0)
    page.mouse.up()
    expect(page.locator("[data-name=radius] b")).to_have_text("3")
    # Unit 1 was a neighbor in step 1, so its first weight starts step 2 at 0.68.
    expect(numbers).to_contain_text("0.68 + 0.6 × (0 − 0.68) = 0.272")

    page.get_by_role("button", name="Previous").press("Enter")
    expect(numbers).to_contain_text("Step 1: sample 1")
    page.locator(".widget-play button:visible").click()
    expect(numbers).to_contain_text("Step 4: sample 4")

    page.get_by_role("button", name="Code").click()
    with page.expect_download() as download:
        page.get_by_text("Download problem.toml").click()
    path = download.value.path().with_suffix(".toml")
    download.value.save_as(path)
    assert st.load(path) == st.examples.fausett().replace(radius=3)


def test_the_playground_reruns_and_shows_its_errors(notebook, expect):
    page = notebook("import somteach as st\nst.playground(step='last')")
    error = page.locator("[data-name='topographic error'] b")
    expect(error).to_have_text("0.000")
    page.get_by_role("button", name="Tangle").click()
    tangled = st.measures.topographic_error(st.playground(radius=0).trace)
    expect(error).to_have_text(f"{tangled:.3f}")

    unit = page.get_by_label("also work out unit")
    unit.fill("11, 1")
    unit.press("Enter")
    expect(page.locator(".st-message[role=alert]")).to_contain_text(
        "The row is '11', but must be from 1 to 10"
    )
    unit.fill("2, 3")
    unit.press("Enter")
    expect(page.locator(".st-right")).to_contain_text("d₁₃")
    expect(page.locator(".st-message[role=alert]")).to_have_count(0)


def test_values_between_notches_are_shown_run_and_reset_as_they_are(notebook, expect):
    page = notebook(
        "import somteach as st\nst.explore(st.examples.gaussian().replace(rate=0.125, radius=0.75))"
    )
    for _ in ("at first", "after Reset"):
        for name, value in (("learning rate", "0.125"), ("radius", "0.75")):
            expect(box(page, name)).to_have_value(value)
            expect(tile(page, name)).to_have_text(value)
        handle(page, "learning rate").press("End")
        handle(page, "radius").press("ArrowRight")
        expect(tile(page, "learning rate")).to_have_text("1")
        expect(tile(page, "radius")).to_have_text("0.9")
        page.get_by_role("button", name="Reset").click()


def test_what_is_typed_runs(notebook, expect):
    page = notebook("import somteach as st\nst.explore(st.examples.fausett())")
    for typed, value in (("0.004", "0.004"), ("0.96", "0.96"), ("0,3", "0.3"), ("1/16", "0.0625")):
        type_in(page, "learning rate", typed)
        expect(page.locator(".st-right")).to_contain_text(f"0.8 + {value} × (1 − 0.8)")
        expect(box(page, "learning rate")).to_have_value(value)
    type_in(page, "learning rate", "3")
    expect(page.locator(".st-message[role=alert]")).to_contain_text("must be from 0 to 1")
    expect(box(page, "learning rate")).to_have_value("0.0625")

    box(page, "radius").fill("12,25")  # beyond the slider, and a click in place of Enter
    page.get_by_role("button", name="Next").click()
    expect(tile(page, "sample")).to_have_text("2")
    expect(tile(page, "radius")).to_have_text("12.25")


def test_a_move_during_play_goes_there_and_play_goes_on_from_there(notebook, expect):
    page = notebook("import somteach as st\nst.playground(size=5, steps=20_000, step=2)")
    play, step = page.locator(".widget-play button:visible"), box(page, "step")
    play.click()
    expect(step).not_to_have_value("2")
    track = handle(page, "step").locator("xpath=ancestor::*[@class='slider-container']")
    place = track.bounding_box()
    handle(page, "step").hover(force=True)
    page.mouse.down()
    page.mouse.move(place["x"] + 0.75 * place["width"], place["y"], steps=5)
    page.mouse.up()
    expect(play.locator(".fa-play")).to_have_count(1)
    page.wait_for_timeout(1000)  # for any tick that is still on its way
    there = int(step.input_value())
    assert 14_000 < there < 16_000
    expect(handle(page, "step")).to_have_attribute("aria-valuenow", f"{there}.0")
    expect(page.locator(".st-right")).to_contain_text(f"Step {there:,}")

    play.click()
    expect(step).not_to_have_value(str(there))
    assert int(step.input_value()) > there
    handle(page, "step").press("Home")
    expect(play.locator(".fa-play")).to_have_count(1)
    expect(step).to_have_value("1")


def test_the_last_picture_outlasts_the_kernel_through_saves_and_reloads(notebook, lab, expect):
    page = notebook("import somteach as st\nst.explore(st.examples.fausett())")
    note, numbers = page.get_by_text("Run the cell to use"), page.locator(".st-right")
    expect(numbers).to_contain_text("Step 1")
    command(page, "notebook:run-all-cells")  # the first widget is left behind in the kernel
    expect(page.locator(".jp-InputPrompt").first).to_have_text("[2]:")
    type_in(page, "step", "3")
    expect(numbers).to_contain_text("Step 3")
    expect(note).to_be_hidden()
    command(page, "docmanager:save")
    restart_kernel(page)
    expect(note).to_be_visible()
    for _ in range(2):  # JupyterLab itself saves only widgets that still have their kernel
        page.reload()
        expect(note).to_be_visible()
        expect(numbers).to_contain_text("Step 3")
        expect(page.locator(".st-left img")).to_have_js_property("naturalWidth", 800)
        command(page, "docmanager:save")
    saved = nbformat.read(lab.folder / page.url.rpartition("/")[2], 4).metadata.widgets
    (state,) = saved.values()
    assert [model["model_name"] for model in state["state"].values()].count("ImageModel") == 1

    command(page, "notebook:run-all-cells")
    expect(numbers).to_contain_text("Step 1")
    expect(note).to_be_hidden()


def test_a_widget_first_saved_after_a_restart_comes_back_as_a_still(notebook, expect):
    page = notebook("import somteach as st\nst.explore(st.examples.fausett())")
    expect(page.locator(".st-right")).to_contain_text("Step 1")
    restart_kernel(page)
    expect(page.get_by_text("Run the cell to use")).to_be_visible()
    command(page, "docmanager:save")
    page.reload()
    expect(page.locator(".jp-RenderedImage img")).to_have_js_property("naturalWidth", 400)
    expect(page.get_by_text("Run the cell to use")).to_be_visible()
