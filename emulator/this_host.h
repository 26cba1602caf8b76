#pragma once

#include <string>
#include <string_view>

namespace troop {

// From the environment; empty if it is not set.
std::string Variable(const char* name);

// Whether a name or an address means this host, with no look-up. IPv6 may be in brackets.
bool IsLoopback(std::string_view host);

}  // namespace troop
