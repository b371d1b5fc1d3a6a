#include <gtest/gtest.h>

#include "tfdig/base/bytes.h"
#include "tfdig/graph.h"
#include "tfdig/testing/files.h"

namespace tfdig {
namespace {

TEST(GraphApi, FreezesAndLowersAMetaGraph) {
  const FrozenGraph frozen = Freeze(testing::Fixture("graph/gate.ckpt.meta"), {.outputs = {"y"}});
  EXPECT_EQ(frozen.inputs, (std::map<std::string, std::string>{{"x", "x:0"}}));
  EXPECT_EQ(frozen.outputs.at("y"), "y:0");

  const LoweredGraph lowered = Lower(frozen.graph, {.inputs = {{"x", {2, 3}}}, .outputs = {"y"}});
  EXPECT_TRUE(lowered.warnings.empty());
  ASSERT_EQ(lowered.transfer.const_node_info_size(), 2);
  const auto& gain = lowered.transfer.const_node_info(0);
  EXPECT_EQ(gain.name(), "gain");
  ASSERT_EQ(gain.data().size(), 3 * sizeof(float));
  EXPECT_EQ(Load<float>(gain.data().data() + 2 * sizeof(float)), 3.0F);
}

TEST(GraphApi, ErrorsHaveACode) {
  const auto code_of = [](const std::string& path, const FreezeOptions& options) {
    const auto error = testing::ErrorOf([&] { Freeze(testing::Fixture(path), options); });
    return error ? std::optional(error->code()) : std::nullopt;
  };
  EXPECT_EQ(code_of("graph/digits", {}), std::nullopt);
  EXPECT_EQ(code_of("graph/digits", {.signature = "count"}), ErrorCode::kUnsupported);
  EXPECT_EQ(code_of("graph/digits", {.tags = {"train"}}), ErrorCode::kNotFound);
  EXPECT_EQ(code_of("graph/absent", {}), ErrorCode::kNotFound);
}

}  // namespace
}  // namespace tfdig
