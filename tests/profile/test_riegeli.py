"""Profiles in pieces, as .xplane.riegeli."""

import random
import struct

import pyarrow as pa
import pytest

BLOCK = 65536
MASK = 2**64 - 1
SHUFFLE = [3, 12, 2, 5, 14, 1, 15, 0, 11, 4, 10, 13, 9, 6, 8, 7]


def lanes(data):
    return list(struct.unpack("<4Q", data))


def swap_halves(lane):
    return (lane >> 32 | lane << 32) & MASK


def highway_hash(data):
    mul0 = [0xDBE6D5D5FE4CCE2F, 0xA4093822299F31D0, 0x13198A2E03707344, 0x243F6A8885A308D3]
    mul1 = [0x3BD39E10CB0EF593, 0xC0ACF169B5F18A8C, 0xBE5466CF34E90C6C, 0x452821E638D01377]
    key = lanes(b"Riegeli/records\n" * 2)
    v0 = [m ^ k for m, k in zip(mul0, key, strict=True)]
    v1 = [m ^ swap_halves(k) for m, k in zip(mul1, key, strict=True)]

    def add(packet):
        for i in range(4):
            v1[i] = (v1[i] + mul0[i] + packet[i]) & MASK
            mul0[i] ^= v1[i] % 2**32 * (v0[i] >> 32)
            v0[i] = (v0[i] + mul1[i]) & MASK
            mul1[i] ^= v0[i] % 2**32 * (v1[i] >> 32)
        for source, sums in [(v1, v0), (v0, v1)]:
            raw = struct.pack("<4Q", *source)
            mixed = lanes(bytes(raw[half + i] for half in (0, 16) for i in SHUFFLE))
            sums[:] = [(a + b) & MASK for a, b in zip(sums, mixed, strict=True)]

    whole, size = divmod(len(data), 32)
    for i in range(whole):
        add(lanes(data[32 * i : 32 * i + 32]))
    if size:
        tail = data[-size:]
        v0[:] = [(lane + (size << 32) + size) & MASK for lane in v0]
        halves = struct.unpack("<8I", struct.pack("<4Q", *v1))
        v1[:] = lanes(struct.pack("<8I", *[(h << size | h >> 32 - size) % 2**32 for h in halves]))
        packet, odd = bytearray(tail[: size & ~3].ljust(32, b"\0")), tail[size & ~3 :]
        if size >= 16:
            packet[28:] = tail[-4:]
        elif odd:
            packet[16:19] = odd[0], odd[len(odd) // 2], odd[-1]
        add(lanes(packet))
    for _ in range(4):
        add([swap_halves(v0[i]) for i in (2, 3, 0, 1)])
    return struct.pack("<Q", (v0[0] + v1[0] + mul0[0] + mul1[0]) & MASK)


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def plain_chunk(records, codec):
    def pack(piece):
        return varint(len(piece)) + pa.compress(piece, codec, asbytes=True) if codec else piece

    sizes = pack(b"".join(varint(len(record)) for record in records))
    first = codec[:1].encode() if codec else b"\0"
    return b"r", first + varint(len(sizes)) + sizes + pack(b"".join(records)), records


def riegeli(*chunks):
    out = b""
    for kind, data, records in [(b"s", b"", []), *chunks]:
        header = struct.pack("<Q", len(data)) + highway_hash(data) + kind
        header += len(records).to_bytes(7, "little") + struct.pack("<Q", sum(map(len, records)))
        rest, start = highway_hash(header) + header + data, len(out)
        while rest:
            if len(out) % BLOCK == 0:
                ahead = len(rest) + 24 * -(-len(rest) // (BLOCK - 24))
                distances = struct.pack("<QQ", len(out) - start, ahead)
                out += highway_hash(distances) + distances
            room = BLOCK - len(out) % BLOCK
            out, rest = out + rest[:room], rest[room:]
    return out


@pytest.fixture
def pieces(build_space):
    noise = random.Random(1).randbytes(BLOCK + 999).hex()
    first = build_space({"/host:CPU": {"main": [("a:MatMul", 0, 30, {"note": noise})]}})
    second = build_space({"/host:CPU": {"main": [("b:Relu", 0, 5), ("a:MatMul", 90, 1)]}})
    second.planes[0].lines[0].timestamp_ns += 10_000
    return [first.SerializeToString(), second.SerializeToString()]


@pytest.mark.parametrize("codec", [None, "brotli", "snappy"])
def test_the_pieces_are_one_profile(tfdig, pieces, save, tmp_path, codec):
    content = riegeli(
        plain_chunk(pieces[:1], codec), (b"p", bytes(9), []), plain_chunk(pieces[1:], codec)
    )
    assert content.startswith(bytes.fromhex("83af70d10d884a3f"))
    path = save(content, "plugins/profile/run/host.xplane.riegeli")
    rows = tfdig.json("ls", tmp_path)
    assert [(r["name"], r["count"], r["self_us"]) for r in rows] == [
        ("MatMul", 2, 26),
        ("Relu", 1, 5),
    ]
    assert [event["start_us"] for event in tfdig.json_lines("cat", path)] == [0, 10, 100]
    assert tfdig("cat", path).out.count("planes {") == 1


def test_damage_and_what_is_not_read(tfdig, pieces, save):
    content, name = riegeli(plain_chunk(pieces, "brotli")), "host.xplane.riegeli"
    for at in (9, 70, 200, BLOCK + 9):
        flipped = content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]
        assert "checksum" in tfdig("show", save(flipped, name), exit=1).err
        assert "truncated" in tfdig("show", save(content[:at], name), exit=1).err
    text = riegeli(plain_chunk([b"text"], None))
    assert "no XSpace" in tfdig("show", save(text, name), exit=2).err
    assert tfdig.json("show", save(text))["kind"] == "riegeli"


def test_a_profile_without_operations_lists_the_hosts_events(tfdig, build_space, save):
    space = build_space({"/host:CPU": {"main": [("load", 0, 3)]}})
    path = save(riegeli(plain_chunk([space.SerializeToString()], "brotli")))
    assert [(r["name"], r["total_us"]) for r in tfdig.json("ls", path)] == [("load", 3)]
