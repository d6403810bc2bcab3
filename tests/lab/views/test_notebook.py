from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.helpers import ROOT, WORKED

nbformat, nbclient = map(pytest.importorskip, ["nbformat", "nbclient"])

HANGS = """
class Stuck(Solver):
    def search(self, grid, monitor):
        while True:
            pass

print(compare(grid, solvers=[Stuck], timeout=0.1).runs[0].verdict)
"""


def test_the_tour_runs_in_a_real_kernel(tmp_path, visit):
    notebook = nbformat.read(ROOT / "docs" / "tour.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(HANGS))
    with ThreadPoolExecutor() as pool:  # the browser has this thread's event loop
        pool.submit(
            nbclient.NotebookClient(notebook, resources={"metadata": {"path": ROOT}}).execute
        ).result()
    *drawn, last = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert last.text == "timeout\n"
    assert len(drawn) == 4
    path = tmp_path / "outputs.html"
    pieces = [output.data["text/html"] for output in drawn]
    path.write_text("<meta charset=utf-8><link rel=icon href=data:,>" + "".join(pieces), "utf-8")
    page = visit(path)
    assert page.locator(".grid").first.get_attribute("aria-label") == WORKED.line()
    assert "86 nodes" in page.inner_text("body")
    assert "last-blank" in page.inner_text("table")
    frame = page.frame_locator("iframe")
    frame.locator("#last").click()
    assert "Solved" in frame.locator(".reason").first.inner_text()
