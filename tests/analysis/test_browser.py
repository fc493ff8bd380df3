"""The page, as Chromium shows it."""

import pytest

import assay
from assay.report import write_report

webdriver = pytest.importorskip("selenium.webdriver")


def visit(browser, results):
    page = results.with_suffix(".html")
    write_report([assay.load(results)], page)
    browser.set_window_size(1200, 900)
    browser.get(page.as_uri())
    assert browser.get_log("browser") == []


def find(browser, selector):
    return browser.find_element("css selector", selector)


def shown_cases(browser):
    script = "return [...document.querySelectorAll('.cases tbody tr:not([hidden])')]"
    return browser.execute_script(script + ".map(row => Number(row.cells[0].textContent))")


def test_the_table_sorts_by_value_and_filters(browser, version_1):
    visit(browser, version_1)
    cases = assay.load(version_1).cases
    heading = browser.find_element("xpath", "//th/button[.='median time']")
    for ascending in True, False:
        heading.click()
        order = cases.sort_values("median_s", ascending=ascending, kind="stable")
        assert shown_cases(browser) == list(order.index)
    find(browser, ".cases input").send_keys("Skipped uniform")
    assert shown_cases(browser) == [2, 5, 8]


def test_a_phone_need_not_scroll_sideways(browser, version_1):
    visit(browser, version_1)
    screen = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    width = browser.execute_script("return document.documentElement.scrollWidth")
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert 300 < width <= 360


def test_a_trajectory_plays_and_turns(browser, shipped):
    from selenium.webdriver.support.wait import WebDriverWait

    visit(browser, shipped("boids_flock", "--variant", "cpu"))
    canvas, counter = find(browser, ".player canvas"), find(browser, ".player output")

    def picture():
        return browser.execute_script("return arguments[0].toDataURL()", canvas)

    browser.execute_script("arguments[0].scrollIntoView()", canvas)
    frame, first = counter.text, picture()
    WebDriverWait(browser, 30, 0.03).until(lambda _: counter.text != frame and picture() != first)
    find(browser, ".player button").click()
    frame, paused = counter.text, picture()
    assert picture() == paused
    webdriver.ActionChains(browser).drag_and_drop_by_offset(canvas, 60, 20).perform()
    assert picture() != paused
    assert counter.text == frame
    assert browser.get_log("browser") == []
