import ast
import subprocess
import sys
from pathlib import Path

import motivic

FORBIDDEN = {"asyncio", "socket", "mido", "rtmidi", "supriya_midi", "motivic_stream"}
# Libraries load these for their own ends, so only the core's own imports can be checked.
CLOCKS = {"time", "datetime", "timeit", "sched", "threading"}


def test_no_module_of_the_core_imports_io_or_a_clock():
    imported = {}
    for path in Path(motivic.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for name in (getattr(node, "module", None) or alias.name for alias in node.names):
                    imported[name.partition(".")[0]] = path.name
    assert "msgspec" in imported
    assert {name: imported[name] for name in imported.keys() & (FORBIDDEN | CLOCKS)} == {}


def test_nor_does_an_analysis_load_them_through_a_library():
    code = """
import sys, motivic
analyzer = motivic.Analyzer()
for step in range(100):
    analyzer.feed([0x90, 60 + step % 7, 80], step / 4)
analyzer.finish()
print(*sys.modules)
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "motivic.analyzer" in loaded
    assert loaded & FORBIDDEN == set()
