// Lays out the structures of a new file, in the oldest versions, which every HDF5 reads.
#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/formats/hdf5/structure_reader.h"
#include "tfdig/formats/hdf5/types.h"

namespace tfdig::hdf5 {
namespace {

constexpr size_t kSuperblockSize = 96;
constexpr size_t kSymbolsInLeaf = 8;
constexpr size_t kChildrenInNode = 32;
constexpr size_t kTreeNodeSize = 24 + 8 + 16 * kChildrenInNode;
constexpr size_t kTextsInCollection = 4096;
constexpr size_t kSmallestCollection = 4096;

std::string Padded(std::string_view bytes) {
  return std::string(bytes).append(PaddedTo8(bytes.size()) - bytes.size(), '\0');
}

class Encoder {
 public:
  Encoder(const Objects& objects, uint64_t data_start)
      : objects_(objects), out_(kSuperblockSize, '\0'), end_(data_start) {
    for (const auto& [path, object] : objects) {
      if (!object.dataset) continue;
      const uint64_t size = ElementCount(object.dataset->shape) * object.dataset->dtype->width;
      extents_[path] = {size == 0 ? kNoAddress : end_, size};
      end_ = CheckedAdd(end_, size);
    }
  }

  std::string Encode() {
    PutTexts();
    const uint64_t root = PutObject("");
    std::string block(kSignature);
    block.append("\0\0\0\0\0\10\10\0", 8);
    AppendNumbers(block, uint16_t{kSymbolsInLeaf / 2}, uint16_t{kChildrenInNode / 2}, uint32_t{0},
                  uint64_t{0}, kNoAddress, end_, kNoAddress, uint64_t{0}, root);
    out_.replace(0, block.size(), block);
    out_.resize((out_.size() + 63) / 64 * 64);
    return std::move(out_);
  }

 private:
  // A leaf or a node of a group's tree, and where the last name under it is in the heap.
  struct Branch {
    uint64_t address;
    uint64_t last_name;
  };

  uint64_t Put(std::string bytes, size_t least_size = 0) {
    const uint64_t address = out_.size();
    bytes.resize(std::max<size_t>(least_size, PaddedTo8(bytes.size())));
    out_ += bytes;
    return address;
  }

  void PutTexts() {
    for (const auto& [path, object] : objects_) {
      for (const auto& [name, attribute] : object.attributes) {
        if (!attribute.uses_heap) continue;
        for (const std::string& text : attribute.texts) references_[text];
      }
    }
    for (auto at = references_.begin(); at != references_.end();) {
      std::string items;
      for (uint32_t index = 1; index <= kTextsInCollection && at != references_.end(); ++index) {
        auto& [text, reference] = *at++;
        AppendNumbers(reference, static_cast<uint32_t>(text.size()), uint64_t{out_.size()}, index);
        AppendNumbers(items, uint64_t{index}, uint64_t{text.size()});
        items += Padded(text);
      }
      const uint64_t size = std::max(kSmallestCollection, 16 + items.size() + 16);
      std::string collection("GCOL\1\0\0\0", 8);
      AppendFixed(collection, size);
      AppendNumbers(collection.append(items), uint64_t{0}, size - 16 - items.size());
      Put(std::move(collection), size);
    }
  }

  // Gives the body of the symbol table message.
  std::string PutMembers(const std::string& group) {
    const std::vector<std::string> members = ChildrenOf(objects_, group);
    std::string names(8, '\0');
    std::vector<Branch> branches;
    for (size_t first = 0; first < members.size(); first += kSymbolsInLeaf) {
      const size_t count = std::min(kSymbolsInLeaf, members.size() - first);
      std::string leaf("SNOD\1\0", 6);
      AppendFixed(leaf, static_cast<uint16_t>(count));
      uint64_t name = 0;
      for (size_t i = first; i < first + count; ++i) {
        name = names.size();
        names += Padded(members[i] + '\0');
        AppendNumbers(leaf, name, PutObject(ChildPath(group, members[i])));
        leaf.append(24, '\0');
      }
      branches.push_back({Put(std::move(leaf), 8 + 40 * kSymbolsInLeaf), name});
    }
    for (uint8_t level = 0; level == 0 || branches.size() > 1; ++level)
      branches = PutLevel(branches, level);
    constexpr uint64_t kNoFreeSpace = 1;
    std::string heap("HEAP\0\0\0\0", 8);
    AppendNumbers(heap, uint64_t{names.size()}, kNoFreeSpace, uint64_t{out_.size() + 32});
    std::string message;
    AppendNumbers(message, branches[0].address, Put(heap + names));
    return message;
  }

  std::vector<Branch> PutLevel(const std::vector<Branch>& below, uint8_t level) {
    std::vector<Branch> nodes;
    uint64_t key = 0;
    for (size_t first = 0; first == 0 || first < below.size(); first += kChildrenInNode) {
      const size_t end = std::min(first + kChildrenInNode, below.size());
      std::string node = "TREE";
      AppendNumbers(node, uint8_t{0}, level, static_cast<uint16_t>(end - first),
                    first == 0 ? kNoAddress : nodes.back().address,
                    end == below.size() ? kNoAddress : out_.size() + kTreeNodeSize, key);
      for (size_t i = first; i < end; ++i) {
        key = below[i].last_name;
        AppendNumbers(node, below[i].address, key);
      }
      nodes.push_back({Put(std::move(node), kTreeNodeSize), key});
    }
    return nodes;
  }

  uint64_t PutObject(const std::string& path) {
    const Object& object = objects_.at(path);
    std::vector<HeaderMessage> messages;
    if (object.dataset) {
      std::string layout = "\3\1";
      AppendNumbers(layout, extents_.at(path).address, extents_.at(path).size);
      messages = {{kDataspace, EncodeSpace(object.dataset->shape)},
                  {kDatatype, EncodeType(*object.dataset->dtype)},
                  {kFillValue, std::string("\2\2\2\1\0\0\0\0", 8)},
                  {kLayout, layout}};
    } else {
      messages = {{kSymbolTable, PutMembers(path)}};
    }
    for (const auto& [name, attribute] : object.attributes) {
      std::string body = attribute.message;
      for (size_t i = 0; attribute.uses_heap && i < attribute.texts.size(); ++i)
        body += references_.at(attribute.texts[i]);
      if (body.empty() || PaddedTo8(body.size()) > UINT16_MAX || messages.size() == UINT16_MAX) {
        throw Unsupported({.place = fmt::format("'/{}'", path),
                           .cause = fmt::format("tfdig cannot write its attribute '{}'", name)});
      }
      messages.push_back({kAttribute, std::move(body)});
    }
    std::string block;
    for (const auto& [type, body] : messages) {
      AppendNumbers(block, type, static_cast<uint16_t>(PaddedTo8(body.size())), uint32_t{0});
      block += Padded(body);
    }
    std::string header("\1\0", 2);
    AppendNumbers(header, static_cast<uint16_t>(messages.size()), uint32_t{1},
                  uint64_t{block.size()});
    return Put(header + block);
  }

  const Objects& objects_;
  std::string out_;
  uint64_t end_;
  std::map<std::string_view, Extent> extents_;
  std::map<std::string_view, std::string> references_;
};

Attribute AttributeOfTexts(std::string_view name, const Shape& shape,
                           std::vector<std::string> texts) {
  const std::string parts[] = {std::string(name) + '\0', EncodeTextType(), EncodeSpace(shape)};
  std::string message("\1\0", 2);
  for (const std::string& part : parts) AppendFixed(message, static_cast<uint16_t>(part.size()));
  for (const std::string& part : parts) message += Padded(part);
  return {std::move(texts), std::move(message), true};
}

}  // namespace

Attribute TextAttribute(std::string_view name, std::string text) {
  return AttributeOfTexts(name, {}, {std::move(text)});
}

Attribute TextListAttribute(std::string_view name, std::vector<std::string> texts) {
  const Shape shape = {std::ssize(texts)};
  return AttributeOfTexts(name, shape, std::move(texts));
}

std::string EncodeStructure(const Objects& objects) {
  // The size does not depend on the addresses, so a first pass tells where the values start.
  return Encoder(objects, Encoder(objects, 0).Encode().size()).Encode();
}

}  // namespace tfdig::hdf5
