#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "emulator/chromium/json.h"
#include "emulator/reactor.h"

namespace troop::chromium {

class Channel;

// The DevTools protocol over a browser's two pipes: JSON messages, each ended by a NUL.
// It and its channels live on the reactor's thread, and it outlives them.
class DevTools {
 public:
  // `result` is missing if the call failed, or went unanswered for kDeadline.
  using OnReply = std::function<void(Json result)>;
  using OnEvent = std::function<void(Json parameters)>;

  static constexpr std::chrono::seconds kDeadline{30};

  // Events of the browser's own session that troop sends: when the pipes have closed, when the
  // browser has fallen silent, and when it answers again.
  static constexpr std::string_view kClosed = "closed";
  static constexpr std::string_view kSilent = "silent";
  static constexpr std::string_view kHeard = "heard";

  // Takes over both descriptors.
  DevTools(Reactor& reactor, int to_browser, int from_browser);

  Reactor& reactor() const { return reactor_; }
  bool closed() const { return closed_; }

  void Announce(std::string_view session, std::string_view method, Json parameters);

  // Gives up a browser that does not answer, as if it had closed the pipe.
  void GiveUp();
  bool stuck() const { return stuck_; }

 private:
  friend class Channel;

  struct Pending {
    const Channel* channel;
    OnReply on_reply;
    std::chrono::steady_clock::time_point deadline;
  };
  struct Subscription {
    const Channel* channel;
    std::string method;
    OnEvent on_event;
  };

  std::size_t Receive(std::string_view bytes);
  void Answer(int id, Json result);
  void FailOverdueCalls();
  void Close();

  Reactor& reactor_;
  Stream output_;
  Stream input_;
  Timer sweep_;
  bool closed_ = false;
  bool stuck_ = false;
  std::size_t searched_ = 0;  // how much of an unfinished message is known to hold no NUL
  int last_id_ = 0;
  std::map<int, Pending> pending_;
  std::map<int, Subscription> subscriptions_;
};

// One owner's calls and events in one session. A session may have many channels. No callback runs
// after its channel is gone, and a callback may destroy its own.
class Channel {
 public:
  // Without a session it talks to the browser itself.
  explicit Channel(DevTools& devtools, std::string session = "");
  ~Channel();
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  // `parameters` is a JSON object.
  void Call(std::string_view method, std::string_view parameters = "{}",
            DevTools::OnReply on_reply = {});
  void On(std::string_view method, DevTools::OnEvent on_event);

  const std::string& session() const { return session_; }

 private:
  DevTools& devtools_;
  std::string session_;
};

}  // namespace troop::chromium
