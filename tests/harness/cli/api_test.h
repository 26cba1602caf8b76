#pragma once

#include <map>

#include <absl/strings/escaping.h>
#include <re2/re2.h>

#include "emulator/child_process.h"
#include "tests/harness/cli/api_client.h"
#include "tests/harness/cli/simulated_test.h"
#include "tests/imaging/pixels.h"

namespace troop::testing {

// Runs `troop run --strategy api`. The test chooses each action and ends the run, so no load can
// change the order of things.
class ApiTest : public SimulatedTest {
 protected:
  // Returns the first device's port, once it is ready.
  int Start(const Words& flags, const std::map<std::string, std::string>& environment = {}) {
    troop_.emplace(ChildProcess::Options{
        .command =
            Words{BuiltProgram("troop"), "run", "--strategy=api", "--api-port=0", "-o", run()} +
            flags,
        .environment = environment,
        .output = Write("output", "")});
    return Ports(1).at(0);
  }

  std::vector<int> Ports(std::size_t count) {
    std::vector<int> ports;
    Eventually([&] {
      ports.clear();
      const std::string text = output();
      re2::StringPiece rest = text;
      for (int port = 0; RE2::FindAndConsume(&rest, R"(ready on 127.0.0.1:(\d+)\n)", &port);) {
        ports.push_back(port);
      }
      return ports.size() >= count || troop_->ExitStatus();
    });
    return ports;
  }

  void ExpectEnd(int status, std::string_view words = "") {
    Eventually([&] { return troop_->ExitStatus().has_value(); });
    EXPECT_EQ(troop_->ExitStatus(), status) << output();
    EXPECT_NE(output().find(words), std::string::npos) << output();
  }

  // Waits for troop to print these words.
  bool Says(std::string_view words) const {
    return Eventually([&] { return output().find(words) != std::string::npos; });
  }

  // Waits until there is a frame.
  Image Screenshot(ApiClient& client) const {
    std::string reply;
    EXPECT_TRUE(Eventually([&] { return !(reply = client.Call({8})).starts_with("fail to"); }));
    std::string jpeg;
    EXPECT_TRUE(absl::Base64Unescape(reply, &jpeg));
    return ReadImages(Write("screenshot.jpg", jpeg)).at(0);
  }

  Words Quick() const { return Sim({"--no-latency"}); }
  std::string output() const { return ReadFile(Scratch("output")); }

 private:
  std::optional<ChildProcess> troop_;
};

}  // namespace troop::testing
