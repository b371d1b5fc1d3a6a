#include "tfdig/dispatch/common_verbs.h"

#include "tfdig/base/strings.h"
#include "tfdig/dispatch/invocation.h"
#include "tfdig/dispatch/registry.h"
#include "tfdig/open/detect.h"
#include "tfdig/verbs/risks.h"

namespace tfdig {
namespace {

Findings RunShow(Call& call) {
  const ArtifactPtr artifact = call.OpenFirst();
  Findings findings = artifact->Show();
  findings.data = Value::Object({{"kind", artifact->kind()}}).SetAll(findings.data);
  return findings;
}

Findings RunList(Call& call) { return Findings::Listing(call.OpenFirst()->List()); }

Findings RunCat(Call& call) {
  const Context& context = call.context();
  if (context.json() && context.options[kRawFlag]) throw Usage("give either --json or --raw");
  std::optional<std::string> name;
  if (call.arguments().size() > 1) name = call.arguments()[1];
  call.OpenFirst()->Cat(name, *context.out);
  return {};
}

Findings RunStats(Call& call) { return call.OpenFirst()->Stats(); }

Findings RunRepair(Call& call) {
  const ArtifactPtr source = call.OpenFirst();
  if (call.context().options[kForceFlag]) RefuseOtherKind(call.arguments()[1], source->kind());
  return source->Repair(call.arguments()[1]);
}

Findings RunDiff(Call& call) {
  auto& invocation = dynamic_cast<Invocation&>(call);
  const std::vector<ArtifactPtr> pair = invocation.OpenUnchecked(0, 2);
  Artifact& a = *pair[0];
  Artifact& b = *pair[1];
  for (const Comparer& comparer : Registry().comparers) {
    if (!comparer.accepts(a, b)) continue;
    invocation.CheckFlags(comparer.flags,
                          fmt::format("when comparing {} with {}", a.kind(), b.kind()));
    Findings findings = comparer.compare(a, b, call.context());
    const bool* equal = findings.data["equal"].get_if<bool>();
    findings.exit_status = equal != nullptr && *equal ? 0 : 1;
    return findings;
  }
  throw Unsupported({.cause = fmt::format("{} ({}) cannot be compared with {} ({})", a.path(),
                                          a.kind(), b.path(), b.kind())});
}

}  // namespace

Family CommonVerbs() {
  const std::vector<Flag> convert_flags = {kToFlag};
  return {.verbs = {
              {"show",
               "PATH",
               "say what a file is, and summarize it",
               {"tfdig show model.ckpt-100", "tfdig show train.log",
                "tfdig show run_metadata.pb --json"},
               RunShow},
              {"ls",
               "PATH",
               "list its tensors, columns, operations, chunks or nodes",
               {"tfdig ls model.ckpt-100", "tfdig ls train.tfrecord",
                "tfdig ls run_metadata.pb --by node --top 10"},
               RunList},
              {"cat",
               "PATH [NAME]",
               "print values, elements or records",
               {"tfdig cat model.ckpt-100 dense/kernel --slice 0:2",
                "tfdig cat train.tfrecord --limit 3 --json",
                "tfdig cat stats.pb --type tensorflow.StepStats"},
               RunCat,
               {kRawFlag}},
              {"verify",
               "PATH...",
               "check every checksum and structural rule",
               {"tfdig verify model.ckpt-100", "tfdig verify train/ eval/ --json",
                "tfdig verify model.keras --deny python,files,network,custom"},
               RunVerify,
               {kDenyFlag}},
              {"stats",
               "PATH",
               "measure each tensor or column: min, max, mean, NaN",
               {"tfdig stats model.ckpt-100 --check-finite", "tfdig stats train.tfrecord"},
               RunStats,
               {},
               "tensors rows profile graph"},
              {"convert",
               "SRC... DST",
               "write another format, editing and merging on the way",
               {"tfdig convert model.ckpt-100 model.safetensors --cast bfloat16",
                "tfdig convert model.ckpt-100 resharded --to checkpoint --partition embedding=4",
                "tfdig convert snapshot/ train.tfrecord --shards 8 --shuffle 1",
                "tfdig convert run_metadata.pb trace.json --to trace"},
               RunConvert,
               convert_flags + OutputFlags()},
              {"diff",
               "A B",
               "compare two sets of weights, datasets, graphs, profiles, logs or heaps",
               {"tfdig diff model.ckpt-100 model.safetensors --atol 1e-6",
                "tfdig diff before.pb after.pb --threshold 10"},
               RunDiff},
              {"repair",
               "SRC DST",
               "copy all that is intact, and list what was lost",
               {"tfdig repair model.ckpt-100 fixed", "tfdig repair cut.tfrecord whole.tfrecord"},
               RunRepair,
               OutputFlags(),
               "tensors rows"},
          }};
}

}  // namespace tfdig
