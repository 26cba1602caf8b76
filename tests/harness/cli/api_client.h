#pragma once

#include <functional>
#include <optional>
#include <thread>

#include <re2/re2.h>

#include "emulator/android/socket.h"
#include "imaging/geometry.h"
#include "tests/harness/cli/troop_test.h"
#include "tests/testing/api_words.h"

namespace troop::testing {

// Asks until the answer is yes, for up to a minute.
inline bool Eventually(const std::function<bool()>& holds) {
  using namespace std::chrono_literals;
  for (const auto end = std::chrono::steady_clock::now() + 1min; !holds();) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(20ms);
  }
  return true;
}

// Speaks the Monkey API, as a script would.
class ApiClient {
 public:
  explicit ApiClient(int port)
      : socket_({.peer = "troop", .port = port, .patience = std::chrono::seconds(90)}) {}

  void Send(std::string_view bytes) { socket_.Send(bytes); }

  std::string Reply() {
    std::size_t length = 0;
    for (const unsigned char byte : socket_.Receive(4)) length = length << 8 | byte;
    return socket_.Receive(length);
  }

  std::string Call(std::initializer_list<int> words) {
    Send(ApiWords(words));
    return Reply();
  }

  std::string Click(Point point) { return Call({0, 2, point.x, point.y}); }
  std::string Xml() { return Call({3}); }
  bool Shows(const std::string& text) { return Centre(text).has_value(); }

  Point Await(const std::string& text) {
    std::optional<Point> centre;
    if (!Eventually([&] { return (centre = Centre(text)).has_value(); })) {
      throw std::runtime_error("the screen never showed " + text);
    }
    return *centre;
  }

  void ClickThrough(const Words& texts) {
    for (const std::string& text : texts) EXPECT_TRUE(Click(Await(text)).starts_with("click at ("));
  }

  // Clicks `text` until `effect` shows, for a device that may lose a click.
  bool Insist(const std::string& text, const std::string& effect) {
    return Eventually([&] {
      if (const std::optional<Point> centre = Centre(text)) Click(*centre);
      return Shows(effect);
    });
  }

 private:
  std::optional<Point> Centre(const std::string& text) {
    const RE2 node("\"" + text + R"re(".* bounds="\[(\d+),(\d+)]\[(\d+),(\d+)])re");
    Rect at;
    if (!RE2::PartialMatch(Xml(), node, &at.left, &at.top, &at.right, &at.bottom)) return {};
    return at.centre();
  }

  android::Socket socket_;
};

}  // namespace troop::testing
