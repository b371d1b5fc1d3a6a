#include "arrays.h"

#define NPY_NO_DEPRECATED_API NPY_1_23_API_VERSION
#include <numpy/arrayobject.h>

#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/tensor/store.h"

namespace tfdig::python {
namespace {

PyArrayObject* AsArray(nb::handle array) { return reinterpret_cast<PyArrayObject*>(array.ptr()); }

// Borrowed, and kept for the life of the process.
PyArray_Descr* Descriptor(const DType& dtype) {
  static std::vector<PyObject*> known(AllDTypes().size() + 1);
  PyObject*& descriptor = known[dtype.number];
  if (descriptor == nullptr) {
    const std::string_view name = dtype.name.substr(dtype.quantized ? 1 : 0);
    const nb::object found =
        PackageItem("_values", "numpy_dtype")(ToText(dtype.is_fixed_width() ? name : "object"));
    descriptor = found.inc_ref().ptr();
  }
  return reinterpret_cast<PyArray_Descr*>(descriptor);
}

const DType& DTypeOfArray(nb::handle array) {
  static std::map<int, const DType*> known;
  const DType*& dtype = known[PyArray_TYPE(AsArray(array))];
  if (dtype != nullptr) return *dtype;
  const std::string name = FromText(array.attr("dtype").attr("name"));
  dtype = FindDType(name);
  if (dtype == nullptr) throw Unsupported({.cause = fmt::format("no tensor can hold {}", name)});
  return *dtype;
}

nb::object AsContiguous(nb::handle value, PyArray_Descr* wanted) {
  Py_IncRef(reinterpret_cast<PyObject*>(wanted));
  PyObject* array = PyArray_CheckFromAny(value.ptr(), wanted, 0, 0,
                                         NPY_ARRAY_C_CONTIGUOUS | NPY_ARRAY_NOTSWAPPED, nullptr);
  if (array == nullptr && PyErr_ExceptionMatches(PyExc_ValueError) != 0) {
    throw Usage(FromText(nb::str(nb::python_error().value())),
                "give lists of unequal length as a tfdig.Ragged");
  }
  return Checked(array);
}

void AppendString(nb::handle item, std::string& out) {
  if (PyBytes_Check(item.ptr())) {
    const auto size = static_cast<size_t>(PyBytes_Size(item.ptr()));
    return AppendCanonicalString(out, {PyBytes_AsString(item.ptr()), size});
  }
  if (PyUnicode_Check(item.ptr())) return AppendCanonicalString(out, FromText(item));
  throw Unsupported({.cause = fmt::format("no tensor of these values can hold a {}",
                                          nb::inst_name(item).c_str())});
}

}  // namespace

void ImportNumPy() {
  if (_import_array() < 0) throw nb::python_error();
}

nb::object NumPyDType(const DType& dtype) {
  return nb::borrow(reinterpret_cast<PyObject*>(Descriptor(dtype)));
}

nb::object NewArray(const DType& dtype, const Shape& shape) {
  PyArray_Descr* descriptor = Descriptor(dtype);
  Py_IncRef(reinterpret_cast<PyObject*>(descriptor));
  return Checked(PyArray_NewFromDescr(&PyArray_Type, descriptor, static_cast<int>(shape.size()),
                                      shape.data(), nullptr, nullptr, 0, nullptr));
}

char* ArrayData(nb::handle array) { return PyArray_BYTES(AsArray(array)); }

nb::object ToArray(const DType& dtype, const Shape& shape, std::string_view canonical) {
  nb::object array = NewArray(dtype, shape);
  if (dtype.is_fixed_width()) {
    // In steps. For a longer copy between like offsets of two pages, glibc picks an instruction
    // that some AMD processors run ten times as slowly.
    constexpr size_t kStep = 2048;
    const size_t size = std::min<size_t>(canonical.size(), PyArray_NBYTES(AsArray(array)));
    char* const out = ArrayData(array);
    for (size_t at = 0; at < size; at += kStep)
      canonical.copy(out + at, std::min(kStep, size - at), at);
    return array;
  }
  auto** items = reinterpret_cast<PyObject**>(ArrayData(array));
  for (uint64_t i = 0, count = ElementCount(shape); i < count; ++i) {
    Py_DecRef(std::exchange(items[i], ToBytes(TakeCanonicalString(canonical)).release().ptr()));
  }
  return array;
}

nb::object ToArrayOrScalar(const dataset::Tensor& tensor) {
  std::string_view data = tensor.data();
  if (!tensor.shape.empty()) return ToArray(*tensor.dtype, tensor.shape, data);
  if (!tensor.dtype->is_fixed_width()) return ToBytes(TakeCanonicalString(data));
  return Checked(PyArray_Return(AsArray(ToArray(*tensor.dtype, {}, data).release())));
}

bool IsPlainSequence(nb::handle value) {
  return PyList_Check(value.ptr()) || PyTuple_Check(value.ptr());
}

nb::object ToTensor(nb::handle value, dataset::Tensor& tensor) {
  const DType& string = DTypeOf("string");
  const auto is_text = [](PyObject* item) { return PyBytes_Check(item) || PyUnicode_Check(item); };
  const bool starts_with_text =
      is_text(value.ptr()) || (PyList_Check(value.ptr()) && PyList_Size(value.ptr()) > 0 &&
                               is_text(PyList_GetItem(value.ptr(), 0)));
  nb::object array = AsContiguous(value, starts_with_text ? Descriptor(string) : nullptr);
  const char kind = PyArray_DESCR(AsArray(array))->kind;
  // From the value itself, since NumPy's own strings lose their final zero bytes.
  if (kind == 'S' || kind == 'U' || kind == 'T') array = AsContiguous(value, Descriptor(string));
  PyArrayObject* raw = AsArray(array);
  tensor.shape.assign(PyArray_DIMS(raw), PyArray_DIMS(raw) + PyArray_NDIM(raw));
  if (PyArray_TYPE(raw) != NPY_OBJECT) {
    tensor.dtype = &DTypeOfArray(array);
    tensor.Borrow({PyArray_BYTES(raw), static_cast<size_t>(PyArray_NBYTES(raw))});
    return array;
  }
  tensor.dtype = &string;
  std::string& out = tensor.Own();
  auto** items = reinterpret_cast<PyObject**>(PyArray_BYTES(raw));
  for (npy_intp i = 0, count = PyArray_SIZE(raw); i < count; ++i) AppendString(items[i], out);
  return array;
}

}  // namespace tfdig::python
