#pragma once

#include <memory>
#include <string>

#include "emulator/sim/guest/channel.h"
#include "emulator/sim/model/clock.h"

namespace troop::sim {

// The simulator's sockets and real time. Everything else runs inside a turn, which holds the one
// lock. So gRPC's thread can take a touch all the way to the agent's answer without waking this.
class Loop {
 public:
  Loop();
  ~Loop();

  Clock& clock();

  // Runs the task, then the timers that are due, then writes what they sent. Any thread may call.
  void Turn(const Task& task);

  // Serves a port of 127.0.0.1 until the result is dropped, which also ends its connections.
  // Throws std::system_error if the port is taken.
  [[nodiscard]] std::shared_ptr<void> Listen(int port, Acceptor acceptor);

  // Sends a message to a port of 127.0.0.1, if anything listens there.
  void Tell(int port, std::string message);

  // Returns after Stop, SIGINT or SIGTERM.
  void Run();
  void Stop();

 private:
  class Connection;
  class Listener;
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace troop::sim
