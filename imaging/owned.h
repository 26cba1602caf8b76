#pragma once

#include <memory>

namespace troop {

template <auto kFree>
struct FreeWith {
  void operator()(auto* object) const { kFree(object); }
};

// A C library's object, and the function that frees it.
template <typename T, auto kFree>
using Owned = std::unique_ptr<T, FreeWith<kFree>>;

}  // namespace troop
