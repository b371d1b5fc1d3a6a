#include "tfdig/formats/keras/keras.h"

#include <algorithm>

#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/zip.h"

namespace tfdig::keras {
namespace {

// Gives no value before the checksum is known to hold.
class SettledReader final : public PieceReader {
 public:
  SettledReader(PieceReaderPtr reader, std::function<void()> settle)
      : reader_(std::move(reader)), settle_(std::move(settle)) {}

  Bytes Read(uint64_t offset, size_t n) override {
    if (settle_) std::exchange(settle_, nullptr)();
    return reader_->Read(offset, n);
  }
  void ForgoChecksum() override { settle_ = nullptr; }

 private:
  PieceReaderPtr reader_;
  std::function<void()> settle_;
};

uint32_t ZipCrcOf(const Source& source) {
  std::vector<uint32_t> sums((source.size() + kChunkSize - 1) / kChunkSize);
  const auto size_of = [&](size_t i) {
    return std::min<uint64_t>(kChunkSize, source.size() - i * kChunkSize);
  };
  ParallelFor(sums.size(), [&](size_t i) {
    sums[i] = ZipCrc(source.ReadExactly(i * kChunkSize, size_of(i)).view);
  });
  uint32_t sum = 0;
  for (size_t i = 0; i < sums.size(); ++i) sum = CombineZipCrc(sum, sums[i], size_of(i));
  return sum;
}

Layout LayoutOf(const hdf5::Objects& objects) {
  const hdf5::Attributes& root = objects.at("").attributes;
  if (root.contains("layer_names") || root.contains("layer_names0") ||
      root.contains("model_config") || objects.contains("model_weights")) {
    return Layout::kByName;
  }
  const bool has_vars = std::ranges::any_of(objects, [](const auto& entry) {
    return entry.first == "vars" || entry.first.ends_with("/vars");
  });
  return has_vars ? Layout::kByPosition : Layout::kOther;
}

}  // namespace

Model::Model(Input& input, const OnDamage& on_damage) : PiecedStore(input.name()) {
  const OnDamage tell = [&](Problem problem) {
    if (problem.file.empty()) problem.file = path();
    on_damage(problem);
  };
  package_ = Package::Of(input, tell);
  objects_[""];
  for (const SourcePtr& file : package_.weights) {
    Intact([&] { AddWeights(file, tell); },
           package_.form == Form::kShards ? tell : OnDamage(ThrowDamage));
  }
  CheckShardGroups(tell);
  for (const auto& [name, object] : objects_) {
    if (object.dataset) tensors_.push_back({name, object.dataset->dtype, object.dataset->shape});
  }
  layout_ = package_.form == Form::kFile ? LayoutOf(objects_) : Layout::kByPosition;
  ReadConfigs(tell);
  if (layout_ == Layout::kByName) naming_ = NameByAttributes(objects_, config_, tell);
  if (layout_ == Layout::kByPosition) naming_ = NameByPosition(objects_, config_, is_from_keras2());
}

void Model::AddWeights(const SourcePtr& file, const OnDamage& on_damage) {
  hdf5::Contents contents = hdf5::ReadContents(*file, on_damage);
  std::ranges::move(contents.links, std::back_inserter(links_));
  for (auto& [name, object] : contents.objects) {
    const auto [known, is_new] = objects_.try_emplace(name);
    if (!is_new && (object.dataset || known->second.dataset))
      throw Damaged({file->name(), TensorPlace(name), "another shard has this name too"});
    if (object.dataset) file_of_[name] = file;
    known->second.dataset = std::move(object.dataset);
    known->second.attributes.merge(object.attributes);
  }
}

void Model::CheckShardGroups(const OnDamage& on_damage) const {
  for (const std::string& group : package_.groups) {
    if (!objects_.contains(group))
      on_damage({.cause = fmt::format("no shard has '/{}', which the index lists", group)});
  }
}

void Model::ReadConfigs(const OnDamage& on_damage) {
  const auto parse = [&](std::string_view name, JsonDocument& document) {
    Json result;
    const auto read = [&] {
      const hdf5::Object& root = objects_.at("");
      std::optional<std::string> text = package_.ReadPart(name);
      if (root.attributes.contains(name)) text = root.Text(name).value_or("");
      if (text) result = document.Parse(*text);
    };
    Intact([&] { At(path(), name, read); }, on_damage);
    return result;
  };
  if (package_.form == Form::kFile) {
    config_ = parse("model_config", config_document_);
    training_config_ = parse("training_config", training_document_);
    keras_version_ = objects_.at("").Text("keras_version").value_or("");
    return;
  }
  objects_.at("").attributes.erase(std::string(kConfigName));  // only the part counts
  config_ = parse(kConfigName, config_document_);
  JsonDocument metadata;
  keras_version_ = TextOf(parse(kMetadataName, metadata)["keras_version"]);
}

Risks Model::FindRisks() const {
  Risks risks;
  AddConfigRisks(config_, risks);
  AddConfigRisks(training_config_, risks);
  for (const hdf5::Link& link : links_) {
    if (link.leaves_file) risks.files.insert(fmt::format("'/{}' is {}", link.path, link.what));
  }
  return risks;
}

void Model::SettleChecksum() const {
  if (!package_.weights_crc) return;
  const std::lock_guard lock(checksum_mutex_);
  if (!checksum_holds_) checksum_holds_ = ZipCrcOf(*package_.weights[0]) == package_.weights_crc;
  if (*checksum_holds_) return;
  throw Damaged({path(), std::string(kWeightsName),
                 "its bytes fail their checksum, which does not tell in which tensor",
                 "get the file again, or unzip it to read the values as they are"});
}

void Model::CheckWhole(const OnDamage& on_damage) const {
  for (const hdf5::Link& link : links_) {
    // A dataset that is stored elsewhere is reported as a tensor.
    if (Find(link.path) == nullptr) on_damage(LinkProblem(path(), link));
  }
  Intact([&] { SettleChecksum(); }, on_damage);
  for (const auto& part : package_.parts) {
    // These two were checked as they were read.
    if (part.first == kConfigName || part.first == kMetadataName) continue;
    const auto read = [&] { StreamReader(part.second()).Skip(UINT64_MAX); };
    Intact([&] { At(path(), part.first, read); }, on_damage);
  }
}

void Model::Check(const TensorInfo& tensor) const {
  CheckStructure(tensor);
  // Values in one range have no checksum of their own, so reading them would tell nothing more.
  if (objects_.at(tensor.name).dataset.value().chunk_shape.empty()) return;
  StreamReader(ReadUnchecked(tensor, Region::Whole(tensor.shape))).Skip(UINT64_MAX);
}

PieceReaderPtr Model::OpenPiece(size_t tensor, size_t /*piece*/) const {
  const std::string& name = tensors_[tensor].name;
  return std::make_unique<SettledReader>(
      OpenDataset(file_of_.at(name), objects_.at(name).dataset.value()),
      [this] { SettleChecksum(); });
}

std::string_view Model::VariableName(const TensorInfo& tensor) const {
  const auto found = naming_.variables.find(tensor.name);
  return found == naming_.variables.end() ? std::string_view() : found->second;
}

const TensorInfo& Model::Resolve(std::string_view name) const {
  if (const TensorInfo* tensor = Find(name.substr(name.starts_with('/') ? 1 : 0))) return *tensor;
  const std::string wanted = WithoutSuffix(name, ":0");
  std::vector<std::string> paths;
  std::vector<std::string> variables;
  for (const auto& [dataset, variable] : naming_.variables) {
    if (variable == wanted) paths.push_back(dataset);
    variables.push_back(variable);
  }
  if (paths.size() > 1) {
    throw NotFound(
        {.file = path(),
         .cause = fmt::format("{} are named '{}'", Counted(paths.size(), "variable"), name),
         .way_out = "give one of their paths: " + JoinSome(paths)});
  }
  if (const std::string near = paths.empty() ? DidYouMean(name, variables) : ""; !near.empty())
    throw NotFound({path(), "", fmt::format("it has no tensor '{}'", name), near});
  return TensorStore::Resolve(paths.empty() ? name : paths.front());
}

bool Model::IsOptimizerState(std::string_view name) const {
  if (layout_ == Layout::kByName)
    return objects_.contains("model_weights") && name.starts_with("optimizer_weights/");
  if (layout_ == Layout::kOther) return false;
  // Keras 2 keeps the sums of its metrics too, and they go with the optimizer when it compiles.
  const std::vector<std::string_view> steps = Split(name, '/');
  for (size_t i = 0; i + 2 < steps.size(); ++i) {
    const bool is_attribute = i == 0 || steps[i - 1] != "layers";
    if (is_attribute && steps[i] == "optimizer") return true;
  }
  return steps[0] == "metrics";
}

Problem LinkProblem(const std::string& file, const hdf5::Link& link) {
  return {file, fmt::format("'/{}'", link.path),
          fmt::format("it is {}, which is not followed; Keras writes none", link.what)};
}

std::shared_ptr<const Model> Open(Input& input, const OnNote& on_note, const OnDamage& on_damage) {
  auto model = At(input.name(), "", [&] { return std::make_shared<Model>(input, on_damage); });
  for (const hdf5::Link& link : model->links())
    on_note("warning: " + LinkProblem(model->path(), link).ToString());
  return model;
}

}  // namespace tfdig::keras
