// What to say of a compiled program, and of the buffers that an error lists.
#include "tfdig/base/sizes.h"
#include "tfdig/base/strings.h"
#include "tfdig/memory/advice.h"

namespace tfdig::memory {
namespace {

std::string OnLargestBuffer(const Buffer& buffer) {
  std::string text = fmt::format("Start with the largest buffer: {}", HumanBytes(buffer.bytes));
  if (!buffer.shape.empty()) text += " for " + buffer.shape;
  if (!buffer.op.empty()) text += ", from " + buffer.op;
  if (!buffer.source.empty()) text += " at " + buffer.source;
  return text + ".";
}

std::optional<std::string> OnPadding(const Heap& heap) {
  for (const Buffer& buffer : heap.buffers) {
    const bool matters = buffer.bytes >= heap.buffers.front().bytes / 4;
    if (!matters || !buffer.unpadded_bytes || *buffer.unpadded_bytes > buffer.bytes / 2) continue;
    return fmt::format(
        "Padding turns {} into {}{}. A TPU pads the last two dimensions in memory to multiples of "
        "8 and 128, so reshape to put large ones there.",
        HumanBytes(*buffer.unpadded_bytes), HumanBytes(buffer.bytes),
        buffer.shape.empty() ? "" : " for " + buffer.shape);
  }
  return std::nullopt;
}

std::string OnLargestPart(const Program& program) {
  const uint64_t arguments = BytesOf(program.arguments).value_or(0);
  const uint64_t outputs = BytesOf(program.outputs).value_or(0);
  if (!program.temporaries && arguments + outputs == 0) {
    return "Make the program smaller: use a smaller batch, recomputation (jax.checkpoint, "
           "tf.recompute_grad), bfloat16, or shard it over more devices.";
  }
  if (BytesOf(program.temporaries).value_or(0) >= arguments + outputs) {
    return "Temporaries take the most. Use a smaller batch, recomputation (jax.checkpoint, "
           "tf.recompute_grad), or work in pieces (jax.lax.map with batch_size).";
  }
  return "Arguments and results take the most. Let results reuse the arguments' memory "
         "(donate_argnums of jax.jit), use a smaller type, or shard them over more devices.";
}

}  // namespace

bool IsLastStraw(const Heap& heap) {
  constexpr uint64_t kSmallOnAnyCard = 64 * kMiB;
  const auto& size = heap.program.total ? heap.program.total : heap.request;
  return size && size->bytes < (heap.limit ? heap.limit->bytes / 4 : kSmallOnAnyCard);
}

std::string ProgramArithmetic(const Heap& heap) {
  const Program& program = heap.program;
  if (!program.total && program.estimate) {
    return fmt::format(
        "The compiler estimates {} against a budget of {}.{}", HumanBytes(program.estimate->bytes),
        HumanBytes(BytesOf(program.budget).value_or(0)),
        heap.request ? fmt::format(" The request of {} failed.", Spelled(heap.request)) : "");
  }
  const auto& need = program.total ? program.total : program.temporaries;
  if (!need) return "The message gives no total.";
  std::string text = fmt::format("The program needs {}{}", HumanBytes(need->bytes),
                                 program.total ? "" : " for temporaries alone");
  if (heap.limit) {
    const uint64_t limit = heap.limit->bytes;
    const bool is_stated = program.excess && !heap.limit->exact();
    const uint64_t over = is_stated ? program.excess->bytes : Excess(need->bytes, limit);
    text += over > 0 ? fmt::format(", which is {} over the limit of {}", HumanBytes(over),
                                   HumanBytes(limit))
                     : fmt::format(", of a limit of {}", HumanBytes(limit));
  }
  std::vector<std::string> parts;
  const auto add = [&](const std::optional<Amount>& part, std::string_view name) {
    if (part && part->bytes > 0)
      parts.push_back(fmt::format("{} {}", name, HumanBytes(part->bytes)));
  };
  add(program.arguments, "arguments");
  add(program.outputs, "results");
  if (program.total) add(program.temporaries, "temporaries");
  return text + (parts.empty() ? "." : fmt::format(" ({}).", Join(parts)));
}

std::vector<std::string> AdviseOnProgram(const Heap& heap) {
  const Program& program = heap.program;
  std::vector<std::string> advice;
  if (program.total && !heap.lacks_error && heap.origin == Origin::kPool && IsLastStraw(heap))
    return advice;
  if (!heap.buffers.empty()) advice.push_back(OnLargestBuffer(heap.buffers.front()));
  if (auto padding = OnPadding(heap)) advice.push_back(std::move(*padding));
  if (program.total || program.temporaries || program.estimate) {
    advice.push_back(OnLargestPart(program));
  }
  if (program.estimate && heap.buffers.empty()) {
    advice.push_back(fmt::format(
        "The compiler could not bring the program below {}. To see its buffers, run with "
        "XLA_FLAGS=--xla_dump_to=DIR and give tfdig its memory-usage-report.txt.",
        HumanBytes(program.estimate->bytes)));
  }
  return advice;
}

}  // namespace tfdig::memory
