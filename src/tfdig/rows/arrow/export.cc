#include <algorithm>
#include <cerrno>

#include "tfdig/base/strings.h"
#include "tfdig/io/json_writer.h"
#include "tfdig/rows/arrow/arrow.h"

namespace tfdig::dataset {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 12> kArrowNumbers = {{
    {"bool", "b"},
    {"int8", "c"},
    {"uint8", "C"},
    {"int16", "s"},
    {"uint16", "S"},
    {"int32", "i"},
    {"uint32", "I"},
    {"int64", "l"},
    {"uint64", "L"},
    {"float16", "e"},
    {"float32", "f"},
    {"float64", "g"},
}};

struct ArrowType {
  std::string format;
  std::vector<ArrowType> children;
  std::string name = "item";
  std::string metadata;
};

ArrowType ListOf(ArrowType item, int64_t size) {
  return {size < 0 ? "+l" : fmt::format("+w:{}", size), {std::move(item)}};
}

std::string EncodeMetadata(const Field& field) {
  std::vector<std::pair<std::string_view, std::string>> pairs;
  if (&ArrowStorage(*field.dtype) != field.dtype) pairs.emplace_back(kDTypeKey, field.dtype->name);
  if (field.role == Role::kFeatureList) {
    pairs.emplace_back(kLayoutKey, "feature_list");
  } else if (field.layout == Layout::kRagged) {
    pairs.emplace_back(kLayoutKey, "ragged");
    pairs.emplace_back(kRaggedRankKey, std::to_string(field.ragged_rank));
    if (field.splits_dtype) pairs.emplace_back(kSplitsKey, field.splits_dtype->name);
  } else if (field.layout == Layout::kSparse) {
    std::vector<std::string> sizes;
    for (const int64_t size : field.shape.value_or(Shape())) sizes.push_back(std::to_string(size));
    if (field.shape) pairs.emplace_back(kShapeKey, Join(sizes, ","));
  } else if (field.shape && field.shape->size() > 1) {
    pairs.emplace_back(kLayoutKey, "dense");
  }
  if (!field.class_names.empty()) pairs.emplace_back(kClassNamesKey, ToJson(field.class_names));
  if (field.image)
    pairs.emplace_back(kImageKey,
                       fmt::format("{},{}", field.image->dtype->name, field.image->channels));
  std::string out;
  if (!pairs.empty()) AppendFixed(out, static_cast<int32_t>(pairs.size()));
  for (const auto& [key, value] : pairs) {
    for (const std::string_view text : {key, std::string_view(value)}) {
      AppendFixed(out, static_cast<int32_t>(text.size()));
      out += text;
    }
  }
  return out;
}

ArrowType TypeOf(const Field& field) {
  ArrowType type{"+s"};
  if (field.layout == Layout::kSparse) {
    for (const Field& part : SparseParts(field)) type.children.push_back(TypeOf(part));
  } else {
    const bool is_text = field.source_type == SourceType::kText;
    type.format = is_text ? "u" : ArrowFormat(ArrowStorage(*field.dtype));
    if (!field.time_format.empty()) type.format = field.time_format;
    if (field.dtype->type_class == TypeClass::kComplex) type = ListOf(std::move(type), 2);
    const Shape levels = ArrowLevels(field);
    for (size_t i = levels.size(); i-- > 0;) type = ListOf(std::move(type), levels[i]);
  }
  type.name = field.name;
  return type;
}

// What an exported struct points to. A consumer may move a child out, and so releases each apart.
template <typename Struct, typename Content>
struct Exported {
  Content content;
  std::vector<Struct> children;
  std::vector<Struct*> child_pointers;
  std::vector<const void*> buffers;

  explicit Exported(Content from) : content(std::move(from)), children(content.children.size()) {
    for (Struct& child : children) child_pointers.push_back(&child);
  }
  Exported(const Exported&) = delete;
  Exported& operator=(const Exported&) = delete;
  ~Exported() {
    for (Struct& child : children) {
      if (child.release) child.release(&child);
    }
  }

  static void Release(Struct* exported) {
    delete static_cast<Exported*>(exported->private_data);
    exported->release = nullptr;
  }
};

void ExportType(ArrowType from, ArrowSchema* out) {
  using Holder = Exported<ArrowSchema, ArrowType>;
  auto holder = std::make_unique<Holder>(std::move(from));
  ArrowType& type = holder->content;
  for (size_t i = 0; i < type.children.size(); ++i) {
    ExportType(std::move(type.children[i]), &holder->children[i]);
  }
  *out = {.format = type.format.c_str(),
          .name = type.name.c_str(),
          .metadata = type.metadata.empty() ? nullptr : type.metadata.data(),
          .flags = ARROW_FLAG_NULLABLE,
          .n_children = std::ssize(type.children),
          .children = holder->child_pointers.data(),
          .release = Holder::Release,
          .private_data = holder.release()};
}

void ExportArray(Array from, ArrowArray* out) {
  using Holder = Exported<ArrowArray, Array>;
  auto holder = std::make_unique<Holder>(std::move(from));
  Array& array = holder->content;
  for (size_t i = 0; i < array.children.size(); ++i) {
    ExportArray(std::move(array.children[i]), &holder->children[i]);
  }
  for (const Bytes& buffer : array.buffers) holder->buffers.push_back(buffer.data());
  *out = {.length = array.length,
          .null_count = array.null_count,
          .n_buffers = std::ssize(array.buffers),
          .n_children = std::ssize(array.children),
          .buffers = holder->buffers.data(),
          .children = holder->child_pointers.data(),
          .release = Holder::Release,
          .private_data = holder.release()};
}

struct ExportedStream {
  std::unique_ptr<BatchReader> reader;
  std::function<void(std::exception_ptr)> on_error;
  std::string error;

  static ExportedStream& Of(ArrowArrayStream* stream) {
    return *static_cast<ExportedStream*>(stream->private_data);
  }

  int Guarded(const std::function<void()>& work) {
    try {
      work();
      return 0;
    } catch (const std::exception& exception) {
      error = exception.what();
      if (on_error) on_error(std::current_exception());
      if (dynamic_cast<const std::bad_alloc*>(&exception)) return ENOMEM;
      const auto* ours = dynamic_cast<const Error*>(&exception);
      return ours && ours->code() == ErrorCode::kIo ? EIO : EINVAL;
    }
  }
};

int GetStreamSchema(ArrowArrayStream* stream, ArrowSchema* out) {
  ExportedStream& state = ExportedStream::Of(stream);
  return state.Guarded([&] { ExportSchema(state.reader->schema(), out); });
}

int GetNextBatch(ArrowArrayStream* stream, ArrowArray* out) {
  ExportedStream& state = ExportedStream::Of(stream);
  *out = {};
  return state.Guarded([&] {
    if (std::optional<Batch> batch = state.reader->Next()) ExportBatch(std::move(*batch), out);
  });
}

}  // namespace

std::string_view ArrowFormat(const DType& storage) {
  for (const auto& [name, format] : kArrowNumbers) {
    if (name == storage.name) return format;
  }
  return "z";
}

const DType* DTypeOfArrowFormat(std::string_view format) {
  for (const auto& [name, known] : kArrowNumbers) {
    if (known == format) return &DTypeOf(name);
  }
  return nullptr;
}

void ExportSchema(const Schema& schema, ArrowSchema* out) {
  ArrowType type{"+s", {}, ""};
  for (const Field& field : schema.fields) {
    type.children.emplace_back(TypeOf(field)).metadata = EncodeMetadata(field);
  }
  ExportType(std::move(type), out);
}

void ExportBatch(Batch batch, ArrowArray* out) {
  ExportArray({batch.rows, 0, {Bytes()}, std::move(batch.columns)}, out);
}

void ExportStream(std::unique_ptr<BatchReader> reader, ArrowArrayStream* out,
                  std::function<void(std::exception_ptr)> on_error) {
  out->get_schema = GetStreamSchema;
  out->get_next = GetNextBatch;
  out->get_last_error = [](ArrowArrayStream* stream) {
    return ExportedStream::Of(stream).error.c_str();
  };
  out->release = [](ArrowArrayStream* stream) {
    delete &ExportedStream::Of(stream);
    stream->release = nullptr;
  };
  out->private_data = new ExportedStream{std::move(reader), std::move(on_error)};
}

}  // namespace tfdig::dataset
