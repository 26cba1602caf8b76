#pragma once

namespace troop {

class EncoderTask {
 public:
  virtual void Run() = 0;

 protected:
  ~EncoderTask() = default;
};

// Runs `task` once, soon, on a thread of the pool that all rings share. Those threads give way to
// the rest of troop. `task` must last until it has run, and must guard its data with its own lock,
// because ThreadSanitizer cannot see the hand-over inside TBB.
void RunOnEncoderThread(EncoderTask& task);

}  // namespace troop
