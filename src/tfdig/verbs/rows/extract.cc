// The verbs `index` and `extract`.
#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/formats/tfrecord/file_names.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/rows/values.h"
#include "tfdig/selection.h"
#include "tfdig/verbs/profile/events_commands.h"
#include "tfdig/verbs/rows/artifact.h"

namespace tfdig::dataset {
namespace {

RowSourcePtr RequireDataset(Artifact& artifact) {
  if (!dynamic_cast<DatasetArtifact*>(&artifact)) throw artifact.Lacks(artifact.context().verb);
  return DatasetOf(artifact);
}

// An item is the canonical strings of the column in one row.
EncoderFactory StringsOf(const RowSource& dataset, const std::string& name) {
  dataset.NewDecoder();
  const size_t column = dataset.schema().Resolve(name, dataset.path());
  const Field& field = dataset.schema().fields[column];
  if (field.dtype != &DTypeOf("string")) {
    throw Unsupported({dataset.path(), "",
                       fmt::format("'{}' is {}, not bytes", name, field.TypeText()),
                       "`tfdig cat` prints it"});
  }
  return [&dataset, column]() -> RowEncoder {
    return [column, decoder = std::shared_ptr(dataset.NewDecoder())](const Row& row,
                                                                     std::string& out) {
      const Cell& cell = decoder->Decode(row)[column];
      if (cell.present) out += cell.values().data();
    };
  };
}

Output::IsEarlier IndexOfSameSet(const RecordDataset& dataset) {
  std::set<std::string> sets;
  for (const auto& member : dataset.members()) sets.insert(SetName(BaseName(member.file->path)));
  return [sets](const std::string& name) {
    return name.ends_with(".idx") && sets.contains(SetName(WithoutSuffix(name, ".idx")));
  };
}

bool IsExtractedFile(const std::string& name) {
  static const Pattern numbered(R"(^\d{8,}(-\d+)?\.\w+$)", "");
  return numbered.Matches(name) && IsKnownExtension(name.substr(name.find('.') + 1));
}

uint64_t WriteIndex(const RecordDataset& dataset, const DataFile& file, Sink& out) {
  const Compression compression = Identify(ReadHead(*dataset.set().files, file).view).compression;
  if (compression != Compression::kNone) {
    throw Unsupported({file.path, "",
                       fmt::format("no offset leads into {} data", CompressionName(compression)),
                       "first `tfdig convert` it to a plain TFRecord file"});
  }
  const EncoderFactory line = [] {
    return [](const Row& row, std::string& text) {
      RecordData(row);
      text += fmt::format("{} {}\n", row.offset, row.bytes.size());
    };
  };
  uint64_t count = 0;
  const auto write = [&](const Items& items) {
    out.Write(items.Whole());
    count += items.ends.size();
  };
  Pass(dataset.RowsOf({file.path}), EncodeRows(line, write), nullptr).RunToEnd();
  return count;
}

// Writes NAME.idx beside each file, and returns how many records they have.
uint64_t IndexInPlace(const RecordDataset& records, const Context& context) {
  std::map<std::string, Output> outputs;  // by folder
  std::vector<FileSink*> sinks;
  for (const FileDataset::Member& member : records.members()) {
    const std::string& path = member.file->path;
    if (member.file->open_pipe || !LocalFileSystem()->IsFolder(ParentPath(path)))
      throw Usage("no index can be written beside " + path,
                  "name a local place for it, and copy it there");
    const auto [place, is_new] =
        outputs.try_emplace(ParentPath(path), path + ".idx", context.output_options());
    sinks.push_back(&place->second.Sibling(BaseName(path) + ".idx"));
  }
  uint64_t count = 0;
  for (size_t i = 0; i < sinks.size(); ++i) {
    count += WriteIndex(records, *records.members()[i].file, *sinks[i]);
    sinks[i]->Close();
  }
  for (auto& [folder, output] : outputs) output.Commit();
  return count;
}

Findings IndexFindings(uint64_t count, size_t files, const std::string& where) {
  Findings findings{Value::Object({{"records", count}, {"files", files}})};
  return findings.Say(fmt::format("Indexed {} {}.", Counted(count, "record"), where));
}

}  // namespace

Findings RunIndex(Call& call) {
  const ArtifactPtr artifact = call.OpenFirst();
  const RowSourcePtr dataset = RequireDataset(*artifact);
  const RecordDataset* records = StoredRecords(*dataset);
  if (!records || records->set().container != Container::kStream) throw artifact->Lacks("index");
  if (records->is_split_by_rows())
    throw Usage("an index is of whole files", "name the split without a slice");
  if (call.arguments().size() == 1)
    return IndexFindings(IndexInPlace(*records, call.context()), records->members().size(),
                         "beside their files");
  const std::string& destination = call.arguments()[1];
  Output output(destination, call.context().output_options());
  const auto& members = records->members();
  const bool is_set = members.size() != 1 || members[0].file->path != dataset->path();
  if (is_set && destination == "-") throw Usage("the indexes of a set need a folder");
  if (is_set) output.MakeFolder(IndexOfSameSet(*records));
  uint64_t count = is_set ? 0 : WriteIndex(*records, *members[0].file, output.Stream());
  std::set<std::string> names;
  for (size_t i = 0; is_set && i < members.size(); ++i) {
    const std::string name = BaseName(members[i].file->path) + ".idx";
    if (!names.insert(name).second) throw Usage("two files would have the index " + name);
    FileSink& out = output.Inside(name);
    count += WriteIndex(*records, *members[i].file, out);
    out.Close();
  }
  output.Commit();
  return IndexFindings(count, members.size(), "in " + destination);
}

Findings RunExtract(Call& call) {
  const ArtifactPtr artifact = call.OpenFirst();
  const std::string& folder = call.arguments()[2];
  if (folder == "-")
    throw Usage("`extract` writes a folder", "`cat --raw` writes to standard output");
  if (const auto* events = dynamic_cast<profile::EventsArtifact*>(artifact.get())) {
    return profile::ExtractMedia(*events, call.arguments()[1], folder);
  }
  const RowSourcePtr dataset = RequireDataset(*artifact);
  Output output(folder, call.context().output_options());
  output.MakeFolder(IsExtractedFile);
  RowRange range = RangeOf(call.context().options);
  uint64_t row = range.skip;
  uint64_t files = 0;
  uint64_t bytes = 0;
  const auto write = [&](const Items& items) {
    for (size_t i = 0; i < items.ends.size(); ++i, ++row) {
      std::string_view rest = items[i];
      for (uint64_t n = 0; !rest.empty(); ++n, ++files) {
        const std::string_view value = TakeCanonicalString(rest);
        const std::string part = n == 0 && rest.empty() ? "" : fmt::format("-{}", n);
        output.WriteInside(fmt::format("{:08}{}.{}", row, part, ExtensionOf(value)), value);
        bytes += value.size();
      }
    }
  };
  const ChunkTask task = EncodeRows(StringsOf(*dataset, call.arguments()[1]), write);
  Pass(Regroup(dataset->Rows(), range), task, nullptr).RunToEnd();
  output.Commit();
  Findings findings{Value::Object({{"files", files}, {"size_bytes", bytes}})};
  findings.Say(
      fmt::format("Wrote {} ({}) in {}.", Counted(files, "file"), HumanBytes(bytes), folder));
  return findings;
}

}  // namespace tfdig::dataset
