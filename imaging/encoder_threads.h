#pragma once

namespace troop {

class EncoderTask {
 public:
  virtual void Run() = 0;

 protected:
  ~EncoderTask() = default;
};

// Runs `task` once, soon, on a thread of the pool that all rings share. Those threads give way to
// the rest of troop. `task` must last until it has run. ThreadSanitizer cannot see the hand-over
// inside TBB, so the task must make one of its own.
void RunOnEncoderThread(EncoderTask& task);

}  // namespace troop
