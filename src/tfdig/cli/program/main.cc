#include "tfdig/cli/command.h"
#include "tfdig/cli/handover.h"

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  return tfdig::cli::Main(words, [&](const auto& verb, auto& arguments, auto& context) {
    tfdig::cli::HandOverIfNeeded(verb, arguments, context, words);
  });
}
