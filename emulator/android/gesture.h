#pragma once

#include <chrono>
#include <vector>

#include "emulator/action.h"

namespace troop::android {

// Where every finger of a gesture is at one moment.
struct TouchStep {
  std::chrono::milliseconds at{0};  // from the start of the gesture
  std::vector<Point> fingers;
  bool down = true;  // false lifts them all
};

bool IsGesture(ActionKind kind);

// In order of time, ending with every finger lifted. Empty if the action has no strokes.
std::vector<TouchStep> PlanGesture(const Action& action);

int CountReleases(const std::vector<TouchStep>& steps);

}  // namespace troop::android
