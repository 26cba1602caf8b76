#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/onlooker.h"

namespace troop {

// An app's text as part of one line. It cannot steer a terminal, and the phrases that scripts seek
// in Maxim's output are broken by a dot.
std::string Harmless(std::string_view text);

// A fault in the words of Maxim's log and of its crash dump. Each part is harmless and bounded.
struct FaultText {
  explicit FaultText(const Fault& fault);

  std::string process;  // `a.b (pid 12)`
  std::string short_message;
  std::string long_message;
  std::vector<std::string> stack;  // or the platform's whole report; never empty
  SystemBuild build;               // a missing part is "unknown"

  std::string NotResponding() const;
};

// Writes crash-dump.log, with an entry for each fault. Once that has passed its size, only the
// first fault of each finding is added.
class CrashDump : public Onlooker {
 public:
  // One device for each lane.
  CrashDump(std::filesystem::path file, std::vector<DeviceInfo> devices,
            std::size_t size = 16 << 20);

  void SeeFault(int lane, const Fault& fault, const std::string& title) override;

  bool has_news() const { return has_news_; }  // since the last Flush began

  // Makes the file if need be, and appends what has come. One thread may call. Throws
  // std::system_error, and keeps the entries for the next try.
  void Flush();

 private:
  const std::filesystem::path file_;
  const std::vector<DeviceInfo> devices_;
  std::mutex mutex_;
  std::size_t room_;
  std::set<std::string> titles_;
  std::string unwritten_;
  std::atomic<bool> has_news_ = false;
};

}  // namespace troop
