import ast
from graphlib import TopologicalSorter
from pathlib import Path

from tests.project.tools import ROOT


def imports(path):
    """Also those that are only for type checkers, or inside a function."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_folders_of_the_stream_package_import_one_way():
    package = ROOT / "stream" / "motivic_stream"
    graph = {}
    for folder in filter(Path.is_dir, package.glob("[a-z]*")):
        names = {name for path in folder.rglob("*.py") for name in imports(path)}
        used = {name.split(".")[1] for name in names if name.startswith("motivic_stream.")}
        graph[folder.name] = used - {folder.name}
    order = list(TopologicalSorter(graph).static_order())  # raises on a circle
    assert order.index("storage") < order.index("live") < order.index("sources")


def test_the_modules_of_the_live_loop_import_one_way():
    prefix, graph = "motivic_stream.live.", {}
    for path in (ROOT / "stream" / "motivic_stream" / "live").glob("*.py"):
        graph[path.stem] = {name.split(".")[2] for name in imports(path) if name.startswith(prefix)}
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("performer") < order.index("hub")
