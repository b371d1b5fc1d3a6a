#include "tfdig/open.h"

#include <gtest/gtest.h>

#include <filesystem>

#include "tfdig/base/parallel.h"
#include "tfdig/messages/snapshot.pb.h"
#include "tfdig/open/formats.h"
#include "tfdig/testing/files.h"

namespace tfdig {
namespace {

using testing::Fixture;
using testing::MessageOf;
using testing::TempFolder;

bool Says(const std::function<void()>& work, std::string_view words) {
  return MessageOf(work).find(words) != std::string::npos;
}

TensorsPtr Floats(const std::string& name, const std::vector<float>& values) {
  const std::string bytes(reinterpret_cast<const char*>(values.data()), 4 * values.size());
  return FromMemory({{name, &DTypeOf("float32"), {std::ssize(values)}, Bytes::Own(bytes)}});
}

FileSystemPtr FixturesInMemory() {
  std::map<std::string, Bytes> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(Fixture(""))) {
    if (!entry.is_regular_file()) continue;
    files["memory" / entry.path().lexically_relative(Fixture(""))] =
        LocalFileSystem()->Open(entry.path())->ReadAll();
  }
  return MemoryFileSystem(std::move(files));
}

TEST(File, OpensAndVerifiesEveryFamilyThroughTheCallersFileSystem) {
  const FileSystemPtr files = FixturesInMemory();
  const std::tuple<std::string, std::string_view, bool> cases[] = {
      {"checkpoint/keras", "checkpoint", true},
      {"checkpoint/mixed/deflated.npz", "npz", true},
      {"checkpoint/mixed/weights.safetensors", "safetensors", true},
      {"dataset/flipped.tfrecord", "tfrecord", false},
      {"dataset/killed", "snapshot", false},
      {"dataset/rows.jsonl", "jsonl", true},
      {"dataset/sentences", "snapshot", true},
      {"graph/digits", "saved_model", true},
      {"graph/gate.pbtxt", "graph", true},
      {"keras/model.keras", "keras", true},
      {"keras/model.tflite", "tflite", true},
      {"memory/trace.csv", "allocations", true},
      {"memory/training.dump", "memory", true},
      {"memory/training.log", "memory", true},
      {"profile/logs", "events", true},
      {"profile/run_metadata.pb", "profile", true}};
  for (const auto& [path, kind, is_intact] : cases) {
    const File file = File::Open("memory/" + path, {.files = files});
    EXPECT_EQ(file.kind(), kind);
    EXPECT_EQ(file.Verify(), is_intact) << path;
    EXPECT_EQ(file.heap().has_value(), kind == "memory");
    EXPECT_EQ(file.timeline().has_value(), kind == "profile");
    ASSERT_FALSE(file.paths().empty()) << path;
    EXPECT_TRUE(files->IsFile(file.paths().front())) << path;
  }
}

TEST(File, FindsDamageInEveryFileThatItIsGivenCut) {
  for (const char* path : {"checkpoint/mixed/weights.safetensors", "checkpoint/mixed/stored.npz",
                           "dataset/shapes.tfrecord", "graph/gate.ckpt.meta",
                           "memory/training.dump", "profile/run_metadata.pb"}) {
    const Bytes whole = LocalFileSystem()->Open(Fixture(path))->ReadAll();
    EXPECT_TRUE(File::FromMemory(whole, "a").Verify()) << path;
    EXPECT_FALSE(File::FromMemory(whole.Sub(0, whole.size() - 3), "a").Verify()) << path;
  }
}

TEST(Tensors, EveryWriterKeepsValuesAndSparesWhatIsThere) {
  const TempFolder folder;
  const TensorsPtr tensors = Merge(std::vector{Floats("a", {1, 2}), Floats("b", {3})});
  for (const Format& format : Formats()) {
    // A Keras file is written only from another.
    if (format.tensor_writer == nullptr || format.name == "keras") continue;
    const TensorWriteOptions options{.format = std::string(format.name)};
    const std::string path = folder / options.format;
    Write(*tensors, path, options);
    const File file = File::Open(path);
    EXPECT_EQ(file.kind(), format.name);
    EXPECT_TRUE(Compare(*tensors, *file.tensors()).equal()) << path;
    EXPECT_TRUE(Says([&] { Write(*tensors, path, options); }, "exists")) << path;
  }
}

TEST(Tensors, ViewsOwnTheirSourcesAndPassMetadataOn) {
  const TempFolder folder;
  const std::string path = folder / "a.safetensors";
  Write(*Floats("w", {1, 3}), path, {.metadata = {{"step", "7"}}});
  const TensorsPtr view = Rename(Mean(std::vector{File::Open(path).tensors(), Floats("w", {3, 5})}),
                                 {.names = {{"w", "v"}}});
  EXPECT_TRUE(Compare(*view, *Floats("v", {2, 4})).equal());
  EXPECT_EQ(Cast(view, DTypeOf("float16"))->metadata().at("step"), "7");
  EXPECT_TRUE(Says([&] { Write(*view, path, {.replace = true}); }, "input"));

  const TensorDiff diff = Compare(*view, *Floats("v", {2, 4.5}));
  ASSERT_EQ(diff.changed.size(), 1);
  EXPECT_EQ(diff.changed[0].values.value().first_index, Shape{1});
  EXPECT_EQ(diff.max_absolute, 0.5);
}

TEST(Tensors, AViewOfACheckpointKeepsItsObjectGraphRight) {
  const TempFolder folder;
  const TensorsPtr saved = File::Open(Fixture("checkpoint/keras")).tensors();
  const TensorsPtr view =
      Rename(Select(saved, Selection({"kernel$"})), {.patterns = {{"^", "x/"}}});
  Write(*view, folder / "a");
  const TensorsPtr written = File::Open(folder / "a").tensors();
  ASSERT_GT(written->List().size(), 1);
  for (const TensorInfo& tensor : written->List()) {
    if (tensor.name == kObjectGraphName) continue;
    EXPECT_EQ(written->VariableName(tensor),
              saved->VariableName(*saved->Find(tensor.name.substr(2))));
  }
}

TEST(Tensors, WrongCallsAreErrors) {
  const TensorsPtr w = Floats("w", {1e30F});
  EXPECT_TRUE(Says([] { FromMemory({{"w", &DTypeOf("int32"), {2}, {"four"}}}); }, "do not fill"));
  EXPECT_TRUE(Says([&] { Rename(w, {.names = {{"u", "v"}}}); }, "no tensor is named 'u'"));
  EXPECT_TRUE(Says([&] { Merge(std::vector{w, w}); }, "two tensors"));
  EXPECT_TRUE(Says([] { Select(nullptr, {}); }, "needs tensors"));
  const TensorsPtr half = Cast(w, DTypeOf("float16"));
  EXPECT_TRUE(Says([&] { half->ReadBytes(half->List()[0]); }, "infinite"));
}

std::string ValuesOf(const dataset::Element& element) {
  std::string values;
  for (const dataset::Cell& cell : element) {
    if (cell.present) values += cell.values().data();
  }
  return values;
}

std::vector<std::string> RowsOf(const dataset::Dataset& dataset) {
  std::vector<std::string> rows;
  for (const auto reader = dataset.Elements(); reader->Next();)
    rows.push_back(ValuesOf(reader->element()));
  return rows;
}

TEST(Dataset, EveryWayOfReadingGivesTheSameRows) {
  for (const char* path : {"dataset/shapes.tfrecord", "dataset/legacy", "dataset/rows.jsonl"}) {
    const dataset::Dataset dataset = File::Open(Fixture(path)).dataset().value();
    const std::vector<std::string> rows = RowsOf(dataset);
    EXPECT_EQ(rows.size(), dataset.Count());
    ParallelFor(rows.size(), [&](size_t i) { EXPECT_EQ(ValuesOf(dataset.At(i)), rows[i]); });

    std::vector<std::string> parts;
    for (const auto& split : dataset.Splits(500))
      std::ranges::move(RowsOf(dataset.Part(split)), std::back_inserter(parts));
    EXPECT_EQ(parts, rows) << path;

    ArrowArrayStream stream;
    dataset.ExportArrow(&stream, {.rows = 5});
    EXPECT_EQ(RowsOf(dataset::Dataset::FromArrow(&stream)), rows) << path;
  }
}

TEST(Dataset, ThrowsDamageUnlessToldToSkipIt) {
  const auto dataset = File::Open(Fixture("dataset/flipped.tfrecord")).dataset().value();
  EXPECT_TRUE(Says([&] { RowsOf(dataset); }, "checksum"));
  int problems = 0;
  EXPECT_EQ(RowsOf(dataset.SkippingDamage([&](const Problem&) { ++problems; })).size(), 23);
  EXPECT_EQ(problems, 1);
}

TEST(Dataset, VersionOneHasTheSameMetadataWhetherItIsStoredOrNot) {
  const TempFolder folder;
  const auto legacy = File::Open(Fixture("dataset/legacy")).dataset().value();
  Write(legacy, folder / "a",
        {.format = "snapshot", .compression = dataset::Compression::kGzip, .snapshot_version = 1});
  const auto stored = legacy.Elements();
  const auto made = File::Open(folder / "a").dataset().value().Elements();
  size_t count = 0;
  for (; stored->Next() && made->Next(); ++count) {
    tensorflow::data::experimental::SnapshotTensorMetadata a;
    tensorflow::data::experimental::SnapshotTensorMetadata b;
    ASSERT_TRUE(a.ParseFromString(stored->tensor_metadata()) &&
                b.ParseFromString(made->tensor_metadata()));
    EXPECT_EQ(a.SerializeAsString(), b.SerializeAsString());
  }
  EXPECT_EQ(count, legacy.Count());
}

}  // namespace
}  // namespace tfdig
