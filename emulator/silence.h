#pragma once

#include <chrono>

namespace troop {

// The reason of a Degraded from a device that does not answer at all, whatever its app is doing.
// It has nothing left to work with, so that time is lost.
inline constexpr auto kSilence = "the device was not answering";

// A shorter one may be no more than a slow answer.
inline constexpr std::chrono::milliseconds kShortestSilence{1'500};

}  // namespace troop
