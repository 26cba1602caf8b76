#pragma once

#include <array>

#include "fuzz/strategy.h"

namespace troop {

// Holds one lane to its rate on average. Time lost to a long press or a restart is made up
// afterwards, up to two seconds of it.
class Pacer {
 public:
  // A rate of 0 is no limit. `phase`, from 0 to 1, keeps lanes from all acting at once.
  Pacer(double rate, double phase);

  void Start(Time now);
  void CountAction(Time now);
  void ReturnAction() { due_ -= period_; }  // for one that never arrived
  void CountRead(Duration took);

  // When the next action may go.
  Time due() const { return due_; }

  // When to read the screen, so that it is neither late nor old by then.
  Time read_due() const;

  // After this long, a read is stuck rather than slow.
  Duration read_patience() const;

  // Whether an action is owed that reads are too slow ever to make up.
  bool OwesBlindAction(Time now) const;

 private:
  Duration period_;
  Duration offset_;
  Time due_;
  std::array<Duration, 5> recent_reads_{};
  std::size_t reads_ = 0;
  Duration usual_read_{0};
};

}  // namespace troop
