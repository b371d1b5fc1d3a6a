#include "runner.h"

#include <algorithm>
#include <filesystem>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/dispatch/flags.h"
#include "tfdig/dispatch/invocation.h"
#include "tfdig/dispatch/registry.h"
#include "tfdig/rows/access.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/verbs/rows/artifact.h"
#include "tfdig/verbs/terminal.h"
#include "wrapping.h"

namespace tfdig::robustness {
namespace {

namespace fs = std::filesystem;

// A few bytes can rightly stand for endless output, such as a constant of zeros.
class BoundedSink final : public Sink {
 public:
  void Write(std::string_view data) override {
    is_cut = text.size() > 4 * kMiB;
    if (is_cut) throw Usage("the test takes no more output");
    text += data;
  }

  std::string text;
  bool is_cut = false;
};

class InFolder {
 public:
  explicit InFolder(const std::string& folder) { fs::current_path(folder); }
  InFolder(const InFolder&) = delete;
  InFolder& operator=(const InFolder&) = delete;
  ~InFolder() { fs::current_path(previous_); }

 private:
  fs::path previous_ = fs::current_path();
};

bool TakesValue(std::string_view verb, std::string_view name) {
  std::vector<Flag> flags = GeneralFlags();
  for (const FlagUse& use : FlagUses(*FindVerb(verb))) flags.push_back(use.flag);
  return std::any_of(flags.begin(), flags.end(),
                     [name](const Flag& flag) { return flag.name == name && !flag.value.empty(); });
}

// Whatever a file holds, what is printed of it must leave a terminal's cursor alone.
void CheckPrinted(std::string_view text, std::string_view call) {
  bool is_safe = IsUtf8(text);
  for (size_t i = 0; is_safe && i < text.size(); ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    const bool is_c1 = byte == 0xc2 && static_cast<uint8_t>(text[i + 1]) < 0xa0;
    is_safe = !is_c1 && (byte >= ' ' || byte == '\n');
  }
  if (!is_safe) throw std::logic_error(fmt::format("`{}` printed a control character", call));
}

void ReadAsPython(Context& context, std::vector<std::string> arguments) {
  Invocation call(context, std::move(arguments));
  const ArtifactPtr artifact = call.OpenFirst();
  const dataset::RowSourcePtr rows = dataset::DatasetOf(*artifact);
  if (!rows) throw artifact->Lacks(context.verb);
  if (context.verb == "arrow") {
    for (dataset::Batcher batches(rows); batches.Next();) context.out->Write(".");
    return;
  }
  const dataset::RowIndex& index = rows->index();
  for (uint64_t i = 0; i < index.size(); ++i) {
    dataset::Chunk chunk;
    index.Read(i, 1, chunk);
    context.out->Write(dataset::RecordData(chunk.rows.front()));
  }
}

// A snapshot's run folder has a name of its writer's choosing.
std::string WithRun(std::string path) {
  const size_t run = path.find("RUN");
  if (run == path.npos) return path;
  for (const fs::directory_entry& entry : fs::directory_iterator(path.substr(0, run))) {
    if (entry.is_directory() && entry.path().filename() != "out")
      return path.replace(run, 3, entry.path().filename());
  }
  return path;
}

}  // namespace

Runner::Runner(const Scenario& scenario) : scenario_(scenario) {
  fs::copy(testing::Fixture(scenario.folder), folder_.path(), fs::copy_options::recursive);
  const InFolder here(folder_.path());
  for (const std::string_view call : scenario.setup) {
    if (const Outcome outcome = Call(call); outcome.error) throw Error(*outcome.error);
  }
  victim_ = WithRun(std::string(scenario.victim));
  original_ = ReadUnwrapped(scenario.wrapping, victim_);
}

std::vector<Runner::Outcome> Runner::Run(std::string_view content,
                                         std::span<const std::string_view> calls) {
  const InFolder here(folder_.path());
  WriteWrapped(scenario_.wrapping, content, victim_);
  fs::remove_all("out");
  fs::create_directory("out");
  std::vector<Outcome> outcomes;
  for (const std::string_view call : calls) outcomes.push_back(Call(call));
  return outcomes;
}

Runner::Outcome Runner::Call(std::string_view call) const {
  const std::vector<std::string_view> words = Split(call, ' ');
  BoundedSink out;
  Context context{.verb = std::string(words[0]), .out = &out};
  context.options.Add("max-item-size", "16MiB");
  std::vector<std::string> arguments;
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i].starts_with("--") || words[i] == "-o") {
      const std::string_view name = words[i].substr(words[i].find_first_not_of('-'));
      context.options.Add(name, TakesValue(words[0], name) ? std::string(words[++i]) : "");
    } else {
      arguments.emplace_back(words[i] == "@" ? victim_ : words[i]);
    }
  }
  std::optional<Error> error = testing::ErrorOf([&] {
    if (FindVerb(context.verb) == nullptr) return ReadAsPython(context, arguments);
    PrintFindings(RunVerb(context, arguments), {.json = context.json()}, out);
  });
  const bool prints_a_file =
      context.options[kRawFlag] || context.verb == "pick" || HasWord(call, "-");
  if (!prints_a_file && !out.is_cut) CheckPrinted(out.text, call);
  return {std::move(out.text), std::move(error)};
}

}  // namespace tfdig::robustness
