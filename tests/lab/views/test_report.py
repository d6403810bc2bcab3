import csv
from xml.etree import ElementTree

import pytest

from solvers import BestCellSolver, compare
from solvers.lab.views.looks import looks
from tests.helpers import WORKED, grids
from tests.lab.harness import rogues

NEEDS_PLOTS = True

HOSTILE = "=1|<script>alert(1)</script>$\\x$"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    puzzles = folder / "@[a](b)&amp;$x^$.txt"
    puzzles.write_text("\n".join(grid.line() for grid in [WORKED, *grids("hard", 5)]))
    solvers = ["propagation", BestCellSolver(name=HOSTILE), rogues.Swapper, rogues.Picky]
    solvers.append(rogues.Moody("raise", WORKED))
    compare([puzzles, "easy"], solvers=solvers, limit=6, out=folder / "out")
    return folder / "out"


@pytest.mark.parametrize("width", [1280, 360])
def test_page(folder, visit, width):
    page = visit(folder / "report.html", width)
    assert "do not agree: 12 wrong answers from Swapper" in page.inner_text("h1 + #verdict")
    assert page.locator("h2").all_inner_texts() == [
        "Ranking",
        "Plots",
        "Puzzles that most separate the solvers",
        "Wrong and crashed runs",
        "Feedback",
        "Method",
    ]
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
    assert all(each.bounding_box()["width"] <= width for each in page.locator("figure").all())
    assert HOSTILE in page.locator("td.name").all_inner_texts()
    assert page.locator("script").count() == 0
    cards = page.locator(".failure")
    assert 2 <= cards.count() <= 4
    assert "One of its 12 failed runs" in cards.first.inner_text()
    assert len(set(cards.first.locator(".x").all_inner_texts()[-2:])) == 1
    targets = [link.get_attribute("href") for link in page.locator("nav a").all()]
    assert [page.locator(f"h2{target}").count() for target in targets] == [1] * 6
    assert "KeyError: 'lost my way'" in page.inner_text("body")


def test_csv_holds_every_run_and_no_formula(folder):
    with open(folder / "runs.csv", newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 60
    assert "'" + HOSTILE in {row["solver"] for row in rows}
    assert not [cell for row in rows for cell in row.values() if cell.startswith(("=", "@"))]


def test_markdown(folder):
    text = (folder / "ranking.md").read_text(encoding="utf-8")
    assert r"| =1\|\<script\>alert(1)\</script\>\$\\x\$ |" in text
    assert r"\@\[a\](b)\&amp;" in text


@pytest.mark.parametrize("plot", ["cactus", "by-set", "nodes"])
def test_plots_list_every_solver(folder, plot):
    labels = list(ElementTree.parse(folder / f"{plot}.svg").getroot().itertext())
    assert {"propagation", "Swapper (wrong)", "Picky (unsupported)"} <= set(labels)
    assert any(label.startswith("=1|<script>") for label in labels)
    assert (folder / f"{plot}.png").read_bytes().startswith(b"\x89PNG")


def test_a_solver_keeps_its_look():
    assert looks(["cp-sat"])["cp-sat"] == looks(["mine", "sat", "cp-sat"])["cp-sat"]
    many = looks(map(str, range(40)))
    assert len({look["color"] for look in many.values()}) == len(many)
