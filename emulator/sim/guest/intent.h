#pragma once

#include <optional>
#include <string>

#include "emulator/sim/guest/job.h"

namespace troop::sim {

// An intent as `am` and `pm` take it on their command lines.
struct Intent {
  explicit Intent(Job& job);  // takes its arguments

  // The installed app whose activity it names or asks for, or null.
  const Manifest* Resolve(Phone& phone) const;
  std::string ToString() const;

  std::string action;
  std::string category;
  std::string flags;
  std::string package;
  std::string activity;  // a full class name; empty unless the intent is explicit
};

}  // namespace troop::sim
