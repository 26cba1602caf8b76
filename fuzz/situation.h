#pragma once

#include <string_view>

#include "emulator/screen.h"

namespace troop {

// What stands between troop and the app, if anything.
struct Situation {
  enum class Kind {
    kInApp,
    kAsleep,
    kPermissionDialog,
    kSystemDialog,  // a crash, an ANR or a warning
    kElsewhere,     // another app, the launcher or the shade
  };

  Kind kind = Kind::kElsewhere;
  const Widget* answer = nullptr;  // for a dialog, the button that lets the run go on
};

Situation SituationOf(const Screen& screen, std::string_view package);

}  // namespace troop
