#pragma once

#include <cstddef>
#include <deque>
#include <optional>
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

// Recent key frames, each with its steps. One thread at a time may call.
class Ring {
 public:
  explicit Ring(Backtrack::Limits limits) : limits_(limits) {}

  // `steps` began on `picture` or, without one, on the newest. Before the first, they are lost.
  void Add(std::optional<Packet> picture, const StepRun& steps);

  // The ring's steps, then `last` on the newest picture.
  Clip Cut(Clip::Moment last) const;

 private:
  struct Entry {
    Packet packet;
    StepRun steps;
  };

  void Append(Packet picture);
  bool MayForgetOldest() const;

  Backtrack::Limits limits_;
  std::deque<Entry> entries_;
  std::size_t bytes_ = 0;
};

}  // namespace troop
