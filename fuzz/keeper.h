#pragma once

#include <memory>
#include <optional>
#include <string>

#include "fuzz/situation.h"
#include "fuzz/strategy.h"

namespace troop {

// Keeps the app in front of another strategy: waits for it after a launch, wakes the screen,
// answers dialogs, and finds the way back from other apps. It is Done when a restart is all that
// is left to try.
class Keeper : public Strategy {
 public:
  Keeper(std::string package, std::unique_ptr<Strategy> inner)
      : package_(std::move(package)), inner_(std::move(inner)) {}

  Decision Next(const Observation& seen) override;

 private:
  Decision InApp(const Observation& seen);
  Decision Unseen(const Observation& seen);
  Decision Answer(const Situation& dialog, const Observation& seen);
  Decision FindWayBack(const Observation& seen);

  // How long the present trouble has lasted, or the present attempt to end it.
  Duration Waited(Time now);

  std::string package_;
  std::unique_ptr<Strategy> inner_;
  bool launching_ = true;
  bool in_app_ = false;  // when last seen
  std::optional<Time> since_;
  int attempts_ = 0;
};

}  // namespace troop
