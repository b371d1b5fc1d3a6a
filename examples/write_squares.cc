// write_squares FOLDER
// Writes the numbers below 1,000 and their squares as a snapshot that tf.data.Dataset.load reads.

#include <tfdig/dataset.h>

#include <iostream>

namespace {

using namespace tfdig::dataset;

void SetScalar(Cell& cell, int64_t value) {
  cell.Reset(Layout::kDense, 1);
  cell.tensors[0].dtype = &tfdig::DTypeOf("int64");
  cell.tensors[0].Own().append(reinterpret_cast<const char*>(&value), sizeof value);
}

ElementSource Squares() {
  return [element = Element(2), next = int64_t{0}]() mutable -> const Element* {
    if (next == 1000) return nullptr;
    SetScalar(element[0], next);
    SetScalar(element[1], next * next);
    ++next;
    return &element;
  };
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  Schema schema;
  for (const char* name : {"number", "square"}) {
    Field& field = schema.fields.emplace_back();
    field.name = name;
    field.dtype = &tfdig::DTypeOf("int64");
    field.shape = tfdig::Shape();
  }
  WriteOptions options;
  options.format = "snapshot";
  std::cout << Write(Dataset::FromElements(schema, Squares), argv[1], options) << " rows\n";
} catch (const tfdig::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
