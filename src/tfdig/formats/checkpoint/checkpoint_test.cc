#include "tfdig/checkpoint.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "tfdig/formats/checkpoint/checkpoint.h"
#include "tfdig/formats/checkpoint/writer.h"
#include "tfdig/tensor/boxes.h"
#include "tfdig/tensor/slices.h"
#include "tfdig/tensor/views/edited_store.h"
#include "tfdig/testing/files.h"

namespace tfdig::checkpoint {
namespace {

using namespace std::string_literals;
using testing::MessageOf;
using Random = std::mt19937_64;

int64_t Between(Random& random, int64_t low, int64_t high) {
  return low + static_cast<int64_t>(random() % (high - low + 1));
}

// Cuts one piece after another along any axis, so the result need not be a grid.
std::vector<Region> RandomSlicing(Random& random, const Shape& shape) {
  std::vector<Region> pieces = {Region::Whole(shape)};
  for (int64_t cuts = Between(random, 0, 7); cuts > 0; --cuts) {
    Region& piece = pieces[random() % pieces.size()];
    const size_t axis = random() % shape.size();
    if (piece.shape[axis] < 2) continue;
    Region rest = piece;
    piece.shape[axis] = Between(random, 1, piece.shape[axis] - 1);
    rest.offset[axis] += piece.shape[axis];
    rest.shape[axis] -= piece.shape[axis];
    pieces.push_back(rest);
  }
  return pieces.size() == 1 ? std::vector<Region>() : pieces;
}

// One tensor whose values follow from their positions, read the slow and obvious way.
class Numbered final : public TensorStore {
 public:
  explicit Numbered(TensorInfo tensor) : tensors_{std::move(tensor)} {}

  const std::string& path() const override { return tensors_[0].name; }
  const std::vector<TensorInfo>& List() const override { return tensors_; }
  StreamPtr Read(const TensorInfo& tensor, const Region& region) const override {
    std::string bytes;
    Shape at = region.offset;
    const Region whole = Region::Whole(tensor.shape);
    for (uint64_t left = ElementCount(region.shape); left > 0; --left) {
      const uint64_t value[2] = {FlatIndex(whole, at) * 0x9e3779b97f4a7c15 >> 7, 7};
      bytes.append(reinterpret_cast<const char*>(value), tensor.dtype->width);
      if (!tensor.dtype->is_fixed_width())
        AppendCanonicalString(bytes, std::to_string(value[0]).substr(0, value[0] % 9));
      for (size_t axis = at.size();
           axis-- > 0 && ++at[axis] == region.offset[axis] + region.shape[axis];)
        at[axis] = region.offset[axis];
    }
    return StreamOf(Bytes::Own(std::move(bytes)));
  }

 private:
  std::vector<TensorInfo> tensors_;
};

std::string ValuesOf(const TensorStore& store, const Region& region) {
  return std::string(ReadToEnd(*store.Read(store.List()[0], region), "it").view);
}

void ExpectReslicingKeepsValues(Random& random, std::string_view dtype, const Shape& shape) {
  const testing::TempFolder folder;
  const Numbered original({"w", &DTypeOf(dtype), shape, RandomSlicing(random, shape)});
  Writer().write(original, folder / "a", {.shards = Between(random, 1, 3)});
  const auto a = OpenStore(LocalFileSystem(), folder / "a");
  std::vector<Edit> edits = Unedited(*a);
  edits[0].result.slices = RandomSlicing(random, shape);
  Writer().write(EditedStore({a.get()}, edits), folder / "b", {.shards = Between(random, 1, 3)});

  const auto b = OpenStore(LocalFileSystem(), folder / "b");
  ASSERT_EQ(b->List()[0].slices.size(), edits[0].result.slices.size());
  std::vector<Region> regions = RandomSlicing(random, shape);
  regions.push_back(Region::Whole(shape));
  for (const Region& region : regions) {
    ASSERT_TRUE(ValuesOf(*b, region) == ValuesOf(original, region))
        << dtype << ShapeText(shape) << region.ToString();
  }
}

TEST(Slicing, AnySlicingGoesToAnyOther) {
  Random random(1);
  for (int trial = 0; trial < 400; ++trial) {
    Shape shape(Between(random, 1, 4));
    for (int64_t& size : shape) size = Between(random, 1, 7);
    const char* dtypes[] = {"uint8", "float16", "float32", "int64", "complex128", "string"};
    ExpectReslicingKeepsValues(random, dtypes[trial % 6], shape);
  }
}

TEST(Slicing, AlsoAcrossTheEndsOfChunks) {
  Random random(2);
  for (const Shape& shape : {Shape{700'001}, Shape{3, 300'007}, Shape{1'201, 601},
                             Shape{5, 401, 353}, Shape{240'011, 3}}) {
    ExpectReslicingKeepsValues(random, "complex128", shape);
  }
}

TEST(Slicing, PartsCutToFitTileAndFit) {
  const Region region{{1, 0, 2}, {3, 5, 7}};
  for (uint64_t most = 1; most <= 106; ++most) {
    const std::vector<Region> parts = CutToFit(region, most);
    CheckTiling(parts, region);
    for (const Region& part : parts) ASSERT_LE(ElementCount(part.shape), most);
  }
}

TEST(Slicing, KeysSpellNumbersOfEveryLength) {
  tensorflow::TensorSliceProto slice;
  SetSlice({{64, int64_t{1} << 35}, {8192, INT64_MAX}}, slice);
  slice.add_extent();
  const std::string key = SliceKey("a\0\xff"s, slice);
  EXPECT_EQ(
      key,
      "\0a\0\xff\xff\0\0\1\1\3\xc0\x40\xe0\x20\0\xfc\x08\0\0\0\0\xff\xc0\x7f\xff\xff\xff\xff\xff\xff\xff\x80\x7f"s);
  EXPECT_EQ(NameInSliceKey(key), "a\0\xff"s);
}

tensorflow::SaveSliceInfoDef Columns(int64_t first, int64_t count) {
  return SliceInfoOf({"w", nullptr, {2, 3}}, {{0, first}, {2, count}});
}

TEST(PublicApi, WritesSlicesAndReadsOthers) {
  const testing::TempFolder folder;
  CheckpointWriter writer(folder / "c");
  const std::vector<float> left = {0, 3}, right = {1, 2, 4, 5};
  const std::vector<std::string> words = {"a", ""};
  writer.WriteSlice(Columns(1, 2), tensorflow::DT_FLOAT, std::as_bytes(std::span(right)));
  writer.WriteSlice(Columns(0, 1), tensorflow::DT_FLOAT, std::as_bytes(std::span(left)));
  writer.WriteStrings("words", {2}, words);
  writer.Commit();

  const CheckpointReader reader(folder.path());
  ASSERT_EQ(reader.Find("w").slices.size(), 2U);
  EXPECT_EQ(reader.Find("w").slices[1].var_offset(1), 1);
  std::vector<float> part(4);
  reader.ReadSlice(Columns(0, 2), std::as_writable_bytes(std::span(part)));
  EXPECT_EQ(part, (std::vector<float>{0, 1, 3, 4}));
  EXPECT_EQ(reader.ReadStrings("words"), words);
  EXPECT_NE(MessageOf([&] {
              reader.Read("w", std::as_writable_bytes(std::span(part)));
            }).find("must have 24"),
            std::string::npos);
}

TEST(PublicApi, AGapIsRefusedAndLeavesNothing) {
  const testing::TempFolder folder;
  {
    CheckpointWriter writer(folder / "c");
    const std::vector<float> column = {0, 3};
    writer.WriteSlice(Columns(0, 1), tensorflow::DT_FLOAT, std::as_bytes(std::span(column)));
    EXPECT_NE(MessageOf([&] { writer.Commit(); }).find("gap"), std::string::npos);
  }
  EXPECT_TRUE(LocalFileSystem()->List(folder.path()).empty());
}

}  // namespace
}  // namespace tfdig::checkpoint
