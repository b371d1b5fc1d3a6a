// Comparing two stores of tensors, whatever their formats and slicings.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "tfdig/base/parallel.h"
#include "tfdig/base/progress.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/piece_pipeline.h"
#include "tfdig/tensor/store.h"

namespace tfdig {
namespace {

// The values of two tensors of one shape, compared stretch by stretch.
class Discrepancy {
 public:
  Discrepancy(const DType& a, const DType& b, const Tolerance& tolerance)
      : a_(a),
        b_(b),
        bytewise_(&a == &b && !tolerance.absolute && !tolerance.relative),
        atol_(tolerance.absolute.value_or(0)),
        rtol_(tolerance.relative.value_or(0)) {}

  void AddNumbers(std::string_view a, std::string_view b) {
    for (size_t done = 0, count = a.size() / a_.width; done < count; done += kBlock) {
      const size_t n = std::min(kBlock, count - done);
      const std::string_view x = a.substr(done * a_.width, n * a_.width);
      const std::string_view y = b.substr(done * b_.width, n * b_.width);
      if (&a_ != &b_ || x != y) AddBlock(x.data(), y.data(), n);
      position_ += n;
    }
  }

  void AddString(bool same) {
    if (!same) Count(0);
    ++position_;
  }

  ValueDifference Result(const Shape& shape) const {
    return {count_, count_ > 0 ? Unflatten(first_, shape) : Shape(), max_absolute_, max_relative_};
  }

 private:
  static constexpr size_t kBlock = 1024;

  void Count(size_t in_block) {
    if (count_++ == 0) first_ = position_ + in_block;
  }

  static bool IsWideInteger(const DType& dtype) {
    return dtype.width == 8 && dtype.is_real() && dtype.type_class != TypeClass::kFloat;
  }

  // Nothing for a float that has a fraction or lies beyond all integers. Doubles do for those.
  static std::optional<__int128> Exact(const DType& dtype, const char* at, double rounded) {
    if (IsWideInteger(dtype)) {
      return dtype.type_class == TypeClass::kSigned ? __int128{Load<int64_t>(at)}
                                                    : __int128{Load<uint64_t>(at)};
    }
    if (std::trunc(rounded) != rounded || !(std::abs(rounded) < 0x1p100)) return std::nullopt;
    return static_cast<__int128>(rounded);
  }

  // NaN equals NaN, and an infinity itself. Either is infinitely far from anything else.
  static double Distance(double x, double y) {
    if (x == y || (std::isnan(x) && std::isnan(y))) return 0;
    return std::isnan(x - y) ? INFINITY : std::abs(x - y);
  }

  void AddBlock(const char* a, const char* b, size_t count) {
    const bool complex = a_.type_class == TypeClass::kComplex;
    const bool wide = IsWideInteger(a_) || IsWideInteger(b_);
    std::array<double, 2 * kBlock> x;
    std::array<double, 2 * kBlock> y;
    ToDoubles(a_, a, complex ? 2 * count : count, x.data());
    ToDoubles(b_, b, complex ? 2 * count : count, y.data());
    for (size_t i = 0; i < count; ++i) {
      double distance =
          complex ? std::hypot(Distance(x[2 * i], y[2 * i]), Distance(x[2 * i + 1], y[2 * i + 1]))
                  : Distance(x[i], y[i]);
      if (wide) {
        const auto exact_x = Exact(a_, a + i * a_.width, x[i]);
        const auto exact_y = Exact(b_, b + i * b_.width, y[i]);
        if (exact_x && exact_y) distance = std::abs(static_cast<double>(*exact_x - *exact_y));
      }
      if (distance == 0) {
        if (bytewise_ && std::memcmp(a + i * a_.width, b + i * b_.width, a_.width) != 0) Count(i);
        continue;
      }
      const double scale = complex ? std::hypot(y[2 * i], y[2 * i + 1]) : std::abs(y[i]);
      if (std::isinf(distance) || distance > atol_ + rtol_ * scale) Count(i);
      max_absolute_ = std::max(max_absolute_, distance);
      max_relative_ = std::max(max_relative_, std::isinf(distance) ? distance : distance / scale);
    }
  }

  const DType& a_;
  const DType& b_;
  bool bytewise_;
  double atol_;
  double rtol_;
  uint64_t position_ = 0;
  uint64_t count_ = 0;
  uint64_t first_ = 0;
  double max_absolute_ = 0;
  double max_relative_ = 0;
};

struct Side {
  const TensorStore& store;
  const TensorInfo& tensor;
};

Bytes TakeString(StreamReader& reader) {
  return reader.Take(Load<uint64_t>(reader.Take(8).data()));
}

Discrepancy CompareValues(const Side& a, const Side& b, const Tolerance& tolerance,
                          Progress& progress) {
  const DType& a_type = *a.tensor.dtype;
  const DType& b_type = *b.tensor.dtype;
  Discrepancy discrepancy(a_type, b_type, tolerance);
  StreamReader x(a.store.ReadWhole(a.tensor));
  StreamReader y(b.store.ReadWhole(b.tensor));
  while (!x.AtEnd() && !y.AtEnd()) {
    if (!a_type.is_fixed_width()) {
      discrepancy.AddString(TakeString(x).view == TakeString(y).view);
      continue;
    }
    const Bytes some = x.TakeSome(kChunkSize / b_type.width * a_type.width);
    discrepancy.AddNumbers(some.view, y.Take(some.size() / a_type.width * b_type.width).view);
    progress.Advance(some.size());
  }
  return discrepancy;
}

TensorChange CompareTensors(const Side& a, const Side& b, const Tolerance& tolerance,
                            Progress& progress) {
  const DType& a_type = *a.tensor.dtype;
  const DType& b_type = *b.tensor.dtype;
  const bool comparable =
      &a_type == &b_type || (a_type.is_real() && b_type.is_real()) ||
      (a_type.type_class == TypeClass::kComplex && b_type.type_class == TypeClass::kComplex);
  TensorChange change{&a.tensor, &b.tensor,
                      &a_type != &b_type && !(tolerance.ignore_dtype && comparable)};
  if (comparable && a.tensor.shape == b.tensor.shape) {
    change.values = CompareValues(a, b, tolerance, progress).Result(a.tensor.shape);
  }
  return change;
}

// Lists the names of one side only, and returns the tensors of A that both have.
std::vector<const TensorInfo*> MatchNames(const TensorStore& a, const TensorStore& b,
                                          const Selection& selection, TensorDiff& diff) {
  const auto counts = [&](const TensorInfo& tensor, const TensorStore& own,
                          const TensorStore& other) {
    if (tensor.name == kObjectGraphName) return false;
    if (selection.keeps_all()) return true;
    std::string_view variable = own.VariableName(tensor);
    const TensorInfo* twin = other.Find(tensor.name);
    if (variable.empty() && twin != nullptr) variable = other.VariableName(*twin);
    return selection.Keeps(tensor.name, variable);
  };
  std::vector<const TensorInfo*> shared;
  for (const TensorInfo& tensor : a.List()) {
    if (!counts(tensor, a, b)) continue;
    b.Find(tensor.name) ? shared.push_back(&tensor) : diff.only_a.push_back(tensor.name);
  }
  for (const TensorInfo& tensor : b.List()) {
    if (!a.Find(tensor.name) && counts(tensor, b, a)) diff.only_b.push_back(tensor.name);
  }
  if (!selection.keeps_all() && shared.empty() && diff.equal())
    selection.ThrowFruitless(a.path(), "tensor");
  return shared;
}

}  // namespace

TensorDiff Compare(const TensorStore& a, const TensorStore& b, const Tolerance& tolerance,
                   const Selection& selection) {
  TensorDiff diff;
  const std::vector<const TensorInfo*> shared = MatchNames(a, b, selection, diff);
  diff.compared = shared.size();
  diff.changed.resize(shared.size());
  Progress progress("comparing", TotalBytes(shared));
  ParallelFor(shared.size(), [&](size_t i) {
    diff.changed[i] =
        CompareTensors({a, *shared[i]}, {b, *b.Find(shared[i]->name)}, tolerance, progress);
  });
  std::erase_if(diff.changed, [&](const TensorChange& change) {
    if (!change.values) return false;
    diff.max_absolute = std::max(diff.max_absolute, change.values->max_absolute);
    diff.max_relative = std::max(diff.max_relative, change.values->max_relative);
    return !change.dtype_differs && change.values->count == 0;
  });
  return diff;
}

}  // namespace tfdig
