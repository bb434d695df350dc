"""Runs each program of a file, and prints its `found` on one line. Arguments: that file, and the programs' folder."""
import pathlib
import sys
import types

sys.dont_write_bytecode = True
sys.path[:0] = [sys.argv[2], str(pathlib.Path(__file__).parent / "installed")]
import vendor

for number, text in enumerate(pathlib.Path(sys.argv[1]).read_text().split("\f")):
    for name in ("registry", "plugin", "vendor_plugin"):
        sys.modules.pop(name, None)
    vendor.chance.seed(number)
    vendor.kept.clear()
    module = sys.modules["program"] = types.ModuleType("program")
    try:
        exec(text, vars(module))
        print(*module.found)
    except Exception:
        print("failed")
