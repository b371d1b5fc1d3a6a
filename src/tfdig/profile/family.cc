#include "tfdig/profile/family.h"

namespace tfdig::profile {

Family MakeFamily() { return {}; }

}  // namespace tfdig::profile
