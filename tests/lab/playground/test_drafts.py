"""Nothing that a visitor typed is lost. These pages need no Python, so they are given none."""

from urllib.parse import urlencode

import pytest

from solvers.lab.playground.site import NEWSPAPER

MINE = "# my own solver, an evening's work"
STARTER = "# a lecturer's starting code"


@pytest.fixture
def open_tab(browser, site):
    context = browser.new_context(viewport={"width": 390, "height": 844})
    context.set_default_timeout(10_000)
    context.route("**/pyodide/*", lambda route: route.fulfill(status=404))

    def open_tab(code=""):
        tab = context.new_page()
        tab.goto(
            f"{site.address}#{urlencode({'text': NEWSPAPER, 'solvers': 'mine', 'code': code})}"
        )
        return tab

    yield open_tab
    context.close()


def earlier(tab):
    """Each of the earlier versions that the menu offers."""
    script = "options => options.slice(1).map((option) => JSON.parse(option.value).code)"
    return tab.locator("#earlier option").evaluate_all(script)


def append(tab, text):
    tab.focus("#code")
    tab.keyboard.press("Control+End")
    tab.keyboard.type(text)


def test_two_tabs_share_the_visitors_code(open_tab):
    first, second = open_tab(), open_tab()
    second.fill("#code", MINE)
    first.wait_for_function("code.value.includes('evening')")
    append(first, "!")
    second.close()
    assert open_tab().input_value("#code") == MINE + "!"


def test_a_tab_that_slept_overwrites_nothing(open_tab):
    first, second = open_tab(), open_tab()
    second.fill("#code", MINE)
    first.wait_for_function("code.value.includes('evening')")
    first.evaluate("state.code = code.value = STARTER")  # as if it had not heard
    append(first, "!")
    second.close()
    third = open_tab()
    third.select_option("#earlier", index=1 + earlier(third).index(MINE))
    assert third.input_value("#code") == MINE


def test_edits_to_a_links_code_are_kept_and_can_become_ones_own(open_tab):
    open_tab().fill("#code", MINE)
    tab = open_tab(STARTER)
    append(tab, ", altered")
    with tab.expect_navigation():
        tab.click("#own")
    assert tab.input_value("#code") == MINE
    tab.close()

    tab = open_tab(STARTER)
    with tab.expect_navigation():
        tab.select_option("#earlier", index=1 + earlier(tab).index(STARTER + ", altered"))
    assert (tab.input_value("#code"), tab.is_visible("#foreign")) == (STARTER + ", altered", True)
    with tab.expect_navigation():
        tab.click("#adopt")
    assert not tab.is_visible("#foreign")
    tab = open_tab()
    assert (tab.input_value("#code"), MINE in earlier(tab)) == (STARTER + ", altered", True)


def test_a_links_warning_is_in_view_wherever_run_is(open_tab):
    tab = open_tab(STARTER)
    tab.set_viewport_size({"width": 390, "height": 600})
    warning, run = (tab.locator(each).bounding_box() for each in ("#foreign", "#run"))
    assert 0 <= warning["y"] < run["y"] < 600


def test_typing_fills_a_row_and_no_puzzle_is_lost(open_tab):
    tab = open_tab()
    tab.click("#clear")
    tab.keyboard.type("53..7....69")
    tab.keyboard.press("Backspace")
    typed = "53..7....6".ljust(81, ".")
    assert tab.evaluate("state.cells") == typed
    tab.select_option("#example", label="Level: easy")
    tab.close()
    tab = open_tab()
    tab.select_option("#example", tab.locator("#typed option").first.get_attribute("value"))
    assert tab.evaluate("state.cells") == typed


def test_code_that_was_run_or_backspaced_over_is_kept(open_tab):
    tab = open_tab()
    tab.fill("#code", MINE)
    tab.click("#run")
    append(tab, "!")
    assert MINE in earlier(tab)
    tab.fill("#code", long := "#" * 60)
    for _ in long:
        tab.keyboard.press("Backspace")
    assert long in earlier(tab)
    order = earlier(tab)
    tab.select_option("#earlier", index=1 + order.index(MINE))
    tab.select_option("#earlier", index=1 + earlier(tab).index(long))
    assert earlier(tab) == [code for code in order if code != long]


def test_a_board_that_is_not_drawn_cannot_be_cleared(open_tab):
    tab = open_tab()
    tab.select_option("#example", label="Level: easy")
    tab.reload()
    assert not tab.is_visible("#clear")


def test_it_says_when_the_browser_keeps_nothing(open_tab):
    tab = open_tab()
    tab.evaluate("() => { Storage.prototype.setItem = () => { throw Error('full'); }; }")
    tab.fill("#code", MINE)
    assert tab.is_visible("#unsaved")
