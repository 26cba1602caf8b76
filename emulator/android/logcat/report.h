#pragma once

#include <string>

#include "emulator/android/logcat/log_entry.h"
#include "emulator/fault.h"

namespace troop::android {

// All that the log's buffers have said so far about one fault. Its text may be any bytes.
struct Report {
  FaultKind kind = FaultKind::kJava;
  int pid = 0;  // 0 if no part has said
  std::string process;
  bool process_may_be_cut = false;  // the kernel keeps the last 15 characters of an app's name
  LogTime time{};
  std::string activity;  // in front when it began; only a live log tells

  // Up to three parts tell of it. Each is empty until it comes.
  std::string signal;  // the `Fatal signal` line
  std::string body;    // `FATAL EXCEPTION`, the tombstone or `ANR in`, with the lines that follow
  std::string event;   // am_crash or am_anr

  Cause summary;            // what the event says
  bool has_frames = false;  // the tombstone has reached its backtrace
  bool complete = false;    // nothing worth waiting for is still to come
  bool survived = false;    // the tombstone is of a process that goes on, so this is no fault

  // The richest account that the parts give, in valid UTF-8.
  Fault ToFault() const;
};

}  // namespace troop::android
