#include "bridge.h"

#include <pthread.h>

#include <csignal>
#include <utility>

#include "tfdig/base/progress.h"

namespace tfdig::python {
namespace {

struct Interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

std::atomic<unsigned long> main_thread = 0;
std::atomic<bool> interrupt_came = false;
bool is_watched = false;  // only the main thread uses it
struct sigaction python_action;
thread_local bool callback_was_interrupted = false;

void OnInterrupt(int signal_number) {
  interrupt_came = true;
  python_action.sa_handler(signal_number);
}

// It never takes the GIL: Progress holds a lock here that a thread with the GIL may be waiting for.
class InterruptListener final : public ProgressListener {
 public:
  void Update(std::string_view /*label*/, uint64_t /*done*/, uint64_t /*total*/) override {
    // A worker cannot tell whose work it does, unless there is only the main thread's.
    if (interrupt_came && (OnMainThread() || CoreWork::count() == 1)) throw Interrupted();
    if (IsExiting()) throw Interrupted();
  }
  void End() noexcept override {}
};

void TranslateError(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object raised = PackageItem("_errors", "from_core")(static_cast<int>(error.code()),
                                                                  ToPython(error.problem()));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  } catch (const Interrupted&) {
    if (PyErr_CheckSignals() == 0) PyErr_SetNone(PyExc_KeyboardInterrupt);
  }
}

struct ValueConverter {
  nb::object operator()(std::monostate /*null*/) const { return nb::none(); }
  nb::object operator()(const std::string& text) const { return ToText(text); }
  nb::object operator()(const Value::Array& items) const {
    nb::list list;
    for (const Value& item : items) list.append(ToPython(item));
    return list;
  }
  nb::object operator()(const Value::Members& members) const {
    nb::dict dict;
    for (const auto& [key, value] : members) dict[ToText(key)] = ToPython(value);
    return dict;
  }
  template <typename Number>
  nb::object operator()(Number number) const {
    return nb::cast(number);
  }
};

}  // namespace

nb::object Checked(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

nb::object ToText(std::string_view text) {
  return Checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

std::string FromText(nb::handle text) {
  const nb::object bytes =
      Checked(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape"));
  return {PyBytes_AsString(bytes.ptr()), static_cast<size_t>(PyBytes_Size(bytes.ptr()))};
}

nb::bytes ToBytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

nb::object ToPython(const Value& value) { return std::visit(ValueConverter(), value.variant()); }

nb::tuple ToPython(const Problem& problem) {
  return nb::make_tuple(problem.file, problem.place, problem.cause, problem.way_out);
}

nb::object PackageItem(const char* module, const char* name) {
  return OutlastingPython([&]() -> nb::object {
    return nb::module_::import_((std::string("tfdig.") + module).c_str()).attr(name);
  });
}

Held Hold(nb::handle object) {
  return {new nb::object(nb::borrow(object)), [](nb::object* held) {
            const nb::handle reference = held->release();
            delete held;
            if (!nb::is_alive()) return;
            if (const nb::gil_scoped_acquire gil; gil) reference.dec_ref();
          }};
}

Unlocked::Unlocked() {
  if (const char* cause = WhyUnusable()) throw Unsupported({.cause = cause});
  state_ = PyEval_SaveThread();
  work_.emplace();
}

Unlocked::~Unlocked() {
  work_.reset();
  OutlastingPython([this] { PyEval_RestoreThread(state_); });
}

bool OnMainThread() { return PyThread_get_thread_ident() == main_thread; }

bool HoldsGil() {
#ifdef Py_LIMITED_API
  // From Python 3.12 on, a thread has a current state only while it holds the GIL.
  return PyThreadState_GetDict() != nullptr;
#else
  return PyGILState_Check() != 0;
#endif
}

Interruptible::Interruptible() {
  if (!OnMainThread() || is_watched) return;
  // A program's own handler may want the work to go on.
  const nb::module_ signals = nb::module_::import_("_signal");
  const nb::object handler = signals.attr("getsignal")(SIGINT);
  if (!handler.is(signals.attr("default_int_handler"))) return;
  sigaction(SIGINT, nullptr, &python_action);
  if ((python_action.sa_flags & SA_SIGINFO) != 0 || python_action.sa_handler == SIG_DFL ||
      python_action.sa_handler == SIG_IGN) {
    return;
  }
  struct sigaction ours = python_action;
  ours.sa_handler = OnInterrupt;
  is_watched = is_watching_ = sigaction(SIGINT, &ours, nullptr) == 0;
}

Interruptible::~Interruptible() {
  if (!is_watching_) return;
  sigaction(SIGINT, &python_action, nullptr);
  is_watched = false;
  interrupt_came = false;
}

bool TakeSwallowedInterrupt() { return std::exchange(callback_was_interrupted, false); }

void ThrowIfOurs(const nb::python_error& error) {
  if (error.matches(PyExc_KeyboardInterrupt)) callback_was_interrupted = true;
  if (!error.matches(PackageItem("_errors", "Error"))) return;
  const nb::handle raised = error.value();
  throw Error(static_cast<ErrorCode>(nb::cast<int>(raised.attr("_code"))),
              {FromText(raised.attr("file")), FromText(raised.attr("place")),
               FromText(raised.attr("cause")), FromText(raised.attr("way_out"))});
}

void InstallBridge() {
  static auto* const listener = new InterruptListener;
  SetProgressListener(listener);
  main_thread = nb::cast<unsigned long>(
      nb::module_::import_("threading").attr("main_thread")().attr("ident"));
  pthread_atfork(nullptr, nullptr, [] { main_thread = PyThread_get_thread_ident(); });
  nb::register_exception_translator(TranslateError);
  WatchForksAndExit();
}

}  // namespace tfdig::python
