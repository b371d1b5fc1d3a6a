"""Logs in the formats of TensorFlow, XLA and the TPU's runtime, with what each must give."""

MIB = 1 << 20
GIB = 1 << 30
GPU = "/job:localhost/replica:0/task:0/device:GPU:0"
CPU = GPU.replace("GPU", "CPU")
NO_MEMORY = "CUDA_ERROR_OUT_OF_MEMORY: out of memory"
TENSOR = (
    "ResourceExhaustedError: OOM when allocating tensor with shape[64,1024,1024] and type float"
)
HARMLESS = (
    "W bfc_allocator.cc:310] Allocator (GPU_0_bfc) ran out of memory trying to allocate 1.50GiB"
    " from the lower end with freed_by_count=0. The caller indicates that this is not a failure.\n"
)
REMATERIALIZED = (
    f"W hlo_rematerialization.cc:3005] Can't reduce memory use below 5.00GiB ({5 * GIB} bytes) by"
    f" rematerialization; only reduced to 9.00GiB ({9 * GIB} bytes), down from 9.50GiB originally\n"
)
PINNED = f"E cuda_driver.cc:794] failed to alloc {GIB} bytes on host: {NO_MEMORY}\n"


def xla(size):
    return f"RESOURCE_EXHAUSTED: Out of memory while trying to allocate {size} bytes.\n"


def refusal(size):
    asked = f"{size / GIB:.2f}G ({size} bytes)"
    return f"I cuda_driver.cc:739] failed to allocate {asked} from device: {NO_MEMORY}\n"


def cuda_async(request, in_use, free, limit=0, error=NO_MEMORY):
    source = "E gpu_cudamallocasync_allocator.cc:300]"
    return (
        f"{source} gpu_async_1 cuMemAllocAsync failed to allocate {request * GIB} bytes: {error}\n"
        f" Reported by CUDA: Free memory/Total memory: {free * GIB}/{16 * GIB}\n"
        f"{source} Stats: Limit:     {limit * GIB}\nInUse:     {in_use * GIB}\n"
        f"MaxInUse:   {in_use * GIB}\n"
    )


def tpu_buffer(request, free):
    return (
        "RESOURCE_EXHAUSTED: Error allocating device buffer: Attempting to allocate"
        f" {request}. That was not possible. There are {free} free.; (0x0x0_HBM0)\n"
    )


PEAK_BUFFERS = (
    xla(6 * GIB)
    + """BufferAssignment OOM Debugging.
BufferAssignment stats:
             parameter allocation:    2.00GiB
              constant allocation:        16B
        maybe_live_out allocation:    1.00GiB
     preallocated temp allocation:    6.00GiB
                 total allocation:    9.00GiB
Peak buffers:
\tBuffer 1:
\t\tSize: 4.00GiB
\t\tOperator: op_name="jit(f)/attend/dot[precision=None]" source_file="net.py" source_line=12
\t\tXLA Label: fusion
\t\tShape: f32[1024,1024,1024]
\t\t==========================

\tBuffer 2:
\t\tSize: 2.00GiB
\t\tEntry Parameter Subshape: bf16[32768,32768]
\t\t==========================
"""
)

TPU_PROGRAM = """RESOURCE_EXHAUSTED: XLA:TPU compile permanent error. Ran out of memory in memory \
space hbm. Used 20.00G of 16.00G hbm. Exceeded hbm capacity by 4.00G.

Total hbm usage >= 20.25G:
    reserved        256.00M
    program          18.00G
    arguments         2.00G

  Largest program allocations in hbm:

  1. Size: 16.00G
     Operator: op_name="jit(f)/points/sub" source_file="cloud.py" source_line=8
     Shape: f32[33554432,4]{1,0:T(8,128)}
     Unpadded size: 512.00M
     Allocation type: HLO temp
"""

HOLDERS = f"""{TENSOR} on {GPU} by allocator GPU_0_bfc
\t [[{{{{node tower/conv3}}}}]]
Current usage from device: {GPU}, allocator: GPU_0_bfc
  300.00MiB from tower/conv1
  200.00MiB from tower/conv2
  200.00MiB from tower/conv2
  Remaining 7 nodes with 1.00MiB
Current usage from device: {GPU}, allocator: gpu_host_bfc
  900.00MiB from input/batch
"""

USAGE_REPORT = f"""Total bytes used: {3 * GIB} (3.00GiB)

Allocations sorted by size:

cumulative_size; total_size - cumulative_size; allocation
----------------------------------------------------------
   2.00GiB( 67%);    1.00GiB; allocation 1: size 2.00GiB, preallocated-temp:

Allocations sorted by size with their values:
allocation 1: size 2.00GiB, preallocated-temp:
  cumulative_size;       size;       offset; used_by_n_values; shapes_list
  ------------------------------------------------------------
    2.00GiB(100%);    2.00GiB;            0;                2; f32[16384,32768], f32[8]
"""


def buffer(size, shape=None, op=None, source=None, unpadded=None):
    return dict(size_bytes=size, unpadded_bytes=unpadded, shape=shape, op=op, source=source)


# Each is the log, the verdict, other keys of the result, and words of the first advice.
LOGS = {
    "eager": (
        HARMLESS + "ResourceExhaustedError: failed to allocate memory [Op:AddV2]\n",
        "unknown",
        dict(op="AddV2", warnings=1, request_bytes=None),
        "smaller batch",
    ),
    "node": (
        f"{TENSOR} on {GPU} by allocator GPU_0_bfc\n\t [[node a/b (defined at m.py:3) ]]\n",
        "unknown",
        dict(op="a/b", request_bytes=256 * MIB, device="GPU:0", memory="gpu"),
        "If the limit is below 256",
    ),
    "constant": (
        "OOM when allocating tensor of shape [512,512] and type half\n",
        "unknown",
        dict(shape=[512, 512], dtype="float16", request_bytes=MIB // 2),
        "already full",
    ),
    "temporary": (
        "OOM when allocating temporary tensor with shape[7,9]\n [[Node: sum = Sum[T=DT_FLOAT]]]\n",
        "unknown",
        dict(shape=[7, 9], op="sum"),
        "not known",
    ),
    "copy": (
        f"InternalError: Failed copying input tensor from {CPU} to {GPU} in order to run"
        " _EagerConst: Dst tensor is not initialized.\n",
        "unknown",
        dict(op="_EagerConst", memory="gpu"),
        "feed batches",
    ),
    "holders": (
        HOLDERS,
        "unknown",
        dict(
            op="tower/conv3",
            buffers=[buffer(400 * MIB, op="tower/conv2"), buffer(300 * MIB, op="tower/conv1")],
        ),
        "tower/conv2",
    ),
    "announced limit": (
        f"I gpu_device.cc:2020] Created device {GPU} with 200 MB memory:  -> device: 0\n"
        f"{TENSOR} on {GPU} by allocator GPU_0_bfc\n",
        "request_exceeds_limit",
        dict(limit_bytes=200 * MIB),
        "Freeing memory cannot help",
    ),
    "host tensor": (
        f"{TENSOR} on {CPU} by allocator cpu\nHint: add report_tensor_allocations_upon_oom\n",
        "host_refused",
        dict(memory="host", allocator="cpu"),
        "less than 256",
    ),
    "host buffer": (
        f"RESOURCE_EXHAUSTED: Out of memory allocating {64 * GIB} bytes.\n",
        "host_refused",
        dict(memory="host", request_bytes=64 * GIB),
        "free -h",
    ),
    "host warning": (
        f"W cpu_allocator_impl.cc:83] Allocation of {GIB} exceeds 10% of free system memory.\n",
        "unknown",
        dict(memory="host", failures=0),
        "Killed",
    ),
    "peak buffers": (
        PEAK_BUFFERS,
        "unknown",
        dict(
            buffers=[
                buffer(4 * GIB, "f32[1024,1024,1024]", "jit(f)/attend/dot", "net.py:12"),
                buffer(2 * GIB, "bf16[32768,32768]", "(an argument)"),
            ]
        ),
        "net.py:12",
    ),
    "estimate": (REMATERIALIZED, "unknown", dict(failures=0), "If the run went on"),
    "over budget": (REMATERIALIZED + xla(8 * GIB), "program_exceeds_limit", {}, "smaller batch"),
    "another program": (REMATERIALIZED + xla(MIB), "unknown", dict(program=None), "already full"),
    "usage report": (
        USAGE_REPORT,
        "unknown",
        dict(failures=0, buffers=[buffer(2 * GIB, "f32[16384,32768]")]),
        "f32[16384,32768]",
    ),
    "tpu program": (
        TPU_PROGRAM,
        "program_exceeds_limit",
        dict(
            memory="tpu",
            limit_bytes=16 * GIB,
            buffers=[
                buffer(16 * GIB, "f32[33554432,4]", "jit(f)/points/sub", "cloud.py:8", 512 * MIB)
            ],
        ),
        "cloud.py:8",
    ),
    "tpu scratch": (
        "Ran out of memory in memory space vmem while allocating on stack for %k.1 = f32[8]."
        " Scoped allocation with size 40.00M and limit 32.00M exceeded scoped vmem limit.\n",
        "program_exceeds_limit",
        dict(limit_bytes=32 * MIB),
        "smaller blocks",
    ),
    "tpu full": (
        tpu_buffer("2.00G", "512.00M"),
        "exhausted",
        dict(device_free_bytes=512 * MIB),
        "jax.live_arrays",
    ),
    "tpu holes": (tpu_buffer("2.00G", "3.00G"), "fragmented", {}, "lasting arrays first"),
    "async huge": (cuda_async(20, 1, 14), "request_exceeds_limit", {}, "cannot help"),
    "async full": (
        cuda_async(4, 14, 1, limit=12) + xla(4 * GIB),
        "exhausted",
        dict(allocator="gpu_async_1", in_use_bytes=14 * GIB, limit_bytes=12 * GIB),
        "smaller batch",
    ),
    "async, older": (
        cuda_async(4, 14, 1).replace(" bytes:", ":"),
        "exhausted",
        {},
        "smaller batch",
    ),
    "async shared": (cuda_async(4, 2, 1), "device_refused", dict(limit_bytes=None), "nvidia-smi"),
    "refusals": (
        refusal(8 * GIB) + refusal(7 * GIB),
        "device_refused",
        dict(failures=0, driver_refusals=2),
        "nvidia-smi",
    ),
    "refused to the end": (
        refusal(2 * GIB) + refusal(GIB + MIB) + xla(GIB),
        "pool_could_not_grow",
        {},
        "nvidia-smi",
    ),
    "refused long before": (refusal(8 * GIB) + xla(GIB), "unknown", {}, "nvidia-smi"),
    "context": (
        f"failed call to cuDevicePrimaryCtxRetain: {NO_MEMORY}\n",
        "device_refused",
        {},
        "nvidia-smi",
    ),
    "kernels": (
        f"Failed to load in-memory CUBIN: {NO_MEMORY}\n",
        "no_room_outside_pool",
        {},
        "leave room",
    ),
    "driver": (f"a new call failed: {NO_MEMORY}\n", "device_refused", {}, "nvidia-smi"),
    "pinned": (PINNED, "host_refused", dict(failures=0, memory="host"), "main memory"),
    "pinned first": (PINNED + xla(MIB), "unknown", {}, "pinned"),
    "libraries": (
        "E cuda_blas.cc:226] failed to create cublas handle: CUBLAS_STATUS_ALLOC_FAILED\n"
        "E cuda_dnn.cc:336] Could not create cudnn handle: CUDNN_STATUS_ALLOC_FAILED\n",
        "no_room_outside_pool",
        {},
        "leave room",
    ),
    "library with room": (
        "E cuda_dnn.cc:439] Could not create cudnn handle: CUDNN_STATUS_INTERNAL_ERROR\n"
        f"E cuda_dnn.cc:443] Memory usage: {6 * GIB} bytes free, {24 * GIB} bytes total.\n",
        "unknown",
        dict(device_free_bytes=6 * GIB),
        "versions",
    ),
}
