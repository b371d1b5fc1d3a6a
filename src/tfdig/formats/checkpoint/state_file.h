// The file `checkpoint`, which names the latest checkpoint of its folder.
#pragma once

#include <string>

#include "tfdig/io/output.h"

namespace tfdig::checkpoint {

class StateUpdate {
 public:
  // Refuses at once if another kind of file has that name. The earlier checkpoints stay listed.
  explicit StateUpdate(const std::string& prefix);

  const std::string& path() const { return output_.path(); }
  // Call it once the checkpoint is there.
  void Commit() { output_.Commit(); }

 private:
  Output output_;
};

}  // namespace tfdig::checkpoint
