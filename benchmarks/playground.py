"""The playground against Pyodide alone, and against `explain` outside the browser."""

import shutil
from statistics import median
from threading import Thread
from time import perf_counter

from playwright.sync_api import Page, sync_playwright

from benchmarks.measure import Targets
from solvers import explain
from solvers.app.cli.playground import Server
from solvers.lab.playground.site import FIRST_SOLVERS, NEWSPAPER, site_files

BARE = b"""<script type="module">
import { loadPyodide } from "./pyodide/pyodide.mjs";
await loadPyodide();
window.loadedAt = performance.now();
</script>"""

# Press Run, and give the page's clock before that and once the replay is drawn.
RUN = """async () => {
  const [start, old] = [performance.now(), document.getElementById("player")];
  document.getElementById("run").click();
  const drawn = (player) => player !== old && player.contentDocument.querySelector(".board .given");
  while (!drawn(document.getElementById("player"))) await new Promise(requestAnimationFrame);
  return [start / 1000, performance.now() / 1000];
}"""
ROUNDS = 7


def one_round(bare: Page, page: Page, address: str) -> tuple[float, float, float, float]:
    bare.goto(address + "bare.html")
    alone = bare.wait_for_function("window.loadedAt", polling=200).json_value() / 1000
    bare.close()
    page.goto(address)
    _, first = page.evaluate(RUN)
    page.wait_for_timeout(1500)  # a visitor looks before running again
    start, end = page.evaluate(RUN)
    page.close()
    before = perf_counter()
    explain(NEWSPAPER, solvers=FIRST_SOLVERS)._repr_html_()
    return alone, first, end - start, perf_counter() - before


def main() -> None:
    targets, files = Targets(), site_files()
    targets.at_most("the site, in megabytes", sum(map(len, files.values())) / 1e6, 20)
    with Server(0, files | {"bare.html": BARE}) as server, sync_playwright() as playwright:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        rounds = [one_round(browser.new_page(), browser.new_page(), address) for _ in range(ROUNDS)]
    alone, first, second, native = map(median, zip(*rounds, strict=True))
    targets.at_most("the first replay, over loading Pyodide", first / alone, 2, f"{first:.2f} s")
    targets.at_most("a second run, over native explain", second / native, 5, f"{second:.2f} s")
    targets.finish()


if __name__ == "__main__":
    main()
