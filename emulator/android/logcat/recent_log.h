#pragma once

#include <string>
#include <string_view>

#include "emulator/android/logcat/log_entry.h"

namespace troop::android {

// The last 32 to 64 kB of a binary log. Entries are only copied in, and decoded after a fault.
class RecentLog {
 public:
  void Add(std::string_view record);

  // The last few hundred lines in the threadtime format, with times in UTC. Valid UTF-8.
  std::string Text() const;

  // The last Java stack trace that a process logged from `since` on, under any tag. Valid UTF-8.
  std::string LastTrace(int pid, LogTime since) const;

 private:
  template <typename Visit>
  void ForEach(Visit visit) const;

  std::string older_;
  std::string newer_;
};

}  // namespace troop::android
