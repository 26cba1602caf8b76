#include "emulator/this_host.h"

#include <cstdlib>

#include <re2/re2.h>

namespace troop {

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool IsLoopback(std::string_view host) {
  static const RE2 kLoopback(R"(localhost|127(\.\d+){1,3}|::1|\[::1\])");
  return RE2::FullMatch(host, kLoopback);
}

}  // namespace troop
