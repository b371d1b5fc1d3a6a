// Writes edited tensors into the structure of the Keras model that they came from.
#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/formats/keras/from_checkpoint.h"
#include "tfdig/formats/keras/keras.h"
#include "tfdig/io/zip.h"
#include "tfdig/tensor/piece_pipeline.h"

namespace tfdig::keras {
namespace {

Error Unloadable(const Model& model, std::string cause, std::string way_out) {
  return Unsupported({model.path(), "", std::move(cause), std::move(way_out)});
}

// Keras tells the form by the name, so the name must fit the source.
bool IsWrittenAsArchive(const Model& model, const std::string& path) {
  const std::string name = Lower(path);
  const bool has_config = model.package().parts.contains(kConfigName);
  const bool names_archive = name.ends_with(".keras");
  const bool names_weights = name.ends_with(".weights.h5");
  const bool names_older = !names_weights && (name.ends_with(".h5") || name.ends_with(".hdf5"));
  if (model.layout() == Layout::kByName && (names_archive || names_weights)) {
    throw Unloadable(model, "it is in the older layout, which only Keras can turn into the newer",
                     "name the output NAME.h5");
  }
  if (model.layout() == Layout::kByPosition && names_older) {
    throw Unloadable(
        model, "Keras would take a file of that name for the older layout",
        has_config ? "name it NAME.keras or NAME.weights.h5" : "name it NAME.weights.h5");
  }
  if (names_archive && !has_config) {
    throw Unloadable(model, "it has only weights, and a .keras file needs the model's config",
                     "name the output NAME.weights.h5");
  }
  return has_config && !names_weights;
}

std::string GroupOf(const std::string& path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == path.npos ? 0 : slash);
}

void CheckKeptTensors(const Model& model, const TensorStore& store) {
  for (const TensorInfo& tensor : store.List()) {
    const TensorInfo* source = model.Find(tensor.name);
    if (source == nullptr) {
      throw Unloadable(model, fmt::format("Keras would not find a weight named '{}'", tensor.name),
                       "keep the names, or write safetensors");
    }
    const bool reads_bfloat16 = model.layout() != Layout::kByName && !model.is_from_keras2();
    if (tensor.dtype->name == "bfloat16" && source->dtype != tensor.dtype && !reads_bfloat16) {
      throw Unloadable(model, "Keras loads bfloat16 only from the newer files of Keras 3",
                       "cast to float16");
    }
  }
}

// Returns whether the optimizer is left out. A file of weights may lack whole layers, which
// load_weights(skip_mismatch=True) passes over.
bool CheckDroppedTensors(const Model& model, const TensorStore& store, bool is_whole_model) {
  std::set<std::string> kept_groups;
  bool keeps_optimizer = false;
  for (const TensorInfo& tensor : store.List()) {
    kept_groups.insert(GroupOf(tensor.name));
    keeps_optimizer = keeps_optimizer || model.IsOptimizerState(tensor.name);
  }
  bool drops_optimizer = false;
  std::vector<std::string> needed;
  for (const TensorInfo& tensor : model.List()) {
    if (store.Find(tensor.name) != nullptr || model.layout() == Layout::kOther) continue;
    const bool is_optimizer = model.IsOptimizerState(tensor.name);
    drops_optimizer = drops_optimizer || is_optimizer;
    const bool may_lack_layer = !is_whole_model && model.layout() == Layout::kByPosition;
    if (is_optimizer ? keeps_optimizer
                     : !may_lack_layer || kept_groups.contains(GroupOf(tensor.name))) {
      needed.push_back(tensor.name);
    }
  }
  if (needed.empty()) return drops_optimizer;
  throw Unloadable(model, "Keras could not load the result without " + JoinSome(needed, 5),
                   "write safetensors, which can hold any part; only the whole optimizer, or whole "
                   "layers of a .weights.h5, can be left out");
}

hdf5::Objects NewObjects(const Model& model, const TensorStore& store, bool drops_optimizer) {
  hdf5::Objects objects;
  for (const auto& [path, object] : model.objects()) {
    const TensorInfo* tensor = store.Find(path);
    const bool is_dropped =
        object.dataset ? tensor == nullptr : drops_optimizer && model.IsOptimizerState(path + "//");
    if (is_dropped) continue;
    hdf5::Object& made = objects[path] = {object.attributes};
    if (tensor == nullptr) continue;
    made.dataset = {tensor->dtype, tensor->shape};
    if (tensor->dtype == object.dataset.value().dtype) continue;
    made.attributes.erase("dtype");
    if (tensor->dtype->name == "bfloat16")
      made.attributes["dtype"] = hdf5::TextAttribute("dtype", "bfloat16");
  }
  return objects;
}

// Just past the string, or the one character, at `at` of valid JSON.
size_t TokenEnd(std::string_view json, size_t at) {
  if (json[at++] != '"') return at;
  while (at < json.size() && json[at] != '"') at += json[at] == '\\' ? 2 : 1;
  return at + 1;
}

// With a compile_config, Keras would look for the optimizer's weights. All else stays as written.
std::string WithoutCompileConfig(std::string_view json) {
  std::string out;
  for (size_t at = 0; at < json.size();) {
    const std::string_view token = json.substr(at, TokenEnd(json, at) - at);
    out += token;
    at += token.size();
    if (token != "\"compile_config\"" || !Trim(json.substr(at)).starts_with(':')) continue;
    out += ": null";
    for (int depth = 0; at < json.size(); at = TokenEnd(json, at)) {
      if (depth == 0 && (json[at] == ',' || json[at] == '}')) break;
      if (json[at] == '{' || json[at] == '[') ++depth;
      if (json[at] == '}' || json[at] == ']') --depth;
    }
  }
  return out;
}

// Returns the size and the checksum of what it wrote at `start`.
ZipMember WriteWeights(const TensorStore& store, const hdf5::Objects& objects, FileSink& file,
                       uint64_t start, bool needs_crc) {
  const std::vector<const TensorInfo*> tensors = CheckedTensors(store);
  const std::string structure = At(store.path(), "", [&] { return EncodeStructure(objects); });
  ZipMember written{.size = structure.size(), .crc = ZipCrc(structure)};
  std::vector<uint64_t> offsets;
  for (const TensorInfo* tensor : tensors) {
    offsets.push_back(start + written.size);
    written.size = CheckedAdd(written.size, tensor->fixed_bytes());
  }
  file.Reserve(start + written.size);
  file.WriteAt(start, structure);
  ForEachPiece(store, tensors, "writing", [&](const TensorPiece& piece) -> Finish {
    file.WriteAt(offsets[piece.tensor] + piece.offset, piece.bytes.view);
    if (!needs_crc) return nullptr;
    return [&written, crc = ZipCrc(piece.bytes.view), size = piece.bytes.size()] {
      written.crc = CombineZipCrc(written.crc, crc, size);
    };
  });
  return written;
}

void WriteArchive(const Model& model, const TensorStore& store, bool drops_optimizer,
                  FileSink& file) {
  std::vector<ZipMember> members;
  uint64_t end = 0;
  const auto add = [&](std::string_view name, const std::function<ZipMember(uint64_t)>& write) {
    ZipMember member{.name = std::string(name), .header_offset = end};
    const uint64_t start = end + ZipLocalHeader(member).size();
    const ZipMember written = write(start);
    member.size = written.size;
    member.crc = written.crc;
    file.WriteAt(end, ZipLocalHeader(member));
    end = start + member.size;
    members.push_back(std::move(member));
  };
  const auto copy = [&](std::string_view name, const StreamPtr& content) {
    add(name, [&](uint64_t start) {
      ZipMember written;
      for (Bytes piece;
           !(piece = At(model.path(), name, [&] { return content->Next(); })).empty();) {
        file.WriteAt(start + written.size, piece.view);
        written.size += piece.size();
        written.crc = ZipCrc(piece.view, written.crc);
      }
      return written;
    });
  };
  const Package& package = model.package();
  if (const auto metadata = package.ReadPart(kMetadataName))
    copy(kMetadataName, StreamOf(Bytes::Own(*metadata)));
  const std::string config = package.ReadPart(kConfigName).value();
  copy(kConfigName, StreamOf(Bytes::Own(drops_optimizer ? WithoutCompileConfig(config) : config)));
  add(kWeightsName, [&](uint64_t start) {
    return WriteWeights(store, NewObjects(model, store, drops_optimizer), file, start, true);
  });
  for (const auto& [name, open] : package.parts) {
    if (name != kMetadataName && name != kConfigName) copy(name, open());
  }
  file.WriteAt(end, ZipDirectory(members, end));
}

Paths WriteFromObjects(const TensorStore& store, const std::string& path,
                       const WriteSettings& settings) {
  if (Lower(path).ends_with(".weights.h5") || Lower(path).ends_with(".keras")) {
    throw Unsupported(
        {.file = store.path(),
         .cause = "a checkpoint gives Keras's older layout, which that name does not tell",
         .way_out = "name the output NAME.h5, which load_weights of Keras 3 takes"});
  }
  const OlderLayout layout = LayOutByPosition(store);
  Output output(path, settings.output);
  WriteWeights(EditedStore({&store}, layout.datasets), layout.objects, output.File(), 0, false);
  output.Commit();
  return {path};
}

Paths WriteKeras(const TensorStore& store, const std::string& path, const WriteSettings& settings) {
  if (IsFromObjects(store)) return WriteFromObjects(store, path, settings);
  const auto* model = FindSource<Model>(store);
  if (model == nullptr) {
    throw Unsupported({.file = store.path(),
                       .cause =
                           "a Keras file is written only from another, or from a checkpoint of "
                           "Keras 2, since those give the layers",
                       .way_out = "write safetensors or npz, and assign the weights in Keras"});
  }
  if (!model->links().empty()) throw Damaged(LinkProblem(model->path(), model->links().front()));
  const bool is_archive = IsWrittenAsArchive(*model, path);
  CheckKeptTensors(*model, store);
  const bool drops_optimizer = CheckDroppedTensors(*model, store, is_archive);
  Output output(path, settings.output);
  if (is_archive) {
    WriteArchive(*model, store, drops_optimizer, output.File());
  } else {
    WriteWeights(store, NewObjects(*model, store, drops_optimizer), output.File(), 0, false);
  }
  output.Commit();
  return {path};
}

}  // namespace

const TensorWriter& Writer() {
  static const TensorWriter writer{.name = "keras",
                                   .extensions = {".keras", ".h5", ".hdf5"},
                                   .holds_dtype = hdf5::HoldsDType,
                                   .holds_name = [](const std::string& /*name*/) { return true; },
                                   .write = WriteKeras};
  return writer;
}

}  // namespace tfdig::keras
