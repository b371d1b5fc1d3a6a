// Walks the groups of a file, and decodes their attributes and datasets.
#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/formats/hdf5/structure_reader.h"
#include "tfdig/formats/hdf5/types.h"

namespace tfdig::hdf5 {
namespace {

using Header = std::vector<HeaderMessage>;

struct GroupMember {
  std::string name;
  uint64_t address = kNoAddress;
  std::optional<Link> link;
};

const std::string* FindMessage(const Header& header, MessageType type) {
  const auto found = std::ranges::find(header, type, &HeaderMessage::type);
  return found == header.end() ? nullptr : &found->body;
}

std::string_view UpToNul(std::string_view text) { return text.substr(0, text.find('\0')); }

// `counter_size` is that of the optional field before the heap's address.
bool UsesFractalHeap(const std::string* info, size_t counter_size) {
  if (info == nullptr) return false;
  Fields fields(*info, "an object header");
  fields.Take(1);
  if ((fields.Take<uint8_t>() & 1) != 0) fields.Take(counter_size);
  return fields.Take<uint64_t>() != kNoAddress;
}

void AddAttribute(StructureReader& reader, std::string_view message, Attributes& attributes) {
  constexpr std::string_view kWhat = "an attribute";
  Fields fields(message, kWhat);
  const auto version = fields.Take<uint8_t>();
  const auto flags = fields.Take<uint8_t>();
  if (version < 1 || version > 3) throw Malformed(kWhat);
  if (version > 1 && flags != 0) throw Lacking("shared messages or named datatypes");
  Fields sizes(fields.Take(version == 3 ? 7 : 6), kWhat);
  const auto take_part = [&] {
    const auto size = sizes.Take<uint16_t>();
    return fields.Take(version == 1 ? PaddedTo8(size) : size).substr(0, size);
  };
  const std::string_view name = UpToNul(take_part());
  Fields type(take_part(), kWhat);
  const uint64_t count = ElementCount(DecodeSpace(take_part()));
  const int code = type.Take<uint8_t>() & 0xf;
  const int variety = type.Take(3)[0] & 0xf;
  const auto width = type.Take<uint32_t>();

  Attribute attribute{.uses_heap = code == kVariableType && variety == 1};
  if (width == 0 || (attribute.uses_heap && width != 16)) throw Malformed(kWhat);
  if (attribute.uses_heap) {
    attribute.message = message.substr(0, message.size() - fields.rest().size());
  } else if (code <= kOpaqueType || code == kEnumType) {
    attribute.message = message;
  }
  for (uint64_t i = 0; i < count && (attribute.uses_heap || code == kFixedTextType); ++i) {
    const std::string_view item = fields.Take(width);
    reader.Spend(8);
    attribute.texts.push_back(attribute.uses_heap
                                  ? reader.ReadHeapText(item)
                                  : std::string(item.substr(0, item.find_last_not_of('\0') + 1)));
  }
  if (!attributes.emplace(name, std::move(attribute)).second)
    throw Damaged({.cause = fmt::format("it has the attribute '{}' twice", name)});
}

void DecodeFilters(std::string_view message, Dataset& dataset) {
  static const std::map<int, std::string> names = {
      {3, "fletcher32"}, {4, "szip"}, {5, "nbit"}, {6, "scaleoffset"}, {32000, "lzf"}};
  Fields fields(message, "its list of filters");
  const bool is_padded = fields.Take<uint8_t>() == 1;
  const auto count = fields.Take<uint8_t>();
  if (count > 32) throw Malformed("its list of filters");
  if (is_padded) fields.Take(6);
  for (int i = 0; i < count; ++i) {
    const auto id = fields.Take<uint16_t>();
    const uint16_t name_size = is_padded || id >= 256 ? fields.Take<uint16_t>() : 0;
    fields.Take(2);
    const uint64_t values = fields.Take<uint16_t>();
    fields.Take(name_size + (is_padded ? PaddedTo8(4 * values) : 4 * values));
    if (id == 1 || id == 2) {
      dataset.filters.push_back(id == 1 ? Filter::kDeflate : Filter::kShuffle);
    } else {
      dataset.unreadable =
          Lacking("the filter " + (names.contains(id) ? names.at(id) : std::to_string(id)));
    }
  }
}

void DecodeChunks(StructureReader& reader, Fields& layout, Dataset& dataset) {
  const size_t rank = dataset.shape.size();
  if (rank == 0 || layout.Take<uint8_t>() != rank + 1) throw Malformed("its layout");
  const auto tree = layout.Take<uint64_t>();
  for (size_t axis = 0; axis < rank; ++axis) dataset.chunk_shape.push_back(layout.Take<uint32_t>());
  if (ElementCount(dataset.chunk_shape) == 0) throw Malformed("its layout");
  if (tree == kNoAddress) return;
  reader.WalkTree(tree, 1, 16 + 8 * rank, [&](std::string_view key, uint64_t address) {
    Fields fields(key, "a chunk's key");
    const Extent extent{address, fields.Take<uint32_t>(), fields.Take<uint32_t>()};
    Shape start(rank);
    for (size_t axis = 0; axis < rank; ++axis) {
      start[axis] = fields.Take<int64_t>();
      if (start[axis] < 0 || start[axis] % dataset.chunk_shape[axis] != 0)
        throw Malformed("a chunk's key");
    }
    if (!Region{start, Shape(rank, 1)}.FitsIn(dataset.shape)) return;
    if (!dataset.chunks.emplace(std::move(start), extent).second) throw Malformed("a chunk's key");
  });
}

GroupMember DecodeLink(std::string_view message) {
  Fields fields(message, "a link");
  fields.Expect("\1");
  const auto flags = fields.Take<uint8_t>();
  const uint8_t type = (flags & 8) != 0 ? fields.Take<uint8_t>() : 0;
  fields.Take(((flags & 4) != 0 ? 8 : 0) + ((flags & 16) != 0 ? 1 : 0));
  std::string size(fields.Take(1 << (flags & 3)));
  size.resize(8);
  GroupMember member{std::string(fields.Take(Load<uint64_t>(size.data())))};
  if (type == 0) {
    member.address = fields.Take<uint64_t>();
    return member;
  }
  Fields target(fields.Take(fields.Take<uint16_t>()), "a link");
  const bool is_soft = type == 1;
  if (!is_soft) target.Take(1);
  member.link = {.what = fmt::format("{} link to '{}'", is_soft ? "a soft" : "an external",
                                     UpToNul(target.rest())),
                 .leaves_file = !is_soft};
  return member;
}

class Walker {
 public:
  Walker(const Source& file, const OnDamage& on_damage)
      : file_(file), reader_(file), on_damage_(on_damage) {}

  Contents Walk() {
    std::vector<std::pair<std::string, uint64_t>> pending = {{"", ReadSuperblock()}};
    while (!pending.empty()) {
      const auto next = std::move(pending.back());
      pending.pop_back();
      const std::string& path = next.first;
      const auto visit = [&] {
        for (GroupMember& member : Visit(path, next.second)) {
          std::string child = ChildPath(path, member.name);
          reader_.Spend(child.size());
          if (member.link) {
            contents_.links.push_back({child, member.link->what, member.link->leaves_file});
          } else {
            pending.emplace_back(std::move(child), member.address);
          }
        }
      };
      Intact([&] { At(file_.name(), fmt::format("'/{}'", path), visit); },
             path.empty() ? OnDamage(ThrowDamage) : on_damage_);
    }
    return std::move(contents_);
  }

 private:
  // Gives the address of the root.
  uint64_t ReadSuperblock() {
    if (file_.Read(0, kSignature.size()).view != kSignature)
      throw Damaged({.cause = "it does not start as an HDF5 file does"});
    const Bytes block = file_.ReadExactly(0, 96);
    const int version = Load<uint8_t>(block.data() + 8);
    if (version > 1) throw Lacking(fmt::format("a superblock of version {}", version));
    if (block.view.substr(13, 2) != "\10\10") throw Lacking("addresses that are not of 8 bytes");
    const char* addresses = block.data() + (version == 0 ? 24 : 28);
    if (Load<uint64_t>(addresses) != 0) throw Lacking("a base address");
    if (const auto size = Load<uint64_t>(addresses + 16); size > file_.size()) {
      on_damage_({.file = file_.name(),
                  .cause = fmt::format("it is truncated: it has {} of {}", WithCommas(file_.size()),
                                       Counted(size, "byte"))});
    }
    return Load<uint64_t>(addresses + 40);
  }

  std::vector<GroupMember> Visit(const std::string& path, uint64_t address) {
    if (std::ranges::count(path, '/') >= MaxNesting()) throw Unsupported(NestedTooDeeply("groups"));
    const Header header = reader_.ReadHeader(address);
    if (UsesFractalHeap(FindMessage(header, kAttributeInfo), 2) ||
        UsesFractalHeap(FindMessage(header, kLinkInfo), 8)) {
      throw Lacking("fractal heaps");
    }
    Object object;
    for (const HeaderMessage& message : header) {
      if (message.type == kAttribute) AddAttribute(reader_, message.body, object.attributes);
    }
    std::vector<GroupMember> members;
    if (FindMessage(header, kSymbolTable) != nullptr || FindMessage(header, kLinkInfo) != nullptr) {
      if (!groups_.insert(address).second) throw Lacking("a group that has two names");
      members = MembersOf(header);
    } else {
      if (path.empty()) throw Malformed("the root group");
      object.dataset = DecodeDataset(header, path);
    }
    contents_.objects.emplace(path, std::move(object));
    return members;
  }

  std::vector<GroupMember> MembersOf(const Header& header) {
    std::vector<GroupMember> members;
    for (const HeaderMessage& message : header) {
      if (message.type == kLink) members.push_back(DecodeLink(message.body));
    }
    std::ranges::sort(members, {}, &GroupMember::name);
    if (const std::string* table = FindMessage(header, kSymbolTable)) {
      Fields fields(*table, "its symbol table");
      const auto tree = fields.Take<uint64_t>();
      const std::string names = reader_.ReadLocalHeap(fields.Take<uint64_t>());
      reader_.WalkTree(tree, 0, 8,
                       [&](std::string_view, uint64_t leaf) { AddSymbols(leaf, names, members); });
    }
    for (size_t i = 0; i < members.size(); ++i) {
      const std::string& name = members[i].name;
      if (name.empty() || name.find_first_of("/\0", 0, 2) != name.npos ||
          (i > 0 && members[i - 1].name >= name)) {
        throw Malformed("its list of names");
      }
    }
    return members;
  }

  void AddSymbols(uint64_t leaf, std::string_view names, std::vector<GroupMember>& members) {
    constexpr std::string_view kWhat = "its symbol table";
    constexpr uint32_t kSoftLink = 2;
    const auto text_at = [&](uint64_t offset) {
      if (offset >= names.size()) throw Malformed(kWhat);
      const std::string_view text = UpToNul(names.substr(offset));
      reader_.Spend(text.size());
      return std::string(text);
    };
    const std::string head = reader_.Read(leaf, 8, kWhat);
    if (!head.starts_with("SNOD\1")) throw Malformed(kWhat);
    const uint64_t count = Load<uint16_t>(head.data() + 6);
    const std::string entries = reader_.Read(leaf + 8, 40 * count, kWhat);
    for (uint64_t i = 0; i < count; ++i) {
      const char* entry = entries.data() + 40 * i;
      members.push_back({text_at(Load<uint64_t>(entry)), Load<uint64_t>(entry + 8)});
      if (Load<uint32_t>(entry + 16) != kSoftLink) continue;
      members.back().link = {
          .what = fmt::format("a soft link to '{}'", text_at(Load<uint32_t>(entry + 24))),
          .leaves_file = false};
    }
  }

  Dataset DecodeDataset(const Header& header, const std::string& path) {
    enum Storage : uint8_t { kCompact, kContiguous, kChunked, kVirtual };
    const auto needed = [&](MessageType type) -> const std::string& {
      const std::string* message = FindMessage(header, type);
      if (message == nullptr) throw Damaged({.cause = "it is neither a group nor a whole dataset"});
      return *message;
    };
    Dataset dataset{.shape = DecodeSpace(needed(kDataspace))};
    DecodeType(needed(kDatatype), dataset);
    CheckShape(*dataset.dtype, dataset.shape);
    Fields layout(needed(kLayout), "its layout");
    const auto version = layout.Take<uint8_t>();
    const auto storage = layout.Take<uint8_t>();
    const bool is_virtual = version >= 4 && storage == kVirtual;
    if (is_virtual || FindMessage(header, kExternalStorage) != nullptr) {
      const std::string what = is_virtual ? "a virtual dataset" : "a dataset with external storage";
      contents_.links.push_back({path, what});
      dataset.unreadable = Damaged({.cause = fmt::format("it is {}, which is not followed", what)});
    } else if (version != 3) {
      dataset.unreadable = Lacking(fmt::format("a layout of version {}", version));
    } else if (storage == kContiguous) {
      dataset.whole = {layout.Take<uint64_t>(), layout.Take<uint64_t>()};
    } else if (storage == kChunked) {
      if (const std::string* filters = FindMessage(header, kFilters))
        DecodeFilters(*filters, dataset);
      DecodeChunks(reader_, layout, dataset);
    } else if (storage == kCompact) {
      dataset.unreadable = Lacking("the compact layout");
    } else {
      throw Malformed("its layout");
    }
    return dataset;
  }

  const Source& file_;
  StructureReader reader_;
  const OnDamage& on_damage_;
  Contents contents_;
  std::set<uint64_t> groups_;
};

}  // namespace

Contents ReadContents(const Source& file, const OnDamage& on_damage) {
  return At(file.name(), "", [&] { return Walker(file, on_damage).Walk(); });
}

}  // namespace tfdig::hdf5
