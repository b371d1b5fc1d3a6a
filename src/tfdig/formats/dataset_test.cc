#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "tfdig/base/strings.h"
#include "tfdig/formats/snapshot/snapshot.h"
#include "tfdig/formats/tfrecord/tfrecord.h"
#include "tfdig/io/record.h"
#include "tfdig/rows/access.h"
#include "tfdig/rows/arrow/arrow.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/rows/write.h"
#include "tfdig/testing/files.h"

namespace tfdig::dataset {
namespace {

using testing::MessageOf;
using testing::TempFolder;
using Strings = std::vector<std::string>;

class DatasetMaker {
 public:
  explicit DatasetMaker(uint64_t seed) : random_(seed) {}

  size_t Below(size_t n) { return random_() % n; }

  // Version 1 with snappy holds no empty numbers, so `least` is the shortest that a list may be.
  RowSourcePtr Make(int64_t least) {
    least_ = least;
    Schema schema;
    for (size_t i = 0, count = 1 + Below(4); i < count; ++i) schema.fields.push_back(MakeField(i));
    auto elements = std::make_shared<std::vector<Element>>(Below(30));
    for (Element& element : *elements) {
      for (const Field& field : schema.fields) element.push_back(MakeCell(field));
    }
    return FromElements("made", schema, [elements]() -> ElementSource {
      return [elements, i = size_t{0}]() mutable {
        return i < elements->size() ? &(*elements)[i++] : nullptr;
      };
    });
  }

 private:
  Field MakeField(size_t number) {
    constexpr std::array kDTypes = {"bool",     "int8",      "uint16",  "int64",
                                    "qint32",   "string",    "float16", "float64",
                                    "bfloat16", "complex64", "string"};
    Field field{fmt::format("c{}", number), &DTypeOf(kDTypes[Below(kDTypes.size())]),
                Shape(Below(4))};
    for (int64_t& size : *field.shape) size = Below(2) == 0 ? -1 : int64_t(1 + Below(3));
    if (field.shape->empty() || Below(2) == 0) return field;
    field.layout = Below(2) == 0 ? Layout::kSparse : Layout::kRagged;
    if (field.layout == Layout::kSparse) return field;
    field.ragged_rank = Below(field.shape->size());
    std::fill_n(field.shape->begin() + 1, field.ragged_rank, -1);
    if (Below(2) == 0) field.splits_dtype = &DTypeOf("int32");
    return field;
  }

  void AddValue(const DType& dtype, std::string& out) {
    if (!dtype.is_fixed_width())
      return AppendCanonicalString(out, std::string(Below(200), char(Below(256))));
    // No NaN, whose payload need not survive a widening.
    for (size_t i = 0; i < dtype.width; ++i) out += char(Below(dtype.name == "bool" ? 2 : 0x70));
  }

  void AddLists(const Field& field, const Shape& sizes, size_t depth, CellBuilder& builder,
                std::string& out) {
    if (depth == sizes.size()) return AddValue(*field.dtype, out);
    const int64_t size =
        depth >= 1 && depth <= field.ragged_rank ? int64_t(Below(4)) : sizes[depth];
    builder.AddList(depth, size);
    for (int64_t i = 0; i < size; ++i) AddLists(field, sizes, depth + 1, builder, out);
  }

  Cell MakeCell(const Field& field) {
    Shape sizes = field.shape.value();
    for (int64_t& size : sizes) size = size < 0 ? least_ + int64_t(Below(3)) : size;
    Cell cell;
    if (field.layout != Layout::kSparse) {
      CellBuilder builder;
      AddLists(field, sizes, 0, builder, builder.Start(field, cell));
      builder.Finish();
      return cell;
    }
    const std::array<Field, 3> fields = SparseParts(field);
    const auto count = int64_t(Below(3));
    std::array<Cell, 3> parts = {MakeCell({"", fields[0].dtype, Shape{count, std::ssize(sizes)}}),
                                 MakeCell({"", field.dtype, Shape{count}}),
                                 MakeCell({"", fields[2].dtype, Shape{std::ssize(sizes)}})};
    parts[2].tensors[0].Own().append(reinterpret_cast<char*>(sizes.data()), 8 * sizes.size());
    JoinSparse(parts, cell);
    return cell;
  }

  std::mt19937_64 random_;
  int64_t least_ = 0;
};

std::string Packed(const Element& element) {
  std::string packed;
  for (const Cell& cell : element) PackCell(packed, cell);
  return packed;
}

Chunk RowAt(const RowSource& dataset, uint64_t number) {
  Chunk chunk;
  dataset.index().Read(number, 1, chunk);
  return chunk;
}

Strings ElementsOf(const RowSourcePtr& dataset, ReadOptions options = {}) {
  const auto decoder = dataset->NewDecoder();
  RowCursor cursor(*dataset, std::move(options));
  Strings elements;
  while (const Row* row = cursor.Next()) elements.push_back(Packed(decoder->Decode(*row)));
  return elements;
}

Strings TypesOf(const RowSource& dataset) {
  Strings types;
  for (const Field& field : dataset.schema().fields) types.push_back(field.name + field.TypeText());
  return types;
}

RowSourcePtr OpenPath(const std::string& path, const RowOptions& options = {}) {
  Input input(LocalFileSystem(), path);
  return SniffSnapshot(input, {}) == Match::kNo ? OpenRecords(input, options)
                                                : OpenSnapshot(input, options);
}

RowSourcePtr ThroughArrow(const RowSourcePtr& dataset, size_t batch_rows) {
  ArrowArrayStream stream{};
  ExportStream(std::make_unique<Batcher>(dataset, ReadOptions(), Selection(), batch_rows), &stream);
  return ImportStream(&stream, "arrow");
}

std::string WriteRecords(const std::string& path, const Strings& records) {
  std::string file;
  for (const std::string& record : records) AppendRecord(file, record);
  testing::WriteFile(path, file);
  return file;
}

TEST(Snapshots, ReadBackWhatWasWritten) {
  DatasetMaker maker(1);
  for (int round = 0; round < 200; ++round) {
    SCOPED_TRACE(round);
    const WritePlan options{.compression = Compression(round % 4),
                            .shards = 1 + maker.Below(4),
                            .snapshot_version = round % 4 == 2 || round % 8 < 4 ? 2 : 1};
    const RowSourcePtr made = maker.Make(round % 8 == 7 ? 1 : 0);
    const TempFolder folder;
    Output output(folder / "out", {});
    WriteSnapshot({&made, 1}, output, options);
    output.Commit();
    const RowSourcePtr read = OpenPath(folder / "out");
    const Strings expected = ElementsOf(made);
    ASSERT_EQ(TypesOf(*read), TypesOf(*made));
    ASSERT_EQ(ElementsOf(read), expected);
    ASSERT_EQ(read->index().size(), expected.size());
    for (size_t i = expected.size(); i-- > 0;) {
      ASSERT_EQ(Packed(read->NewDecoder()->Decode(RowAt(*read, i).rows[0])), expected[i]);
    }
  }
}

TEST(Arrow, ImportUndoesExport) {
  DatasetMaker maker(2);
  for (int round = 0; round < 300; ++round) {
    SCOPED_TRACE(round);
    const RowSourcePtr made = maker.Make(0);
    const RowSourcePtr back = ThroughArrow(made, maker.Below(8));
    ASSERT_EQ(TypesOf(*back), TypesOf(*made));
    ASSERT_EQ(ElementsOf(back), ElementsOf(made));
  }
}

TEST(Arrow, ExamplesGiveTheCellsOfTheirDecoder) {
  const RowSourcePtr shapes = OpenPath(testing::Fixture("dataset/shapes.tfrecord"));
  EXPECT_EQ(ElementsOf(ThroughArrow(shapes, 5)), ElementsOf(shapes));
  const Batch batch = Batcher(shapes, {.range = {.skip = 2, .limit = 7}}).Next().value();
  EXPECT_EQ(batch.rows, 7);
  EXPECT_EQ(batch.columns[0].null_count, 2);
}

TEST(BatchReader, GivesWhatPrecedesDamageOrSkipsIt) {
  const RowSourcePtr flipped = OpenPath(testing::Fixture("dataset/flipped.tfrecord"));
  Batcher strict(flipped);
  const int64_t before = strict.Next().value().rows;
  EXPECT_NE(MessageOf([&] { strict.Next(); }).find(fmt::format("record {} at", before)),
            std::string::npos);
  int skipped = 0;
  Batcher lenient(flipped, {.on_damage = [&](const Problem&) { ++skipped; }});
  EXPECT_EQ(lenient.Next().value().rows, 23);
  EXPECT_EQ(skipped, 1);
}

TEST(Splits, HoldEachRecordOnceThoughRecordsHoldRecords) {
  const TempFolder folder;
  DatasetMaker maker(3);
  Strings records(300);
  for (std::string& record : records) {
    for (size_t n = maker.Below(4); n > 0; --n)
      AppendRecord(record, std::string(maker.Below(90), 'x'));
  }
  WriteRecords(folder / "nested", records);
  const RowSourcePtr dataset = OpenPath(folder / "nested");
  const std::vector<FileSplit> splits = dataset->Splits(1000);
  EXPECT_GT(splits.size(), 20U);
  Strings joined;
  for (const FileSplit& split : splits) {
    const Strings some = ElementsOf(dataset, {.split = split});
    joined.insert(joined.end(), some.begin(), some.end());
  }
  EXPECT_EQ(joined, ElementsOf(dataset));
  EXPECT_EQ(joined.size(), records.size());
}

TEST(RandomAccess, UsesAnIndexAndNoticesAStaleOne) {
  const TempFolder folder;
  WriteRecords(folder / "x", {"a", "bcd"});
  testing::WriteFile(folder / "x.idx", "0 17\r\n17 19\r\n");
  EXPECT_EQ(RecordData(RowAt(*OpenPath(folder / "x"), 1).rows[0]), "bcd");
  WriteRecords(folder / "x", {"ab", "cd"});
  const RowSourcePtr stale = OpenPath(folder / "x");
  EXPECT_NE(MessageOf([&] { RowAt(*stale, 0); }).find("index does not fit"), std::string::npos);
}

// Wherever a stream is cut into pieces, and whichever bit is flipped.
TEST(Scanner, LosesOnlyTheDamagedRecord) {
  const TempFolder folder;
  const Strings records = {"", "one", std::string(70000, 'b'), "three", "4"};
  const std::string whole = WriteRecords(folder / "x", records);
  const Origin origin{"x", "record"};
  const RowFormat format;
  for (size_t at = 0; at < whole.size(); at += at == 60 ? 69950 : 1) {
    std::string file = whole;
    file[at] = char(file[at] ^ 0x20);
    Scanner scanner(StreamOf(MemorySource({file}, "x"), 0, UINT64_MAX, 1 + at * 7 % 500), format,
                    origin, 0);
    Chunk chunk;
    scanner.Scan(chunk, SIZE_MAX);
    Strings kept;
    RowSpan rows(chunk, false);
    rows.ForEach([&](const Row& row) { kept.emplace_back(RecordData(row)); });
    ASSERT_EQ(rows.TakeErrors().size(), 1U) << at;
    ASSERT_EQ(kept.size(), records.size() - 1) << at;
  }
}

struct Collector final : ItemSink {
  explicit Collector(Strings& to) : items(to) {}
  void Add(std::string_view item) override { items.emplace_back(item); }
  void Finish() override {}
  Strings& items;
};

TEST(Shuffle, DoesNotDependOnMemory) {
  std::vector<uint64_t> order(3000);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [](uint64_t i) { return ShuffleKey(9, i); });
  const auto item = [](uint64_t i) {
    return i == 5 ? "" : std::string(i % 50, '-') + std::to_string(i);
  };
  for (const uint64_t memory : {uint64_t{600}, 64 * kKiB, 48 * kMiB}) {
    Strings shuffled;
    const ItemSinkPtr sink = Shuffle(std::make_unique<Collector>(shuffled), 9, memory);
    for (uint64_t i = 0; i < order.size(); ++i) sink->Add(item(i));
    sink->Finish();
    ASSERT_EQ(shuffled.size(), order.size());
    for (size_t i = 0; i < order.size(); ++i) ASSERT_EQ(shuffled[i], item(order[i]));
  }
}

}  // namespace
}  // namespace tfdig::dataset
