#include "tfdig/proto/encoding.h"

#include <gtest/gtest.h>

#include "tfdig/messages/step_stats.pb.h"
#include "tfdig/testing/files.h"

namespace tfdig {
namespace {

using namespace std::string_literals;

TEST(DetectEncoding, JudgesByTheOpening) {
  for (const std::string& text : {"node {"s, "\xef\xbb\xbfnode: <"s, "\r\n# note\r\nnode\r\n{"s,
                                  "\xff\xfen\0o\0d\0e\0:\0"s}) {
    EXPECT_EQ(DetectEncoding(text), Encoding::kText) << text;
    EXPECT_EQ(FirstFieldName(text), "node") << text;
  }
  EXPECT_EQ(DetectEncoding(" {}"), Encoding::kJson);
  EXPECT_EQ(DetectEncoding("{\n  \"devStats\": ["), Encoding::kJson);
  EXPECT_EQ(FirstFieldName("{\n  \"devStats\": ["), "dev_stats");
  EXPECT_EQ(FirstFieldName("graph_fingerprint: 'a'"), "graph_hash");
  EXPECT_EQ(DetectEncoding(""), Encoding::kBinary);
}

// Lengths such as '{', '#' and ':' make a binary message open like text.
TEST(DetectEncoding, NoLengthMakesBinaryLookLikeText) {
  for (size_t device = 0; device < 130; ++device) {
    for (size_t node = 0; node < 130; ++node) {
      tensorflow::StepStats step;
      step.add_dev_stats()->set_device(std::string(device, 'a'));
      step.mutable_dev_stats(0)->add_node_stats()->set_node_name(std::string(node, 'b'));
      ASSERT_EQ(DetectEncoding(SerializeBinary(step)), Encoding::kBinary) << device << ' ' << node;
    }
  }
}

// The fault is found by a second reader, which has to agree with protobuf's.
TEST(ParseBinary, PlacesEveryFaultOfAChangedByte) {
  tensorflow::StepStats step;
  tensorflow::NodeExecStats& node = *step.add_dev_stats()->add_node_stats();
  node.set_node_name("größe");
  node.set_all_start_micros(-1);
  node.mutable_memory_stats()->add_persistent_tensor_alloc_ids(300);
  (*step.mutable_dev_stats(0)->mutable_thread_names())[1] = "t";
  const std::string intact = SerializeBinary(step);
  int faults = 0;
  for (size_t at = 0; at < intact.size(); ++at) {
    for (int byte = 0; byte < 256; ++byte) {
      std::string bytes = intact;
      bytes[at] = static_cast<char>(byte);
      const auto error = testing::ErrorOf([&] { ParseBinary(bytes, step, "f"); });
      if (!error) continue;
      ++faults;
      ASSERT_NE(error->problem().place.find("offset"), std::string::npos) << at << ' ' << byte;
    }
  }
  EXPECT_GT(faults, 1000);
}

}  // namespace
}  // namespace tfdig
