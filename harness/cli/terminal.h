#pragma once

#include <chrono>

#include "harness/summary.h"

namespace troop {

// Sends log messages to stderr, in a form that shares the terminal with the status line.
void SetUpLog();

// From now on SIGINT, SIGTERM and SIGHUP ask for a clean stop, and a second Ctrl-C exits at once.
void CatchInterrupts();
bool Interrupted();

// A line on stderr that is redrawn in place on a terminal, and repeated now and then elsewhere.
class StatusLine {
 public:
  ~StatusLine();  // wipes it

  void Show(const Summary& summary);

 private:
  std::chrono::steady_clock::time_point last_shown_ = std::chrono::steady_clock::now();
};

}  // namespace troop
