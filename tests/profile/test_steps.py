"""Steps, the input verdict, the host's work, and what TPUs and GPUs add."""

import pytest

MICRO = 10**6


def marker(number, start, duration, name="train"):
    return name, start, duration, {"step_num": number, "_r": 1}


@pytest.fixture
def training(build_space, save):
    """Each step waits for input and then multiplies for 80 us. A restore comes first."""

    def make(wait, steps=4, name="run.pb"):
        main, pipeline = [("restore:RestoreV2", 0, 50)], []
        for i in range(steps):
            at = 100 + i * (wait + 80)
            main += [marker(10 + i, at, wait + 80), ("IteratorGetNextOp::DoCompute", at, wait)]
            main += [("Iterator::Root::Prefetch", at, wait), ("dense:MatMul", at + wait, 80)]
            pipeline += [("Iterator::Root::Prefetch::Map", at, wait)]
            pipeline += [("Iterator::Root::Prefetch::Map::Range", at, 1)]
        return save(build_space({"/host:CPU": {"main": main, "tf_data_x": pipeline}}), name)

    return make


@pytest.mark.parametrize(
    ("wait", "verdict"),
    [
        (4, "not_input_bound"),
        (5, "partly_input_bound"),
        (19, "partly_input_bound"),
        (20, "input_bound"),
    ],
)
def test_the_verdict(tfdig, training, wait, verdict):
    shown = tfdig.json("show", training(wait))
    assert (shown["steps"], shown["input_verdict"]) == (4, verdict)
    assert shown["input_share"] == pytest.approx(wait / (wait + 80))
    assert shown["slowest_input_stage"] == "Iterator::Root::Prefetch::Map"


def test_show_leads_with_the_arithmetic_and_names_the_wait(tfdig, training):
    path = training(120)
    text = tfdig("show", path).out
    assert text.startswith("Input-bound: 480 us waiting of 800 us in 4 steps is 60.0%")
    assert "busy" not in text
    gap = tfdig.json("show", path)["idle_gaps"][1]
    assert (gap["step"], gap["duration_us"], gap["host"][0]["kind"]) == (11, 120, "input")


def test_a_step_is_picked_by_its_number(tfdig, training):
    path = training(20)
    (row,) = tfdig.json("ls", path, "--by", "step", "--step", 12)
    assert (row["step"], row["duration_us"], row["input_wait_us"]) == (12, 100, 20)
    assert {r["name"]: r["count"] for r in tfdig.json("ls", path, "--step", 12)} == {
        "MatMul": 1,
        "Dataset": 3,
    }
    assert tfdig("cat", path, "--step", 12).out.count("events {") == 6
    assert "10, 11, 12, 13" in tfdig("ls", path, "--step", 0, exit=2).err
    assert "only for `ls`" in tfdig("stats", path, "--by", "step", exit=2).err


def test_no_verdict_without_steps(tfdig, build_space, save):
    events = [("FunctionRun", 0, 9, {"_r": 1}), ("IteratorGetNext:IteratorGetNext", 0, 9)]
    path = save(build_space({"/host:CPU": {"main": events}}))
    shown = tfdig.json("show", path)
    assert (shown["steps"], shown["marked_steps"], shown["input_verdict"]) == (1, 0, None)
    assert "step_num" in tfdig("ls", path, "--by", "step", exit=2).err


def test_hosts_share_their_steps_and_a_number_may_return(tfdig, build_space, save, tmp_path):
    for host, length in [("a", 10), ("b", 15)]:
        events = [marker(0, 0, length), marker(7, 2, 3), marker(0, 50, length, "test")]
        save(build_space({"/host:CPU": {"main": events}}), f"plugins/profile/r/{host}.xplane.pb")
    rows = tfdig.json("ls", tmp_path, "--by", "step")
    assert [(r["name"], r["step"], r["duration_us"]) for r in rows] == [
        ("train", 0, 15),
        ("test", 0, 15),
    ]


def test_diff_compares_per_step(tfdig, training):
    gate = ["--threshold", 20, "--slower"]
    five, ten = training(10, 5, "five.pb"), training(10, 10, "ten.pb")
    for pair in [(five, ten), (ten, five), (five, five)]:
        assert tfdig.json("diff", *pair)["equal"]
    slow = training(500, 3, "slow.pb")
    (change,) = tfdig.json("diff", five, slow, *gate, "--exclude", "Iterator", exit=1)["changes"]
    assert (change["name"], change["a_step_us"], change["b_step_us"]) == ("(step)", 90, 580)
    assert tfdig.json("diff", slow, five, *gate)["equal"]
    assert tfdig.json("diff", five, slow, *gate, "--select", "MatMul")["equal"]


def test_diff_of_series_of_other_lengths(tfdig, build_step, save):
    step = build_step(("a = Op()", 0, 10)).SerializeToString()
    framed = bytes([len(step)]) + step
    assert tfdig.json("diff", save(framed * 2, "a.pb"), save(framed * 5, "b.pb"))["equal"]


def test_a_gpus_breakdown_and_its_late_kernels(tfdig, build_space, save):
    def launch(at, number):
        return "cuLaunchKernel", at, 2, {"correlation_id": number}

    def kernel(name, at, length, number):
        return name, at, length, {"correlation_id": number}

    host = [
        marker(0, 0, 100),
        launch(0, 1),
        launch(2, 2),
        launch(4, 3),
        ("IteratorGetNext", 20, 30),
    ]
    host += [marker(1, 100, 10), launch(101, 4), ("gemm:gemm", 300, 0)]
    kernels = [kernel("gemm", 10, 20, 1), kernel("ncclAllReduce", 45, 15, 2)]
    kernels += [kernel("MemcpyH2D", 60, 5, 3), kernel("gemm", 120, 50, 4)]
    path = save(build_space({"/host:CPU": {"main": host}, "/device:GPU:0": {"Stream #1": kernels}}))
    first, second = tfdig.json("ls", path, "--by", "step")
    keys = ["device_compute", "input_wait", "collective", "launch", "host_to_device", "other"]
    assert [first[key + "_us"] for key in keys] == [20, 20, 10, 6, 5, 39]
    assert first["input_share"] == 0.25
    assert (second["duration_us"], second["device_compute_us"]) == (50, 50)
    assert [(r["name"], r["self_us"]) for r in tfdig.json("ls", path, "--step", 1)] == [
        ("gemm", 50)
    ]


def test_a_gpu_that_waits_before_its_first_kernel_is_input_bound(tfdig, build_space, save):
    link = {"correlation_id": 1}
    host = [marker(0, 0, 95), ("IteratorGetNext", 0, 90), ("cuLaunchKernel", 90, 1, link)]
    planes = {"/host:CPU": {"main": host}, "/device:GPU:0": {"Stream #1": [("gemm", 92, 10, link)]}}
    shown = tfdig.json("show", save(build_space(planes)))
    assert (shown["input_share"], shown["slowest_steps"][0]["duration_us"]) == (0.9, 10)


def test_a_launch_and_its_kernel_are_shown_apart(tfdig, build_space, save):
    planes = {
        "/host:CPU": {"main": [("a:MatMul", 0, 3), ("b:Shape", 3, 1)]},
        "/device:GPU:0": {"Stream #1": [("gemm", 5, 40, {"tf_op": "a:MatMul"})]},
    }
    path = save(build_space(planes))
    row = tfdig.json("ls", path)[0]
    assert [row[k] for k in ("accelerator_us", "accelerator_share", "host_us", "host_share")] == [
        40,
        1,
        3,
        0.75,
    ]
    text = tfdig("ls", path).out
    assert "40.0 us" in text and "43.0 us" not in text


def test_collectives_that_nothing_hides(tfdig, build_space, save):
    def gpu(compute):
        return {"Stream #1": [("gemm", 0, compute)], "Stream #2": [("ncclKernel", 20, 80)]}

    shown = tfdig.json(
        "show", save(build_space({"/device:GPU:0": gpu(30), "/device:GPU:1": gpu(90)}))
    )
    assert [tuple(row.values()) for row in shown["accelerators"]] == [
        ("/device:GPU:1", 90, 80, 10),
        ("/device:GPU:0", 30, 80, 70),
    ]
    assert (shown["slowest_device"], shown["exposed_collective_us"]) == ("/device:GPU:1", 40)


def test_a_tpus_clock_programs_scopes_and_steps(tfdig, build_space, save):
    def op(at, length, program, category, path):
        stats = {"device_offset_ps": at * MICRO, "device_duration_ps": length * MICRO}
        return (
            "fusion.1",
            at,
            999,
            stats | {"program_id": program, "hlo_category": category, "tf_op": path},
        )

    lines = {
        "Steps": [("0", 0, 80), ("1", 100, 30)],
        "XLA Modules": [("jit_train(11)", 0, 80), ("jit_eval(22)", 100, 30)],
        "XLA Ops": [
            op(0, 70, 11, "convolution fusion", "jit(train)/jvp(a/b)/dot:"),
            op(100, 20, 22, "loop fusion", "jit(eval)/norm/mul:"),
        ],
    }
    path = save(build_space({"/device:TPU:0": lines}))

    def rows(key, *flags):
        return [(r[key], r["self_us"]) for r in tfdig.json("ls", path, "--by", *flags)]

    assert rows("program", "node") == [("jit_train(11)", 70), ("jit_eval(22)", 20)]
    assert rows("name", "category") == [("convolution fusion", 70), ("loop fusion", 20)]
    assert rows("name", "scope", "--depth", 2) == [
        ("jit(train)/jvp(a/b)", 70),
        ("jit(eval)/norm", 20),
    ]
    assert rows("name", "op", "--step", 1) == [("fusion", 20)]
    assert [r["max"] for r in tfdig.json("stats", path, "--by", "node")] == [70, 20]
    steps = tfdig.json("ls", path, "--by", "step")
    assert [(r["duration_us"], r["device_compute_us"]) for r in steps] == [(80, 70), (30, 20)]


def test_each_tpu_chip_has_its_memory(tfdig, build_space, save):
    def change(at, chip, address, size, level):
        stats = {
            "index_on_host": chip,
            "addr": address,
            "bytes_allocated": level,
            "bytes_reserved": 5000,
        }
        if size:
            return "MemoryAllocation", at, 0, stats | {"allocation_bytes": size}
        return "MemoryDeallocation", at, 0, stats

    events = [change(1, 0, 64, 1024, 1024), change(2, 1, 64, 256, 256), change(3, 0, 64, 0, 0)]
    events += [change(4, 0, 4096, 512, 512)]
    path = save(build_space({"/host:CPU": {"main": events}}))
    peaks = tfdig.json("show", path)["allocators"]
    assert [(p["name"], p["peak_bytes"], p["reserved_bytes"]) for p in peaks] == [
        ("0", 6024, 5000),
        ("1", 5256, 5000),
    ]
    assert "reserved" in tfdig("replay", path, "--limit", 1024).out
    assert "trace fits" in tfdig("replay", path, "--limit", 1024, "--allocator", 0).out
    assert "trace fits" in tfdig("replay", path, "--limit", 256, "--allocator", 1).out
    assert "does not fit" in tfdig("replay", path, "--limit", 256, "--allocator", 0).out


def test_what_the_host_did(tfdig, build_space, save):
    main = [("$train.py:1 main", 0, 200), marker(3, 1, 150), ("a:Op", 2, 8), ("load", 10, 30)]
    main += [("$time sleep", 11, 28), ("b:Op", 40, 10), ("call", 50, 90), ("call", 51, 88)]
    main += [("backend_compile", 55, 80), ("EagerLocalExecute: Tanh", 140, 5), ("c:Op", 140, 1)]
    path = save(build_space({"/host:CPU": {"main": main}}))
    gaps = [
        [tuple(work.values()) for work in gap["host"]]
        for gap in tfdig.json("show", path)["idle_gaps"]
    ]
    assert gaps == [
        [("backend_compile", "compile", 80), ("call", "event", 90)],
        [("load", "event", 30), ("time sleep", "python", 28)],
    ]
    rows = {
        r["name"]: (r["kind"], r["total_us"], r["self_us"])
        for r in tfdig.json("ls", path, "--by", "host")
    }
    assert rows["Tanh"] == ("eager op", 5, 4)
    assert rows["call"] == ("event", 90, 10)
    assert rows["train.py:1 main"] == ("python", 200, 50)


def test_the_report_draws_each_step(tfdig, training, tmp_path):
    tfdig("report", training(120), "-o", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "Input-bound" in page and page.count("\ninput wait\t120 us, ") == 4
