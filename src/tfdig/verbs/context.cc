#include "tfdig/verbs/context.h"

namespace tfdig {

OutputOptions Context::output_options() const {
  return {.force = options[kForceFlag],
          .sync = options[kSyncFlag],
          .inputs = inputs,
          .standard_output = out};
}

}  // namespace tfdig
