// Finding one's way among the objects of a file.
#include "tfdig/formats/hdf5/hdf5.h"

namespace tfdig::hdf5 {

std::optional<std::string_view> Object::Text(std::string_view name) const {
  const auto found = attributes.find(name);
  if (found == attributes.end() || found->second.texts.size() != 1) return std::nullopt;
  return found->second.texts[0];
}

std::string ChildPath(std::string_view group, std::string_view name) {
  return std::string(group).append(group.empty() ? "" : "/").append(name);
}

std::vector<std::string> ChildrenOf(const Objects& objects, std::string_view group) {
  const std::string prefix = ChildPath(group, "");
  std::vector<std::string> names;
  auto at = objects.upper_bound(prefix);
  while (at != objects.end() && at->first.starts_with(prefix)) {
    const size_t slash = at->first.find('/', prefix.size());
    if (slash == std::string::npos) {
      names.push_back((at++)->first.substr(prefix.size()));
    } else {
      at = objects.lower_bound(at->first.substr(0, slash) + static_cast<char>('/' + 1));
    }
  }
  return names;
}

}  // namespace tfdig::hdf5
