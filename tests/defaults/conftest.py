import gzip
import struct

import pytest


def masked_crc(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


@pytest.fixture(scope="session")
def write_records():
    """Writes a TFRecord file of the given numbers, each as the text "row N"."""

    def write(path, numbers):
        content = b""
        for number in numbers:
            data = b"row %d" % number
            length = struct.pack("<Q", len(data))
            content += length + masked_crc(length) + data + masked_crc(data)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
        return path

    return write


@pytest.fixture(scope="session")
def rows_of(tfdig):
    return lambda *words: [int(row.split()[1]) for row in tfdig.json_lines("cat", *words)]
