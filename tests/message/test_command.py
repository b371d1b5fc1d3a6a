"""The kind `message`, as a user meets it."""

import codecs
import json

import pytest

SLICE = ["--type", "tensorflow.SaveSliceInfoDef"]
STEPS = ["--type", "tensorflow.StepStats", "--delimited"]
LATER_FIELD = b"\xf8\x07\x2a"  # 127: 42
TEXT = '# a slice\nfull_name: "größe"\nfull_shape: [10, 4]\n'
JSON = '{\n "fullName": "größe",\n "fullShape": [10, "4"]\n}\n'


@pytest.fixture
def file(tmp_path):
    def write(content, name="input"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.fixture
def part(fixtures):
    return fixtures / "message/part_1.pb"


@pytest.fixture
def steps(fixtures):
    return fixtures / "message/steps.pb"


def test_show_and_ls(tfdig, part):
    shown = tfdig.json("show", part, *SLICE)
    assert (shown["kind"], shown["encoding"], shown["messages"]) == ("message", "binary", 1)
    rows = tfdig.json("ls", part, "--as", "message", *SLICE)
    assert rows == shown["fields"]
    assert rows[1] == {
        "name": "full_shape",
        "number": 2,
        "type": "repeated int64",
        "count": 2,
        "size_bytes": 5,
    }
    assert sum(row["size_bytes"] for row in rows) == shown["size_bytes"] == part.stat().st_size


def test_a_trip_through_every_encoding_keeps_the_bytes(tfdig, part, steps, tmp_path):
    for source, flags in [(part, SLICE), (steps, STEPS)]:
        path = source
        for extension in (".pbtxt", ".json", ".pb"):
            written = tmp_path / (source.stem + extension)
            tfdig("convert", path, written, *flags)
            tfdig("diff", source, written, *flags)
            path = written
        assert path.read_bytes() == source.read_bytes()


def test_a_type_is_found_by_the_end_of_its_name(tfdig, file):
    shown = tfdig.json("show", file("tensor_metadata {}"), "--type", "SnapshotTensorMetadata")
    assert shown["type"] == "tensorflow.data.experimental.SnapshotTensorMetadata"


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (["--type", "tensorflow.StepStat"], "tensorflow.StepStats"),
        (["--type", "tensorflow.snapshot"], "tensorflow.SnapShot"),
        (["--type", "org.tensorflow.proto.util.MemoryDump"], "tensorflow.MemoryDump"),
        (["--type", "tensorflow.XSpace"], "tensorflow.profiler.XSpace"),
        (["--as", "message"], "--type"),
    ],
)
def test_a_wrong_type_gets_advice(tfdig, part, flags, advice):
    assert advice in tfdig("cat", part, *flags, exit=2).err


def test_cat_follows_a_path(tfdig, file, steps):
    graph = file('node {} node { name: "n" attr { key: "a.b" value { list { i: [1, 2] } } } }')

    def cat(path, *flags, **how):
        return tfdig("cat", graph, path, "--type", "GraphDef", *flags, **how)

    assert cat("node[1].name").out == '"n"\n'
    assert cat("node[1].name", "--raw").stdout == b"\1\0\0\0\0\0\0\0n"
    assert cat('node[1].attr["a.b"].list').out == "i: 1\ni: 2\n"
    assert cat('node[1].attr["a.b"].list.i', "--json").out == '"1"\n"2"\n'
    assert "2 elements" in cat("node[2]", exit=2).err
    assert "'name'" in cat("node[1].nmae", exit=2).err
    cat("node[1].name.x", exit=2)
    path = "dev_stats[0].node_stats[0].all_end_rel_micros"
    assert tfdig("cat", steps, path, *STEPS).out.split() == ["310", "25", "95"]


@pytest.mark.parametrize("clean", [TEXT, JSON])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n\n" + text.replace("\n", " \n\n"),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
    ],
)
def test_text_as_people_save_it(tfdig, file, clean, save):
    expected = 'full_name: "größe"\nfull_shape: 10\nfull_shape: 4\n'
    assert tfdig("cat", file(save(clean)), *SLICE).out == expected


@pytest.mark.parametrize(
    ("name", "old", "now"),
    [
        ("SnapshotMetadataRecord", 'graph_fingerprint: "f"', 'graph_hash: "f"\n'),
        ("SnapshotMetadataRecord", '{"graphFingerprint": "f"}', 'graph_hash: "f"\n'),
        ("SnapshotMetadataRecord", 'run_id: "graph_fingerprint"', 'run_id: "graph_fingerprint"\n'),
        ("FunctionSpec", "experimental_compile: ON", "jit_compile: ON\n"),
        ("TypeSpecProto", "type_spec_class: NDARRAY_SPEC", "type_spec_class: 11\n"),
    ],
)
def test_older_names(tfdig, file, name, old, now):
    assert tfdig("cat", file(old), "--type", name).out == now


def nested_binary(depth):
    from google.protobuf.internal.encoder import _VarintBytes

    content = b""
    for _ in range(depth):
        content = b"\x12" + _VarintBytes(len(content)) + content
    return content


ANY = "[type.googleapis.com/google.protobuf.Any] {"


@pytest.mark.parametrize(
    ("name", "content", "phrases"),
    [
        ("StepStats", b"\x0a\x00\x0a\x09\x0a", ["dev_stats[1]", "offset 2", "truncated"]),
        ("StepStats", b"\x0a\x03\x0a\x01\xff", ["dev_stats[0].device", "UTF-8"]),
        ("StepStats", b"\x0a\x02\x0a\x05abcde", ["runs past"]),
        ("StepStats", b"\x0a\x00\x00\x00", ["offset 2"]),
        ("FullTypeDef", nested_binary(200), ["nested"]),
        ("StepStats", "dev_stats {\n  devcie: 'a'\n}", ["line 2", "devcie"]),
        ("StepStats", "dev_stats {\n  device: 'a'\n", ["line 3", "truncated"]),
        ("StepStats", "dev_stats { device: 'größe' }".encode("latin-1"), ["device", "UTF-8"]),
        ("StepStats", "dev_stats { device: '\\377' }", ["device", "UTF-8"]),
        ("StepStats", "---\ndev_stats {}\n---\n", ["line 1"]),
        ("FullTypeDef", "args {" * 100_000, ["nested"]),
        ("SavedObject", "serialized_user_proto {" + ANY * 100_000, ["nested"]),
        ("StepStats", '{"devStats": [\n{"devcie": 1}]}', ["line 2", "devcie"]),
        ("StepStats", '{"devStats": [\n{"device": 1}]}', ["line 2", "device", "string"]),
        ("StepStats", '{"devStats": [\n{"device": "a', ["line 2", "truncated"]),
        ("StepStats", '{"devStats": {}}', ["an object", "repeated"]),
        ("StepStats", '{"devStats": [null]}', ["null"]),
        ("StepStats", "{}\n{}", ["line 2", "not valid JSON"]),
        ("SnapShot", '{"size": 1, "size": 2}', ["twice"]),
        ("SnapShot", '```json\n{"size": 1}\n```\n', ["'```json' starts no message"]),
        ("SnapShot", '[{"size": 1}]', ["starts no message"]),
        ("SnapShot", '{"size": 1.5}', ["1.5"]),
        ("SnapShot", '{"size": 9223372036854775808}', ["int64"]),
        ("SnapShot", '{"actionCount": -1}', ["uint64"]),
        ("AttrValue", '{"i": 1, "b": true}', ["twice"]),
        ("AttrValue", '{"f": 1e39}', ["float"]),
        ("AttrValue", '{"s": "%"}', ["bytes"]),
        ("AttrValue", '{"type": "DT_FLAOT"}', ["DT_FLAOT"]),
        ("FullTypeDef", '{"args": [' * 100_000, ["nested"]),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_damage_is_placed_and_nothing_is_written(tfdig, file, tmp_path, name, content, phrases):
    error = tfdig("convert", file(content), tmp_path / "out.pb", "--type", name, exit=1).err
    assert all(phrase in error for phrase in ["input", *phrases]), error
    assert "libprotobuf" not in error
    assert [path.name for path in tmp_path.iterdir()] == ["input"]


def test_unknown_numbers_are_never_lost_silently(tfdig, file, part, tmp_path):
    later = file(part.read_bytes() + LATER_FIELD)
    field = "field 127 of tensorflow.SaveSliceInfoDef"
    assert tfdig.json("show", later, *SLICE)["unknown_fields"] == [field]
    assert field in tfdig("cat", later, *SLICE).err
    assert "unknown fields" in tfdig("diff", later, part, *SLICE, exit=1).out
    tfdig("convert", later, tmp_path / "kept.pb", *SLICE)
    assert (tmp_path / "kept.pb").read_bytes() == later.read_bytes()
    for written in (tmp_path / "out.pbtxt", tmp_path / "out.json"):
        assert field in tfdig("convert", later, written, *SLICE, exit=2).err
        assert not written.exists()
        assert field in tfdig("convert", later, written, *SLICE, "--drop-unknown").err
        tfdig("diff", written, part, *SLICE)


@pytest.mark.parametrize(
    "content", ["later { a: [1, 2] b {} } size: 3", '{"later": {"a": [1, {}]}, "size": 3}']
)
def test_unknown_names_are_dropped_only_on_request(tfdig, file, content):
    assert "--drop-unknown" in tfdig("cat", file(content), "--type", "SnapShot", exit=1).err
    done = tfdig("cat", file(content), "--type", "SnapShot", "--drop-unknown")
    assert done.out == "size: 3\n"
    assert "later" in done.err


def test_any(tfdig, file):
    url = "type.googleapis.com/tensorflow.AssetFileDef"
    flags = ["--type", "CollectionDef.AnyList"]
    for content in [
        f'value {{ [{url}] {{ filename: "a" }} }}',
        json.dumps({"value": [{"filename": "a", "@type": url}]}),
    ]:
        assert tfdig.json("cat", file(content), *flags) == {
            "value": [{"@type": url, "filename": "a"}]
        }
    foreign = file('value { type_url: "x/y.Z" value: "\\010\\001" }')
    assert "x/y.Z" in tfdig("cat", foreign, *flags).out
    assert "x/y.Z" in tfdig("cat", foreign, *flags, "--json", exit=2).err


def test_text_cannot_steer_a_terminal(tfdig, file):
    name = "\x1b[2J\x9b\u202e"
    printed = tfdig("cat", file(json.dumps({"fullName": name})), *SLICE).out
    assert printed.isascii() and printed.strip().isprintable()
    assert tfdig.json("cat", file(printed), *SLICE) == {"fullName": name}


def test_the_encoding_can_be_given(tfdig, file):
    looks_like_text = b"\n" + bytes([97]) + b":" * 97
    done = tfdig.json("cat", file(looks_like_text), *SLICE, "--encoding", "binary")
    assert done == {"fullName": ":" * 97}


def test_an_empty_file_is_an_empty_message_or_stream(tfdig, file):
    assert tfdig.json("cat", file(""), *SLICE) == {}
    assert "is empty" in tfdig("cat", file(""), *SLICE).err
    assert tfdig.json("show", file(""), *STEPS)["messages"] == 0


def test_streams_are_listed_and_joined(tfdig, steps, tmp_path):
    rows = tfdig.json("ls", steps, *STEPS)
    assert [row["offset"] for row in rows[:2]] == [0, rows[0]["size_bytes"] + 1]
    tfdig("convert", steps, steps, tmp_path / "twice.pb", *STEPS)
    assert (tmp_path / "twice.pb").read_bytes() == steps.read_bytes() * 2
    found = tfdig.json("diff", steps, tmp_path / "twice.pb", *STEPS, exit=1)
    assert [(c["place"], c["a"]) for c in found["changes"]] == [(f"[{i}]", None) for i in (3, 4, 5)]


@pytest.mark.parametrize(
    ("content", "intact", "places"),
    [
        (
            b"\x02\x10\x01\x01\x10\x00\x05\x10",
            2,
            ["message 1 at offset 3", "message 3 at offset 6"],
        ),
        (b"\x00\xff\xff\xff\xff\x7f", 1, ["2 GiB"]),
        ("# steps\n---\nsize: 1\n---\n\nsize: x\n---\n---\nsize: 2\n", 3, ["message 1", "line 6"]),
        ('{"size": 1}\n\n{"size": "x"}\n{}\n', 2, ["message 1", "line 3"]),
    ],
)
def test_verify_goes_on_past_a_bad_message(tfdig, file, content, intact, places):
    words = ["verify", file(content), "--type", "SnapShot", "--delimited"]
    assert tfdig.json(*words, exit=1)["messages"] == intact
    said = tfdig(*words, exit=1).out
    assert all(place in said for place in places), said


def test_diff_names_what_differs(tfdig, file):
    long = "x" * 100
    a = file(f'input: ["p", "q"] op: "{long}a" attr {{ key: "f" value {{ f: nan }} }}', "a")
    b = file(
        f'name: "n" input: ["o", "p", "q"] op: "{long}b" attr {{ key: "f" value {{ f: nan }} }}'
        'attr { key: "i" value { i: 0 } }',
        "b",
    )
    found = tfdig.json("diff", a, b, "--type", "NodeDef", exit=1)
    unlike = "101 bytes, unlike from byte 100"
    assert found["changes"] == [
        {"place": "name", "a": '""', "b": '"n"'},
        {"place": "op", "a": unlike, "b": unlike},
        {"place": "input[0]", "a": None, "b": '"o"'},
        {"place": 'attr["i"]', "a": None, "b": "{ i: 0 }"},
    ]
    first = tfdig.json("diff", a, b, "--type", "NodeDef", "--top", 1, exit=1)
    assert (first["equal"], first["differing"], len(first["changes"])) == (False, 4, 1)
