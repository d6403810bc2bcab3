"""The playground in WebKit, which is Safari and every browser on an iPhone."""

import subprocess
from glob import glob
from shutil import which
from urllib.parse import urlencode

import pytest

from solvers.lab.playground.site import NEWSPAPER
from tests.lab.playground.test_ranking import STARTER

pytestmark = pytest.mark.webkit
BROWSERS = glob("/usr/lib/*/webkit2gtk-*/MiniBrowser")
NOSY = """
import js
try:
    js.eval("const ask = new XMLHttpRequest(); ask.open('GET', '{}leak', false); ask.send()")
except Exception:
    print("refused")
"""


@pytest.fixture
def webkit(monkeypatch):
    if not (BROWSERS and which("WebKitWebDriver") and which("Xvfb")):
        pytest.skip("Debian's webkit2gtk-driver and xvfb are not installed")
    webdriver = pytest.importorskip("selenium.webdriver")
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            monkeypatch.setenv("DISPLAY", f":{screen.stdout.readline().strip()}")
            monkeypatch.setenv("WEBKIT_DISABLE_COMPOSITING_MODE", "1")
            for name in ("SE_OFFLINE", "SE_AVOID_STATS"):
                monkeypatch.setenv(name, "true")
            options = webdriver.WebKitGTKOptions()
            options.binary_location = BROWSERS[0]
            options.add_argument("--automation")
            service = webdriver.WebKitGTKService(which("WebKitWebDriver"))
            with webdriver.WebKitGTK(options=options, service=service) as driver:
                driver.implicitly_wait(120)
                yield driver
        finally:
            screen.terminate()


def test_a_search_a_links_code_and_their_replay(webkit, site):
    code = STARTER + NOSY.format(site.address)
    link = urlencode({"text": NEWSPAPER, "solvers": "backtracking,mine", "code": code})
    webkit.get(f"{site.address}#{link}")
    webkit.find_element("id", "run").click()
    player = webkit.find_element("css selector", "#player:not([hidden]), #error:not(:empty)")
    assert webkit.find_element("id", "error").text == ""
    assert webkit.find_element("id", "printed").get_attribute("textContent") == "refused"
    assert not [path for path in site.asked if "leak" in path]
    webkit.switch_to.frame(player)
    webkit.find_element("id", "last").click()
    ends = [
        each.get_attribute("textContent") for each in webkit.find_elements("class name", "reason")
    ]
    assert ("Solved: 4,706 nodes" in ends[0], "Solved: 86 nodes" in ends[1]) == (True, True)
