"""Test data: the case tables kept here, and other people's files kept elsewhere."""

import csv
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
REFERENCE = Path(folder) if (folder := os.environ.get("CROWBAR_REFERENCE")) else None

needs_reference = pytest.mark.skipif(
    REFERENCE is None, reason="CROWBAR_REFERENCE is unset: no third-party sheets or API description"
)


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def cases(name):
    return [tuple(row.values()) for row in rows(ROOT / "tests" / "cases" / f"{name}.tsv")]
