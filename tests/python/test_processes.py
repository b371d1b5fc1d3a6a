"""Threads, forks, signals and the interpreter's exit."""

import signal
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest

FORK = """
def in_child(work):
    if (child := os.fork()) == 0:
        signal.alarm(60)
        try:
            print(work(), flush=True)
        except tfdig.Error as error:
            print(error.cause, flush=True)
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
"""
PRELUDE = f"import gzip, io, os, signal, sys, threading, time, tfdig\n{FORK}"


def test_forks_amid_reading(run_python, numbered):
    code = """
dataset = tfdig.open(sys.argv[1])
def read():
    while True:
        list(tfdig.open(sys.argv[1]).batches(64)), dataset[3]
threading.Thread(target=read, daemon=True).start()
for _ in range(30):
    in_child(lambda: (int(dataset[7]["id"][0]), len(list(dataset))))
"""
    assert run_python(PRELUDE + code, numbered).splitlines() == ["(1007, 1000)"] * 30


def test_a_fork_amid_endless_work_gets_an_error(run_python, numbered):
    code = """
reading, _ = os.pipe()
threading.Thread(target=tfdig.show, args=[f"/dev/fd/{reading}"], daemon=True).start()
time.sleep(1)
in_child(lambda: tfdig.open(sys.argv[1]))
"""
    assert "'spawn'" in run_python(PRELUDE + code, numbered)


def test_file_objects_after_a_fork(run_python, numbered):
    code = """
tfdig.write_tfrecord("big", [{"id": i, "text": b"x" * 1000} for i in range(1000)])
with gzip.open("big.gz", "wb") as out:
    out.write(open("big", "rb").read())
file = open("big", "rb")
for source in (file, io.BytesIO(file.read()), gzip.open("big.gz")):
    dataset = tfdig.open(source)
    position = os.lseek(file.fileno(), 0, os.SEEK_CUR)
    in_child(lambda: int(dataset[500]["id"][0]))
    assert os.lseek(file.fileno(), 0, os.SEEK_CUR) == position
"""
    plain, in_memory, wrapped = run_python(PRELUDE + code, cwd=numbered.parent).splitlines()
    assert (plain, in_memory) == ("500", "500") and "after a fork" in wrapped


@pytest.mark.parametrize(
    "work",
    [
        "list(tfdig.open(sys.argv[1]).batches(64))",
        "list(tfdig.open(io.BytesIO(open(sys.argv[1], 'rb').read())))",
        "tfdig.convert(sys.argv[1], sys.argv[1] + '.jsonl', force=True)",
        "tfdig.write_tfrecord(io.BytesIO(), ({'i': i} for i in range(1000)))",
    ],
)
def test_exit_amid_a_daemon_threads_work(run_python, numbered, work):
    code = f"""
def work():
    while True:
        {work}
threading.Thread(target=work, daemon=True).start()
time.sleep(0.3)
"""
    for _ in range(5):
        run_python(PRELUDE + code, numbered)
        assert not list(numbered.parent.glob(".tfdig-*"))


def test_sigterm_leaves_nothing(tmp_path):
    code = """
import pyarrow as pa
batch = pa.record_batch({"i": range(1000)})
def batches():
    while not os.listdir("."):
        yield batch
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(60)
tfdig.write_snapshot("out", pa.RecordBatchReader.from_batches(batch.schema, batches()))
"""
    done = subprocess.run([sys.executable, "-c", PRELUDE + code], cwd=tmp_path, check=False)
    assert (done.returncode, list(tmp_path.iterdir())) == (-signal.SIGTERM, [])


def test_an_opened_file_stays_what_it_was(td, numbered, tmp_path):
    td.save_checkpoint(tmp_path / "m", {"old": np.zeros(2)})
    opened = td.open(tmp_path / "m")
    td.save_checkpoint(tmp_path / "m", {"new": np.ones(3)}, force=True)
    assert [row["name"] for row in td.open(tmp_path / "m").ls()] == ["new"]
    for ask in (lambda: opened["old"], opened.verify):
        with pytest.raises(td.ReadWriteError, match="changed since"):
            ask()

    records = td.open(numbered)
    content = numbered.read_bytes()
    with numbered.open("ab") as out:
        out.write(content)
    assert records.show()["records"] == len(list(records)) == 1000
    numbered.write_bytes(content[len(content) // 2 :] * 5)
    with pytest.raises(td.ReadWriteError, match="changed since"):
        list(records)


def test_picks_cross_files_in_any_order_and_notice_a_change(td, tmp_path):
    rows = [b"%03d" % i for i in range(300)]
    paths = [tmp_path / f"part-0000{k}-of-00003.tfrecord" for k in range(3)]
    for k, path in enumerate(paths):
        td.write_tfrecord(path, rows[100 * k : 100 * k + 100])
    records = td.open(tmp_path, record_type="bytes")
    picks = [299, 7, 7, 101, 99, 100, 0, 200, 199, 8] * 50
    assert records[picks] == [rows[i] for i in picks]

    # Sound records of the same sizes, which only the check of the file can tell from the old.
    paths[1].write_bytes(paths[0].read_bytes())
    with pytest.raises(td.ReadWriteError, match="changed since"):
        records[[5, 150, 120]]


def test_numbers_stay_numbers_beside_text(td):
    table = pa.table(td.Table([{"value": "adam"}, {"value": 12.0}, {"value": "NaN"}]))
    assert table["value"].type == pa.float64()
    assert table["value_text"].to_pylist() == ["adam", None, None]
