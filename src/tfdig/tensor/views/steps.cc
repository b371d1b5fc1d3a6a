#include "tfdig/tensor/views/steps.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/object_graph.h"

namespace tfdig {
namespace {

bool HadName(const Edit& edit, const Selection& which) {
  return which.Keeps(edit.source->name, edit.store->VariableName(*edit.source)) ||
         which.Keeps(WithoutSuffix(edit.source->name, kValueSuffix),
                     edit.store->VariableName(*edit.source));
}

// Until it is renamed, a tensor also goes by its short key and by its variable's name.
bool IsMeant(const Edit& edit, const Selection& which) {
  if (!edit.is_kept_tensor()) return false;
  return edit.result.name == edit.source->name ? HadName(edit, which)
                                               : which.Keeps(edit.result.name);
}

Error MatchesNothing() {
  return Usage("it matches no tensor", "--dry-run without it lists the names");
}

// A step that calls `change` for each tensor that is meant.
EditStep ForEachMeant(Selection which, std::function<void(Edit&)> change) {
  return [which = std::move(which), change = std::move(change)](std::vector<Edit>& edits,
                                                                const OnNote& /*note*/) {
    bool matched = false;
    for (Edit& edit : edits) {
      if (!IsMeant(edit, which)) continue;
      At("", TensorPlace(edit.result.name), [&] { change(edit); });
      edit.Settle();
      matched = true;
    }
    if (!matched) throw MatchesNothing();
  };
}

// The parts of each joined tensor, by its name.
using JoinGroups = std::map<std::string, std::vector<Edit*>>;

JoinGroups GroupForJoin(std::vector<Edit>& edits, const std::vector<Pattern>& parts,
                        const std::string& name) {
  JoinGroups groups;
  for (Edit& edit : edits) {
    if (!edit.is_kept_tensor()) continue;
    const auto part = std::ranges::find_if(
        parts, [&](const Pattern& pattern) { return pattern.Matches(edit.result.name); });
    if (part == parts.end()) continue;
    std::vector<Edit*>& group = groups[part->Replace(edit.result.name, name)];
    group.resize(parts.size());
    if (const Edit* other = std::exchange(group[part - parts.begin()], &edit)) {
      throw Usage(fmt::format("both '{}' and '{}' would be the part '{}' of one tensor",
                              other->result.name, edit.result.name, part->text()),
                  "give each part an expression of its own");
    }
  }
  if (groups.empty()) throw MatchesNothing();
  for (const auto& [joined, group] : groups) {
    if (const auto gap = std::ranges::find(group, nullptr); gap != group.end()) {
      throw Usage(fmt::format("no tensor is the part '{}' of '{}'",
                              parts[gap - group.begin()].text(), joined));
    }
  }
  return groups;
}

}  // namespace

EditStep TransposeStep(Selection which, std::vector<int64_t> axes) {
  return ForEachMeant(std::move(which),
                      [axes = std::move(axes)](Edit& edit) { edit.Transpose(axes); });
}

EditStep ReshapeStep(Selection which, Shape shape) {
  return ForEachMeant(std::move(which),
                      [shape = std::move(shape)](Edit& edit) { edit.Reshape(shape); });
}

EditStep AsIsStep(Selection which) {
  return ForEachMeant(std::move(which), [](Edit& /*edit*/) {});
}

EditStep SplitStep(Pattern which, std::vector<std::string> names, Shape sizes, int64_t axis) {
  if (sizes.empty()) sizes.assign(names.size(), -1);
  if (names.empty() || sizes.size() != names.size())
    throw Usage("a split needs a name for each part, and either no sizes or one for each");
  return [which = std::move(which), names = std::move(names), sizes = std::move(sizes), axis](
             std::vector<Edit>& edits, const OnNote& /*note*/) {
    std::vector<Edit> all;
    bool matched = false;
    for (Edit& edit : edits) {
      if (!edit.is_kept_tensor() || !which.Matches(edit.result.name)) {
        all.push_back(std::move(edit));
        continue;
      }
      matched = true;
      const std::vector<LazyTensorPtr> parts = At(
          "", TensorPlace(edit.result.name), [&] { return SplitAlong(edit.lazy(), axis, sizes); });
      for (size_t i = 0; i < parts.size(); ++i) {
        Edit& part = all.emplace_back(edit);
        part.result.name = which.Replace(edit.result.name, names[i]);
        part.Become(parts[i],
                    fmt::format("part {} of {} along axis {}", i + 1, parts.size(), axis));
        part.is_new = true;
        part.Settle();
      }
    }
    edits = std::move(all);
    if (!matched) throw MatchesNothing();
  };
}

EditStep JoinStep(std::vector<Pattern> parts, std::string name, int64_t axis) {
  if (parts.size() < 2) throw Usage("a join needs two parts or more");
  return [parts = std::move(parts), name = std::move(name), axis](std::vector<Edit>& edits,
                                                                  const OnNote& /*note*/) {
    for (const auto& group : GroupForJoin(edits, parts, name)) {
      Edit& joined = At("", TensorPlace(group.first),
                        [&]() -> Edit& { return JoinEdits(group.second, axis); });
      joined.result.name = group.first;
      joined.Settle();
    }
    EraseAbsorbed(edits);
  };
}

EditStep RenameStep(Pattern from, std::string to, bool every_match) {
  from.Replace("", to);  // refuses a wrong replacement
  return [from = std::move(from), to = std::move(to), every_match](std::vector<Edit>& edits,
                                                                   const OnNote& note) {
    const RE2 expression(from.text(), RE2::Quiet);
    bool matched = false;
    for (Edit& edit : edits) {
      if (!edit.is_kept_tensor()) continue;
      std::string& name = edit.result.name;
      matched |= every_match ? RE2::GlobalReplace(&name, expression, to) > 0
                             : RE2::Replace(&name, expression, to);
    }
    if (!matched) note("matches no tensor");
  };
}

EditStep CastStep(Selection which, const DType& dtype) {
  if (!IsCastable(dtype)) {
    throw Usage(
        fmt::format("a cast gives float16, bfloat16, float32 or float64, not {}", dtype.name));
  }
  return [which = std::move(which), &dtype](std::vector<Edit>& edits, const OnNote& note) {
    bool matched = false;
    for (Edit& edit : edits) {
      if (!edit.is_kept_tensor() || !IsCastable(*edit.result.dtype)) continue;
      if (!IsMeant(edit, which) && !HadName(edit, which)) continue;
      edit.result.dtype = &dtype;
      matched = true;
    }
    if (!matched) note("matches no floating tensor");
  };
}

EditStep ExcludeStep(Selection which) {
  return [which = std::move(which)](std::vector<Edit>& edits, const OnNote& /*note*/) {
    for (Edit& edit : edits) {
      if (IsMeant(edit, which)) edit.why_dropped = kNotSelected;
    }
  };
}

}  // namespace tfdig
