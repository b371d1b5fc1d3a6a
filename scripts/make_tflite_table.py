#!/usr/bin/env python3
"""Rewrites src/tfdig/formats/tflite/builtin_ops.inc from the installed TensorFlow.

It has the name of each builtin op by its number, and the slots of the ops' options that hold a
list or a string, with the width of an item. All other slots hold a number.
"""

import inspect
import re
import textwrap
from pathlib import Path

from tensorflow.lite.python import schema_py_generated as schema

TABLE = Path(__file__).parents[1] / "src/tfdig/formats/tflite/builtin_ops.inc"


def numbered(enumeration: type) -> dict[int, str]:
    return {n: name for name, n in vars(enumeration).items() if not name.startswith("_")}


def list_slots() -> list[str]:
    rows = []
    for union, enumeration in enumerate([schema.BuiltinOptions, schema.BuiltinOptions2]):
        for number, name in sorted(numbered(enumeration).items())[1:]:
            for method in vars(getattr(schema, name)).values():
                source = inspect.getsource(method) if inspect.isfunction(method) else ""
                slot = re.search(r"_tab\.Offset\((\d+)\)", source)
                item = re.search(r"py_type\(j \* (\d)\)", source)
                if slot and (item or "_tab.String(" in source):
                    width = item[1] if item else 1
                    rows.append(f"{{{union},{number},{int(slot[1]) // 2 - 2},{width}}}")
    return rows


def array(declaration: str, items: list[str]) -> str:
    lines = textwrap.fill(", ".join(items), 100, initial_indent="  ", subsequent_indent="  ")
    return f"constexpr {declaration}[] = {{\n{lines}}};\n"


if __name__ == "__main__":
    ops = numbered(schema.BuiltinOperator)
    TABLE.write_text(
        "// Written by scripts/make_tflite_table.py.\n"
        + array("std::string_view kBuiltinOps", [f'"{ops[n]}"' for n in range(len(ops))])
        + array("ListSlot kListSlots", list_slots())
    )
