// The kind `cache`.
#include "tfdig/base/strings.h"
#include "tfdig/formats/cache/cache.h"
#include "tfdig/verbs/rows/artifact.h"

namespace tfdig::dataset {
namespace {

class CacheArtifact final : public DatasetArtifact {
 public:
  CacheArtifact(RowSourcePtr rows, Context& context)
      : DatasetArtifact("cache", std::move(rows), context) {}

  Findings Verify(const OnDamage& on_damage) override {
    const uint64_t count = CountIntact(*dataset(), on_damage);
    Findings findings{Value::Object({{"elements", count}, {"checksums", true}})};
    return findings.Say(fmt::format("The checksums of {} hold.", Counted(count, "element")));
  }

  Findings Repair(const std::string& /*destination*/) override {
    throw Unsupported(
        {path(), "", "a cache is not repaired", "delete its files, and TensorFlow makes it again"});
  }
};

}  // namespace

ArtifactPtr OpenCacheArtifact(Input& input, Context& context) {
  return std::make_unique<CacheArtifact>(OpenCache(input), context);
}

}  // namespace tfdig::dataset
