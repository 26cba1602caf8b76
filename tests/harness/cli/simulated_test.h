#pragma once

#include "tests/harness/cli/troop_test.h"

namespace troop::testing {

inline constexpr auto kApiDemos = "npm/node_modules/android-apidemos/apks/ApiDemos-debug.apk";

// Runs troop on simulated emulators that leave their own counts behind.
class SimulatedTest : public TroopTest {
 protected:
  Words Sim(const Words& flags) const {
    Words words = {"--sim", "--seed=1"};
    for (const std::string& flag : flags + Words{"--stats", Scratch("stats.json")}) {
      words.push_back("--sim-arg=" + flag);
    }
    return words;
  }

  Json devices() const { return Json::parse(ReadFile(Scratch("stats.json")))["devices"]; }

  // By the simulator's own count, over all its devices.
  int Simulated(const char* key) const {
    int total = 0;
    for (const Json& device : devices()) total += device.at(key).get<int>();
    return total;
  }

  // The packages that were started, without repeats in a row.
  Words Starts() const {
    Words packages;
    for (const Json& intent : Json(devices()[0]["intents"])) {
      const std::string package = intent["package"];
      if (!package.starts_with("dev.troop.") || (!packages.empty() && packages.back() == package))
        continue;
      packages.push_back(package);
    }
    return packages;
  }

  int Performed(const char* kind) const { return summary()["actions_by_kind"].at(kind); }
};

}  // namespace troop::testing
