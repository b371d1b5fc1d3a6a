// The XLA programs that an XSpace names or stores.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

namespace tfdig::profile {

// Its text points into the XSpace.
class Programs {
 public:
  struct Instruction {
    std::string_view path;
    std::string_view category;
  };

  // From the plane "/host:metadata".
  void AddStored(std::string_view plane);
  // Of an event on the line "XLA Modules", such as "jit_f(17)".
  void AddName(std::string_view name);

  // "jit_f(17)", or "(17)" if neither `module` nor the file names it.
  std::string NameOf(uint64_t id, std::string_view module) const;
  // Empty if the program is not stored. It is read at the first call.
  Instruction Find(uint64_t id, std::string_view name);

 private:
  struct Program {
    std::string_view module;
    std::string_view unread;  // an HloProto
    std::unordered_map<std::string_view, Instruction> instructions;
  };

  Program* Named(std::string_view name);

  std::map<uint64_t, Program> programs_;
};

}  // namespace tfdig::profile
