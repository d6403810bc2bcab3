"""No command replaces what the project did not write."""

import pytest

from solvers import UsageError, explain
from tests.helpers import WORKED


@pytest.mark.parametrize("name", ["thesis.tex", "runs.jsonl", "pz/a.txt", "page.html"])
def test_a_replay_replaces_only_a_replay(cli, tmp_path, name):
    (tmp_path / "pz").mkdir()
    for file in ("pz/a.txt", name):
        (tmp_path / file).write_text(WORKED.line())
    arguments = ["explain", tmp_path / "pz", "--solvers", "best-cell", "--out"]
    done = cli(*arguments, tmp_path / name)
    assert (done.status, "is not a replay" in done.err) == (2, True)
    with pytest.raises(UsageError, match="is not a replay"):
        explain(WORKED, solvers="best-cell").save(tmp_path / name)
    assert (tmp_path / name).read_text() == WORKED.line()
    assert [cli(*arguments, tmp_path / "replay.html").status for _ in range(2)] == [0, 0]


def test_an_edited_table_is_kept(cli, tmp_path):
    arguments = ["compare", WORKED.line(), "--solvers", "best-cell,csp", "--out", tmp_path]
    cli(*arguments)
    fresh = (tmp_path / "ranking.csv").read_text()
    for again, kept in (
        (["report", tmp_path], "ranking.kept.csv"),
        (arguments, "ranking.kept-2.csv"),
    ):
        (tmp_path / "ranking.csv").write_text(f"{fresh}marks for {kept}")
        assert kept in cli(*again).err
        assert (tmp_path / kept).read_text() == f"{fresh}marks for {kept}"
        assert (tmp_path / "ranking.csv").read_text() == fresh
    assert "kept" not in cli("report", tmp_path, "--baseline", "csp").err.replace(tmp_path.name, "")
    assert len(list(tmp_path.glob("*.kept*"))) == 2
