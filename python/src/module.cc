// tfdig._core, which only the package's own modules use. _core.pyi describes it.
#include "arrays.h"
#include "arrow.h"
#include "calls.h"

NB_MODULE(_core, module) {
  using namespace tfdig::python;
  // A reader that lives until exit is no leak worth a word.
  nb::set_leak_warnings(false);
  ImportNumPy();
  InstallBridge();
  module.attr("version") = TFDIG_VERSION;
  BindCalls(module);
  BindTensors(module);
  BindArrow(module);
  BindDatasets(module);
  BindWriters(module);
}
