"""The data source, on executors in processes of their own."""

import os
import sys

import numpy as np
import pyarrow as pa
import pytest

pytestmark = pytest.mark.extended


@pytest.fixture(scope="module")
def spark(td, tmp_path_factory):
    import pyspark
    import tfdig.spark
    from pyspark.sql import SparkSession

    # A local cluster starts its executors from SPARK_HOME, and works in a folder there.
    home = tmp_path_factory.mktemp("spark")
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(os.path.join(pyspark.__path__[0], name))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        # These jobs are over before an optimizing compiler would pay.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        settings = {
            "spark.master": "local-cluster[2,1,1024]",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.task.maxFailures": "2",
            "spark.sql.warehouse.dir": str(home / "warehouse"),
            "spark.sql.execution.arrow.maxRecordsPerBatch": "50",
            "spark.executorEnv.PYTHONPATH": os.environ["PYTHONPATH"],
        }
        session = SparkSession.builder.config(map=settings).getOrCreate()
        tfdig.spark.register(session)
        yield session
        session.stop()


def save(frame, path, mode="append", **options):
    frame.write.format("tfdig").mode(mode).options(**options).save(str(path))


def test_a_task_fails_once_and_no_row_is_lost_or_doubled(td, tf, spark, numbered, tmp_path):
    marker = str(tmp_path / "failed")

    def fail_once(batches):
        from pyspark import TaskContext

        task = TaskContext.get()
        for number, batch in enumerate(batches):
            if (task.partitionId(), task.attemptNumber(), number) == (1, 0, 3):
                open(marker, "x").close()
                raise RuntimeError("this task fails once, after some of its rows")
            for start in range(0, batch.num_rows, 50):
                yield batch.slice(start, 50)

    size = numbered.stat().st_size // 3
    reader = spark.read.format("tfdig").option("split_size", size).schema("id long, text string")
    frame = reader.load(str(numbered))
    save(frame.mapInArrow(fail_once, frame.schema), tmp_path / "out")
    files = sorted(map(str, (tmp_path / "out").iterdir()))
    assert len(files) == len(td.open(numbered).splits(size)) >= 3
    written = [tf.train.Example.FromString(r.numpy()) for r in tf.data.TFRecordDataset(files)]
    assert [e.features.feature["id"].int64_list.value[0] for e in written] == [*range(1000, 2000)]
    assert td.diff(numbered, tmp_path / "out", values=True)["equal"]
    assert sorted(os.listdir(tmp_path)) == ["failed", numbered.name, "out"]


def test_a_snapshots_schema_is_inferred(td, spark, tmp_path):
    def element(i):
        sparse = td.Sparse(np.array([[i]]), np.float16([i]), np.array([9]))
        return {"big": np.uint64(2**63 + i), "image": np.full((2, 1), i, np.uint8), "s": sparse}

    td.write_snapshot(tmp_path / "saved", map(element, range(4)), shards=2)
    frame = spark.read.format("tfdig").load(str(tmp_path / "saved"))
    assert frame.dtypes[:2] == [("big", "decimal(20,0)"), ("image", "array<array<smallint>>")]
    rows = sorted((row.big, row.image, row.s["values"]) for row in frame.collect())
    assert rows == [(2**63 + i, [[i], [i]], [i]) for i in range(4)]


def test_a_write_is_whole_or_nothing(td, spark, tmp_path):
    def ids():
        return [int(record["id"][0]) for record in td.open(tmp_path / "out")]

    save(spark.range(0, 4, 1, 2), tmp_path / "out", compression="gzip")
    save(spark.range(4, 6, 1, 1), tmp_path / "out", compression="gzip")
    assert ids() == [0, 1, 2, 3, 4, 5]
    failing = spark.range(0, 4, 1, 2).selectExpr("if(id = 3, raise_error('no'), id) as id")
    with pytest.raises(Exception, match="USER_RAISED_EXCEPTION"):
        save(failing, tmp_path / "out", "overwrite")
    assert (ids(), os.listdir(tmp_path)) == ([0, 1, 2, 3, 4, 5], ["out"])


def test_a_given_schema_converts_only_what_is_exact(td):
    from tfdig._spark_types import conform

    batch = pa.record_batch({"one": [[], [7], None, [1]], "two": [[1, 0], [], [], [1]]})
    schema = pa.schema({"two": pa.list_(pa.bool_()), "one": pa.int8(), "absent": pa.string()})
    assert conform(batch, schema, "f").to_pydict() == {
        "two": [[True, False], [], [], [True]],
        "one": [None, 7, None, 1],
        "absent": [None] * 4,
    }
    for name, type_ in [("two", pa.int64()), ("one", pa.bool_())]:
        with pytest.raises(td.UnsupportedError, match=f"f: column '{name}'"):
            conform(batch, pa.schema({name: type_}), "f")


def test_the_manuals_job(spark, recipes, workshop):
    (recipe,) = [code for code in recipes if "spark" in code]
    exec(recipe, {})


def test_a_folder_keeps_its_schema_and_other_files(td, spark, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    save(spark.range(3), f"file:{tmp_path}", "overwrite")
    (tmp_path / "notes.txt").rename(tmp_path / "_notes.txt")
    with pytest.raises(Exception, match="another schema"):
        save(spark.range(3).selectExpr("cast(id as float) id"), tmp_path)
    save(spark.range(2), tmp_path)
    assert (len(td.open(tmp_path)), (tmp_path / "_notes.txt").read_text()) == (5, "mine")


def test_a_plain_save_and_a_decoded_folder(td, spark, fixtures, tmp_path):
    episodes = spark.read.format("tfdig").load(str(fixtures / "dataset/robot"))
    assert episodes.collect()[1]["steps/action"] == [[1, 0], [1, 0.5]]
    out = str(tmp_path / "out")
    spark.range(3).write.format("tfdig").save(out)
    with pytest.raises(Exception, match="already exists"):
        spark.range(5).write.format("tfdig").save(out)
    spark.range(5).write.format("tfdig").mode("ignore").save(out)
    assert (len(td.open(out)), os.listdir(tmp_path)) == (3, ["out"])
