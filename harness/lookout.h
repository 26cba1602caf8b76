#pragma once

#include <memory>
#include <optional>
#include <string>

#include "fuzz/strategy.h"

namespace troop {

// What one lane knows of its device's screen, and how its reads stand.
class Lookout {
 public:
  explicit Lookout(DeviceInfo device) : device_(std::move(device)) {}

  // A read has been sent, and the device can begin it at `start`.
  void BeginRead(Time start);

  // Takes a read's answer. Returns how long it took, if it showed a screen.
  std::optional<Duration> EndRead(ScreenRead read, Time now);

  // An action or a reset has been sent, so the screen must be read again.
  void Outdate() { outdated_ = true; }

  // An app that has just been launched gets a wait of its own.
  void ExpectLaunch() { blind_since_.reset(); }

  bool reading() const { return read_start_.has_value(); }
  bool outdated() const { return outdated_; }

  // Since when reads have been stuck or shown nothing; empty if the last one showed a screen.
  std::optional<Time> blind_since() const { return blind_since_; }

  Observation Observe(Time now) const;
  const std::shared_ptr<const Screen>& screen() const { return screen_; }
  bool in_app() const { return in_app_; }  // on the last screen that was shown

 private:
  void Parse(std::string xml);

  DeviceInfo device_;
  std::shared_ptr<const Screen> screen_;
  Sight sight_ = Sight::kUnreadable;
  bool in_app_ = false;
  bool outdated_ = true;
  std::optional<Time> read_start_;
  std::optional<Time> blind_since_;
  bool warned_ = false;
};

}  // namespace troop
