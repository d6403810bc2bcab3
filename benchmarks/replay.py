"""A replay page with 50,000 steps for each solver: its size, and the time to draw a jump."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.measure import Targets, load, parser_for
from solvers import explain

# Milliseconds for a frame in which the scrubber jumps far, over those for an idle frame.
SCRUB = """async () => {
  const frames = async (work) => {
    const start = performance.now();
    for (let n = 0; n < 100; n++) { work(n); await new Promise(requestAnimationFrame); }
    return (performance.now() - start) / 100;
  };
  const jump = (n) => {
    scrubber.value = (n * 19997) % scrubber.max;
    scrubber.dispatchEvent(new Event("input"));
  };
  return [await frames(jump), await frames(() => {})];
}"""


def main() -> None:
    folder, targets = parser_for(__doc__).parse_args().puzzles, Targets()
    replays = {
        "9x9": explain(load(folder, "17-clue")[0], solvers=["backtracking"] * 3, timeout=2),
        "25x25": explain(load(folder, "25x25")[1], timeout=5),
    }
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, replay in replays.items():
            path, page = Path(scratch, "replay.html"), browser.new_page()
            replay.save(path)
            page.goto(path.as_uri())
            detail = f"{page.inner_text('main').count('Cut after 50,000')} of 3 cut at 50,000 steps"
            targets.at_most(f"{name}: megabytes", path.stat().st_size / 1e6, 5, detail)
            busy, idle = page.evaluate(SCRUB)  # six frames are 0.1 s, which feels immediate
            targets.at_most(f"{name}: frames to draw a jump", busy / idle, 6, f"{busy:.0f} ms")
    targets.finish()


if __name__ == "__main__":
    main()
