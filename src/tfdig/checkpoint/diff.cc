#include "tfdig/checkpoint/diff.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>

#include "tfdig/base/parallel.h"
#include "tfdig/base/pattern.h"
#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/piece_pipeline.h"

namespace tfdig::checkpoint {
namespace {

struct Tolerance {
  std::optional<double> absolute;
  std::optional<double> relative;
  bool ignore_dtype;

  bool given() const { return absolute || relative; }
};

// The values of two tensors of one shape, compared stretch by stretch.
class Discrepancy {
 public:
  Discrepancy(const DType& a, const DType& b, const Tolerance& tolerance)
      : a_(a),
        b_(b),
        bytewise_(&a == &b && !tolerance.given()),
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

  uint64_t count() const { return count_; }

  void AddTo(Value& row, const Shape& shape) const {
    row.Set("differing", count_);
    if (count_ > 0) row.Set("first_index", Unflatten(first_, shape));
    if (a_.is_fixed_width()) row.Set("max_abs", max_absolute_).Set("max_rel", max_relative_);
  }

 private:
  static constexpr size_t kBlock = 1024;

  void Count(size_t in_block) {
    if (count_++ == 0) first_ = position_ + in_block;
  }

  static bool IsWideInteger(const DType& dtype) {
    return dtype.width == 8 && dtype.is_real() && dtype.type_class != TypeClass::kFloat;
  }

  static long double Exact(const DType& dtype, const char* at, double rounded) {
    if (!IsWideInteger(dtype)) return rounded;
    if (dtype.type_class == TypeClass::kSigned) return Load<int64_t>(at);
    return Load<uint64_t>(at);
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
      if (wide && std::isfinite(distance))
        distance = static_cast<double>(
            std::abs(Exact(a_, a + i * a_.width, x[i]) - Exact(b_, b + i * b_.width, y[i])));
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

// A row of "changes", or null if the bytes are the same.
Value CompareTensors(const Side& a, const Side& b, const Tolerance& tolerance, Progress& progress) {
  const DType& a_type = *a.tensor.dtype;
  const DType& b_type = *b.tensor.dtype;
  Value row = Value::Object({{"name", a.tensor.name}});
  std::vector<std::string> changes;
  const bool comparable =
      &a_type == &b_type || (a_type.is_real() && b_type.is_real()) ||
      (a_type.type_class == TypeClass::kComplex && b_type.type_class == TypeClass::kComplex);
  if (&a_type != &b_type && !(tolerance.ignore_dtype && comparable))
    changes.push_back(fmt::format("{} to {}", a_type.name, b_type.name));
  if (a.tensor.shape != b.tensor.shape)
    changes.push_back(
        fmt::format("{} to {}", ShapeText(a.tensor.shape), ShapeText(b.tensor.shape)));
  if (comparable && a.tensor.shape == b.tensor.shape) {
    const Discrepancy discrepancy = CompareValues(a, b, tolerance, progress);
    discrepancy.AddTo(row, a.tensor.shape);
    if (discrepancy.count() > 0) changes.emplace_back("values");
  }
  if (!changes.empty()) row.Set("change", Join(changes));
  return row;
}

// Finding near names compares every pair, so past a budget of pairs the rest get none.
Table OneSided(const std::string& path, const std::vector<std::string>& names,
               const std::vector<std::string>& others) {
  const size_t most_searches = 2'000'000 / std::max<size_t>(1, others.size());
  Table table{"Only in " + path,
              {{"name"}, {"near", Unit::kPlain, "near names on the other side"}},
              Value::Array(names.size())};
  ParallelFor(names.size(), [&](size_t i) {
    table.rows[i].Set("name", names[i]);
    const std::vector<std::string> near =
        i < most_searches ? NearNames(names[i], others) : std::vector<std::string>();
    if (!near.empty()) table.rows[i].Set("near", near);
  });
  return table;
}

struct Matched {
  std::vector<const TensorInfo*> shared;  // of A
  std::vector<std::string> only_a;
  std::vector<std::string> only_b;
};

Matched MatchNames(const TensorStore& a, const TensorStore& b, const Options& options) {
  const Selection selection(options.All("select"), options.All("exclude"));
  const auto counts = [&](const TensorInfo& tensor) {
    if (tensor.name == kObjectGraphName) return false;
    if (selection.keeps_all()) return true;
    const std::string_view variable = a.VariableName(tensor);
    return selection.Keeps(tensor.name, variable.empty() ? b.VariableName(tensor) : variable);
  };
  Matched matched;
  for (const TensorInfo& tensor : a.List()) {
    if (counts(tensor) && b.Find(tensor.name) != nullptr) matched.shared.push_back(&tensor);
    if (counts(tensor) && b.Find(tensor.name) == nullptr) matched.only_a.push_back(tensor.name);
  }
  for (const TensorInfo& tensor : b.List()) {
    if (counts(tensor) && a.Find(tensor.name) == nullptr) matched.only_b.push_back(tensor.name);
  }
  if (!selection.keeps_all() && matched.shared.empty() && matched.only_a.empty() &&
      matched.only_b.empty())
    selection.ThrowFruitless(a.path(), "tensor");
  return matched;
}

Findings CompareStores(Artifact& first, Artifact& second, Context& context) {
  const TensorStore& a = *first.tensors();
  const TensorStore& b = *second.tensors();
  const Tolerance tolerance{context.options.Number("atol"), context.options.Number("rtol"),
                            context.options.Has("ignore-dtype")};
  const Matched matched = MatchNames(a, b, context.options);
  Value::Array rows(matched.shared.size());
  Progress progress("comparing", TotalBytes(matched.shared));
  ParallelFor(rows.size(), [&](size_t i) {
    rows[i] = CompareTensors({a, *matched.shared[i]}, {b, *b.Find(matched.shared[i]->name)},
                             tolerance, progress);
  });

  double max_absolute = 0;
  double max_relative = 0;
  Value::Array changed;
  for (const Value& row : rows) {
    max_absolute = std::max(max_absolute, row["max_abs"].number().value_or(0));
    max_relative = std::max(max_relative, row["max_rel"].number().value_or(0));
    if (!row["change"].is_null()) changed.push_back(row["name"]);
  }
  std::erase_if(rows, [](const Value& row) { return row["change"].is_null(); });
  const bool equal = changed.empty() && matched.only_a.empty() && matched.only_b.empty();
  Table only_a = OneSided(a.path(), matched.only_a, matched.only_b);
  Table only_b = OneSided(b.path(), matched.only_b, matched.only_a);
  Value::Array near;
  for (const Table* table : {&only_a, &only_b}) {
    std::copy_if(table->rows.begin(), table->rows.end(), std::back_inserter(near),
                 [](const Value& row) { return !row["near"].is_null(); });
  }

  Findings findings{.data = Value::Object({{"equal", equal},
                                           {"only_a", matched.only_a},
                                           {"only_b", matched.only_b},
                                           {"changed", changed},
                                           {"compared", matched.shared.size()},
                                           {"max_abs", max_absolute},
                                           {"max_rel", max_relative},
                                           {"changes", rows},
                                           {"near_names", near}})};
  findings.Add(std::move(only_a)).Add(std::move(only_b));
  findings.Add(Table{"Changed",
                     {{"name"},
                      {"change"},
                      {"differing", Unit::kCount},
                      {"first_index", Unit::kPlain, "first at"},
                      {"max_abs", Unit::kPlain, "largest absolute"},
                      {"max_rel", Unit::kPlain, "largest relative"}},
                     std::move(rows)});
  if (!equal) {
    findings.Say(
        fmt::format("Different: {} of {} changed, and {} on one side only.",
                    WithCommas(changed.size()), Counted(matched.shared.size(), "shared tensor"),
                    WithCommas(matched.only_a.size() + matched.only_b.size())),
        Tone::kBad);
  } else {
    const std::string within =
        max_absolute == 0
            ? ""
            : fmt::format(
                  ", within the tolerance (largest absolute difference {:.3g}, relative {:.3g})",
                  max_absolute, max_relative);
    findings.Say(fmt::format("Equal: {}{}.", Counted(matched.shared.size(), "tensor"), within),
                 Tone::kGood);
  }
  return findings;
}

}  // namespace

Comparer TensorComparer() {
  return {[](Artifact& a, Artifact& b) { return a.tensors() != nullptr && b.tensors() != nullptr; },
          CompareStores,
          {{"select", "REGEX", "", "tensors: compare only those whose name matches", true},
           {"exclude", "REGEX", "", "tensors: not those whose name matches", true},
           {"atol", "X", "", "tensors: values are equal if |a - b| <= atol + rtol * |b|"},
           {"rtol", "X", "", "tensors: see --atol"},
           {"ignore-dtype", "", "", "tensors: compare values alone, as after --cast"}}};
}

}  // namespace tfdig::checkpoint
