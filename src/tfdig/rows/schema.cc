#include "tfdig/rows/schema.h"

#include <algorithm>
#include <map>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"

namespace tfdig::dataset {
namespace {

bool AreMergeable(const Field& a, const Field& b) {
  return a.time_format == b.time_format && a.dtype == b.dtype && a.layout == b.layout &&
         a.ragged_rank == b.ragged_rank && a.splits_dtype == b.splits_dtype;
}

// Where a field is absent it counts as empty, so its first dimension varies.
void AllowAbsence(Field& field) {
  field.nullable = true;
  if (field.shape && !field.shape->empty()) field.shape->front() = -1;
}

bool MayBeAbsent(const Field& field) { return field.nullable || field.role != Role::kComponent; }

}  // namespace

std::string_view LayoutName(Layout layout) {
  constexpr std::array<std::string_view, 3> kNames = {"dense", "sparse", "ragged"};
  return kNames[static_cast<size_t>(layout)];
}

std::string Field::TypeText() const {
  return fmt::format("{}{}{} {}", layout == Layout::kDense ? "" : LayoutName(layout),
                     layout == Layout::kDense ? "" : " ", dtype ? dtype->name : "mixed",
                     shape ? ShapeText(*shape) : "of unknown rank");
}

std::array<Field, 3> SparseParts(const Field& field) {
  const DType* int64 = &DTypeOf("int64");
  return {Field{"indices", int64, Shape{-1, -1}}, Field{"values", field.dtype, Shape{-1}},
          Field{"dense_shape", int64, Shape{-1}}};
}

std::vector<std::string> Schema::Names() const {
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const Field& field : fields) names.push_back(field.name);
  return names;
}

std::set<std::string> Schema::RepeatedNames() const {
  std::set<std::string_view> seen;
  std::set<std::string> repeated;
  for (const Field& field : fields) {
    if (!seen.insert(field.name).second) repeated.insert(field.name);
  }
  return repeated;
}

size_t Schema::Find(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? kNoField : found - fields.begin();
}

size_t Schema::Resolve(std::string_view name, const std::string& file) const {
  if (const size_t position = Find(name); position != kNoField) return position;
  const std::string near = DidYouMean(name, Names());
  throw NotFound({file, "", fmt::format("there is no column '{}'", name),
                  near.empty() ? "`tfdig ls` lists the columns" : near});
}

std::vector<size_t> Schema::PositionsOf(const Schema& wanted) const {
  // Names can repeat, as with the key "a/b" beside a nested "a" and "b". They pair up in order.
  std::multimap<std::string_view, size_t> unused;
  for (size_t i = 0; i < fields.size(); ++i) unused.emplace(fields[i].name, i);
  std::vector<size_t> positions;
  for (const Field& field : wanted.fields) {
    const auto found = unused.lower_bound(field.name);
    const bool is_here = found != unused.end() && found->first == field.name;
    positions.push_back(is_here ? found->second : kNoField);
    if (is_here) unused.erase(found);
  }
  return positions;
}

std::optional<Shape> CommonShape(const std::optional<Shape>& a, const std::optional<Shape>& b) {
  if (!a || !b || a->size() != b->size()) return std::nullopt;
  Shape common = *a;
  for (size_t i = 0; i < common.size(); ++i) {
    if (common[i] != (*b)[i]) common[i] = -1;
  }
  return common;
}

Schema SelectFields(Schema schema, const Selection& selection, const std::string& file) {
  const size_t dropped =
      std::erase_if(schema.fields, [&](const Field& f) { return !selection.Keeps(f.name); });
  if (schema.fields.empty() && !selection.keeps_all()) selection.ThrowFruitless(file, "column");
  return dropped == 0 ? schema : Schema{std::move(schema.fields)};
}

void MergeSchema(Schema& merged, const Schema& other, const std::string& file) {
  std::vector<std::string> clashes;
  const std::vector<size_t> theirs = other.PositionsOf(merged);
  const std::vector<size_t> ours = merged.PositionsOf(other);
  for (size_t i = 0; i < theirs.size(); ++i) {
    Field& field = merged.fields[i];
    if (theirs[i] == kNoField) {
      if (!MayBeAbsent(field)) clashes.push_back(fmt::format("'{}' is missing", field.name));
      AllowAbsence(field);
      continue;
    }
    const Field& same = other.fields[theirs[i]];
    if (!AreMergeable(field, same)) {
      clashes.push_back(
          fmt::format("'{}' is {}, not {}", field.name, same.TypeText(), field.TypeText()));
    }
    field.shape = CommonShape(field.shape, same.shape);
    field.nullable |= same.nullable;
    if (field.class_names != same.class_names) field.class_names.clear();
    if (!same.image) field.image.reset();
    if (field.source_type == SourceType::kUnknown) field.source_type = same.source_type;
    if (same.source_type != SourceType::kUnknown && same.source_type != field.source_type)
      field.source_type = SourceType::kExact;
  }
  for (size_t i = 0; i < ours.size(); ++i) {
    if (ours[i] != kNoField) continue;
    Field& added = merged.fields.emplace_back(other.fields[i]);
    if (!MayBeAbsent(added)) clashes.push_back(fmt::format("'{}' is new", added.name));
    AllowAbsence(added);
    merged.structure.reset();
    merged.foreign_spec.clear();
  }
  if (clashes.empty()) return;
  throw Unsupported({file, "", "its columns differ from the sources before it: " + Join(clashes),
                     "pick the common columns with --select"});
}

void RefuseUnfit(const Schema& schema, const std::string& file, std::string_view target,
                 const std::function<std::string(const Field&)>& objection) {
  std::vector<std::string> unfit;
  for (const Field& field : schema.fields) {
    const std::string reason =
        field.dtype ? objection(field)
                    : "mixed: " + (field.clash.empty() ? "its type varies" : field.clash);
    if (!reason.empty()) unfit.push_back(fmt::format("'{}' ({})", field.name, reason));
  }
  if (unfit.empty()) return;
  throw Unsupported({file, "", fmt::format("{} cannot hold {}", target, Join(unfit)),
                     "pick other columns with --select or --exclude"});
}

}  // namespace tfdig::dataset
