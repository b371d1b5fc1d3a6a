#include "tfdig/checkpoint/convert.h"

#include <algorithm>
#include <set>

#include "tfdig/artifact/tensor_verbs.h"
#include "tfdig/base/problem_log.h"
#include "tfdig/base/strings.h"
#include "tfdig/checkpoint/open.h"
#include "tfdig/checkpoint/safetensors.h"
#include "tfdig/checkpoint/summary.h"
#include "tfdig/checkpoint/writers.h"
#include "tfdig/io/shard_name.h"

namespace tfdig::checkpoint {
namespace {

WriteOptions ReadWriteOptions(const std::vector<const TensorStore*>& sources, TensorFormat format,
                              const Context& context) {
  const Options& flags = context.options;
  WriteOptions options{.output = context.output_options()};
  if (format != TensorFormat::kNpz) {
    options.shards = flags.Integer("shards", 1, kMostShardsWritten);
    options.max_shard_size = flags.Size("max-shard-size");
  }
  if (options.shards && options.max_shard_size)
    throw Usage("give either --shards or --max-shard-size");
  if (options.max_shard_size == 0U) throw Usage("--max-shard-size must be above 0");
  for (const TensorStore* source : sources) {
    options.metadata.merge(source->metadata());
    if (format != TensorFormat::kCheckpoint) continue;
    // The writer replaces a checkpoint safely even while its tensors are the source.
    const std::vector<std::string> listed = source->CheckpointFiles();
    const std::set<std::string> own(listed.begin(), listed.end());
    std::erase_if(options.output.inputs,
                  [&](const std::string& path) { return own.contains(path); });
  }
  if (format != TensorFormat::kSafetensors &&
      options.metadata.size() > options.metadata.count("format")) {
    context.note(fmt::format("the safetensors metadata is left out, since {} has no place for it",
                             FormatName(format)));
  }
  for (const std::string& pair : flags.All("metadata")) {
    const size_t equals = pair.find('=');
    if (equals == pair.npos) throw Usage(fmt::format("--metadata takes KEY=VALUE, not '{}'", pair));
    options.metadata[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
  return options;
}

// A SavedModel's graph restores each tensor under its name, dtype and shape.
void RefuseBreakingModel(const TensorStore& store, const std::string& destination) {
  const FileSystemPtr files = LocalFileSystem();
  const std::string prefix = WithoutSuffix(destination, ".index");
  const std::string folder = files->Resolve(ParentPath(prefix));
  const std::string model = JoinPath(ParentPath(folder), "saved_model.pb");
  if (BaseName(prefix) != "variables" || BaseName(folder) != "variables" ||
      !files->IsFile(prefix + ".index") ||
      !(files->IsFile(model) || files->IsFile(model + "txt"))) {
    return;
  }
  std::unique_ptr<TensorStore> old;
  if (!Intact([&] { old = OpenStore(files, prefix); }, [](const Problem&) {})) return;
  std::vector<std::string> changes;
  for (const TensorInfo& needed : old->List()) {
    const TensorInfo* given = store.Find(needed.name);
    if (given != nullptr && given->dtype == needed.dtype && given->shape == needed.shape) continue;
    changes.push_back(fmt::format(
        "'{}' would be {}", WithoutAttribute(needed.name),
        given ? fmt::format("{} {}", given->dtype->name, ShapeText(given->shape)) : "missing"));
  }
  if (changes.empty()) return;
  throw Error(
      ErrorCode::kUsage,
      {prefix, "",
       "it is the checkpoint of a SavedModel, which would no longer load: " + JoinSome(changes, 3),
       "write the edited weights to another place"});
}

Findings Write(const TensorStore& store, TensorFormat format, const std::string& destination,
               const WriteOptions& options) {
  if (format == TensorFormat::kCheckpoint) RefuseBreakingModel(store, destination);
  const auto write = format == TensorFormat::kCheckpoint ? WriteCheckpoint
                     : format == TensorFormat::kNpz      ? WriteNpz
                                                         : WriteSafetensors;
  const Paths files = write(store, destination, options);
  uint64_t bytes = 0;
  for (const std::string& file : files)
    bytes += IsStandardOutput(file) ? 0 : LocalFileSystem()->Open(file)->size();
  Findings findings{.data = Value::Object({{"format", FormatName(format)},
                                           {"paths", files},
                                           {"tensors", store.List().size()},
                                           {"size_bytes", bytes}})};
  findings.Say(fmt::format("Wrote {} ({}) to {}", Counted(store.List().size(), "tensor"),
                           HumanBytes(bytes), JoinSome(files, 3)));
  return findings;
}

Findings DescribePlan(const std::vector<Edit>& edits, bool several_sources) {
  Table table{.columns = {{"source"},
                          {"name"},
                          {"new_name", Unit::kPlain, "becomes"},
                          {"dtype"},
                          {"shape"},
                          {"parts", Unit::kCount},
                          {"dropped"}}};
  for (const Edit& edit : edits) {
    Value row = Value::Object({{"name", edit.source->name}});
    if (several_sources) row.Set("source", edit.store->path());
    if (edit.kept()) {
      row.Set("new_name", edit.result.name)
          .Set("dtype", edit.result.dtype->name)
          .Set("shape", edit.result.shape);
      row.Set("parts", std::max<size_t>(1, edit.result.slices.size()));
    } else {
      row.Set("dropped", edit.why_dropped);
    }
    table.rows.push_back(std::move(row));
  }
  return std::move(Findings::Listing(std::move(table)).Say("Nothing was written."));
}

}  // namespace

Findings ConvertTensors(const std::vector<const TensorStore*>& sources, TensorFormat format,
                        const std::string& destination, const Context& context) {
  const WriteOptions options = ReadWriteOptions(sources, format, context);
  const std::vector<Edit> edits = PlanEdits(sources, format, context);
  const EditedStore store(sources.front()->path(), edits);
  if (context.options.Has("dry-run")) return DescribePlan(edits, sources.size() > 1);
  Findings findings = Write(store, format, destination, options);
  Value dropped = Value::Array();
  for (const Edit& edit : edits) {
    if (edit.kept()) continue;
    dropped.Push(Value::Object({{"name", edit.source->name}, {"reason", edit.why_dropped}}));
    if (edit.why_dropped != kNotSelected)
      context.note(fmt::format("left out '{}': {}", edit.source->name, edit.why_dropped));
  }
  findings.data.Set("dropped", std::move(dropped));
  return findings;
}

Findings RepairTensors(const TensorStore& store, std::vector<Problem> problems,
                       std::vector<std::string> unlisted, TensorFormat format,
                       const std::string& destination, const Context& context) {
  std::vector<std::string> lost =
      FindDamagedTensors(store, [&](const Problem& problem) { problems.push_back(problem); });
  if (!problems.empty() && lost.size() == store.List().size()) {
    Problem first = problems.front();
    first.way_out = "no tensor is intact, so nothing was written";
    throw Damaged(first);
  }
  std::vector<Edit> edits = Unedited(store);
  for (Edit& edit : edits) {
    if (std::binary_search(lost.begin(), lost.end(), edit.source->name))
      edit.why_dropped = "damaged";
  }
  FollowObjectGraphs(edits, false, !unlisted.empty());
  WriteOptions options = ReadWriteOptions({&store}, format, context);
  // What a repair loses cannot be had again, so it never replaces its source.
  options.output.inputs = context.inputs;
  const Findings written = Write(EditedStore(store.path(), edits), format, destination, options);

  lost.insert(lost.end(), unlisted.begin(), unlisted.end());
  std::sort(lost.begin(), lost.end());
  Findings findings{.data = written.data};
  ProblemLog log;
  for (Problem& problem : problems) {
    problem.way_out.clear();
    log.Add(problem);
  }
  findings.data.Set("kept", written.data["tensors"]).Set("damaged", lost);
  log.AddTo(findings, "lost", SIZE_MAX);
  findings.Add(Text{"Lost", lost, Tone::kBad}).Add(written.view.front());
  if (problems.empty()) findings.Say("Nothing was damaged.");
  return findings;
}

}  // namespace tfdig::checkpoint
