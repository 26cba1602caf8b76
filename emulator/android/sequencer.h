#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "emulator/android/guest.h"
#include "emulator/android/hardware.h"
#include "emulator/android/touch_backlog.h"
#include "emulator/android/touch_ledger.h"
#include "emulator/device.h"
#include "emulator/reactor.h"

namespace troop::android {

// Keeps actions and reads in order, although touches go to the hardware, errands to the shell and
// the rest to the guest, and answers each of them. It lives on the reactor.
class Sequencer {
 public:
  struct Listener {
    std::function<void(DeviceEvent)> on_event;
    std::function<void(int quarter_turns)> on_rotation;    // with each new tree
    std::function<void(Ticket, const Action&)> on_errand;  // EndErrand must follow, later
    std::function<void(DeviceLost)> on_loss;
  };

  // Without `touch_input`, touches go to the guest too.
  Sequencer(Reactor& reactor, std::unique_ptr<TouchInput> touch_input, Listener listener);
  ~Sequencer();

  // Gives up whatever the last guest had not answered. Without a guest, calls wait.
  void SetGuest(std::unique_ptr<Guest> guest);

  // An action is refused, as unconfirmed, if very many are in flight.
  void Perform(Ticket ticket, Action action);
  void Read(Ticket ticket);

  // Answers the errand that is under way.
  void EndErrand(ActionDone done);

  // Starts every call whose turn has come.
  void Advance();

 private:
  struct Call {
    Ticket ticket;
    std::optional<Action> action;  // empty for a read
  };

  bool IsForHardware(const Call& call) const;
  bool MustWait(const Call& call);
  void BeginGesture(Ticket ticket, const Action& action);
  void ContinueGesture();
  void AwaitNextStep();
  void BeginTyping(Ticket ticket, const Action& action);
  void BeginRead(Ticket ticket);
  void Ping();
  void WatchLedger();
  void Report(const std::vector<ActionDone>& verdicts) const;

  std::unique_ptr<TouchInput> touch_input_;
  Listener listener_;
  Display display_;
  std::unique_ptr<Guest> guest_;
  std::deque<Call> waiting_;

  std::vector<TouchStep> gesture_;  // the steps still to come
  std::chrono::steady_clock::time_point gesture_start_;
  Timer gesture_timer_;
  TouchBacklog backlog_;

  TouchLedger ledger_;
  Timer ledger_timer_;
  bool watching_ledger_ = false;

  // What the guest has yet to answer.
  std::deque<Ticket> typing_;
  std::optional<Ticket> reading_;
  bool pinging_ = false;

  bool on_errand_ = false;
};

}  // namespace troop::android
