#pragma once

#include <string>
#include <thread>
#include <vector>

namespace troop::android {

// A server on loopback that says its lines whatever it hears: one string to each connection.
class ScriptedServer {
 public:
  explicit ScriptedServer(std::vector<std::string> replies);
  ~ScriptedServer();

  int port() const { return port_; }

  // Stops serving, and returns what each connection sent. Clients must have closed.
  std::vector<std::string> Finish();

 private:
  void Serve(const std::vector<std::string>& replies);

  int listener_;
  int port_ = 0;
  std::vector<std::string> heard_;
  std::jthread thread_;
};

// The adb server's reply with a text, such as a list of devices.
std::string AdbOkay(const std::string& text);

}  // namespace troop::android
