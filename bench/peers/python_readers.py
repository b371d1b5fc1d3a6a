"""One reader of TFRecord, in its own environment: `python_readers.py NAME FOLDER`.

It reads the folder once for each line of its input and then prints the number of records, so that
its start and its imports are not timed.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Callable
from pathlib import Path

PICKS = 20_000
Read = Callable[[], int]


def picks(count: int) -> list[int]:
    return random.Random(1).sample(range(count), PICKS)


def tfrecord(files: list[str]) -> Read:
    from tfrecord.reader import tfrecord_loader

    return lambda: sum(1 for _ in tfrecord_loader(files[0], None))


def tfr_reader(files: list[str]) -> Read:
    import atexit
    import tempfile

    from tfr_reader import TFRecordDatasetReader

    # It takes only this extension, and writes its index beside the data.
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    for number, file in enumerate(files):
        Path(folder.name, f"{number}.tfrecord").symlink_to(Path(file).resolve())
    dataset = TFRecordDatasetReader.build_index_from_dataset_dir(folder.name)
    numbers = picks(len(dataset))
    return lambda: sum(dataset[i]["label"].value is not None for i in numbers)


def main() -> None:
    name, folder = sys.argv[1:]
    replies, sys.stdout = sys.stdout, sys.stderr
    read = globals()[name.replace("-", "_")](sorted(map(str, Path(folder).iterdir())))
    for _ in sys.stdin:
        print(read(), file=replies, flush=True)


if __name__ == "__main__":
    main()
