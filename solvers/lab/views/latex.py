"""The tables in LaTeX's booktabs style, in plain ASCII that any engine takes."""

import re
import unicodedata

from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.views import quality, sentences
from solvers.lab.views.tables import Table, family_tables, tables_of
from solvers.lab.views.text import printable

OPENING = r"""% Compile this file, or \input it into a document that uses the package booktabs.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\rankingend{}
\else
  \documentclass{article}\usepackage[landscape,margin=2cm]{geometry}\usepackage{booktabs}
  \begin{document}\def\rankingend{\end{document}}
\fi"""

_COMMANDS = {
    **{char: "\\" + char for char in "#$%&_{}"},
    **{char: "{" + char + "}" for char in "[]*-`'"},  # or they may start an option or a ligature
    "\\": r"\textbackslash{}",
    "~": r"$\sim$",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    '"': r"\texttt{\char34}",
    "µ": r"$\mu$",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
    "æ": r"\ae{}",
}
_COMBINING = "\u0300\u0301\u0302\u0303\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = dict(zip(_COMBINING, "`'^~u.\"rHvc", strict=True))


def latex(findings: Findings) -> str:
    tables = [table for each in findings.rankings for table in tables_of(findings, each, wide=True)]
    tables += [quality.table(findings, each) for each in findings.qualities]
    tabulars = map(_tabular, family_tables(findings) + tables)
    legend = f"{sentences.family_legend(findings)} {sentences.legend(findings, wide=True)}".strip()
    legend += f" {quality.LEGEND}" * bool(findings.qualities)
    notes = f"{sentences.scope(findings)}. {legend} {sentences.left_out(findings)}".strip()
    footnote = rf"{{\footnotesize\noindent {_escaped(notes)}\par}}"
    return "\n\n".join([OPENING, *tabulars, footnote, r"\rankingend"]) + "\n"


def _tabular(table: Table) -> str:
    columns = "".join("l" if n == table.name_column else "r" for n in range(len(table.header)))
    header, *rows = (" & ".join(map(_escaped, row)) + r" \\" for row in (table.header, *table.rows))
    return "\n".join(
        [
            r"\begin{center}\footnotesize\setlength{\tabcolsep}{4pt}",
            _escaped(table.title) + r"\par\nopagebreak\smallskip",
            *(rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows),
            *(r"\bottomrule", r"\end{tabular}", r"\end{center}"),
        ]
    )


def _escaped(text: str) -> str:
    text = "".join(map(_character, unicodedata.normalize("NFC", printable(text))))
    return re.sub(r"(?<!\{-\})\{-\}(?!\{-\})", "-", text)  # a lone hyphen needs no braces


def _character(char: str) -> str:
    """One that pdfLaTeX has no font for is named by its code point."""
    if char in _COMMANDS or char.isascii():
        return _COMMANDS.get(char, char)
    parts = unicodedata.normalize("NFD", char)
    if parts[0].isascii() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[}}U+{ord(char):04X}{{]}}"
