#include "tfdig/message/path.h"

#include "tfdig/base/errors.h"
#include "tfdig/base/sizes.h"
#include "tfdig/base/strings.h"

namespace tfdig::message {
namespace {

const FieldDescriptor& FieldNamed(const Descriptor& type, std::string_view name) {
  if (const auto* field = type.FindFieldByName(std::string(name))) return *field;
  std::vector<std::string> names;
  names.reserve(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) names.emplace_back(type.field(i)->name());
  const std::string near = DidYouMean(name, names);
  throw NotFound({.cause = fmt::format("{} has no field '{}'", type.full_name(), name),
                  .way_out = near.empty() ? "its fields are " + JoinSome(names) : near});
}

// Takes the step from the front of `path`. For a map, it gives the entry's value.
FieldValue TakeElement(const Message& message, const FieldDescriptor& field,
                       std::string_view& path) {
  const auto [first, end] = IndexesOf(message, field);
  for (int i = end - 1; i >= first; --i) {
    const FieldValue value{message, field, i};
    const std::string step = PathStep(value);
    if (!path.starts_with(step)) continue;
    path.remove_prefix(step.size());
    return field.is_map() ? ValueOf(value.Child()) : value;
  }
  throw NotFound({.cause = fmt::format("there is no '{}'", path),
                  .way_out = end == 0 ? fmt::format("{} is empty", field.name())
                                      : fmt::format("{} has {}, such as {}", field.name(),
                                                    Counted(end, "element"),
                                                    PathStep({message, field, first}))});
}

}  // namespace

std::vector<FieldValue> FindValues(const Message& message, std::string_view path) {
  const Message* owner = &message;
  for (int depth = 0; depth <= MaxNesting(); ++depth) {
    const FieldDescriptor& field =
        FieldNamed(*owner->GetDescriptor(), path.substr(0, path.find_first_of(".[")));
    if (path == field.name()) {
      std::vector<FieldValue> values;
      for (auto [i, end] = IndexesOf(*owner, field); i < end; ++i) {
        values.push_back({*owner, field, i});
      }
      return values;
    }
    const FieldValue value = TakeElement(*owner, field, path);
    if (path.empty()) return {value};
    if (!path.starts_with('.') || value.field.message_type() == nullptr) {
      throw NotFound({.cause = fmt::format("{} has no part '{}'", field.name(), path)});
    }
    path.remove_prefix(1);
    owner = &value.Child();
  }
  throw NotFound({.cause = "the path is deeper than any message"});
}

}  // namespace tfdig::message
