#include "tfdig/dataset/family.h"

namespace tfdig::dataset {

Family MakeFamily() { return {}; }

}  // namespace tfdig::dataset
