#include "tfdig/open/models.h"

#include "tfdig/graph/constants.h"
#include "tfdig/graph/transfer.h"
#include "tfdig/graph/verify/verify.h"

namespace tfdig {

TensorsPtr OpenTransferTensors(Input& input, const OpenOptions& /*options*/,
                               const OnDamage& /*on_damage*/) {
  struct Owner {
    tensorflow::GraphTransferInfo transfer;
    std::optional<graph::ConstantStore> store;
  };
  const auto owner = std::make_shared<Owner>();
  graph::ReadMessage(*input.source(), input.name(), owner->transfer, nullptr);
  return {owner, &owner->store.emplace(input.name(), owner->transfer)};
}

void CheckTransfer(Input& input, const OpenOptions& /*options*/, const OnDamage& on_damage) {
  tensorflow::GraphTransferInfo transfer;
  graph::ReadMessage(*input.source(), input.name(), transfer, nullptr);
  graph::VerifyTransfer(transfer, input.name(), on_damage);
}

}  // namespace tfdig
