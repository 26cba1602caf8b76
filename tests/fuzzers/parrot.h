#pragma once

#include <deque>
#include <mutex>
#include <utility>

#include <sys/socket.h>
#include <unistd.h>

#include "emulator/android/adb.h"
#include "tests/emulator/android/servers.h"
#include "tests/fuzzers/target.h"

namespace troop::fuzzers {

inline const std::string kOpened = "OKAYOKAY";  // adb's answers for a device, then for a service

// Gives each connection the next reply and then an end of file. One port serves every input, since
// a port for each would use them all up.
class Parrot {
 public:
  // Returns its port on loopback.
  static int Saying(const Inputs& replies) {
    static Parrot parrot;
    const std::scoped_lock lock(parrot.mutex_);
    for (const int client : std::exchange(parrot.clients_, {})) close(client);
    parrot.replies_.assign(replies.begin(), replies.end());
    return parrot.acceptor_.port();
  }

 private:
  void Serve(int client) {
    const std::scoped_lock lock(mutex_);
    if (!replies_.empty()) {
      send(client, replies_.front().data(), replies_.front().size(), MSG_NOSIGNAL | MSG_DONTWAIT);
      replies_.pop_front();
    }
    shutdown(client, SHUT_WR);
    clients_.push_back(client);
  }

  std::mutex mutex_;
  std::deque<std::string> replies_;
  std::vector<int> clients_;
  android::Acceptor acceptor_{[this](int client) { Serve(client); }};
};

// A device whose commands print these in turn.
inline android::Adb Printing(const Inputs& outputs) {
  Inputs replies = {android::AdbOkay("")};
  for (const std::string& output : outputs) replies.push_back(kOpened + output);
  return {Parrot::Saying(replies), "a"};
}

}  // namespace troop::fuzzers
