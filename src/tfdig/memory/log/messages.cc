#include "tfdig/memory/log/messages.h"

namespace tfdig::memory {
namespace {

// A message is seen only near a clue (clues.cc), so a new failure or warning must contain one.
// clang-format off
constexpr MessageForm kForms[] = {
    // TensorFlow's exceptions, and the list of report_tensor_allocations_upon_oom.
    {Role::kError, "OOM when allocating tensor with shape [<dims>| and type <dtype>| on <device> by allocator <allocator>"},
    {Role::kError, "OOM when allocating temporary tensor with shape [<dims>| and type <dtype>"},
    {Role::kError, "OOM when allocating tensor of shape [<dims>| and type <dtype>"},
    {Role::kError, "Failed copying input tensor from <word> to <device> in order to run <op>: Dst tensor is not initialized", Origin::kCopy},
    {Role::kError, "Dst tensor is not initialized", Origin::kCopy},
    {Role::kCommonError, "failed to allocate memory"},
    {Role::kRequester, "[[{{node <op>}}"},
    {Role::kRequester, "[[node <op>| (defined at <source>)"},
    {Role::kRequester, "[[Node: <op>"},
    {Role::kRequester, "[Op:<op>]"},
    {Role::kList, "Current usage from device: <device>, allocator: <allocator>"},
    {Role::kHolder, "<size> from <op>"},
    {Role::kLimit, "Created device <device> with <mebibytes> MB memory"},
    {Role::kLimit, "Created TensorFlow device (<device> with <mebibytes> MB memory"},
    {Role::kLargeRequest, "Allocation of <request> exceeds <word> of| free| system memory", Origin::kSystem},

    // XLA's runtime.
    {Role::kError, "Out of memory while trying to allocate <request>| with allocator <allocator>"},
    {Role::kError, "Failed to allocate request for <request>"},
    {Role::kError, "Out of memory allocating <request>", Origin::kSystem},
    {Role::kError, "BufferAssignment OOM Debugging"},
    {Role::kRequester, "[executable_name='<op>'"},
    {Role::kLimit, "XLA backend allocating <limit> on device <ordinal> for BFCAllocator"},
    {Role::kLimit, "XLA backend will use up to <limit> on device <ordinal> for BFCAllocator"},
    {Role::kPlan, "BufferAssignment stats:"},
    {Role::kDetail, "parameter allocation: <arguments>"},
    {Role::kDetail, "constant allocation: <constants>"},
    {Role::kDetail, "maybe_live_out allocation: <outputs>"},
    {Role::kDetail, "preallocated temp allocation: <temporaries>"},
    {Role::kDetail, "total allocation: <total>"},
    {Role::kList, "Peak buffers:"},
    {Role::kBuffer, "Size: <size>"},
    {Role::kBufferDetail, "op_name=\"<quoted_op>\""},
    {Role::kBufferDetail, "source_file=\"<file>\"| source_line=<line>"},
    {Role::kBufferDetail, "Shape: <layout>"},
    {Role::kBufferDetail, "Entry Parameter Subshape: <argument_layout>"},
    {Role::kBufferDetail, "Unpadded size: <unpadded>"},

    // XLA's compiler, and its memory-usage-report.txt.
    {Role::kEstimate, "Can't reduce memory use below <budget> by rematerialization; only reduced to <estimate>"},
    {Role::kEstimate, "Can't reduce memory use below -~by rematerialization; only reduced to <estimate>"},
    {Role::kEstimate, "The byte size of input/output arguments (<estimate>) exceeds the base limit (<budget>)"},
    {Role::kPlan, "Total bytes used: <total>"},
    {Role::kPlan, "(color=0) ~Total bytes: <total>"},
    {Role::kBuffer, "%); <size>; <word>; <word>; <layout>"},

    // TPUs.
    {Role::kError, "Ran out of memory in memory space <space>|. Used <total> of <limit>| <word>. Exceeded <word> capacity by <excess>| while allocating on stack for <op>", Origin::kTpuCompiler},
    {Role::kError, "Ran out of memory on HBM, the total memory required for HLO temporaries (<temporaries>) exceeds available HBM (<limit>)", Origin::kTpuCompiler},
    {Role::kError, "TPU TensorCore Hbm usage: <total>, SparseCore Hbm usage <more>, exceeding available bytes: <limit>", Origin::kTpuCompiler},
    {Role::kDetail, "Scoped allocation with size <total> and limit <limit>"},
    {Role::kDetail, "program <temporaries>", Origin::kTpuCompiler},
    {Role::kDetail, "arguments <arguments>", Origin::kTpuCompiler},
    {Role::kList, "Largest program allocations in"},
    {Role::kError, "Attempting to allocate <request>. That was not possible|. There are <free> free", Origin::kTpuRuntime},
    {Role::kError, "Attempting to reserve <request> at the bottom of memory. That was not possible|. There are <free> free", Origin::kTpuRuntime},

    // The cuda_async allocator. Its "Limit:" and "InUse:" are those of a BFC report.
    {Role::kError, "<allocator> cuMemAllocAsync failed to allocate <request>: ~CUDA_ERROR_OUT_OF_MEMORY|: out of memory", Origin::kAsyncPool},
    {Role::kDetail, "Free memory/Total memory: <free>/<capacity>"},

    // Outside the pool.
    {Role::kRefusal, "failed to allocate <request> from device: ~CUDA_ERROR_OUT_OF_MEMORY|: out of memory", Origin::kDriver},
    {Role::kRefusal, "Failed to allocate device memory of <request>: ~CUDA_ERROR_OUT_OF_MEMORY|: out of memory", Origin::kDriver},
    {Role::kRefusal, "failed to alloc <request> unified memory; ~CUDA_ERROR_OUT_OF_MEMORY|: out of memory", Origin::kSystem},
    {Role::kRefusal, "failed to alloc <request> on host: ~CUDA_ERROR_OUT_OF_MEMORY|: out of memory", Origin::kSystem},
    {Role::kRefusal, "could not allocate pinned host memory of size: <request>", Origin::kSystem},
    {Role::kError, "cuDevicePrimaryCtxRetain: ~CUDA_ERROR_OUT_OF_MEMORY|: out of memory|; total memory reported: <capacity>", Origin::kDriver},
    {Role::kError, "CUDA runtime implicit initialization on <device> failed. Status: out of memory", Origin::kDriver},
    {Role::kError, "cudaSetDevice() on <device> failed. Status: out of memory", Origin::kDriver},
    {Role::kError, "load in-memory CUBIN~CUDA_ERROR_OUT_OF_MEMORY|: out of memory", Origin::kOutsidePool},
    {Role::kError, "load PTX text as a module~CUDA_ERROR_OUT_OF_MEMORY|: out of memory", Origin::kOutsidePool},
    {Role::kError, "instantiate CUDA graph~CUDA_ERROR_OUT_OF_MEMORY|: out of memory", Origin::kOutsidePool},
    {Role::kError, "allocate CUDA stream~CUDA_ERROR_OUT_OF_MEMORY|: out of memory", Origin::kOutsidePool},
    {Role::kSuspect, "CUDA_ERROR_OUT_OF_MEMORY|: out of memory", Origin::kDriver},
    {Role::kError, "CUDNN_STATUS_ALLOC_FAILED", Origin::kOutsidePool},
    {Role::kError, "CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED", Origin::kOutsidePool},
    {Role::kError, "CUBLAS_STATUS_ALLOC_FAILED", Origin::kOutsidePool},
    {Role::kSuspect, "create cudnn handle: CUDNN_STATUS_INTERNAL_ERROR", Origin::kOutsidePool},
    {Role::kSuspect, "create cudnn handle: CUDNN_STATUS_NOT_INITIALIZED", Origin::kOutsidePool},
    {Role::kSuspect, "create cublas handle: CUBLAS_STATUS_NOT_INITIALIZED", Origin::kOutsidePool},
    {Role::kDetail, "Memory usage: <free> free, <capacity> total"},

    // What forbids an all-clear, although it explains nothing.
    {Role::kSuspect, "RESOURCE_EXHAUSTED"},
    {Role::kSuspect, "ResourceExhausted"},
    {Role::kSuspect, "Resource exhausted"},
    {Role::kSuspect, "OOM when allocating"},
    {Role::kSuspect, "out of memory"},
    {Role::kSuspect, "Out of memory"},
    {Role::kSuspect, "Out Of Memory"},
    {Role::kSuspect, "OUT_OF_MEMORY"},
    {Role::kSuspect, "MemoryError"},
    {Role::kSuspect, "std::bad_alloc"},
    {Role::kSuspect, "OOMKilled"},
    {Role::kSuspect, "oom-kill"},
};
// clang-format on

}  // namespace

std::span<const MessageForm> MessageForms() { return kForms; }

}  // namespace tfdig::memory
