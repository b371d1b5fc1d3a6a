// What every part of the extension needs: text, the GIL, errors and plain values.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "lifetime.h"
#include "tfdig/base/errors.h"
#include "tfdig/base/value.h"

namespace nb = nanobind;

namespace tfdig::python {

// Names and paths may be any bytes, so both directions escape as os.fsdecode does.
nb::object ToText(std::string_view text);
std::string FromText(nb::handle text);
nb::bytes ToBytes(std::string_view bytes);
nb::object ToPython(const Value& value);
nb::tuple ToPython(const Problem& problem);
// Owns the result of a call of Python's C interface, or throws its error.
nb::object Checked(PyObject* result);
// Something defined in one of the package's modules.
nb::object PackageItem(const char* module, const char* name);

// A reference that any thread may drop.
using Held = std::shared_ptr<nb::object>;
Held Hold(nb::handle object);

// Releases the GIL. Anything that may take a lock or wait for the workers must run under one, since
// they take the GIL to read Python's files.
class Unlocked {
 public:
  Unlocked();
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked();

 private:
  PyThreadState* state_;
  std::optional<CoreWork> work_;
};

// While it lives, Ctrl-C stops the work at its next Progress::Advance. Make it with the GIL held.
class Interruptible {
 public:
  Interruptible();
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();

 private:
  bool is_watching_ = false;
};

bool OnMainThread();
bool HoldsGil();
// Whether Ctrl-C has struck in Python code that this thread called back, since this was last asked.
bool TakeSwallowedInterrupt();

template <typename Work>
auto Briefly(const Work& work) {
  const Unlocked unlocked;
  return work();
}

template <typename Work>
auto AtLength(const Work& work) {
  const Interruptible interruptible;
  return Briefly(work);
}

// Throws a tfdig.Error as the Error that it stands for, and leaves any other to the caller.
void ThrowIfOurs(const nb::python_error& error);

// Runs Python from any thread.
template <typename Work>
auto WithPython(const Work& work) {
  const nb::gil_scoped_acquire gil;
  if (!gil) throw Error(ErrorCode::kIo, {.cause = "Python is shutting down"});
  const Callback callback;
  try {
    return OutlastingPython(work);
  } catch (const nb::python_error& error) {
    ThrowIfOurs(error);
    throw;
  }
}

void InstallBridge();

}  // namespace tfdig::python

namespace nanobind::detail {

template <>
struct type_caster<std::string> {
  NB_TYPE_CASTER(std::string, const_name("str"))

  bool from_python(handle source, uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    try {
      value = tfdig::python::FromText(source);
      return true;
    } catch (const std::exception&) {
      return false;
    }
  }

  static handle from_cpp(const std::string& text, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) noexcept {
    return PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape");
  }
};

}  // namespace nanobind::detail
