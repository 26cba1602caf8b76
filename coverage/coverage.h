#pragma once

#include <memory>

#include "emulator/screen.h"

namespace troop {

// What a whole fleet has seen of an app. Any thread may call. Counting stops at a million states
// and a hundred thousand activities.
class Coverage {
 public:
  Coverage();
  ~Coverage();

  void Visit(const Screen& screen);

  std::size_t states() const;
  std::size_t activities() const;

 private:
  struct Sets;
  std::unique_ptr<Sets> sets_;
};

}  // namespace troop
