import ast
import re
import sys
from graphlib import TopologicalSorter

import pytest

from tests.support import ROOT, SCRIPTS

PACKAGE = SCRIPTS / "digital_twin"
# A package imports only from the rows below its own.
ROWS = [
    {"interfaces"},
    {"live", "ingest"},
    {"portable", "restore"},
    {"review", "forgetting", "setup", "discovery"},
    {"learning", "calibration"},
    {"context", "backup"},
    {"today"},
    {"drafting", "tasks", "knowledge"},
    {"recall", "voice"},
    {"persona", "clients"},
    {"sessions"},
    {"rules"},
    {"store", "importers"},
    {"markdown"},
    {"prompts", "decoding", "spelling"},
    {"text", "foreign_json", "prompt_blocks"},
    {"errors"},
]
ROW_OF = {name: row for row, names in enumerate(ROWS) for name in names}
PRIVACY_CONDITION = re.compile(
    r"\b(?:NOT|AND|OR|WHERE|WHEN|HAVING|ON)\s+(?:\w*\()?(?:\w+\.)?\w*private\b|private\s*(?:[<>]|!=|IS\b|IN\b)"
)


def module_name(path):
    return ".".join(path.relative_to(SCRIPTS).with_suffix("").parts).removesuffix(".__init__")


MODULES = {module_name(path): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}


def imports(tree):
    """Every module that is imported, also inside a function or for types alone."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in MODULES else node.module


def package_of(module):
    return module.split(".")[1]


def strings(tree):
    return [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def test_imports_point_down_the_rows():
    wrong = [
        f"{module} imports {imported}"
        for module, tree in MODULES.items()
        for imported in imports(tree)
        if imported.startswith("digital_twin.")
        and package_of(imported) != package_of(module)
        and ROW_OF[package_of(imported)] <= ROW_OF[package_of(module)]
    ]
    assert wrong == []


def test_no_modules_import_each_other_in_a_cycle():
    graph = {module: set(imports(tree)) & MODULES.keys() for module, tree in MODULES.items()}
    assert set(TopologicalSorter(graph).static_order()) == MODULES.keys()


@pytest.mark.skipif(sys.version_info < (3, 10), reason="Python lists its own modules from 3.10 on")
def test_only_the_standard_library_is_imported():
    roots = {name.split(".")[0] for path in SCRIPTS.rglob("*.py") for name in imports(ast.parse(path.read_bytes()))}
    assert roots - sys.stdlib_module_names == {"digital_twin"}


def test_no_interface_opens_the_database():
    openers = {"digital_twin.store.database", "digital_twin.store.sqlite_file"}
    opening = [module for module, tree in MODULES.items() if openers.intersection(imports(tree))]
    assert [module for module in opening if package_of(module) == "interfaces"] == []


def test_only_the_audience_writes_privacy_into_sql():
    conditions = [
        f"{module}: {text}"
        for module, tree in MODULES.items()
        for text in strings(tree)
        if module != "digital_twin.store.audience" and PRIVACY_CONDITION.search(text)
    ]
    assert conditions == []


@pytest.mark.parametrize(
    "sql",
    ["WHERE NOT private", "own AND m.private", "private <= ?", "HAVING min(m.private)", "WHERE private = 0"],
)
def test_a_privacy_condition_is_recognised(sql):
    assert PRIVACY_CONDITION.search(sql)


def test_every_file_has_a_name_that_windows_can_check_out():
    refused = re.compile(r'[\\:*?"<>|]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)', re.IGNORECASE)
    paths = [path for folder in ("scripts", "tests", "docs") for path in (ROOT / folder).rglob("*")]
    assert [path for path in paths if refused.search(path.name)] == []
