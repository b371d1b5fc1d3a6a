// A GraphTransferInfo, with its parallel lists joined by id.
#pragma once

#include <string>
#include <vector>

#include "tfdig/messages/graph_transfer.pb.h"

namespace tfdig::graph {

// A node or a constant. It points into the message.
struct TransferItem {
  const tensorflow::GraphTransferNodeInfo* node = nullptr;
  const tensorflow::GraphTransferConstNodeInfo* constant = nullptr;
  // Of a node. They are empty messages if it has no such entry, and the first if it has several.
  const tensorflow::GraphTransferNodeInputInfo* inputs =
      &tensorflow::GraphTransferNodeInputInfo::default_instance();
  const tensorflow::GraphTransferNodeOutputInfo* outputs =
      &tensorflow::GraphTransferNodeOutputInfo::default_instance();
  int input_entries = 0;
  int output_entries = 0;

  int id() const { return node != nullptr ? node->node_id() : constant->node_id(); }
  const std::string& name() const { return node != nullptr ? node->name() : constant->name(); }
  // "node 'pool'" or "constant 'kernel'"
  std::string place() const;
};

// The constants and then the nodes, each in the order of the message.
std::vector<TransferItem> ItemsOf(const tensorflow::GraphTransferInfo& transfer);

}  // namespace tfdig::graph
