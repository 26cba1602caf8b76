#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "emulator/device.h"

namespace troop::android {

// What reads the screen and types, inside Android. It lives on the reactor. Each request is
// answered once, later and on the reactor, unless the guest is destroyed first.
class Guest {
 public:
  struct Answer {
    std::optional<std::uint32_t> releases;  // lifted fingers, if this guest counts them
    bool delivered = false;                 // for Type
    ScreenRead screen;                      // for Read; without a ticket
  };
  using OnAnswer = std::function<void(Answer)>;

  virtual ~Guest() = default;

  // If it does, a request first waits a while for the count to reach its `barrier`.
  virtual bool counts_releases() const = 0;

  virtual void Read(std::uint32_t barrier, OnAnswer on_answer) = 0;

  // A key, back or text.
  virtual void Type(std::uint32_t barrier, const Action& action, OnAnswer on_answer) = 0;

  // A round trip that changes nothing.
  virtual void Ping(std::uint32_t barrier, OnAnswer on_answer) = 0;
};

}  // namespace troop::android
