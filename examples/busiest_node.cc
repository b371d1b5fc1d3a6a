// Reads a delimited stream of StepStats, and names the node that took longest in each step.
#include <tfdig/message.h>
#include <tfdig/messages/step_stats.pb.h>

#include <fstream>
#include <iomanip>
#include <iostream>

namespace {

const tensorflow::NodeExecStats& BusiestNode(const tensorflow::StepStats& step) {
  const auto* busiest = &tensorflow::NodeExecStats::default_instance();
  for (const auto& device : step.dev_stats()) {
    for (const auto& node : device.node_stats()) {
      if (node.all_end_rel_micros() > busiest->all_end_rel_micros()) busiest = &node;
    }
  }
  return *busiest;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: busiest_node STREAM\n";
    return 2;
  }
  try {
    std::ifstream in(argv[1], std::ios::binary);
    while (const auto step = tfdig::ReadDelimited<tensorflow::StepStats>(in)) {
      const tensorflow::NodeExecStats& node = BusiestNode(*step);
      std::cout << std::quoted(node.node_name()) << ' ' << node.all_end_rel_micros() << " us\n";
    }
  } catch (const tfdig::Error& error) {
    std::cerr << argv[1] << ": " << error.what() << '\n';
    return error.code() == tfdig::ErrorCode::kDamaged ? 1 : 2;
  }
}
