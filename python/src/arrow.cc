#include "arrow.h"

#include <cerrno>
#include <utility>

#include "tfdig/formats/parquet/parquet.h"
#include "tfdig/rows/arrow/arrow.h"

namespace tfdig::python {
namespace {

template <typename Struct>
nb::capsule NewCapsule(const char* name, const std::function<void(Struct*)>& fill) {
  auto* exported = new Struct{};
  nb::capsule capsule(exported, name, [](void* pointer) noexcept {
    auto* left = static_cast<Struct*>(pointer);
    if (left->release) left->release(left);
    delete left;
  });
  fill(exported);
  return capsule;
}

template <typename Struct>
void MoveFromCapsule(nb::handle capsule, const char* name, Struct* out) {
  auto* held = static_cast<Struct*>(PyCapsule_GetPointer(capsule.ptr(), name));
  if (held == nullptr) throw nb::python_error();
  if (held->release == nullptr) throw Usage("that Arrow capsule has been used already");
  *out = *held;
  held->release = nullptr;
}

nb::capsule SchemaCapsule(const ArrowBatches& batches) {
  return NewCapsule<ArrowSchema>(
      "arrow_schema", [&](ArrowSchema* out) { ExportSchema(batches.reader->schema(), out); });
}

nb::object NextCapsule(ArrowBatches& batches) {
  std::optional<dataset::Batch> batch = Briefly([&] { return batches.reader->Next(); });
  if (!batch) return nb::none();
  return NewCapsule<ArrowArray>("arrow_array",
                                [&](ArrowArray* out) { ExportBatch(std::move(*batch), out); });
}

// The core's stream, for consumers that may hold the GIL, and that loop without heeding Ctrl-C.
struct GuardedStream {
  std::shared_ptr<const void> owner;
  ArrowArrayStream inner{};
  bool is_interrupted = false;

  static GuardedStream& Of(ArrowArrayStream* stream) {
    return *static_cast<GuardedStream*>(stream->private_data);
  }

  int Next(ArrowArray* out) {
    if (WhyUnusable() != nullptr) return EINVAL;
    if (OnMainThread()) {
      const nb::gil_scoped_acquire gil;
      is_interrupted = gil && PyErr_CheckSignals() != 0;
      if (is_interrupted) {
        // The consumer will raise its own error, and then Python this one again.
        if (nb::python_error().matches(PyExc_KeyboardInterrupt)) PyErr_SetInterrupt();
        return EINTR;
      }
    }
    const auto next = [&] {
      TakeSwallowedInterrupt();
      const int status = inner.get_next(&inner, out);
      // A C stream turns the exception of a file object's read into text.
      is_interrupted = status != 0 && TakeSwallowedInterrupt();
      if (is_interrupted) PyErr_SetInterrupt();
      return is_interrupted ? EINTR : status;
    };
    if (HoldsGil()) return Briefly(next);
    const CoreWork work;
    return next();
  }
};

nb::capsule StreamCapsule(ArrowBatches& batches) {
  return NewCapsule<ArrowArrayStream>("arrow_array_stream", [&](ArrowArrayStream* out) {
    auto state = std::make_unique<GuardedStream>(GuardedStream{batches.owner});
    ExportStream(std::move(batches.reader), &state->inner);
    out->get_schema = [](ArrowArrayStream* stream, ArrowSchema* schema) {
      ArrowArrayStream& inner = GuardedStream::Of(stream).inner;
      return inner.get_schema(&inner, schema);
    };
    out->get_next = [](ArrowArrayStream* stream, ArrowArray* array) {
      return GuardedStream::Of(stream).Next(array);
    };
    out->get_last_error = [](ArrowArrayStream* stream) {
      GuardedStream& guarded = GuardedStream::Of(stream);
      if (const char* cause = WhyUnusable()) return cause;
      return guarded.is_interrupted ? "interrupted" : guarded.inner.get_last_error(&guarded.inner);
    };
    out->release = [](ArrowArrayStream* stream) {
      const std::unique_ptr<GuardedStream> guarded(&GuardedStream::Of(stream));
      guarded->inner.release(&guarded->inner);
      stream->release = nullptr;
    };
    out->private_data = state.release();
  });
}

// A stream over a tfdig._parquet.Reading. Only the core calls it, so its errors can stay exceptions
// and keep their kind.
ArrowArrayStream StreamOfReading(Held reading) {
  return {.get_schema =
              [](ArrowArrayStream* stream, ArrowSchema* out) {
                const Held& held = *static_cast<Held*>(stream->private_data);
                WithPython([&] { MoveFromCapsule(held->attr("schema")(), "arrow_schema", out); });
                return 0;
              },
          .get_next =
              [](ArrowArrayStream* stream, ArrowArray* out) {
                const Held& held = *static_cast<Held*>(stream->private_data);
                WithPython([&] {
                  *out = {};
                  const nb::object batch = held->attr("next")();
                  if (!batch.is_none()) MoveFromCapsule(batch, "arrow_array", out);
                });
                return 0;
              },
          .release =
              [](ArrowArrayStream* stream) {
                delete static_cast<Held*>(stream->private_data);
                stream->release = nullptr;
              },
          .private_data = new Held(std::move(reading))};
}

dataset::RowSourcePtr ReadParquet(SourcePtr source, const Selection& columns) {
  const std::string name = source->name();
  ArrowArrayStream stream = StreamOfReading(WithPython([&] {
    const uint64_t size = source->size();
    const nb::object read = nb::cpp_function([source = std::move(source)](uint64_t at, size_t n) {
      return ToBytes(Briefly([&] { return source->Read(at, n); }).view);
    });
    const nb::object keeps =
        nb::cpp_function([columns](const std::string& column) { return columns.Keeps(column); });
    return Hold(PackageItem("_parquet", "Reading")(name, size, read, keeps));
  }));
  return dataset::ImportStream(&stream, name, columns);
}

uint64_t WriteParquetBatches(std::unique_ptr<dataset::BatchReader> reader,
                             const std::string& compression, Sink& out, const std::string& name) {
  return WithPython([&] {
    const nb::object write = nb::cpp_function([&out](const nb::bytes& data) {
      const std::string_view view(data.c_str(), data.size());
      Briefly([&] { out.Write(view); });
    });
    return nb::cast<uint64_t>(PackageItem("_parquet", "write")(
        nb::cast(ArrowBatches{nullptr, std::move(reader)}), compression, write, name));
  });
}

}  // namespace

dataset::RowSourcePtr ImportCapsule(nb::handle capsule, const std::string& name,
                                    const Selection& columns) {
  ArrowArrayStream stream{};
  WithPython([&] { MoveFromCapsule(capsule, "arrow_array_stream", &stream); });
  return dataset::ImportStream(&stream, name, columns);
}

void BindArrow(nb::module_& module) {
  nb::class_<ArrowBatches>(module, "ArrowBatches")
      .def("schema", SchemaCapsule)
      .def("next", NextCapsule)
      .def("into_stream", StreamCapsule);
  dataset::SetParquetEngine({ReadParquet, WriteParquetBatches});
}

}  // namespace tfdig::python
