"""The cache that both compiled solvers use, tried on a function that compiles in no time."""

import os

import pytest

from tests.helpers import posix_only, python

CODE = """
import sys
sys.path.insert(0, sys.argv[1])
from solvers.core.compiling import compiled
from search import twice
print(compiled(twice, "int64(int64)", "tiny")(21))
"""


@pytest.fixture
def compiles(tmp_path):
    (tmp_path / "search.py").write_text("def twice(n): return 2 * n")
    (tmp_path / "helper.py").touch()

    def run(**settings):
        done = python(CODE, str(tmp_path), env={**os.environ, "NUMBA_CACHE_DIR": "", **settings})
        assert done.stdout == "42\n", done.stderr
        return done.stderr.count("Compiling the tiny solver") > 0

    return run


@posix_only
def test_a_read_only_install(compiles, tmp_path):
    (tmp_path / "__pycache__").touch()  # unlike a mode, this stops root too
    homes = [str(tmp_path / "home")] * 2 + [os.devnull]
    assert [compiles(HOME=home, XDG_CACHE_HOME=home) for home in homes] == [True, False, True]


def test_a_stale_or_damaged_cache_is_compiled_again(compiles, tmp_path):
    assert compiles()
    for file in tmp_path.rglob("*.nb?"):
        file.write_bytes(b"")
    assert [compiles(), compiles()] == [True, False]
    (tmp_path / "helper.py").write_text("# edited")
    assert compiles()


def test_a_cache_folder_that_the_user_names_is_used(compiles, tmp_path):
    assert compiles()
    assert compiles(NUMBA_CACHE_DIR=str(tmp_path / "elsewhere"))
    assert list((tmp_path / "elsewhere").rglob("*.nbi"))
