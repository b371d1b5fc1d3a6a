#include "tfdig/base/errors.h"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace tfdig {

std::string Problem::ToString() const {
  std::string text;
  if (!file.empty()) text += file + ": ";
  if (!place.empty()) text += place + ": ";
  text += cause;
  if (!way_out.empty()) text += "; " + way_out;
  return text;
}

Error::Error(ErrorCode code, Problem problem)
    : std::runtime_error(problem.ToString()), code_(code), problem_(std::move(problem)) {}

Error Damaged(Problem problem) { return {ErrorCode::kDamaged, std::move(problem)}; }
Error Unsupported(Problem problem) { return {ErrorCode::kUnsupported, std::move(problem)}; }
Error NotFound(Problem problem) { return {ErrorCode::kNotFound, std::move(problem)}; }

Error Usage(std::string cause, std::string way_out) {
  return {ErrorCode::kUsage, {.cause = std::move(cause), .way_out = std::move(way_out)}};
}

Error SystemError(std::string file, std::string_view action, int error_number) {
  const bool full = error_number == ENOSPC || error_number == EDQUOT;
  return {error_number == ENOENT ? ErrorCode::kNotFound : ErrorCode::kIo,
          {.file = std::move(file),
           .cause = fmt::format("{}: {}", action, std::generic_category().message(error_number)),
           .way_out = full ? "free some space, or write to another disk" : ""}};
}

void ThrowDamage(const Problem& problem) { throw Damaged(problem); }

void RethrowAt(const Error& error, std::string_view file, std::string_view place) {
  Problem problem = error.problem();
  if (problem.file.empty()) problem.file = file;
  if (!place.empty() && !problem.place.starts_with(place)) {
    problem.place =
        problem.place.empty() ? std::string(place) : fmt::format("{}, {}", place, problem.place);
  }
  throw Error(error.code(), std::move(problem));
}

bool Intact(const std::function<void()>& work, const OnDamage& on_damage) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kDamaged) throw;
    on_damage(error.problem());
    return false;
  }
}

}  // namespace tfdig
