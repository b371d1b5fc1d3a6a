#include "tfdig/checkpoint/average.h"

#include <algorithm>
#include <array>

#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/checkpoint/convert.h"
#include "tfdig/checkpoint/safetensors.h"
#include "tfdig/tensor/numbers.h"

namespace tfdig::checkpoint {
namespace {

bool IsFloating(const DType& dtype) {
  return dtype.type_class == TypeClass::kFloat || dtype.type_class == TypeClass::kComplex;
}

class MeanStream final : public Stream {
 public:
  struct Term {
    const DType* dtype;
    StreamReader values;
  };

  MeanStream(std::vector<Term> terms, const DType& dtype)
      : terms_(std::move(terms)), dtype_(dtype) {}

  Bytes Next() override {
    const size_t most = kChunkSize / 2 / dtype_.width;
    std::vector<Bytes> pieces(terms_.size());
    ParallelFor(terms_.size(), [&](size_t i) {
      pieces[i] = terms_[i].values.Take(most * terms_[i].dtype->width);
    });
    const size_t count = pieces.back().size() / dtype_.width;
    const Buffer out(count * dtype_.width);
    constexpr size_t kTask = 64 * kBlock;
    ParallelFor((count + kTask - 1) / kTask, [&](size_t task) {
      for (size_t first = task * kTask; first < std::min(count, (task + 1) * kTask);
           first += kBlock) {
        MeanOfBlock(pieces, first, std::min(kBlock, count - first),
                    out.data() + first * dtype_.width);
      }
    });
    return out.All();
  }

 private:
  static constexpr size_t kBlock = 1024;

  void MeanOfBlock(const std::vector<Bytes>& pieces, size_t first, size_t count, char* out) const {
    const size_t parts = dtype_.type_class == TypeClass::kComplex ? 2 * count : count;
    std::array<double, 2 * kBlock> sum;
    std::array<double, 2 * kBlock> term;
    for (size_t i = 0; i < terms_.size(); ++i) {
      const DType& dtype = *terms_[i].dtype;
      ToDoubles(dtype, pieces[i].data() + first * dtype.width, parts,
                i == 0 ? sum.data() : term.data());
      if (i == 0) continue;
      for (size_t k = 0; k < parts; ++k) sum[k] += term[k];
    }
    const auto divisor = static_cast<double>(terms_.size());
    for (size_t k = 0; k < parts; ++k) sum[k] /= divisor;
    FromDoubles(dtype_, sum.data(), parts, out);
  }

  std::vector<Term> terms_;
  const DType& dtype_;
};

// It has the tensors of the last source, which also gives all that is not floating.
class MeanStore final : public TensorStore {
 public:
  explicit MeanStore(std::vector<const TensorStore*> sources)
      : sources_(std::move(sources)), last_(*sources_.back()) {
    for (const TensorStore* source : sources_) CheckAlike(*source);
  }

  const std::string& path() const override { return last_.path(); }
  const std::vector<TensorInfo>& List() const override { return last_.List(); }

  StreamPtr Read(const TensorInfo& tensor, const Region& region) const override {
    if (!IsFloating(*tensor.dtype)) return last_.Read(tensor, region);
    std::vector<MeanStream::Term> terms;
    for (const TensorStore* source : sources_) {
      const TensorInfo& own = *source->Find(tensor.name);
      terms.push_back({own.dtype, StreamReader(source->Read(own, region))});
    }
    return std::make_unique<MeanStream>(std::move(terms), *tensor.dtype);
  }

  void CheckStructure(const TensorInfo& tensor) const override { last_.CheckStructure(tensor); }

 private:
  void CheckAlike(const TensorStore& source) const {
    std::vector<std::string> differences;
    for (const TensorInfo& own : source.List()) {
      const TensorInfo* other = last_.Find(own.name);
      if (own.name == kObjectGraphName) continue;
      if (other == nullptr) {
        differences.push_back(fmt::format("'{}' is only in the former", own.name));
      } else if (own.shape != other->shape ||
                 (own.dtype != other->dtype &&
                  (!IsFloating(*own.dtype) || own.dtype->type_class != other->dtype->type_class))) {
        differences.push_back(fmt::format("'{}' is {} {} and {} {}", own.name, own.dtype->name,
                                          ShapeText(own.shape), other->dtype->name,
                                          ShapeText(other->shape)));
      }
    }
    for (const TensorInfo& other : last_.List()) {
      if (other.name != kObjectGraphName && source.Find(other.name) == nullptr)
        differences.push_back(fmt::format("'{}' is only in the latter", other.name));
    }
    if (differences.empty()) return;
    throw Usage(fmt::format("{} and {} cannot be averaged: {}", source.path(), last_.path(),
                            JoinSome(differences)),
                "`tfdig diff` lists every difference");
  }

  std::vector<const TensorStore*> sources_;
  const TensorStore& last_;
};

TensorFormat FormatOfMean(const std::string& destination, const Options& options) {
  const std::optional<std::string> named =
      options.Choice("to", {"checkpoint", "safetensors", "npz"});
  const std::string lower = Lower(destination);
  if (named ? *named == "npz" : lower.ends_with(".npz")) return TensorFormat::kNpz;
  const bool safetensors =
      lower.ends_with(kSafetensorsExtension) || lower.ends_with(kSafetensorsIndexSuffix);
  return (named ? *named == "safetensors" : safetensors) ? TensorFormat::kSafetensors
                                                         : TensorFormat::kCheckpoint;
}

// Those of every format, each once.
std::vector<Flag> MeanEditFlags() {
  return EditFlags(TensorFormat::kCheckpoint) +
         std::vector{EditFlags(TensorFormat::kSafetensors).back()};
}

Findings RunAverage(Call& call) {
  const Context& context = call.context();
  const std::string& destination = call.arguments().back();
  const TensorFormat format = FormatOfMean(destination, context.options);
  const std::vector<Flag> allowed = EditFlags(format);
  for (const Flag& flag : MeanEditFlags()) {
    const bool applies = std::any_of(allowed.begin(), allowed.end(),
                                     [&](const Flag& other) { return other.name == flag.name; });
    if (!applies && context.options.Has(flag.name))
      throw Usage(fmt::format("--{} does not apply to {}", flag.name, FormatName(format)));
  }
  const std::vector<ArtifactPtr> artifacts = call.Open(0, call.arguments().size() - 1);
  std::vector<const TensorStore*> sources;
  for (const ArtifactPtr& artifact : artifacts) {
    sources.push_back(artifact->tensors());
    if (sources.back() == nullptr) throw artifact->Lacks("average");
  }
  const MeanStore mean(std::move(sources));
  return ConvertTensors({&mean}, format, destination, context);
}

}  // namespace

Verb AverageVerb() {
  const std::vector<Flag> format = {
      {"to", "FORMAT", "",
       "checkpoint, safetensors or npz (default: by the extension, else checkpoint)"}};
  return {"average",
          "SRC... DST",
          "write the mean of several checkpoints",
          {"tfdig average ckpt-98 ckpt-99 ckpt-100 mean",
           "tfdig average ckpt-9 ckpt-10 mean.safetensors --drop-optimizer"},
          RunAverage,
          format + OutputFlags() + MeanEditFlags(),
          "checkpoint safetensors npz graph saved_model transfer"};
}

}  // namespace tfdig::checkpoint
