"""The strict readers of puzzles with extra rules."""

import json
import logging
from contextlib import suppress
from math import isqrt
from string import ascii_lowercase, ascii_uppercase, digits
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solvers import Grid, PuzzleError, compare, get_solver, parse, read_puzzles, rules
from solvers.sudoku.formats.setters import lzstring
from solvers.sudoku.formats.symbols import digits_of
from solvers.sudoku.grid import first_clash
from tests.helpers import ROOT, WORKED, WORKED_SOLUTION

REAL = ROOT.parent / "shared" / "rules" / "puzzles.jsonl"


def packed(text):
    """lz-string's Base64 flavour, written from the same description as the reader."""
    units = text.encode("utf-16-le")
    text = [chr(int.from_bytes(units[n : n + 2], "little")) for n in range(0, len(units), 2)]
    codes, bits, at, count, last = {}, "", 0, 3, ""

    def number(value, width):
        return f"{value:0{width}b}"[::-1]

    while at < len(text):
        phrase = text[at]
        if phrase not in codes:
            wide = ord(phrase) > 255
            bits += number(wide, count.bit_length()) + number(ord(phrase), 8 << wide)
            codes[phrase], count = count, count + 1
        else:
            while at + len(phrase) < len(text) and phrase + text[at + len(phrase)] in codes:
                phrase += text[at + len(phrase)]
            bits += number(codes[phrase], count.bit_length())
        if last:
            codes.setdefault(last + phrase[0], count)
            count += 1
        at, last = at + len(phrase), phrase
    bits += number(2, count.bit_length()) + "00000"
    alphabet = ascii_uppercase + ascii_lowercase + digits + "+/"
    return "".join(alphabet[int(bits[n : n + 6], 2)] for n in range(0, len(bits) - 5, 6))


def fpuzzle(**keys):
    grid = [[{} for _ in range(4)] for _ in range(4)]
    grid[0][0], grid[3][3] = {"value": 1, "given": True}, {"value": 2}
    return {"size": 4, "title": "é 😀", "grid": grid, **keys}


CAGED = fpuzzle(killercage=[{"cells": ["R1C1", "R1C2"], "value": "3"}], antiking=False, odd=[])
EXPECTED = Grid([1] + [0] * 15, rules=[rules.Cage(["r1c1", "r1c2"], 3)])
PAYLOAD, ISS = packed(json.dumps(CAGED)), ".Shape~4x4.Cage~3~R1C1~R1C2.~R1C1_1"
FORMS = [
    json.dumps(CAGED),
    json.dumps(CAGED, indent=1),
    PAYLOAD,
    f"https://www.f-puzzles.com/?load={PAYLOAD}",
    f"https://sudokupad.app/fpuzzles{quote(PAYLOAD, safe='')}?setting=1",
    f"https://sudokupad.app/?puzzleid=fpuz{PAYLOAD}&x=1",
    ISS,
    "# a comment\n" + ISS.replace(".", "\n  ."),
    f"https://example.org/Interactive-Sudoku-Solver/?q={quote(ISS)}",
    json.dumps({"name": "mine", "puzzle": ISS}),
    json.dumps([f"https://f-puzzles.com/?load={PAYLOAD}"]),
    f"name,link\nmine,https://f-puzzles.com/?load={PAYLOAD}",
    f"id,puzzle\n7,{ISS}",
    '{"cells": "1...............", '
    '"rules": [{"kind": "cage", "cells": ["R1C1", "r1c2"], "total": 3}]}',
]


@pytest.mark.parametrize("text", FORMS, ids=lambda text: text[:30])
def test_one_puzzle_in_every_form(text, tmp_path):
    (tmp_path / "puzzle").write_text(text, encoding="utf-16", newline="\r\n")
    assert [parse(text)] == [p.grid for p in read_puzzles(tmp_path / "puzzle")] == [EXPECTED]


def test_what_f_puzzles_means():
    grid = parse(
        json.dumps(
            fpuzzle(
                arrow=[{"cells": ["R2C1"], "lines": [["R2C1", "R2C2"], ["R2C1", "R3C1", "R4C1"]]}],
                littlekillersum=[
                    {"cell": "R0C2", "direction": "DR", "value": "5"},
                    {"cell": "R0C1"},
                ],
                sandwichsum=[{"cell": "R0C2", "value": "0"}],
                maximum=[{"cell": "R4C4"}, {"cell": "R4C3"}],
                negative=["xv", "foglight"],
                line=[{"fromConstraint": "x"}],
            )
        )
    )
    assert [rule.in_full() for rule in grid.rules] == [
        "arrow, bulb r2c1, cells r2c2",
        "arrow, bulb r2c1, cells r3c1 r4c1",
        "little-killer, cells r1c3 r2c4, total 5",
        "sandwich, cells r1c2 r2c2 r3c2 r4c2, total 0",
        "greater-than, cells r4c4 r3c4",
        "greater-than, cells r4c3 r3c3",
        "greater-than, cells r4c3 r4c2",
        "negative-xv",
    ]


def test_one_line_killers():
    pointed = parse("j<<<<<<<<" * 8 + "3<10<21>5")
    assert pointed.rules[0] == rules.Cage([f"r1c{n}" for n in range(1, 10)], 45)
    assert rules.Cage(["r9c4", "r9c5"]) in pointed.rules
    coded = parse("3x3:d:k:" + "769:769:" + "0:" * 79)
    assert coded.rules == (rules.Diagonal(), rules.Cage(["r1c1", "r1c2"], 3))


@pytest.mark.parametrize("between", ["", " ", ","])
def test_a_map_of_regions_is_no_solution(between, tmp_path):
    labels = "111122333" + "111222333" + "112222333" + "444555666" * 3 + "777888999" * 3
    for text in (WORKED.line() + between + labels, f"7,{WORKED.line()},{labels}"):
        (tmp_path / "puzzle").write_text(text + "\n")
        (puzzle,) = read_puzzles(tmp_path / "puzzle")
        assert (puzzle.grid.regions[0], puzzle.solution) == ((0, 1, 2, 3, 9, 10, 11, 18, 19), None)
    assert parse("1" + "." * 24 + between + "aabbbaaabbcccdecdddecdeee").size == 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps(fpuzzle(skyscraper=[{"cell": "R0C1"}])), "'skyscraper' is not supported"),
        (json.dumps(fpuzzle(xv=[{"cells": 3, "value": "X"}])), "xv: cells: 3 is not a list"),
        (json.dumps(fpuzzle(clone=[{}])), "key 'clone' is malformed"),
        (WORKED.line() + "\n" + "".join(n * 9 for n in "012345678"), "map of jigsaw regions"),
        (".Zipper~R1C1~R1C2", "'Zipper' is not supported"),
        (".Cage~3~R1C1~RaC1", "it has no r10c1"),
        (f"{WORKED.line()}\n\n.AntiKnight", "may belong to the grid above"),
        (f"{ISS}\n{ISS}", "all lines as one puzzle"),
        ('{"cells": "................", "rules": [{"kind": "fog"}]}', "unknown rule 'fog'"),
        (
            '{"cells": "................", "rules": [{"kind": "cage", "sum": 3}]}',
            "cage has no 'sum'",
        ),
        (
            json.dumps({"puzzle": WORKED.line(), "cages": [[0, 1]]}),
            "'cages' looks like an extra rule",
        ),
        (json.dumps({"grid": WORKED.rows(), "more": {"diagonal": True}}), "'diagonal' looks like"),
        ("https://sudokupad.app/abcd1234", "only its server knows"),
        ("https://f-puzzles.com/?id=abcd1234", "the network is never used"),
        ("https://sudokupad.app/sclN4" + "x" * 50, "holds drawings, not rules"),
        (PAYLOAD[:-20], "cut short"),
        (packed('{"size":' + "1" * 2_200_000), "unpacks to more than 2 MiB"),
        (".Cage~0~R1C1" * 2001, "2,000 rules at most"),
        ("j<<<<<<<<" * 8 + "1234567><", "go round in a circle"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(PuzzleError, match=cause):
        parse(text)


def test_a_payload_is_never_taken_for_a_shorter_one():
    whole = lzstring.decompressed(PAYLOAD)
    for length in range(len(PAYLOAD)):
        try:
            assert lzstring.decompressed(PAYLOAD[:length]) == whole
        except PuzzleError as error:
            assert "cut short" in str(error)


def test_classic_files_with_such_words_still_open():
    prose = {
        "puzzle": WORKED.line(),
        "rules": "Normal rules apply.",
        "diagonal": False,
        "region": "EU",
        "hyperlink": "x",
        "cages": [],
    }
    for text in (json.dumps(prose), f"https://sudokupad.app/abcd1234\n{WORKED}"):
        assert parse(text) == WORKED
    assert parse(f"{WORKED.line()},{WORKED_SOLUTION.line()}") == WORKED


def test_signs_of_a_rule_that_is_not_read(cli, tmp_path):
    words = "Green \x1b[2J<b>lines</b> whisper."
    loose = json.dumps(fpuzzle(ruleset=words, line=[{"lines": [["R1C1", "R1C2"]]}]))
    for options in ([], ["--count"]):
        err = cli("solve", loose, *options).err
        assert "it has a drawn line, which may stand for a rule" in err
        assert 'Its own rules say: "Green \\x1b' in err
    carried = json.dumps({**CAGED, "solution": [int(digit) for digit in "1342243131244213"]})
    assert "not the one that it carries" in cli("solve", carried).err
    assert "not the one that it carries" in " ".join(str(compare(carried, solvers="csp")).split())
    compare(loose, solvers="csp", check_unique=True, out=tmp_path)
    assert "&lt;b&gt;lines" in (tmp_path / "report.html").read_text()


VALUES = st.recursive(
    st.sampled_from(
        [
            None,
            True,
            0,
            2,
            -1,
            1e999,
            "",
            "3",
            "X",
            "DR",
            "R1C1",
            "R2C1",
            "R0C2",
            "R9C9",
            "white",
            "cage",
        ]
    ),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(
            st.sampled_from(
                ["cells", "cell", "lines", "value", "values", "direction", "kind", "total"]
            ),
            inner,
        )
    ),
    max_leaves=8,
)
KEYS = "size grid solution killercage arrow thermometer xv ratio negative minimum quadruple clone"
KEYS += " littlekillersum sandwichsum whispers renban odd line ruleset"
PIECES = [*".~~~_09R \n", "R1C1", "r2c1", "R1C2", "C3", "4x4", "-1", "2", "aabbaabbccddccdd"]
PIECES += [
    f".{name}~"
    for name in [
        "Shape",
        "Jigsaw",
        "Cage",
        "PillArrow",
        "Quad",
        "LittleKiller",
        "Sandwich",
        "X",
        "Whisper",
        "Between",
        "Arrow",
    ]
]
PIECES += [".NoBoxes", ".Windoku", ".DisjointSets", ".SameValues~"]


@settings(max_examples=400)
@given(
    st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=2).map(
        lambda keys: json.dumps(fpuzzle(**keys))
    )
    | st.dictionaries(st.sampled_from(["rules", "box", "solution", "cells"]), VALUES).map(
        lambda keys: json.dumps({"cells": "." * 16, "rules": [], **keys})
    )
    | st.lists(st.sampled_from(PIECES), max_size=9).map(lambda pieces: ".~R1C1_1" + "".join(pieces))
    | st.text("0Aj<>^v`',.", min_size=81, max_size=81)
    | st.builds(
        lambda text, at, more: text[:at] + more + text[at + 1 :],
        st.sampled_from(FORMS),
        st.integers(0, 300),
        st.text(max_size=3),
    )
)
def test_any_text_gives_a_puzzle_or_an_error(text):
    with suppress(PuzzleError):
        grid = parse(text)
        assert parse(grid.json_line()) == grid
        first_clash(grid), grid._repr_html_()


@pytest.mark.skipif(not REAL.exists(), reason="needs the real puzzles with extra rules")
def test_real_puzzles_are_read_right_or_refused_or_warned_of(caplog):
    caplog.set_level(logging.WARNING)
    for real in map(json.loads, REAL.read_text(encoding="utf-8").splitlines()):
        caplog.clear()
        try:
            grid = parse(real["text"])
        except PuzzleError as error:
            assert (real["must_read"], "is not supported" in str(error)) == (False, True), real[
                "name"
            ]
            continue
        assert real["must_read"] or caplog.messages, real["name"]
        if real["must_read"] and real["solution"]:
            solution = grid.with_cells(digits_of(real["solution"]))
            assert not first_clash(solution), real["name"]
            assert all(a in (0, b) for a, b in zip(grid.cells, solution.cells, strict=True))


@pytest.mark.skipif(not REAL.exists(), reason="../shared is absent")
def test_fast_csp_gives_the_listed_solution_of_each_real_puzzle_that_it_finishes():
    solver, finished = get_solver("fast-csp"), 0
    for real in map(json.loads, REAL.read_text(encoding="utf-8").splitlines()):
        if real["must_read"] and real["solutions"] is not None:
            with suppress(TimeoutError):
                found = list(solver.solutions(real["text"], max_solutions=2, timeout=0.1))
                listed = [digits_of(real["solution"])] if real["solutions"] else []
                assert [grid.cells for grid in found] == listed, real["name"]
                finished += 1
    assert finished > 100


def test_which_diagonal_is_which():
    for text, which in [
        (json.dumps(fpuzzle(**{"diagonal+": True})), "rising"),
        (json.dumps(fpuzzle(**{"diagonal-": True})), "falling"),
        (".Diagonal~1", "rising"),
        (".Diagonal~-1", "falling"),
    ]:
        assert parse(text).rules == (rules.Diagonal(which),)


def test_a_whisper_in_iss_is_5_at_any_size():
    for shape in ("", ".Shape~6x6"):
        assert parse(f"{shape}.Whisper~R1C1~R1C2").rules == (rules.Whispers(["r1c1", "r1c2"], 5),)


def count(text):
    return get_solver("csp").count(text)


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        (".Thermo~R1C1~R1C2\n\n0001011122232333", 72),
        (".NoBoxes.Jigsaw~0000111122223333.RegionSumLine~R1C1~R2C1~R2C2", 64),
        (
            ".NoBoxes.Jigsaw~0011001111111111.Jigsaw~0000000000110011.RegionSumLine~R2C2~R3C2~R3C3",
            0,
        ),
        (".Quad~R2C2~1~1.Quad~R2C2~2", 252),
        (".LittleKiller~8~R1C1.NoBoxes.LittleKiller~6~R1C1", 24),
        (".NoBoxes~", 576),
        (".Sum~7_2_1~R1C1~R1C2", 48),
        (".Sum~0_=_1_-1~R1C1~R2C3", 144),
        (".Cage~~R1C1~R2C3", 144),
    ],
)
def test_counts_that_iss_gives(items, expected):
    assert count(".Shape~4x4" + items) == expected


def test_disjoint_sets_in_iss_follow_the_usual_boxes():
    tall = parse(".Shape~6x6.NoBoxes.DisjointSets.Jigsaw~" + "001122" * 3 + "334455" * 3)
    assert tall.units[18:] == Grid([0] * 36, rules=[rules.Disjoint()]).units[18:]
    assert parse(".Shape~5x5.DisjointSets").rules == (rules.NoBoxes(),)


def test_letters_in_a_large_iss_grid_start_at_1():
    assert parse(".Shape~16x16.AntiKing\n\nAB" + "." * 254).cells[:2] == (1, 2)


def test_only_the_first_cell_of_a_pill_may_hold_more_than_9():
    arrow = parse(".Shape~12x12.PillArrow~2~R1C1~R1C2~R2C1~R2C2")
    assert arrow.with_cells([1, 12] + [0] * 142).clashes()
    assert (
        get_solver("csp").solve(arrow.with_cells([1] + [0] * 11 + [10, 12] + [0] * 130)).solution
        is None
    )


def with_regions(labels, line):
    size = isqrt(len(labels))
    cells = [{} if n == "?" else {"region": None if n == "." else int(n)} for n in labels]
    grid = [cells[start : start + size] for start in range(0, len(cells), size)]
    return json.dumps({"size": size, "grid": grid, "regionsumline": [{"lines": [line.split()]}]})


def test_a_region_sum_line_in_f_puzzles():
    assert count(with_regions("00..00....33..33", "R2C2 R2C3 R3C3")) == 72
    assert len(parse(with_regions("?" * 25, "R1C1 R2C1 R2C2")).regions) == 5
    with pytest.raises(PuzzleError, match="leaves a region and comes back"):
        parse(with_regions("00..00....33..33", "R2C2 R2C3 R1C2"))


def test_clues_without_a_value_in_f_puzzles(caplog):
    zero = fpuzzle(littlekillersum=[{"cell": "R0C2", "direction": "DR", "value": "0"}])
    assert (parse(json.dumps(zero)).rules, caplog.messages) == ((), [])
    assert parse(json.dumps(fpuzzle(xv=[{"cells": ["R1C1", "R1C2"]}]))).rules == ()
    assert "an XV mark with no value" in caplog.text
    with pytest.raises(PuzzleError, match="malformed"):
        parse(json.dumps(fpuzzle(sandwichsum=[{"cell": "R0C2", "value": "1_0"}])))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("piped", [True, False])
def test_a_drawn_map_of_regions_is_refused_before_any_answer(cli, tmp_path, order, piped):
    text = "\n\n".join(["0001\n0111\n2223\n2333", "1...\n.1..\n....\n...."][::order]) + "\n"
    (tmp_path / "a").write_text(text)
    done = cli("solve", "-" if piped else tmp_path / "a", stdin=text.encode())
    assert (done.status, done.out, "a map of jigsaw regions" in done.err) == (2, "", True)


def test_a_game_id_from_solo_is_refused():
    with pytest.raises(PuzzleError, match="Simon Tatham's Solo"):
        parse("3x3k:zzzc," + "a_a__" * 20 + ",12_7a15b")


@pytest.mark.parametrize("text", ["1" + "." * 24, "1....\n" + ".....\n" * 4, "1" + "0" * 48])
def test_a_grid_that_can_have_no_boxes(cli, text):
    done = cli("solve", "--rules", "no-boxes", stdin=text.encode())
    assert (done.status, len(done.out.strip())) == (0, len("".join(text.split())))


def test_a_whole_total_may_be_written_as_a_float():
    text = FORMS[-1].replace('"total": 3', '"total": 3.0')
    assert (
        parse(text) == EXPECTED == Grid(EXPECTED.cells, rules=[rules.Cage(["r1c1", "r1c2"], 3.0)])
    )


@pytest.mark.parametrize("key", ["puzzle", "cells"])
def test_rules_in_words_are_kept_as_text(tmp_path, key):
    words = ["each row holds 1-9", "so does each box"]
    (tmp_path / "a").write_text(json.dumps({key: WORKED.line(), "rules": words, "regions": 9}))
    (puzzle,) = read_puzzles(tmp_path / "a")
    assert (puzzle.grid, puzzle.rules_text.splitlines()) == (WORKED, words)
    with pytest.raises(PuzzleError, match="rule"):
        parse(json.dumps({key: WORKED.line(), "rules": ["anti-knight"]}))


def test_only_so_much_of_the_rules_text_is_kept(tmp_path):
    (tmp_path / "a").write_text(packed(json.dumps(fpuzzle(ruleset="a" * 100_000))))
    assert [len(puzzle.rules_text) for puzzle in read_puzzles(tmp_path / "a")] == [20_000]
