#include "calls.h"

#include <algorithm>
#include <csignal>

#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/cli/command.h"
#include "tfdig/dispatch/flags.h"
#include "tfdig/dispatch/registry.h"
#include "tfdig/io/pinned_files.h"
#include "tfdig/io/termination.h"
#include "tfdig/open/detect.h"
#include "tfdig/report/notebook.h"
#include "tfdig/verbs/rows/artifact.h"
#include "tfdig/verbs/terminal.h"

namespace tfdig::python {
namespace {

// As tfdig._results reads it.
nb::object FindingsToPython(const Findings& findings) {
  nb::object data = ToPython(findings.data);
  nb::list columns;
  for (const Block& block : findings.view) {
    const auto* table = std::get_if<Table>(&block);
    if (table == nullptr || !findings.is_listing) continue;
    nb::list rows;
    for (const Value& row : table->rows) rows.append(ToPython(row));
    for (const Column& column : table->columns) columns.append(column.key);
    data = rows;
    break;
  }
  StringSink text;
  PrintFindings(findings, {}, text);
  return nb::make_tuple(data, columns, text.text, findings.exit_status);
}

nb::object Perform(CallScope& scope, nb::handle write, const std::function<Findings()>& work) {
  PythonSink out(write);
  scope.context.out = &out;
  const Findings findings = AtLength([&] {
    const CleanTermination termination({SIGTERM, SIGHUP});
    try {
      Findings result = work();
      out.Flush();
      return result;
    } catch (const Error&) {
      out.Flush();
      throw;
    }
  });
  scope.Warn();
  return FindingsToPython(findings);
}

nb::object Run(const std::string& verb, const std::vector<std::string>& arguments,
               const Flags& flags, nb::handle files, nb::handle write) {
  // The methods of an opened file answer about the files that it opened.
  CallScope scope(verb, flags,
                  nb::isinstance<Opened>(files) ? nb::cast<Opened&>(files).scope.context.files
                                                : PythonFileSystem(files));
  return Perform(scope, write, [&] { return RunVerb(scope.context, arguments); });
}

// The command. `files` is a tfdig._files.Files, which learns of the URLs among the arguments.
int RunCommand(const std::vector<std::string>& words, nb::handle files) {
  const auto prepare = [&](const Verb& verb, std::vector<std::string>& arguments,
                           Context& context) {
    WithPython([&] {
      for (size_t i = 0; i < arguments.size(); ++i) {
        const ArgumentRole role = RoleOfArgument(verb, i, arguments.size());
        if (role == ArgumentRole::kSource) arguments[i] = FromText(files.attr("add")(arguments[i]));
        if (role == ArgumentRole::kDestination) PackageItem("_files", "output_of")(arguments[i]);
      }
      context.files = PythonFileSystem(files);
    });
  };
  return Briefly([&] { return cli::Main(words, prepare); });
}

nb::tuple FlagToPython(const Flag& flag, std::string_view scope) {
  return nb::make_tuple(ToText(flag.name), ToText(flag.value), ToText(flag.verbs),
                        ToText(flag.help), flag.repeats, ToText(scope));
}

nb::list FlagsOfVerb(const std::string& name) {
  nb::list flags;
  for (const Flag& flag : GeneralFlags()) flags.append(FlagToPython(flag, ""));
  for (const FlagUse& use : FlagUses(*FindVerb(name))) {
    flags.append(FlagToPython(use.flag, use.scope));
  }
  return flags;
}

nb::list FlagsOfKinds() {
  nb::list flags;
  for (const Kind& kind : Registry().kinds) {
    for (const Flag& flag : kind.flags) flags.append(FlagToPython(flag, kind.name));
  }
  return flags;
}

nb::list DescribeVerbs() {
  nb::list verbs;
  for (const Verb& verb : Registry().verbs) {
    verbs.append(nb::make_tuple(ToText(verb.name), ToText(verb.arguments), ToText(verb.summary)));
  }
  return verbs;
}

OpenedPtr OpenPath(const std::string& path, const Flags& flags, nb::handle files) {
  FileSystemPtr system = PinFiles(PythonFileSystem(files));
  OpenedPtr opened = AtLength([&] { return std::make_shared<Opened>(path, flags, system); });
  opened->scope.Warn();
  return opened;
}

}  // namespace

CallScope::CallScope(std::string verb, const Flags& flags, FileSystemPtr files)
    : context{.verb = std::move(verb), .files = std::move(files)} {
  for (const auto& [name, value] : flags) context.options.Add(name, value);
  context.note = [this](const std::string& note) {
    const std::lock_guard lock(mutex_);
    notes_.push_back(note);
  };
}

void CallScope::Warn() {
  std::vector<std::string> notes;
  {
    const std::lock_guard lock(mutex_);
    notes.swap(notes_);
  }
  OutlastingPython([&] {
    for (const std::string& note : notes) PackageItem("_errors", "warn")(Printable(note));
  });
}

Opened::Opened(const std::string& path, const Flags& flags, FileSystemPtr files)
    : scope("open", flags, std::move(files)),
      invocation(scope.context, {path}),
      artifact(std::move(invocation.OpenUnchecked(0, 1).front())) {
  // Asking about a file pins it.
  for (const std::string& input : scope.context.inputs) scope.context.files->TypeOf(input);
}

nb::object WriteArtifact(const Destination& destination,
                         const std::function<ArtifactPtr(Context&)>& make) {
  CallScope scope("convert", destination.flags, LocalFileSystem());
  return Perform(scope, *destination.write, [&] {
    const ArtifactPtr source = make(scope.context);
    for (const Target& target : Registry().targets) {
      if (target.name != destination.target || !target.accepts(*source)) continue;
      RefuseStrayFlags(scope.context, {}, target.flags, "when writing " + destination.target);
      if (scope.context.options[kForceFlag]) RefuseOtherKind(destination.path, target.name);
      return target.write({&source, 1}, destination.path, scope.context);
    }
    throw Usage("that cannot be written as " + destination.target);
  });
}

void BindCalls(nb::module_& module) {
  module.def("run", Run);
  module.def("run_command", RunCommand);
  module.def("is_destination", [](const std::string& verb, size_t position, size_t count) {
    return RoleOfArgument(*FindVerb(verb), position, count) == ArgumentRole::kDestination;
  });
  module.def("is_name", [](const std::string& verb, size_t position, size_t count) {
    return RoleOfArgument(*FindVerb(verb), position, count) == ArgumentRole::kName;
  });
  module.def("verbs", DescribeVerbs);
  module.def("flags_of_verb", FlagsOfVerb);
  module.def("flags_of_kinds", FlagsOfKinds);
  module.def("did_you_mean", [](const std::string& wanted, const std::vector<std::string>& names) {
    return DidYouMean(wanted, names);
  });
  module.def("printable", [](const std::string& text) { return Printable(text); });
  module.def("set_threads", SetThreadCount);
  module.def("set_max_item_size", SetMaxItemSize);
  module.def("set_max_header_size", SetMaxHeaderSize);
  module.def("set_max_nesting", SetMaxNesting);
  module.def("open", OpenPath);
  nb::class_<Opened>(module, "Opened")
      .def("kind", [](Opened& opened) { return ToText(opened.artifact->kind()); })
      .def("html",
           [](Opened& opened) {
             return AtLength([&] { return report::NotebookHtml(*opened.artifact); });
           })
      .def("family", [](Opened& opened) { return ToText(opened.artifact->format()->family); });
  nb::class_<Destination>(module, "Destination")
      .def("__init__", [](Destination* self, const std::string& target, const std::string& path,
                          const Flags& flags, nb::handle write) {
        new (self) Destination{target, path, flags, Hold(write)};
      });
}

}  // namespace tfdig::python
