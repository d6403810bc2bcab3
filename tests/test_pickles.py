import pickle
from base64 import b64decode

from solvers import Puzzle, Result, Run, Stats, parse

# A grid, a puzzle, a result and a run, as the first release pickled them.
FIRST = """
gASVYwEAAAAAAABdlCiMDHNvbHZlcnMuZ3JpZJSMBEdyaWSUk5QpgZRdlCgoSwFLAEsASwBLAEsASwBLAEsASwBLAEsASwBL
AEsASwB0lEsCSwKGlGVijBdzb2x2ZXJzLmZvcm1hdHMucHV6emxlc5SMBlB1enpsZZSTlCmBlF2UKIwDYToxlGgETowAlGVi
jAxzb2x2ZXJzLmJhc2WUjAZSZXN1bHSUk5QpgZRdlChoD4wGU3RhdHVzlJOUjAp1bnNvbHZhYmxllIWUUpROjAFtlEc/8AAA
AAAAAIwPc29sdmVycy5tb25pdG9ylIwFU3RhdHOUk5QpgZRdlChLA0sCTmViZWKME3NvbHZlcnMuaGFybmVzcy5ydW6UjANS
dW6Uk5QpgZRdlCiMAWGUaA1LAEsAaB+MB1ZlcmRpY3SUk5SMBnNvbHZlZJSFlFKURz/wAAAAAAAASwNOTmgZTk5oDimMAXiU
aA5lYmUu
"""


def test_what_the_first_release_pickled():
    grid = parse("1" + "." * 15)
    facts = {"solver": "a", "puzzle": "a:1", "variant": 0, "repeat": 0, "verdict": "solved"}
    assert pickle.loads(b64decode(FIRST)) == [
        grid,
        Puzzle("a:1", grid),
        Result("unsolvable", None, "m", 1.0, Stats(3, 2)),
        Run(**facts, seconds=1.0, nodes=3, message="m", machine="x"),
    ]
