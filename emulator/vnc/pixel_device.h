#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "emulator/device.h"
#include "emulator/vnc/frames.h"
#include "emulator/vnc/freeze_watch.h"
#include "emulator/vnc/session.h"

namespace troop::vnc {

// Whatever a VNC server shows, known by its pixels alone. A reset can do nothing to it.
class PixelDevice : public Device {
 public:
  struct Options {
    bool may_enter = false;
    std::chrono::milliseconds freeze_patience{0};
    bool needs_pointer = false;
  };

  PixelDevice(DeviceInfo info, std::unique_ptr<Connection> connection, Options options);

  const DeviceInfo& info() const override { return info_; }
  void Perform(Ticket ticket, const Action& action) override;
  void Read(Ticket ticket) override;
  void Reset(Ticket ticket, ResetKind kind) override;

 private:
  void Start();
  void SeeRoundTrip(Session::Clock::duration took);
  void SeeDamage(const Pixmap& picture, std::span<const Rect> damage);
  void EndAction(ActionDone done, bool aimed, Session::Outcome outcome);
  void Examine(Ticket ticket);
  void Rest(Ticket ticket);
  void ReportFreeze();
  void Answer(Ticket ticket);
  void NoteHealth();

  const DeviceInfo info_;
  const bool may_enter_;
  std::unique_ptr<Connection> connection_;  // until the session takes it

  // These belong to the session's thread.
  Frames frames_;
  LookTracker tracker_;
  FreezeWatch watch_;
  Size size_;
  bool changed_ = true;  // since the last read
  bool frozen_ = false;
  bool cannot_aim_;
  bool warned_ = false;
  std::string degraded_;

  std::optional<Session> session_;  // last, so that it ends first
};

}  // namespace troop::vnc
