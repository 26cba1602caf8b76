#include "harness/summary.h"

#include <gtest/gtest.h>

#include "harness/json.h"

namespace troop {
namespace {

TEST(Summary, AddsUpTimesWithoutOverflow) {
  using std::chrono::hours;
  constexpr hours kYear(365 * 24);
  Summary run;
  run.devices = {{.health = {.lost = 30 * kYear, .degraded = hours(1)}}};
  run.load.starved = 30 * kYear;
  Summary all;
  for (int shard = 0; shard < 10; ++shard) AddRun(run, Timing::kBeside, all);
  EXPECT_EQ(all.health().lost, 100 * kYear);
  EXPECT_EQ(all.load.starved, 100 * kYear);
  EXPECT_EQ(all.health().degraded, hours(10));
}

TEST(Summary, AResumeEndsARetirementButKeepsItsLostTime) {
  Summary earlier;
  earlier.devices = {{.serial = "a", .health = {.lost = std::chrono::seconds(7), .retired = 1}}};
  Summary resumed;
  resumed.devices = {{.serial = "a"}};
  AddRun(earlier, Timing::kBefore, resumed);
  EXPECT_EQ(resumed.health().retired, 0);
  EXPECT_EQ(resumed.health().lost, std::chrono::seconds(7));
}

TEST(StoredFile, IsOfALaterFormatHoweverLargeTheNumber) {
  EXPECT_THROW(ParseStored(R"({"format":1e21})"), std::invalid_argument);
}

}  // namespace
}  // namespace troop
