"""A ten-minute class on a 1280×720 projector, with nothing but clicks and typing."""

import json

from playwright.sync_api import expect

from tests.browser.driver import ask, click, go_to, sidebar
from tests.browser.workbench_moves import (
    QUESTION,
    answer,
    download,
    tab,
    upload,
    weather_model,
)
from tests.fake_model import KEY


def test_ask_step_inspect_edit_compare_export_import(model, app, tmp_path):
    model.decide = weather_model
    page = app.open()
    sidebar(page).get_by_text("Sample weather").click()
    sidebar(page).get_by_text("More settings").click()
    sidebar(page).get_by_text("Step through").click()
    sidebar(page).get_by_text("More settings").click()

    # Ask, and step. Nothing happens before its Next.
    ask(page, QUESTION)
    lit = page.locator(".gl-source [aria-current]")
    expect(lit).to_contain_text('yield "send the request"')
    assert not model.requests
    click(page, "Next")
    expect(lit).to_contain_text('yield "run the tools"')
    expect(page.locator(".gl-next")).to_contain_text("the code runs get_weather")
    expect(page.locator(".gl-panel")).to_contain_text("not run yet")
    click(page, "Next")
    expect(page.locator(".gl-next")).to_contain_text("the result goes back")
    for part in (lit, page.locator(".gl-panel"), page.get_by_role("button", name="Next")):
        expect(part).to_be_in_viewport(ratio=0.9)
    assert len(model.requests) == 1
    click(page, "Run to end")
    expect(answer(page)).to_have_text("It is 5 °C, and 5 + 3 = 8.")

    # Inspect, by the link in the second panel.
    page.locator(".gl-panel summary").nth(1).click()
    page.locator(".gl-panel[open]").get_by_text("See the request").click()
    expect(page.locator(".gl-message")).to_have_count(4)
    expect(page.locator(".gl-new .gl-role")).to_have_text(["assistant", "tool"])
    tab(page, "Request")
    expect(page.get_by_test_id("stCode")).to_contain_text('"tool_call_id"')
    assert json.loads(page.locator("[data-testid=stCode] code").text_content()) == model.requests[1]
    tab(page, "Charts")
    expect(page.locator(".gl-timeline .gl-track")).to_have_count(5)
    expect(page.locator(".gl-tokens .gl-time")).to_have_text(["200 + 20", "400 + 20", "600 + 20"])

    # What if it had been 25 °C?
    page.get_by_role("radio", name="1", exact=True).click()
    tab(page, "What if")
    page.get_by_label("What the tool returned").fill("Beijing: 25 °C, clear")
    click(page, "Fork and run")
    expect(answer(page)).to_have_text("It is 25 °C, so there is nothing to work out.")
    expect(page.locator(".gl-panel").first).to_contain_text("edited")
    assert [m["role"] for m in model.requests[-1]["messages"]][1:] == ["user", "assistant", "tool"]

    # Compare.
    page.get_by_text("Compare with the original").click()
    differences = page.locator(".gl-difference .gl-text")
    expect(differences).to_have_text(
        ["Beijing: 5 °C, clear (sample data)", "Beijing: 25 °C, clear"]
    )
    expect(page.locator(".gl-panel[data-differs]")).to_have_count(2)
    expect(page.get_by_role("row", name="Iterations").get_by_role("cell")).to_have_text(["3", "2"])
    expect(answer(page)).to_be_in_viewport()

    # Export both ways. The page opens with the app closed.
    go_to(page, "Chat")
    expect(page.locator(".gl-compared")).to_have_count(0)
    as_json, as_html = (download(page, f"Export {kind}", tmp_path) for kind in ("JSON", "HTML"))
    assert KEY not in as_json.read_text("utf-8") + as_html.read_text("utf-8")
    offline = app.browser.new_context(offline=True, java_script_enabled=False)
    app.contexts.append(offline)
    handout = offline.new_page()
    handout.goto(as_html.as_uri())
    handout.locator("summary").first.click()
    expect(handout.locator(".gl-inside").first.get_by_text("25 °C, clear")).to_be_visible()

    # A student imports it.
    sent, student = len(model.requests), app.open()
    upload(student, as_json)
    expect(answer(student)).to_contain_text("25 °C")
    expect(student.locator(".gl-origin")).to_contain_text("Its steps were not run here")
    assert len(model.requests) == sent

    # Run to end left the switch on.
    page.keyboard.press("Escape")
    ask(page, "And now?")
    expect(lit).to_contain_text('yield "send the request"')
