#include "tfdig/verbs/tensors/diff.h"

#include <algorithm>
#include <complex>

#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/selection.h"
#include "tfdig/tensor/views/edits.h"
#include "tfdig/verbs/tensors/flags.h"

namespace tfdig {
namespace {

// Finding near names compares every pair, so past a budget of pairs the rest get none.
// A tensor of the same variable is nearer than any.
Table OneSided(const TensorStore& own, const std::vector<std::string>& names,
               const TensorStore& other, const std::vector<std::string>& others) {
  std::map<std::string_view, std::vector<std::string>> by_variable;
  for (const std::string& name : others) {
    const std::string_view variable = other.VariableName(*other.Find(name));
    by_variable[variable.empty() ? name : variable].push_back(name);
  }
  const size_t most_searches = 2'000'000 / std::max<size_t>(1, others.size());
  Table table{"Only in " + own.path(),
              {{"name"}, {"near", Unit::kPlain, "near names on the other side"}},
              Value::Array(names.size())};
  ParallelFor(names.size(), [&](size_t i) {
    table.rows[i].Set("name", names[i]);
    const std::string_view variable = own.VariableName(*own.Find(names[i]));
    const auto same = by_variable.find(variable.empty() ? names[i] : variable);
    const std::vector<std::string> near = same != by_variable.end() && same->second.size() <= 3
                                              ? same->second
                                          : i < most_searches ? NearNames(names[i], others)
                                                              : std::vector<std::string>();
    if (!near.empty()) table.rows[i].Set("near", near);
  });
  return table;
}

Value ChangeRow(const TensorChange& change) {
  const TensorInfo& a = *change.a;
  const TensorInfo& b = *change.b;
  Value row = Value::Object({{"name", a.name}});
  std::vector<std::string> what;
  if (change.dtype_differs) what.push_back(fmt::format("{} to {}", a.dtype->name, b.dtype->name));
  if (a.shape != b.shape) what.push_back(ShapeText(a.shape) + " to " + ShapeText(b.shape));
  if (const std::optional<ValueDifference>& values = change.values) {
    row.Set("differing", values->count);
    if (values->count > 0) {
      row.Set("first_index", values->first_index);
      what.emplace_back("values");
    }
    if (a.dtype->is_fixed_width())
      row.Set("max_abs", values->max_absolute).Set("max_rel", values->max_relative);
  }
  return std::move(row.Set("change", Join(what)));
}

Findings CompareStores(const TensorStore& a, const TensorStore& b, const Context& context) {
  const Tolerance tolerance{context.options[kAtolFlag], context.options[kRtolFlag],
                            context.options[kIgnoreDtypeFlag]};
  const TensorDiff diff = Compare(a, b, tolerance, context.selection());
  Value::Array rows;
  Value::Array changed;
  for (const TensorChange& change : diff.changed) {
    rows.push_back(ChangeRow(change));
    changed.emplace_back(change.a->name);
  }
  const bool equal = diff.equal();
  Table only_a = OneSided(a, diff.only_a, b, diff.only_b);
  Table only_b = OneSided(b, diff.only_b, a, diff.only_a);
  Value::Array near;
  for (const Table* table : {&only_a, &only_b}) {
    std::copy_if(table->rows.begin(), table->rows.end(), std::back_inserter(near),
                 [](const Value& row) { return !row["near"].is_null(); });
  }

  Findings findings{.data = Value::Object({{"equal", equal},
                                           {"only_a", diff.only_a},
                                           {"only_b", diff.only_b},
                                           {"changed", changed},
                                           {"compared", diff.compared},
                                           {"max_abs", diff.max_absolute},
                                           {"max_rel", diff.max_relative},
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
    findings.Say(fmt::format("Different: {} of {} changed, and {} on one side only.",
                             WithCommas(changed.size()), Counted(diff.compared, "shared tensor"),
                             WithCommas(diff.only_a.size() + diff.only_b.size())),
                 Tone::kBad);
  } else {
    const std::string within =
        diff.max_absolute == 0
            ? ""
            : fmt::format(
                  ", within the tolerance (largest absolute difference {:.3g}, relative {:.3g})",
                  diff.max_absolute, diff.max_relative);
    findings.Say(fmt::format("Equal: {}{}.", Counted(diff.compared, "tensor"), within),
                 Tone::kGood);
  }
  return findings;
}

Findings CompareArtifacts(Artifact& a, Artifact& b, Context& context) {
  const EditRequest request{.drop_optimizer = context.options[kDropOptimizerFlag],
                            .renames = {.to_variable_names = context.options[kVariableNamesFlag]}};
  if (!request.drop_optimizer && !request.renames.to_variable_names)
    return CompareStores(*a.tensors(), *b.tensors(), context);
  const auto edited = [&](Artifact& side) {
    const std::vector<const TensorStore*> sources = {side.tensors()};
    return EditedStore(sources, PlanEdits(sources, request, nullptr));
  };
  return CompareStores(edited(a), edited(b), context);
}

}  // namespace

Comparer TensorComparer() {
  return {[](Artifact& a, Artifact& b) { return a.tensors() != nullptr && b.tensors() != nullptr; },
          CompareArtifacts,
          {kVariableNamesFlag.For(
               "", "tensors: pair them by their variables' names, not by their keys"),
           kDropOptimizerFlag.For("", "tensors: do not compare the optimizer's state"),
           kSelectFlag.For("", "tensors: compare only those whose name matches"),
           kExcludeFlag.For("", "tensors: not those whose name matches"), kAtolFlag, kRtolFlag,
           kIgnoreDtypeFlag}};
}

}  // namespace tfdig
