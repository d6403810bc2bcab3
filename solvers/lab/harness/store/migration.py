"""Give a run from an earlier format the fields that it lacks.

Formats 1 and 2 held some facts only in a run's message. This is the one place that reads those.
"""

import re
from math import isqrt
from typing import Any


def upgraded(run: dict[str, Any]) -> dict[str, Any]:
    if "stage" in run:
        return run
    message, size = str(run.get("message", "")), isqrt(len(run.get("grid", "")))
    named = re.findall(r"\br(\d\d?)c(\d\d?)\b", message)
    refused = re.fullmatch(r"does not support the (.+) rule", message)
    has_failed = run.get("verdict") in ("wrong", "crashed", "memory")
    return {
        "timing": "cold",  # only format 1 does not say
        "stage": "loading" if message.startswith("while loading: ") else "solving",
        "cause": re.sub(r"\d[\w.]*", "", message) if has_failed else "",
        "cells": [(int(row) - 1) * size + int(column) - 1 for row, column in named],
        "refused_rule": refused[1] if refused else "",
        "depends_on_earlier": "\nThis depends on what ran before: " in message,
    } | run
