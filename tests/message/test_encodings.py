"""Random messages of every type, in all three encodings, against TensorFlow's Python classes."""

import json
import random
import struct

import pytest
from google.protobuf import json_format, text_format
from google.protobuf.descriptor import FieldDescriptor as Field

REALS = [0.1, -0.0, 1e6, 1e15, 1e16, 1e-5, 1e-45, 3.4e38, float("inf"), float("-inf"), float("nan")]
LETTERS = ["a", "B", "ab", "/", " ", "é", "😀", "'", '"', "\\", "\n", "\0", "\x7f", "#", "{"]


def random_scalar(rng, field):
    def signed(bits):
        return rng.randrange(-(2 ** (bits - 1)), 2 ** (bits - 1)) >> rng.randrange(bits)

    if field.type == Field.TYPE_BYTES:
        return rng.randbytes(rng.randrange(9))
    if field.enum_type:
        return rng.choice([rng.choice(field.enum_type.values).number] * 4 + [9999])
    if field.cpp_type in (Field.CPPTYPE_FLOAT, Field.CPPTYPE_DOUBLE):
        return rng.choice([rng.choice(REALS), rng.gauss(0, 1) * 10.0 ** rng.randrange(-30, 30)])
    return {
        Field.CPPTYPE_STRING: lambda: "".join(rng.choices(LETTERS, k=rng.randrange(4))),
        Field.CPPTYPE_BOOL: lambda: rng.random() < 0.5,
        Field.CPPTYPE_INT32: lambda: signed(32),
        Field.CPPTYPE_INT64: lambda: signed(64),
        Field.CPPTYPE_UINT32: lambda: signed(32) % 2**32,
        Field.CPPTYPE_UINT64: lambda: signed(64) % 2**64,
    }[field.cpp_type]()


def fill(rng, message, depth=0):
    message.SetInParent()
    if message.DESCRIPTOR.full_name == "google.protobuf.Any":
        message.type_url = "type.googleapis.com/tensorflow.AssetFileDef"
        message.value = b"\x12\x05a.txt"
        return message
    for field in message.DESCRIPTOR.fields:
        if rng.random() < 0.3 or (field.message_type and depth > 2):
            continue
        for _ in range(rng.randrange(4) if field.is_repeated else 1):
            put_random_value(rng, message, field, depth)
    return message


def put_random_value(rng, message, field, depth):
    holder = getattr(message, field.name)
    if field.message_type and field.message_type.GetOptions().map_entry:
        key, value = field.message_type.fields
        if value.message_type:
            fill(rng, holder[random_scalar(rng, key)], depth + 1)
        else:
            holder[random_scalar(rng, key)] = random_scalar(rng, value)
    elif field.message_type:
        fill(rng, holder.add() if field.is_repeated else holder, depth + 1)
    elif field.is_repeated:
        holder.append(random_scalar(rng, field))
    else:
        setattr(message, field.name, random_scalar(rng, field))


def canonical(message):
    return message.SerializeToString(deterministic=True)


def delimited(messages):
    from google.protobuf.internal.encoder import _VarintBytes

    return b"".join(_VarintBytes(m.ByteSize()) + m.SerializeToString() for m in messages)


@pytest.fixture(scope="module")
def samples(our_types, message_class):
    rng = random.Random(1)
    names = sorted(message.full_name for message in our_types)
    return {name: [fill(rng, message_class(name)()) for _ in range(6)] for name in names}


@pytest.fixture
def convert(tfdig):
    def run(name, content, encoding, to):
        flags = ["--type", name, "--delimited", "--encoding", encoding, "--to", to]
        return tfdig("convert", "-", "-", *flags, stdin=content).stdout

    return run


def read_back(tfdig, messages, content, encoding):
    """What tfdig reads from `content`, as canonical bytes."""
    flags = ["--type", messages[0].DESCRIPTOR.full_name, "--delimited", "--encoding", encoding]
    raw = tfdig("cat", "-", "--raw", *flags, stdin=content).stdout
    found = []
    while raw:
        (size,) = struct.unpack_from("<Q", raw)
        found.append(canonical(type(messages[0]).FromString(raw[8 : 8 + size])))
        raw = raw[8 + size :]
    return found


def test_text_is_pythons_str(samples, convert):
    for name, messages in samples.items():
        text = convert(name, delimited(messages), "binary", "pbtxt").decode()
        assert text == "".join(f"---\n{message}" for message in messages), name


def test_python_reads_our_json(samples, convert):
    for name, messages in samples.items():
        lines = convert(name, delimited(messages), "binary", "json").splitlines()
        for line, message in zip(lines, messages, strict=True):
            assert json.loads(line).keys() == json_format.MessageToDict(message).keys(), name
            assert canonical(json_format.Parse(line, type(message)())) == canonical(message), name


@pytest.mark.parametrize(
    ("encoding", "spell"),
    [
        ("text", lambda m: f"---\n{m}"),
        ("text", lambda m: "---\n" + text_format.MessageToString(m, pointy_brackets=True)),
        ("json", lambda m: json_format.MessageToJson(m, indent=None) + "\n"),
        (
            "json",
            lambda m: json_format.MessageToJson(m, True, None, use_integers_for_enums=True) + "\n",
        ),
    ],
    ids=["str", "text_format", "json", "json_with_schema_names"],
)
def test_we_read_what_python_writes(samples, tfdig, encoding, spell):
    for name, messages in samples.items():
        content = "".join(map(spell, messages)).encode()
        assert read_back(tfdig, messages, content, encoding) == list(map(canonical, messages)), name


def test_binary_is_kept(samples, tfdig):
    for name, messages in samples.items():
        found = read_back(tfdig, messages, delimited(messages), "binary")
        assert found == list(map(canonical, messages)), name


def test_diff_agrees_with_equality_of_bytes(samples, tfdig, tmp_path):
    for name, messages in samples.items():
        a, b = messages[:3], [messages[0], *messages[4:]]
        (tmp_path / "a").write_bytes(delimited(a))
        (tmp_path / "b").write_bytes(delimited(b))
        flags = ["--type", name, "--delimited", "--encoding", "binary", "--top", 10**6]
        found = tfdig.json("diff", tmp_path / "a", tmp_path / "b", *flags, exit=(0, 1))
        unlike = {f"[{i}]" for i in range(3) if canonical(a[i]) != canonical(b[i])}
        assert {change["place"][:3] for change in found["changes"]} == unlike, name
