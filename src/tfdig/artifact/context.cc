#include "tfdig/artifact/context.h"

namespace tfdig {

OutputOptions Context::output_options() const {
  return {.force = options.Has("force"),
          .sync = options.Has("sync"),
          .inputs = inputs,
          .standard_output = out};
}

}  // namespace tfdig
