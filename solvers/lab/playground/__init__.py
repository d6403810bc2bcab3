"""A static site on which the plain-Python solvers run in the visitor's own browser.

site.py      its files
pyodide.py   Python for the browser, fetched once
calls.py     what the page asks of this package, in a web worker
mine.py      the solver that the visitor writes, and its console
losses.py    whether that solver loses a solution
own_model.py the model that the visitor states
ranking.py   "Is it better?"

The page itself is views/templates/playground.html.
"""
