#pragma once

#include <stdexcept>

namespace troop {

// The user must change a flag or a file. Any other exception means that the work could not be done.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace troop
