#include "tfdig/graph/transfer.h"

#include <unordered_map>
#include <unordered_set>

#include "tfdig/base/strings.h"
#include "tfdig/graph/constants.h"
#include "tfdig/graph/nodes.h"
#include "tfdig/graph/verify/verify.h"

namespace tfdig::graph {
namespace {

using ItemsById = std::unordered_map<int, const TransferItem*>;

// `earlier` has the constants, and the nodes before this one.
std::vector<std::string> NodeFaults(const TransferItem& item, const ItemsById& earlier) {
  const tensorflow::GraphTransferNodeInfo& node = *item.node;
  std::vector<std::string> faults;
  const auto check_list = [&](const char* side, int entries, int listed, int counted) {
    if (entries != 1) {
      faults.push_back(fmt::format("node_{}_info has {} entries for it, not 1", side, entries));
    } else if (listed != counted) {
      faults.push_back(fmt::format("its {}_count is {}, but it has {}", side, counted, listed));
    }
  };
  check_list("input", item.input_entries, item.inputs->node_input_size(), node.input_count());
  check_list("output", item.output_entries, item.outputs->max_byte_size_size(),
             node.output_count());
  if (node.padding_id() < 0 || node.padding_id() > 3) {
    faults.push_back(fmt::format("its padding_id {} is not 0 to 3", node.padding_id()));
  }
  for (const int32_t size : item.outputs->max_byte_size()) {
    if (size < 0) faults.push_back(fmt::format("an output has the negative size {}", size));
  }
  for (const auto& input : item.inputs->node_input()) {
    const auto found = earlier.find(input.node_id());
    if (found == earlier.end()) {
      faults.push_back(
          fmt::format("it reads id {}, which is no constant and no earlier node", input.node_id()));
      continue;
    }
    const TransferItem& source = *found->second;
    const int ports = source.node != nullptr ? source.node->output_count() : 1;
    if (input.output_port() < 0 || input.output_port() >= ports) {
      faults.push_back(fmt::format("it reads port {} of {}, which has no such port",
                                   input.output_port(), source.place()));
    }
  }
  return faults;
}

}  // namespace

std::string TransferItem::place() const {
  return fmt::format("{} '{}'", node != nullptr ? "node" : "constant", name());
}

std::vector<TransferItem> ItemsOf(const tensorflow::GraphTransferInfo& transfer) {
  std::vector<TransferItem> items;
  for (const auto& constant : transfer.const_node_info()) items.push_back({nullptr, &constant});
  std::unordered_map<int, size_t> nodes;
  for (const auto& node : transfer.node_info()) {
    nodes.emplace(node.node_id(), items.size());
    items.push_back({&node});
  }
  for (const auto& inputs : transfer.node_input_info()) {
    const auto found = nodes.find(inputs.node_id());
    if (found != nodes.end() && items[found->second].input_entries++ == 0) {
      items[found->second].inputs = &inputs;
    }
  }
  for (const auto& outputs : transfer.node_output_info()) {
    const auto found = nodes.find(outputs.node_id());
    if (found != nodes.end() && items[found->second].output_entries++ == 0) {
      items[found->second].outputs = &outputs;
    }
  }
  return items;
}

void VerifyTransfer(const tensorflow::GraphTransferInfo& transfer, const std::string& file,
                    const OnDamage& on_damage) {
  const std::vector<TransferItem> items = ItemsOf(transfer);
  ItemsById by_id;
  std::unordered_map<std::string_view, const TransferItem*> by_name;
  for (const TransferItem& item : items) {
    const auto report = [&](const std::string& cause) { on_damage({file, item.place(), cause}); };
    if (item.node != nullptr) {
      for (const std::string& fault : NodeFaults(item, by_id)) report(fault);
    } else {
      Intact([&] { CheckTransferConstant(*item.constant); },
             [&](const Problem& problem) { report(problem.cause); });
    }
    if (const auto [other, is_new] = by_id.emplace(item.id(), &item); !is_new) {
      report(fmt::format("its id {} is also that of {}", item.id(), other->second->place()));
    }
    if (!by_name.emplace(item.name(), &item).second) report("the name is used twice");
  }

  const auto check_entries = [&](const char* list, const auto& entries) {
    for (const auto& entry : entries) {
      const auto found = by_id.find(entry.node_id());
      if (found != by_id.end()) continue;
      on_damage({file, list,
                 fmt::format("it has an entry for id {}, which does not exist", entry.node_id())});
    }
  };
  check_entries("node_input_info", transfer.node_input_info());
  check_entries("node_output_info", transfer.node_output_info());

  const auto check_ends = [&](const char* side, const auto& ends) {
    for (const auto& end : ends) {
      const std::string place = fmt::format("graph {} '{}'", side, end.name());
      const TensorName name = ParseTensorName(end.name());
      const auto found = by_name.find(name.node);
      const auto* node = found != by_name.end() ? found->second->node : nullptr;
      if (found == by_name.end() || name.port >= (node != nullptr ? node->output_count() : 1)) {
        on_damage({file, place, "there is no such node or port"});
      }
      for (const int64_t size : end.shape()) {
        if (size < 0) on_damage({file, place, "its shape has a negative size"});
      }
    }
  };
  check_ends("input", transfer.graph_input_node_info());
  check_ends("output", transfer.graph_output_node_info());
}

}  // namespace tfdig::graph
