#!/usr/bin/env python3
"""Rewrites src/tfdig/graph/op_table.inc from the op definitions of the installed TensorFlow.

The table is one string with a line for each op, sorted, which tfdig bisects in place. The fields
of a line are separated by tabs: the name, the inputs, the outputs, then `attribute=default` for
each attribute that has one, in protobuf's text format. An argument is `name:TYPE`, `name:N*TYPE`
for a list whose length is the attribute N, or `name:*TYPES` for one whose types an attribute
lists. TYPE is an attribute or the number of a dtype. A reference starts with `&`.
"""

from pathlib import Path
from typing import Any

import tensorflow as tf
from google.protobuf import text_format  # type: ignore[import-untyped,unused-ignore]
from tensorflow.python.framework.c_api_util import ApiDefMap

TABLE = Path(__file__).resolve().parent.parent / "src/tfdig/graph/op_table.inc"


def argument(arg: Any) -> str:
    if arg.type_list_attr:
        types = f"*{arg.type_list_attr}"
    else:
        types = f"{arg.number_attr}*" * bool(arg.number_attr) + (arg.type_attr or str(arg.type))
    return f"{'&' * arg.is_ref}{arg.name}:{types}"


def line(op: Any) -> str:
    sides = [" ".join(map(argument, side)) for side in (op.input_arg, op.output_arg)]
    defaults = [
        f"{attr.name}={text_format.MessageToString(attr.default_value, as_one_line=True)}"
        for attr in op.attr
        if attr.HasField("default_value")
    ]
    return "\t".join([op.name, *sides, *defaults]).rstrip("\t")


def main() -> None:
    ops = ApiDefMap()
    lines = [line(ops.get_op_def(name)) for name in sorted(ops.op_names())]
    heading = f"// Written by scripts/make_op_table.py from TensorFlow {tf.__version__}."
    TABLE.write_text("\n".join([heading, 'R"ops(', *lines, ')ops"', ""]), encoding="ascii")


if __name__ == "__main__":
    main()
