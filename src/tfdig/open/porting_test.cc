#include "tfdig/porting.h"

#include <gtest/gtest.h>

#include <cstring>

#include "tfdig/open.h"
#include "tfdig/testing/files.h"

namespace tfdig {
namespace {

using Numbers = std::vector<float>;

// [[0, 1, 2], [3, 4, 5]]
TensorsPtr SmallGrid() {
  const Numbers values = {0, 1, 2, 3, 4, 5};
  const std::string bytes(reinterpret_cast<const char*>(values.data()), 4 * values.size());
  return FromMemory({{"a/b/grid", &DTypeOf("float32"), {2, 3}, Bytes::Own(bytes)}});
}

Numbers NumbersOf(const TensorsPtr& store, std::string_view name) {
  const std::string bytes = store->ReadBytes(store->Resolve(name));
  Numbers values(bytes.size() / sizeof(float));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

TEST(Porting, ViewsStackAndOwnTheirSources) {
  const Selection grid({"grid"});
  const TensorsPtr turned = RenameAll(Transpose(SmallGrid(), grid), "/", ".");
  EXPECT_EQ(NumbersOf(turned, "a.b.grid"), (Numbers{0, 3, 1, 4, 2, 5}));
  const TensorsPtr parts =
      SplitTensors(Reshape(turned, grid, {2, -1}), "grid", {"x", "y"}, 1, {1, -1});
  EXPECT_EQ(NumbersOf(parts, "a.b.y"), (Numbers{3, 1, 2, 5}));
  EXPECT_EQ(NumbersOf(JoinTensors(parts, {"y", "x"}, "both", -1), "a.b.both"),
            (Numbers{3, 1, 0, 2, 5, 4}));
  const TensorsPtr cast = Cast(parts, Selection({"x$"}), DTypeOf("float16"));
  EXPECT_EQ(cast->Resolve("a.b.x").dtype->name, "float16");
  EXPECT_EQ(cast->Resolve("a.b.y").dtype->name, "float32");
  EXPECT_TRUE(
      Compare(*ApplyRecipe(SmallGrid(), "transpose grid\nrename-all /=."), *turned).equal());
}

TEST(Porting, AnUnknownLayoutNeedsAWord) {
  EXPECT_THROW(ToTorchLayout(SmallGrid()), Error);
  EXPECT_EQ(NumbersOf(ToTorchLayout(SmallGrid(), {.as_is = {"grid"}}), "a.b.grid"),
            NumbersOf(SmallGrid(), "a/b/grid"));
  const TensorsPtr dense = ToTorchLayout(RenameAll(SmallGrid(), "grid", "kernel"));
  EXPECT_EQ(NumbersOf(dense, "a.b.weight"), (Numbers{0, 3, 1, 4, 2, 5}));
}

TEST(Porting, ACopyOfAModelTakesNewWeights) {
  const testing::TempFolder folder;
  const std::string source = testing::Fixture("graph/digits");
  const TensorsPtr own = File::Open(source).tensors();
  const TensorsPtr rounded = Cast(own, DTypeOf("bfloat16"));
  CopySavedModel(source, folder / "copy", {.weights = rounded});
  const File copy = File::Open(folder / "copy");
  EXPECT_TRUE(copy.Verify());
  EXPECT_FALSE(Compare(*copy.tensors(), *own).equal());
  EXPECT_TRUE(Compare(*copy.tensors(), *rounded, {.ignore_dtype = true}).equal());
}

TEST(Porting, TheLatestCheckpointIsWhatItsFolderMeans) {
  const testing::TempFolder folder;
  Write(*SmallGrid(), folder / "first");
  Write(*RenameAll(SmallGrid(), "/", "."), folder / "second");
  MarkLatest(folder / "second");
  EXPECT_EQ(File::Open(folder.path()).tensors()->List().front().name, "a.b.grid");
}

}  // namespace
}  // namespace tfdig
