// Making errors, and reporting damage without stopping.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "tfdig/error.h"

namespace tfdig {

// These make an Error for the caller to throw.
[[nodiscard]] Error Damaged(Problem problem);
[[nodiscard]] Error Unsupported(Problem problem);
[[nodiscard]] Error NotFound(Problem problem);
[[nodiscard]] Error Usage(std::string cause, std::string way_out = {});
// `action` is such as "cannot read". A missing file gives kNotFound, and the rest kIo.
[[nodiscard]] Error SystemError(std::string file, std::string_view action, int error_number);

// Throws `error` again with the file, if it lacks one, and with `place` before its own.
[[noreturn]] void RethrowAt(const Error& error, std::string_view file, std::string_view place);

// Runs `work`, and tells where its errors happened. Inner code then need not know.
template <typename Work>
decltype(auto) At(std::string_view file, std::string_view place, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    RethrowAt(error, file, place);
  }
}

// Runs `work`. If it throws damage, reports that and returns false. Other errors pass through.
bool Intact(const std::function<void()>& work, const OnDamage& on_damage);

}  // namespace tfdig
