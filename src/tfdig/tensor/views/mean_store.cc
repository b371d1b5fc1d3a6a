#include "tfdig/tensor/views/mean_store.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/object_graph.h"

namespace tfdig {
namespace {

bool IsFloating(const DType& dtype) {
  return dtype.type_class == TypeClass::kFloat || dtype.type_class == TypeClass::kComplex;
}

// A source may have a wider dtype than the last.
void RoundMean(const DType& dtype, const double* means, size_t count, char* out) {
  FromDoubles(dtype, means, count, out);
  if (!IsCastable(dtype) ||
      !Overflowed(DTypeOf("float64"), reinterpret_cast<const char*>(means), count, dtype, out)) {
    return;
  }
  throw Unsupported({.cause = fmt::format("a mean is too large for {}", dtype.name),
                     .way_out = "name the source with the widest dtypes last"});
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
    RoundMean(dtype_, sum.data(), parts, out);
  }

  std::vector<Term> terms_;
  const DType& dtype_;
};

// TensorFlow saves a hash table as the tensors NAME-keys and NAME-values, with a row for each pair.
// Null if `tensor` is neither.
const TensorInfo* KeysOfTable(const TensorStore& store, const TensorInfo& tensor) {
  const std::string name =
      WithoutSuffix(tensor.name, tensor.name.ends_with("-keys") ? "-keys" : "-values");
  const TensorInfo* keys = name == tensor.name ? nullptr : store.Find(name + "-keys");
  const TensorInfo* values = keys == nullptr ? nullptr : store.Find(name + "-values");
  const bool has_rows = values != nullptr && !keys->shape.empty() && !values->shape.empty();
  return has_rows && keys->shape[0] == values->shape[0] ? keys : nullptr;
}

// A table may have grown between two saves.
bool HaveOneShape(const TensorStore& store, const TensorInfo& own, const TensorInfo& other) {
  const int skipped = KeysOfTable(store, own) != nullptr ? 1 : 0;
  return own.shape.size() == other.shape.size() &&
         std::equal(own.shape.begin() + skipped, own.shape.end(), other.shape.begin() + skipped);
}

uint64_t RowLength(const TensorInfo& tensor) {
  return ElementCount({tensor.shape.begin() + 1, tensor.shape.end()});
}

Bytes ReadTable(const TensorStore& store, const TensorInfo& tensor) {
  return At(store.path(), TensorPlace(tensor.name),
            [&] { return ReadToEnd(*store.ReadWhole(tensor), "a hash table"); });
}

// The row of each key. It points into `bytes`.
std::unordered_map<std::string_view, size_t> RowsByKey(const TensorInfo& keys,
                                                       std::string_view bytes) {
  std::unordered_map<std::string_view, size_t> rows;
  const uint64_t length = RowLength(keys);
  for (size_t row = 0; !bytes.empty(); ++row) {
    std::string_view rest = bytes.substr(length * keys.dtype->width);
    for (uint64_t i = 0; i < length && !keys.dtype->is_fixed_width(); ++i)
      TakeCanonicalString(rest);
    rows.emplace(bytes.substr(0, bytes.size() - rest.size()), row);
    bytes = rest;
  }
  return rows;
}

// Narrow numbers and matrices of integers stand for weights only together with a scale. Counters
// and the states of random generators are wider, and have one axis at most.
bool MayBeQuantized(const TensorStore& store, const TensorInfo& tensor) {
  const DType& dtype = *tensor.dtype;
  if (!dtype.is_real() || dtype.type_class == TypeClass::kBool) return false;
  if (dtype.type_class == TypeClass::kFloat) {
    const auto is_scale = [](const TensorInfo& other) {
      return other.name.find("scale") != std::string::npos;
    };
    return dtype.width == 1 && std::ranges::any_of(store.List(), is_scale);
  }
  return dtype.quantized || (ElementCount(tensor.shape) > 1 &&
                             (dtype.width <= 2 || (dtype.width == 4 && tensor.shape.size() > 1)));
}

}  // namespace

MeanStore::MeanStore(std::vector<const TensorStore*> sources,
                     std::function<void(const std::string&)> note)
    : DerivedStore(std::move(sources)), last_(*sources_.back()), note_(std::move(note)) {
  for (const TensorStore* source : sources_) CheckAlike(*source);
}

StreamPtr MeanStore::Read(const TensorInfo& tensor, const Region& region) const {
  if (!IsFloating(*tensor.dtype)) return last_.Read(tensor, region);
  const TensorInfo* keys = KeysOfTable(last_, tensor);
  if (keys == &tensor) return last_.Read(tensor, region);
  if (keys != nullptr && !IsSameInAll(*keys)) {
    if (region != Region::Whole(tensor.shape)) throw Usage("the mean of a table is read whole");
    return StreamOf(MemorySource(MeanByKey(*keys, tensor), path()));
  }
  std::vector<MeanStream::Term> terms;
  for (const TensorStore* source : sources_) {
    const TensorInfo& own = *source->Find(tensor.name);
    terms.push_back({own.dtype, StreamReader(source->Read(own, region))});
  }
  return std::make_unique<MeanStream>(std::move(terms), *tensor.dtype);
}

void MeanStore::CheckStructure(const TensorInfo& tensor) const {
  last_.CheckStructure(tensor);
  if (!IsDifferingCode(tensor)) return;
  std::vector<std::string> names;
  for (const TensorInfo& other : List()) {
    if (IsDifferingCode(other))
      names.push_back(fmt::format("'{}' ({})", WithoutAttribute(other.name), other.dtype->name));
  }
  throw Unsupported(
      {.file = path(),
       .cause =
           "quantized weights have no mean, and these differ among the sources: " + JoinSome(names),
       .way_out = "average the models before they are quantized, or --exclude these"});
}

TensorStore::Metadata MeanStore::metadata() const {
  Metadata all;
  for (size_t i = sources_.size(); i-- > 0;) all.merge(sources_[i]->metadata());
  return all;
}

void MeanStore::CheckAlike(const TensorStore& source) const {
  std::vector<std::string> differences;
  for (const TensorInfo& own : source.List()) {
    const TensorInfo* other = last_.Find(own.name);
    if (own.name == kObjectGraphName) continue;
    if (other == nullptr) {
      differences.push_back(fmt::format("'{}' is only in the former", own.name));
    } else if (!HaveOneShape(source, own, *other) ||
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

bool MeanStore::IsSameInAll(const TensorInfo& tensor) const {
  return std::all_of(sources_.begin(), sources_.end() - 1, [&](const TensorStore* source) {
    const TensorInfo& own = *source->Find(tensor.name);
    if (own.shape != tensor.shape) return false;
    StreamReader ours(last_.ReadWhole(tensor));
    const StreamPtr theirs = source->ReadWhole(own);
    for (Bytes piece; !(piece = theirs->Next()).empty();) {
      if (ours.Take(piece.size()).view != piece.view) return false;
    }
    return ours.AtEnd();
  });
}

bool MeanStore::IsDifferingCode(const TensorInfo& tensor) const {
  return MayBeQuantized(last_, tensor) && KeysOfTable(last_, tensor) == nullptr &&
         !IsSameInAll(tensor);
}

// Each key of the last source gets the mean over the sources that have it.
Bytes MeanStore::MeanByKey(const TensorInfo& keys, const TensorInfo& values) const {
  const Bytes last_keys = ReadTable(last_, keys);
  const auto places = RowsByKey(keys, last_keys.view);
  const Bytes last_values = ReadTable(last_, values);
  const size_t parts = RowLength(values) * (values.dtype->is_real() ? 1 : 2);
  std::vector<double> sums(values.shape[0] * parts);
  std::vector<int> counts(values.shape[0], 1);
  ToDoubles(*values.dtype, last_values.data(), sums.size(), sums.data());

  std::vector<double> term(parts);
  for (size_t i = 0; i + 1 < sources_.size(); ++i) {
    const TensorStore& source = *sources_[i];
    const TensorInfo& own = *source.Find(values.name);
    const Bytes own_keys = ReadTable(source, *source.Find(keys.name));
    const Bytes own_values = ReadTable(source, own);
    const size_t row_size = RowLength(own) * own.dtype->width;
    uint64_t removed = 0;
    for (const auto& [key, row] : RowsByKey(keys, own_keys.view)) {
      const auto place = places.find(key);
      removed += place == places.end() ? 1 : 0;
      if (place == places.end()) continue;
      ToDoubles(*own.dtype, own_values.data() + row * row_size, parts, term.data());
      for (size_t k = 0; k < parts; ++k) sums[place->second * parts + k] += term[k];
      ++counts[place->second];
    }
    if (removed == 0) continue;
    note_(fmt::format("{}: left out {} of the table '{}', which {} no longer has", source.path(),
                      Counted(removed, "key"), WithoutAttribute(keys.name), path()));
  }
  for (size_t i = 0; i < sums.size(); ++i) sums[i] /= counts[i / parts];
  const Buffer out(last_values.size());
  RoundMean(*values.dtype, sums.data(), sums.size(), out.data());
  return out.All();
}

}  // namespace tfdig
