#include "tfdig/profile/read/programs.h"

#include <charconv>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/proto/wire.h"

namespace tfdig::profile {
namespace {

constexpr std::string_view kElementwiseOpcodes =
    "abs add and atan2 bitcast-convert cbrt ceil clamp compare complex convert cosine "
    "count-leading-zeros divide erf exponential exponential-minus-one floor imag is-finite log "
    "log-plus-one logistic maximum minimum multiply negate not or popcnt power real "
    "reduce-precision remainder round-nearest-afz round-nearest-even rsqrt select shift-left "
    "shift-right-arithmetic shift-right-logical sign sine sqrt subtract tan tanh xor";

std::string_view CategoryOfInstruction(std::string_view opcode, std::string_view fusion_kind) {
  if (opcode == "fusion") {
    if (fusion_kind == "kLoop") return "loop fusion";
    if (fusion_kind == "kInput") return "input fusion";
    if (fusion_kind == "kOutput") return "output fusion";
    if (fusion_kind == "kCustom") return "custom fusion";
  }
  if (HasWord("transpose copy reshape dynamic-reshape", opcode)) return "data formatting";
  return HasWord(kElementwiseOpcodes, opcode) ? "non-fusion elementwise" : opcode;
}

}  // namespace

Programs::Program* Programs::Named(std::string_view name) {
  const size_t open = name.rfind('(');
  if (open == std::string_view::npos || !name.ends_with(')')) return nullptr;
  uint64_t id = 0;
  if (std::from_chars(name.data() + open + 1, &name.back(), id).ptr != &name.back()) return nullptr;
  Program& program = programs_[id];
  program.module = name.substr(0, open);
  return &program;
}

void Programs::AddName(std::string_view name) { Named(name); }

void Programs::AddStored(std::string_view plane) {
  for (Fields entries(plane); entries.Next(BytesField(4));) {
    const std::string_view metadata = TextOf(entries.Text(), 2);
    Program* program = Named(TextOf(metadata, 2));
    for (Fields stats(metadata); program != nullptr && stats.Next(BytesField(5));) {
      const std::string_view bytes = TextOf(stats.Text(), 6);
      if (program->unread.empty()) program->unread = bytes;
    }
  }
}

std::string Programs::NameOf(uint64_t id, std::string_view module) const {
  const auto found = programs_.find(id);
  if (module.empty() && found != programs_.end()) module = found->second.module;
  return fmt::format("{}({})", module, id);
}

Programs::Instruction Programs::Find(uint64_t id, std::string_view name) {
  const auto found = programs_.find(id);
  if (found == programs_.end()) return {};
  Program& program = found->second;
  const auto read = [&] {
    const std::string_view module = TextOf(std::exchange(program.unread, {}), 1);
    for (Fields computations(module); computations.Next(BytesField(3));) {
      for (Fields field(computations.Text()); field.Next(BytesField(2));) {
        const std::string_view op = field.Text();
        program.instructions[TextOf(op, 1)] = {
            TextOf(TextOf(op, 7), 2), CategoryOfInstruction(TextOf(op, 2), TextOf(op, 11))};
      }
    }
  };
  // To an XSpace these are opaque bytes, so what does not parse is no damage.
  if (!program.unread.empty()) Intact(read, [](const Problem& /*problem*/) {});
  const auto instruction = program.instructions.find(name);
  return instruction == program.instructions.end() ? Instruction() : instruction->second;
}

}  // namespace tfdig::profile
