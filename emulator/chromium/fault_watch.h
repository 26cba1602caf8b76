#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <string>

#include "emulator/chromium/call_stack.h"
#include "emulator/chromium/navigator.h"
#include "emulator/chromium/page.h"
#include "emulator/fault.h"

namespace troop::chromium {

// Reports a page's uncaught exceptions, its renderer's crash and its hangs, each with the console's
// last lines. After a fatal fault the page is of no more use, and `on_fault` may destroy this.
class FaultWatch {
 public:
  // For what is no fault of the app's: its process was killed, or its server has gone. This too may
  // destroy the watch.
  using OnLost = std::function<void(std::string reason)>;

  FaultWatch(const Page& page, const Navigator& navigator, std::function<void(Fault)> on_fault,
             OnLost on_lost);

 private:
  void FollowScripts();
  void Log(Json call);
  void ReportException(Json details);
  void ReportCrash(Json crash);
  void CheckServer(Json entry);
  void Lose(std::string reason);
  void TakePulse();
  void OnPause(Json pause);
  void ReportHang();
  void Report(FaultKind kind, std::string_view heading, Cause cause, std::string doubt = "");

  Page page_;
  const Navigator& navigator_;
  std::function<void(Fault)> on_fault_;
  OnLost on_lost_;
  Channel channel_;
  Channel browser_;
  Timer pulse_;
  int missed_beats_ = -1;  // -1 while no question is open
  bool hung_ = false;
  Timer next_sample_;
  int samples_ = 0;
  std::vector<StackFrame> loop_;        // what every sample of a hung page's stack has shared
  std::map<int, std::string> origins_;  // of the app's worlds, by context
  ScriptUrls urls_;
  std::deque<std::string> log_;
  std::chrono::steady_clock::time_point doubting_until_;  // exceptions
};

}  // namespace troop::chromium
