"""Curves, ratios between any two solvers, and the report on paper."""

import csv
import html
import json
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pandas
import pytest
from matplotlib.figure import Figure

from solvers import Run, Verdict, compare, get_solver, read_puzzles
from solvers.lab.harness.plan import Settings
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.store.manifest import Manifest
from solvers.lab.system import split_command
from solvers.lab.views import charts, conclusions, plots, sentences
from solvers.lab.views.cautions import cautions
from solvers.lab.views.curves import curves
from solvers.lab.views.files import write_all
from solvers.lab.views.latex import latex
from solvers.lab.views.separators import separators
from solvers.lab.views.tables import tables_of
from solvers.model.instance import Instance
from tests.helpers import WORKED_SOLUTION, grids

NEEDS_PLOTS = True

LONG = "a-solver-with-a-name-of-forty-characters"
COLUMNS = "solver answered time-outs median PAR-2 slower 95% interval dead ends memory"


def made_up(times, puzzles=None, baseline=None):
    """`times` gives each solver's seconds for each puzzle; None is a time-out, and 0 is wrong."""
    count = len(next(iter(times.values())))
    puzzles = puzzles or [Instance(f"set:{n}", grid) for n, grid in enumerate(grids("easy", count))]
    verdicts = {None: Verdict.TIMEOUT, 0: Verdict.WRONG}
    runs = [
        Run(
            solver=solver,
            puzzle=puzzle.name,
            variant=0,
            repeat=0,
            verdict=verdicts.get(seconds, Verdict.SOLVED),
            seconds=seconds or 1.0,
            grid=puzzle.problem.line(),
            solutions=(WORKED_SOLUTION.line(),) * (seconds == 0),
            message=f"fault {'abcde'[number % 5]}\n" * 4 * (seconds == 0),
            cause="abcde"[number % 5] * (seconds == 0),
            dead_ends=number,
            megabytes=1234.0,
        )
        for solver, row in times.items()
        for number, (puzzle, seconds) in enumerate(zip(puzzles, row, strict=True))
    ]
    solvers = {name: {"kind": "function", "add": f"class/{name}.py"} for name in times}
    return Findings(Manifest(Settings(), solvers, puzzles), runs, baseline)


def texts_in(svg):
    return [text for text in ElementTree.fromstring(svg).itertext() if text.strip()]


def pages_of(pdf):
    return [page.extract_text() for page in pytest.importorskip("pypdf").PdfReader(pdf).pages]


def printed(visit, page):
    visit(page).pdf(path=page.with_suffix(".pdf"), format="A4")
    return pages_of(page.with_suffix(".pdf"))


@pytest.mark.parametrize(("size", "clues", "counts"), [(4, "0,16", [0, 16]), (16, "50%", [128])])
def test_random_clues(cli, tmp_path, size, clues, counts):
    text = cli("generate", 2, "--size", size, "--clues", clues).out
    assert "may have several solutions" in text
    assert cli(*text.splitlines()[0].split()[2:]).out == text
    (tmp_path / "made").write_text(text)
    made = [puzzle.grid for puzzle in read_puzzles(tmp_path / "made")]
    assert [size**2 - grid.cells.count(0) for grid in made] == sorted(counts * 2)
    assert all(get_solver("cp-sat").solve(grid).solution for grid in made)


@pytest.mark.parametrize(
    ("options", "cause"),
    [("82", "at most 81"), ("2,x", "'x' is neither"), ("9 --level hard", "not go with --level")],
)
def test_bad_clues(cli, options, cause):
    done = cli("generate", "--clues", *options.split())
    assert (done.status, done.out, cause in done.err) == (2, "", True), done.err


def test_ten_counts_and_two_sizes_are_all_shown(cli, tmp_path):
    counts = ",".join(map(str, range(30, 70, 4)))
    text = cli("generate", 2, "--clues", counts).out + cli("generate", "--size", 4).out
    (tmp_path / "p.txt").write_text(text)
    options = ["--solvers", "csp,bitboard", "--details"]
    done = cli("compare", tmp_path / "p.txt", *options, "--out", tmp_path / "o")
    assert re.findall(r"(\d+)-clues \(2\)", done.out) == counts.split(",")
    assert {"30", "66", "% answered"} <= set(
        texts_in((tmp_path / "o/by-clues-9x9.svg").read_bytes())
    )
    assert {"4", "9", "bitboard"} <= set(texts_in((tmp_path / "o/by-size.svg").read_bytes()))
    with open(tmp_path / "o/runs.csv", newline="", encoding="utf-8") as file:
        row = next(csv.DictReader(file))
    assert [*row.items()][-5:] == [
        *[("size", "9"), ("clues", "30"), ("set", "p.txt"), ("level", "30-clues"), ("rules", "")]
    ]


def test_with_half_unanswered_the_plots_and_the_table_agree():
    names = ["a:1", "a:2", "b:1", "b:2"]
    found = made_up({"s": [0.01, None, 0.02, 0.04]}, list(map(Instance, names, grids("easy"))))
    (ranking,) = found.rankings
    assert tables_of(found, ranking)[1].rows == [["s", "time-out", "30 ms"]]
    data, first, second = (
        charts.Data(found, "", ranking.scores, found.groups(ranking)),
        Figure(),
        Figure(),
    )
    plots.by_group(first, data)
    marks = [line for line in first.axes[0].lines if line.get_marker() != "None"]
    assert [(m.get_ydata()[0], m.get_markerfacecolor() == "white") for m in marks] == [
        (1.0, True),
        (pytest.approx(0.03), False),
    ]
    curves(second, data, axis={20: names[:2], 30: names[2:]}, label="clues", cells=81)
    line, hollow = second.axes[0].lines[:2]
    assert (list(line.get_ydata()), list(hollow.get_xdata())) == (pytest.approx([1.0, 0.03]), [20])
    assert list(second.axes[2].lines[0].get_ydata()) == [50, 100]


def test_a_baseline_and_all_pairs(tmp_path):
    times = {"a": [0.1] * 10, "b": [0.2] * 10, "c": [0.8] * 9 + [None], "d": [0] * 10}
    found = made_up(times, baseline="b")
    ranking, against = tables_of(found, found.rankings[0])
    assert [row[6] for row in ranking.rows[:4]] == ["0.5x", "base", ">4.1x", "wrong"]
    assert against.rows == [["a", "0.5x", "0.5-0.5x", "faster"], ["c", ">4.1x", ">3.9x", "slower"]]
    assert "a is about 2x" in conclusions.winner(found.rankings[0])
    page = write_all(found, tmp_path).read_text(encoding="utf-8").partition("All pairs")[2]
    cells = re.findall(r"<td[^>]*>([^<]*x)<small>", html.unescape(page).replace("<0", "≤0"))
    assert cells == ["0.5x", "≤0.12x", "2x", "≤0.24x", ">8.2x", ">4.1x"]
    assert "baseline d gave a wrong answer" in " ".join(cautions(made_up(times, baseline="d")))


def test_ratios_from_python_and_the_commands(cli, tmp_path):
    options = {"solvers": ["backtracking", "propagation"], "limit": 10, "out": tmp_path}
    comparison = compare("hard", baseline="backtracking", **options)
    ratio, back = comparison.ratio("propagation", "backtracking"), comparison.ranking[0].slower
    assert 1 < ratio.low < ratio.estimate < ratio.high
    assert (comparison.ranking[0].name, back.estimate) == (
        "propagation",
        pytest.approx(1 / ratio.estimate),
    )
    assert all(5 < row.megabytes < 60 for row in comparison.ranking)  # not this process's own
    assert len(pandas.DataFrame(comparison.runs).groupby("solver").seconds.median()) == 2
    stored = json.loads(cli("report", tmp_path, "--baseline", "propagation", "--json").out)
    assert stored["solvers"][1]["slower"]["value"] == pytest.approx(ratio.estimate)
    for arguments in (["report", tmp_path], ["compare"]):
        done = cli(*arguments, "--baseline", "backtraking")
        assert (done.status, "did you mean 'backtracking'" in done.err) == (2, True)
    with pytest.raises(ValueError, match="no solver 'sat'"):
        comparison.ratio("sat", "propagation")


def test_the_ranking_fits_paper_and_a_phone(tmp_path, visit):
    page = write_all(made_up({LONG: [0.0123] * 12, "b": [0.9] * 11 + [None]}), tmp_path)
    first = re.sub(r"\s", "", printed(visit, page)[0])
    for words_wanted in (COLUMNS, f"{LONG} 12/12 0 12.3 ms 12.3 ms best", ">72x"):
        assert words_wanted.replace(" ", "") in first
    assert first.count("1,234MB") == 2
    phone = visit(page, 390)
    time = phone.locator("td", has_text="12.3 ms").first.bounding_box()
    assert time["x"] + time["width"] <= 390 - 16
    assert len({shape.get_attribute("d") for shape in phone.locator(".swatch path").all()}) == 2


def test_a_class_prints_briefly(tmp_path, visit):
    times = {f"student-{n:02}": [0.001 * (n + 1) * (n >= 5)] * 50 for n in range(30)}
    pages = printed(visit, write_all(made_up(times), tmp_path))
    assert len(pages) < 15
    assert "".join(pages).count("One of its 50 failed runs") == 15
    # No card is torn: the note below its heading is on the same page as its answer.
    for page in (page for page in pages if ": wrong on" in page):
        assert page.count(": wrong on") == len(
            re.findall(r"answer\b", page.replace("solver answered", ""))
        )


def test_a_cards_command_replays_what_was_timed(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class/ann").mkdir(parents=True)
    source = "import solvers\nclass Mine(solvers.BacktrackingSolver): pass"
    (tmp_path / "class/ann/main.py").write_text(source)
    options = {"solvers": ["propagation"], "add": "class", "limit": 1, "timeout": 20}
    compare("hard", shuffle=2, out="out", **options)
    card = html.unescape((tmp_path / "out/report.html").read_text(encoding="utf-8"))
    card = card.partition("card separator")[2]
    shown = dict(re.findall(r'"name">(\w+)</td><td>.*?</td><td>([\d,]+)<', card))
    command = split_command(re.search("<pre>(.*?)</pre>", card)[1])
    assert grids("hard")[0].line() not in command
    out = cli(*command[1:-2], "--max-steps", 1).out
    replayed = re.findall(r"Solved: ([\d,]+) nodes?", out)
    assert (replayed[0], replayed[-1]) == (shown["propagation"], shown["ann"])


def test_cards_with_time_outs_ignore_the_winners_noise():
    def order(noise):
        found = made_up({"a": noise, "b": [None] * 5, "c": [0.5, None, 0.5, 0.5, 0.5]})
        return [card.title.split(":")[1] for card in separators(found, found.rankings[0])]

    assert (
        order([1e-5, 2e-5, 3e-5, 4e-5, 5e-5]) == order([5e-5, 4e-5, 3e-5, 2e-5, 1e-5]) == [*"1432"]
    )


def test_names_stay_whole_and_drawable(monkeypatch):
    names = [f"the-same-long-opening-words-{n}-and-the-same-ending" for n in "AB"] + [
        "李\U0010fffd"
    ]
    found = made_up({name: [0.1] for name in names})
    shown = []
    monkeypatch.setattr(charts, "printable", str)
    monkeypatch.setattr(
        Figure,
        "savefig",
        lambda f, *_, format, **__: shown.append(
            (format, ["".join(text.get_text().split()) for text in f.legends[0].texts])
        ),
    )
    next(plots.plots_of(found, found.rankings[0]))
    svg, png = dict(shown).values()
    assert (svg, png[:2]) == (names, names[:2])
    has_font = not charts.fonts_for(frozenset("李"))[1]
    assert png[2] == ("李" if has_font else "<U+674E>") + "<U+10FFFD>"


def test_sentences():
    found = made_up({"a": [0.1, 0.1], "b": [0, None]})
    assert sentences.tally(found.runs) == "Right in 2 of 4 runs. The rest: 1 wrong, 1 timed out."


def test_the_order_by_search_alone_is_named_only_beyond_doubt():
    def said(puzzles):
        found = made_up({"a": [0.1] * puzzles, "b": [0.2] * puzzles})
        runs = [replace(run, build_seconds=0.19 * (run.solver == "b")) for run in found.runs]
        return conclusions.by_search(Findings(found.manifest, runs).rankings[0])

    assert said(9) == ""
    assert said(10).endswith("the order would differ: b is faster than a.")


ODD = r"[a]_b&c%$#{}~^\input{x}--é李"


def test_latex_escapes_names():
    text = latex(made_up({ODD: [1e-5], "b": [None]}))
    assert text.isascii()
    assert r"{[}a{]}\_b\&c\%\$\#\{\}$\sim$\textasciicircum{}\textbackslash{}input" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
@pytest.mark.parametrize("file", ["ranking", "thesis"])
def test_latex_compiles_alone_and_in_a_document(tmp_path, file):
    (tmp_path / "ranking.tex").write_text(latex(made_up({ODD: [1e-5], LONG: [None]})))
    (tmp_path / "thesis.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{ranking}After\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", file]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    text = pages_of(tmp_path / f"{file}.pdf")[0]
    assert (LONG in text, "including Python" in text, "After" in text) == (
        True,
        True,
        file == "thesis",
    )


def test_a_report_on_families_of_models(cli, visit, tmp_path):
    by = "checks"
    sources = ["random:8:4:tightness=0.1/0.4/0.9:seed=1/2/3/4", "australia"]
    options = ["--solvers", "csp:first:none,csp,best-cell,python-constraint", "--timeout", 20]
    assert cli("compare", *sources, *options, "--by", by, "--out", tmp_path).status == 0
    assert (tmp_path / "by-tightness-random-8-4-by-tightness.svg").exists()
    for name in ("ranking.md", "ranking.tex"):
        assert f"Mean {by} by family" in (tmp_path / name).read_text("utf-8")
    for width in (375, 1280):
        page = visit(tmp_path / "report.html", width)
        header = page.locator("table").first.locator("th").all_text_contents()
        assert header == ["solver", "random:8:4 by tightness", "australia"]
        assert re.search(r"The work .* tightness=0\.\d for", page.inner_text("body"))
    command = page.locator(".separator pre").first.inner_text().split()
    assert cli(*command[1:-2]).status == 0
