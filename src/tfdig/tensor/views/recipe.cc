#include "tfdig/tensor/views/recipe.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "tfdig/base/strings.h"
#include "tfdig/io/text.h"
#include "tfdig/tensor/views/steps.h"

namespace tfdig {
namespace {

// "LEFT=RIGHT", cut at the last sign. An action's parser gives null if the form is wrong.
struct Rule {
  std::string_view whole;
  std::string_view left;
  std::optional<std::string_view> right;

  explicit Rule(std::string_view text) : whole(text), left(text.substr(0, text.rfind('='))) {
    if (left.size() < text.size()) right = text.substr(left.size() + 1);
  }
};

Pattern PatternOf(std::string_view text) { return {text, "the expression"}; }
Selection SelectionOf(std::string_view text) { return Selection({PatternOf(text).text()}); }

std::optional<Shape> ParseNumbers(std::string_view text) {
  Shape numbers;
  if (Trim(text).empty()) return numbers;
  for (const std::string_view word : Split(text, ',')) {
    const std::optional<int64_t> number = ParseInt(Trim(word));
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

// Removes a last "@2" or ":64" from `text`.
std::optional<int64_t> TakeNumberAfter(char sign, std::string_view& text) {
  const size_t at = text.rfind(sign);
  const std::optional<int64_t> number =
      at == text.npos ? std::nullopt : ParseInt(text.substr(at + 1));
  if (number) text = text.substr(0, at);
  return number;
}

// At the commas that are no part of an expression, as the one in {1,2} is.
std::vector<Pattern> SplitPatterns(std::string_view text) {
  std::vector<Pattern> patterns;
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '\\') ++at;
    if (letter == '(' || letter == '[' || letter == '{') ++depth;
    if (letter == ')' || letter == ']' || letter == '}') --depth;
    if (letter != ',' || depth > 0) continue;
    patterns.push_back(PatternOf(text.substr(start, at - start)));
    start = at + 1;
  }
  patterns.push_back(PatternOf(text.substr(start)));
  return patterns;
}

EditStep ParseTranspose(const Rule& rule) {
  const std::optional<Shape> axes = ParseNumbers(rule.right.value_or(""));
  return axes ? TransposeStep(SelectionOf(rule.left), *axes) : nullptr;
}

EditStep ParseReshape(const Rule& rule) {
  const std::optional<Shape> shape = rule.right ? ParseNumbers(*rule.right) : std::nullopt;
  return shape ? ReshapeStep(SelectionOf(rule.left), *shape) : nullptr;
}

EditStep ParseSplit(const Rule& rule) {
  std::string_view parts = rule.right.value_or("");
  const int64_t axis = TakeNumberAfter('@', parts).value_or(0);
  std::vector<std::string> names;
  Shape sizes;
  for (std::string_view part : Split(parts, ',')) {
    sizes.push_back(TakeNumberAfter(':', part).value_or(-1));
    names.emplace_back(part);
  }
  return names.size() < 2 ? nullptr : SplitStep(PatternOf(rule.left), names, sizes, axis);
}

EditStep ParseJoin(const Rule& rule) {
  if (!rule.right) return nullptr;
  std::string_view name = *rule.right;
  const int64_t axis = TakeNumberAfter('@', name).value_or(0);
  return JoinStep(SplitPatterns(rule.left), std::string(name), axis);
}

template <bool kEveryMatch>
EditStep ParseRename(const Rule& rule) {
  if (!rule.right) return nullptr;
  return RenameStep(PatternOf(rule.left), std::string(*rule.right), kEveryMatch);
}

EditStep ParseCast(const Rule& rule) {
  const DType* dtype = FindDType(Lower(rule.right.value_or(rule.whole)));
  if (dtype == nullptr) return nullptr;
  return CastStep(rule.right ? SelectionOf(rule.left) : Selection(), *dtype);
}

struct Action {
  std::string_view name;
  std::string_view form;
  EditStep (*parse)(const Rule& rule);
};

constexpr Action kActions[] = {
    {"transpose", "REGEX or REGEX=AXES, such as kernel$=3,2,0,1", ParseTranspose},
    {"reshape", "REGEX=SHAPE, such as bias$=4,-1", ParseReshape},
    {"split-into", "REGEX=NAME,NAME[@AXIS], such as qkv=q,k,v@1", ParseSplit},
    {"join", "REGEX,REGEX=NAME[@AXIS], such as query,key,value=qkv@1", ParseJoin},
    {"rename", "FROM=TO", ParseRename<false>},
    {"rename-all", "FROM=TO", ParseRename<true>},
    {"cast", "DTYPE or REGEX=DTYPE, with float16, bfloat16, float32 or float64", ParseCast},
    {"as-is", "REGEX", [](const Rule& rule) { return AsIsStep(SelectionOf(rule.whole)); }},
    {"exclude", "REGEX", [](const Rule& rule) { return ExcludeStep(SelectionOf(rule.whole)); }},
};

const Action& FindAction(std::string_view name) {
  std::vector<std::string> names;
  for (const Action& action : kActions) {
    if (action.name == name) return action;
    names.emplace_back(action.name);
  }
  throw Usage(fmt::format("there is no action '{}'", name), "the actions are " + Join(names));
}

// People paste rules from a shell, with their quotes.
std::string_view Unquoted(std::string_view text) {
  const bool is_quoted =
      text.size() > 1 && text.front() == text.back() && (text[0] == '\'' || text[0] == '"');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

EditStep ParseStep(std::string_view action, std::string_view rule, const std::string& label) {
  EditStep step = At("", label, [&] {
    const Action& known = FindAction(action);
    EditStep parsed = rule.empty() ? nullptr : known.parse(Rule(rule));
    if (!parsed) throw Usage(fmt::format("{} takes {}", known.name, known.form));
    return parsed;
  });
  return [step = std::move(step), label](std::vector<Edit>& edits, const OnNote& note) {
    At("", label, [&] { step(edits, [&](const std::string& text) { note(label + " " + text); }); });
  };
}

std::vector<EditStep> ReadRecipe(StreamPtr text, const std::string& file) {
  std::vector<EditStep> steps;
  LineReader lines(std::move(text));
  for (std::string_view line; lines.Next(line);) {
    line = Trim(line);
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with("--")) line.remove_prefix(2);
    const size_t end = std::min(line.find_first_of(" \t"), line.size());
    steps.push_back(ParseStep(line.substr(0, end), Unquoted(Trim(line.substr(end))),
                              fmt::format("{}: line {}", file, lines.line_number())));
  }
  if (steps.empty()) throw Error(ErrorCode::kUsage, {.file = file, .cause = "it has no step"});
  return steps;
}

}  // namespace tfdig
