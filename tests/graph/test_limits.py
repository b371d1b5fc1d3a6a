"""Small files that stand for endless work, and large ones that must take linear time."""

import pytest


def calling(callees):
    """A graph whose node y calls f0. Function i calls the functions `callees[i]`."""
    functions = [
        f'function {{ signature {{ name: "f{i}" }} '
        + " ".join(f'node_def {{ name: "n{k}" op: "f{j}" }}' for k, j in enumerate(called))
        + "}"
        for i, called in enumerate(callees)
    ]
    return [("y", "f0"), f"library {{ {' '.join(functions)} }}"]


@pytest.mark.parametrize(
    ("callees", "cause"),
    [
        ([[1], [0]], "recursive"),
        ([[i + 1] for i in range(20_000)] + [[]], "more than 100 deep"),
        ([[i + 1] * 2 for i in range(90)] + [[]], "2,000,000 nodes"),
    ],
    ids=["recursive", "deep", "exponential"],
)
def test_endless_calls(tfdig, text_graph, callees, cause):
    graph = text_graph(*calling(callees))
    assert cause in tfdig("freeze", graph, "no.pb", "--output", "y", exit=2, memory_mb=400).err
    assert tfdig.json("show", graph)["functions"] == len(callees)
    tfdig("verify", graph)


def filled(name, count, value=1):
    shape = f"tensor_shape {{ dim {{ size: {count} }} }}"
    tensor = f"tensor {{ dtype: DT_FLOAT {shape} float_val: {value} }}"
    return (name, "Const", "", f'attr {{ key: "value" value {{ {tensor} }} }}')


def test_a_few_bytes_for_gigabytes(tfdig, here, text_graph):
    graph = text_graph(filled("c", 500_000_000))
    other = text_graph(filled("c", 500_000_000, 2), path="other.pbtxt")
    assert tfdig.json("show", graph, memory_mb=200)["constant_bytes"] == 2_000_000_000
    assert tfdig.json("ls", graph, memory_mb=200)[0]["shape"] == [500_000_000]
    tfdig("verify", graph, memory_mb=200)
    tfdig("freeze", graph, "frozen.pb", "--output", "c", memory_mb=200)
    for words in (
        ["cat", graph, "c", "--raw"],
        ["stats", graph],
        ["diff", graph, other],
        ["convert", graph, "c.safetensors"],
        ["lower", graph, "t.pb", "--output", "c"],
    ):
        assert "--max-item-size" in tfdig(*words, exit=2, memory_mb=200).err


def test_many_such_constants_count_together(tfdig, text_graph):
    graph = text_graph(*(filled(f"c{i}", 100_000) for i in range(3)))
    limit = ["--max-item-size", "1MiB"]
    assert len(tfdig("cat", graph, "c0", "--raw", *limit).stdout) == 400_000
    assert "the sum" in tfdig("convert", graph, "c.safetensors", *limit, exit=2).err


def field(number, content):
    return bytes([number << 3 | 2, len(content)]) + content


def test_a_chain_of_a_million_nodes(tfdig, here):
    """The last node comes first, which is the worst order for an import."""
    count = 1_000_000

    def node(name, op, attribute, rest=b""):
        as_float = field(5, field(1, attribute) + field(2, b"\x30\x01"))
        return field(1, field(1, name) + field(2, op) + rest + as_float)

    link = node(b"seven..", b"Identity", b"T", field(3, b"seven.."))
    link = link.replace(b"%", b"%%").replace(b"seven..", b"%07d")
    chain = b"".join(link % (i, i - 1) for i in range(count, 0, -1))
    (here / "chain.pb").write_bytes(chain + node(b"0000000", b"Placeholder", b"dtype"))
    assert tfdig.json("show", "chain.pb")["likely_outputs"][0]["name"] == f"{count}:0"
    assert tfdig.json("freeze", "chain.pb", "f.pb", "--output", count)["nodes"] == count + 1
    ends = ["--input", "0000000=2", "--output", count]
    assert tfdig.json("lower", "chain.pb", "t.pb", *ends)["nodes"] == count + 2
