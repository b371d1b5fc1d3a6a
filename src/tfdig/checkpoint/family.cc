#include "tfdig/checkpoint/family.h"

namespace tfdig::checkpoint {

Family MakeFamily() { return {}; }

}  // namespace tfdig::checkpoint
