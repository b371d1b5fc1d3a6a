#include "tfdig/memory/family.h"

namespace tfdig::memory {

Family MakeFamily() { return {}; }

}  // namespace tfdig::memory
