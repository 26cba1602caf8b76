#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "imaging/backtrack.h"

namespace troop {

// The steps that began on one picture. Only the first and last few are kept, so a hang neither
// grows it nor pushes the hang's cause out of the ring.
class StepRun {
 public:
  void Add(Clip::Moment moment);
  void Add(const StepRun& later);

  // Notes that these steps will be shown on an older picture than their own.
  void SetDropped();

  const std::vector<Clip::Moment>& moments() const { return moments_; }

 private:
  std::vector<Clip::Moment> moments_;
};

// Encoded pictures, each with its steps. It forgets a key frame together with the pictures that
// depend on it, so it always decodes from its first. One thread at a time may call.
class Ring {
 public:
  explicit Ring(Backtrack::Limits limits) : limits_(limits) {}

  // Whether the next packet should be a key frame.
  bool WantsKey() const;

  // The first packet must be a key frame.
  void Add(Packet packet);

  // These steps began on the newest picture. They are lost if there is none.
  void Add(const StepRun& steps);

  // The recent steps, then `last` on the newest picture.
  Clip Cut(Clip::Moment last) const;

 private:
  struct Entry {
    Packet packet;
    StepRun steps;
  };

  std::size_t FirstShown() const;
  std::size_t GroupEnd() const;
  void Trim();

  Backtrack::Limits limits_;
  std::deque<Entry> entries_;
  std::size_t bytes_ = 0;
  std::size_t group_bytes_ = 0;  // since the newest key frame, and counting it
  int group_pictures_ = 0;
};

}  // namespace troop
