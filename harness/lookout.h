#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/fence.h"
#include "fuzz/situation.h"
#include "fuzz/strategy.h"

namespace troop {

// What one lane knows of its device's screen, and how its reads stand.
class Lookout {
 public:
  // `rules` must outlive it.
  Lookout(DeviceInfo device, const Rules& rules)
      : device_(std::move(device)), rules_(rules), wary_(rules.need_sight()) {}

  // A read has been sent, and the device can begin it at `start`.
  void BeginRead(Time start);

  // Takes a read's answer. Returns how long it took, if it showed a screen.
  std::optional<Duration> EndRead(ScreenRead read, Time now,
                                  const std::vector<std::string>& passwords);

  // Keeps what the rules allow of it, for later observations.
  void SeeSurvey(Surveyed survey);

  void AbandonRead() { read_start_.reset(); }

  // An action or a reset has been sent, so the screen must be read again.
  void Outdate() { outdated_ = true; }

  void NoteAction() { acted_ = true; }

  // An app that has just been launched gets a wait of its own.
  void ExpectLaunch() { blind_since_.reset(); }

  bool reading() const { return read_start_.has_value(); }
  bool outdated() const { return outdated_; }

  // Since when reads have been stuck or shown nothing; empty if the last one showed a screen.
  std::optional<Time> blind_since() const { return blind_since_; }

  // The rules need sight. It then calls a screen unreadable that is partial or still moving.
  bool wary() const { return wary_; }
  Time read_end() const { return read_end_; }

  Observation Observe(Time now) const;
  const std::shared_ptr<const Screen>& screen() const { return screen_; }
  Situation::Kind situation() const {
    return situation_.kind;
  }  // on the last screen that was shown
  bool in_app() const { return situation() == Situation::Kind::kInApp; }

 private:
  void Parse(std::string xml, const std::vector<std::string>& passwords);
  bool Trusts(bool settled);
  void WarnOnce(std::string_view trouble);

  DeviceInfo device_;
  const Rules& rules_;
  const bool wary_;
  std::shared_ptr<const Screen> screen_;
  std::optional<Fence> fence_;
  std::optional<Surveyed> survey_;
  Sight sight_ = Sight::kUnreadable;
  Situation situation_;
  std::size_t layout_ = 0;   // a hash, from the last read
  bool acted_ = false;       // since then
  int untrusted_reads_ = 0;  // in a row
  Time read_end_;
  bool outdated_ = true;
  std::optional<Time> read_start_;
  std::optional<Time> blind_since_;
  bool warned_ = false;
};

}  // namespace troop
