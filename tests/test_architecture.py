import ast
import sys

import pytest

from tests.support import SCRIPTS

PACKAGE = SCRIPTS / "digital_twin"
LAYERS = [
    {"errors", "text", "prompts"},
    {"store"},
    {"sessions"},
    {"persona"},
    {"voice", "recall"},
    {"clone", "work"},
    {"operations"},
    {"interfaces"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def may_import(importer, imported):
    if imported == importer:
        return True
    if importer == "importers":
        return LEVEL[imported] == 0
    if imported == "importers":
        return LEVEL[importer] >= LEVEL["operations"]
    return LEVEL[imported] < LEVEL[importer]


def test_imports_point_one_way():
    wrong = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path in PACKAGE.rglob("*.py")
        for name in imports(path)
        if name.startswith("digital_twin.")
        and not may_import(path.relative_to(PACKAGE).parts[0].removesuffix(".py"), name.split(".")[1])
    ]
    assert wrong == []


@pytest.mark.skipif(sys.version_info < (3, 10), reason="Python lists its own modules from 3.10 on")
def test_only_the_standard_library_is_imported():
    roots = {name.split(".")[0] for path in SCRIPTS.rglob("*.py") for name in imports(path)}
    assert roots - sys.stdlib_module_names == {"digital_twin"}


def test_no_interface_opens_the_database():
    interfaces = (PACKAGE / "interfaces").rglob("*.py")
    assert [path.name for path in interfaces if "digital_twin.store.database" in imports(path)] == []
