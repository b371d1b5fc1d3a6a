#include "tfdig/tensor/views/edited_store.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/tensor/boxes.h"
#include "tfdig/tensor/numbers.h"

namespace tfdig {
namespace {

class CastStream final : public Stream {
 public:
  CastStream(StreamPtr values, const DType& from, const DType& to,
             std::function<void()> on_overflow)
      : values_(std::move(values)), from_(from), to_(to), on_overflow_(std::move(on_overflow)) {}

  Bytes Next() override {
    const Bytes in = values_.TakeSome(kChunkSize / to_.width * from_.width);
    const size_t count = in.size() / from_.width;
    const Buffer out(count * to_.width);
    CastFloats(from_, in.data(), count, to_, out.data());
    if (Overflowed(from_, in.data(), count, to_, out.data())) on_overflow_();
    return out.All();
  }

 private:
  StreamReader values_;
  const DType& from_;
  const DType& to_;
  std::function<void()> on_overflow_;
};

Error NameClash(const Edit& a, const Edit& b) {
  const auto origin = [](const Edit& edit) {
    return fmt::format("'{}' of {}", edit.source->name, edit.store->path());
  };
  return Usage(fmt::format("two tensors would be named '{}': {} and {}", a.result.name, origin(a),
                           origin(b)),
               a.source->name == b.source->name ? "--exclude it, or rename it in one source first"
                                                : "change the renaming, or --exclude one");
}

}  // namespace

void Edit::Become(LazyTensorPtr values, std::string step) {
  result.shape = values->shape();
  result.slices.clear();
  rearranged = std::move(values);
  steps.push_back(std::move(step));
}

void Edit::Transpose(const std::vector<int64_t>& axes) {
  const LazyTensorPtr before = lazy();
  if (LazyTensorPtr after = Transposed(before, axes); after != before)
    Become(std::move(after), axes.empty() ? "transpose" : "transpose " + ShapeText(axes));
}

void Edit::Reshape(const Shape& shape) {
  const LazyTensorPtr before = lazy();
  if (const LazyTensorPtr after = Reshaped(before, shape); after != before)
    Become(after, "reshape " + ShapeText(after->shape()));
}

void Edit::Settle() {
  is_settled = true;
  why_unsure.clear();
}

Edit& JoinEdits(const std::vector<Edit*>& parts, int64_t axis) {
  Edit& whole = *parts.at(0);
  std::vector<LazyTensorPtr> values;
  for (Edit* part : parts) {
    if (part->result.dtype != whole.result.dtype) {
      throw Usage(fmt::format("{} and {} cannot be joined", whole.result.dtype->name,
                              part->result.dtype->name));
    }
    values.push_back(part->lazy());
    if (part == &whole) continue;
    part->is_absorbed = true;
    if (part->source != whole.source) whole.joined_names.push_back(part->source->name);
    std::ranges::copy(part->joined_names, std::back_inserter(whole.joined_names));
  }
  whole.Become(JoinedAlong(std::move(values), axis),
               fmt::format("join {} along axis {}", parts.size(), axis));
  whole.is_new = true;
  return whole;
}

void EraseAbsorbed(std::vector<Edit>& edits) {
  std::erase_if(edits, [](const Edit& edit) { return edit.is_absorbed; });
}

std::vector<Edit> Unedited(const TensorStore& store) {
  std::vector<Edit> edits;
  edits.reserve(store.List().size());
  for (const TensorInfo& tensor : store.List()) edits.push_back({tensor, &store, &tensor});
  return edits;
}

EditedStore::EditedStore(std::vector<const TensorStore*> sources, const std::vector<Edit>& edits)
    : DerivedStore(std::move(sources)) {
  std::vector<const Edit*> kept;
  for (const Edit& edit : edits) {
    if (edit.kept()) kept.push_back(&edit);
  }
  std::stable_sort(kept.begin(), kept.end(),
                   [](const Edit* a, const Edit* b) { return a->result.name < b->result.name; });
  for (size_t i = 0; i < kept.size(); ++i) {
    if (i > 0 && kept[i - 1]->result.name == kept[i]->result.name)
      throw NameClash(*kept[i - 1], *kept[i]);
    tensors_.push_back(kept[i]->result);
    origins_.push_back({kept[i]->store, kept[i]->source, kept[i]->replacement, kept[i]->rearranged,
                        kept[i]->is_new});
  }
}

StreamPtr EditedStore::Origin::Read(const Region& region) const {
  if (!rearranged) return store->Read(*source, region);
  CheckPart(region, rearranged->shape());
  return rearranged->Read(region);
}

StreamPtr EditedStore::Read(const TensorInfo& tensor, const Region& region) const {
  const Origin& origin = origins_.at(&tensor - tensors_.data());
  if (!origin.replacement.empty()) return StreamOf(origin.replacement);
  StreamPtr values = origin.Read(region);
  if (!origin.IsCastTo(*tensor.dtype)) return values;
  return std::make_unique<CastStream>(std::move(values), *origin.source->dtype, *tensor.dtype,
                                      [this, &tensor] { RefuseOverflow(*tensor.dtype); });
}

void EditedStore::RefuseOverflow(const DType& dtype) const {
  std::vector<std::string> names;
  for (size_t i = 0; i < tensors_.size(); ++i) {
    const TensorInfo& source = *origins_[i].source;
    if (!origins_[i].IsCastTo(*tensors_[i].dtype)) continue;
    bool overflows = false;
    CastStream values(origins_[i].Read(Region::Whole(tensors_[i].shape)), *source.dtype,
                      *tensors_[i].dtype, [&] { overflows = true; });
    while (!overflows && !values.Next().empty()) continue;
    if (overflows) names.push_back(fmt::format("'{}'", source.name));
  }
  throw Unsupported(
      {.file = path(),
       .cause = fmt::format("as {}, finite values would become infinite in {}: {}", dtype.name,
                            Counted(names.size(), "tensor"), JoinSome(names, 100)),
       .way_out = fmt::format("leave {} out with --exclude, or wider with --cast REGEX=float32{}",
                              names.size() == 1 ? "it" : "them",
                              dtype.name == "float16" ? ", or cast to bfloat16" : "")});
}

void EditedStore::CheckStructure(const TensorInfo& tensor) const {
  const Origin& origin = origins_.at(&tensor - tensors_.data());
  origin.store->CheckStructure(*origin.source);
  if (origin.rearranged) origin.rearranged->CheckStructure();
}

std::string_view EditedStore::VariableName(const TensorInfo& tensor) const {
  const Origin& origin = origins_.at(&tensor - tensors_.data());
  return origin.is_new ? std::string_view() : origin.store->VariableName(*origin.source);
}

}  // namespace tfdig
