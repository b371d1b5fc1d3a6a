"""Past each stated limit, a small file is refused within 1 GB of memory, naming the way out."""

import gzip
import struct
import zipfile

import pytest

MIB = 1 << 20
HUGE = 1536 * MIB


def masked_crc(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def varint(number):
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def field(number, content):
    return varint(number << 3 | 2) + varint(len(content)) + content


def gzip_bomb(start, filler):
    """Members of a gzip file join, so one compressed block can stand many times."""
    return gzip.compress(start) + gzip.compress(filler * (16 * MIB)) * (HUGE // (16 * MIB) + 1)


def huge_record():
    length = struct.pack("<Q", HUGE)
    return gzip_bomb(length + masked_crc(length), b"\0")


def huge_profile():
    device = field(1, b"/job:localhost/device:CPU:0") + b"\x12" + varint(HUGE)
    return gzip_bomb(b"\x0a" + varint(len(device) + HUGE) + device, b"\0")


def huge_constant():
    tensor = f"dtype: DT_FLOAT tensor_shape {{ dim {{ size: {HUGE // 4} }} }} float_val: 1"
    value = f'attr {{ key: "value" value {{ tensor {{ {tensor} }} }} }}'
    return f'node {{ name: "c" op: "Const" {value} }}'.encode()


@pytest.mark.parametrize(
    ("make", "call"),
    [
        (huge_record, "verify f --as tfrecord"),
        (huge_record, "cat f --as tfrecord"),
        (lambda: gzip_bomb(b'{"a": "', b"x"), "cat f --as jsonl"),
        (huge_profile, "show f --as profile"),
        (huge_constant, "lower f t.pb --output c"),
    ],
)
def test_what_expands_past_the_item_limit(tfdig, tmp_path, make, call):
    (tmp_path / "f").write_bytes(make())
    assert "--max-item-size" in tfdig(*call.split(), exit=2, cwd=tmp_path, memory_mb=1000).err


def test_a_message_past_the_limit_of_protobuf(tfdig, tmp_path):
    with open(tmp_path / "f", "wb") as file:
        file.truncate(3 << 30)
    done = tfdig("show", tmp_path / "f", "--type", "GraphDef", exit=2, memory_mb=1000)
    assert "2 GiB" in done.err


def write_safetensors(path, header):
    path.write_bytes(struct.pack("<Q", len(header)) + header)


def test_the_header_limit_can_be_raised(tfdig, tmp_path):
    write_safetensors(tmp_path / "f", b"{}".ljust(101_000_000))
    assert "--max-header-size" in tfdig("ls", tmp_path / "f", exit=2, memory_mb=1000).err
    assert tfdig.json("ls", tmp_path / "f", "--max-header-size", "128MiB") == []


def test_an_npy_header_that_inflates_past_the_limit(tfdig, tmp_path):
    with zipfile.ZipFile(tmp_path / "f.npz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as npz:
        npz.writestr("a.npy", b"\x93NUMPY\2\0" + struct.pack("<I", 100 * MIB) + bytes(100 * MIB))
    assert "--max-header-size" in tfdig("ls", tmp_path / "f.npz", exit=2, memory_mb=1000).err


def nested_binary(depth):
    """An AttrValue holds a list, which holds functions, whose attributes are AttrValues."""
    content = b""
    for _ in range(depth // 4):
        content = field(1, field(9, field(2, field(1, b"k") + field(2, content))))
    return content


def nested_text(depth):
    return b'list { func { attr { key: "k" value { ' * (depth // 4) + b"} " * (depth // 4 * 4)


def nested_json(depth):
    return b'{"list": {"func": [{"attr": {"k": ' * (depth // 4) + b"{}" + b"}}]}}" * (depth // 4)


@pytest.mark.parametrize("make", [nested_binary, nested_text, nested_json])
def test_the_nesting_limit_can_be_raised(tfdig, tmp_path, make):
    (tmp_path / "f").write_bytes(make(996))
    words = ["cat", tmp_path / "f", "--type", "AttrValue"]
    assert "--max-nesting" in tfdig(*words, exit=1, memory_mb=1000).err
    assert tfdig(*words, "--max-nesting", 1000, "--raw").stdout == nested_binary(996)
    assert tfdig(*words, "--max-nesting", 1000).out.count("func") == 249
    assert tfdig(*words, "--max-nesting", 1000, "--json").out.count("func") == 249


@pytest.mark.parametrize(
    ("content", "call"),
    [
        (nested_text(4_000_000), "--type AttrValue"),
        (nested_json(4_000_000), "--type AttrValue"),
        (b"\x5b" * 4_000_000, "--type AttrValue --encoding binary"),
        (b'{"a": ' + b"[" * 4_000_000, "--as jsonl"),
    ],
    ids=["text", "json", "groups", "jsonl"],
)
def test_endless_nesting_leaves_the_stack_alone(tfdig, tmp_path, content, call):
    (tmp_path / "f").write_bytes(content)
    done = tfdig("cat", "f", *call.split(), "--max-nesting", 1000, exit=1, cwd=tmp_path)
    assert "nested more than 1000 deep" in done.err
