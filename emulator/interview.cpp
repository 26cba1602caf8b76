#include "emulator/interview.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "emulator/patience.h"

namespace troop {

using namespace std::chrono_literals;

constexpr auto kPicturePatience = 10s;  // for a tree or a frame, from a device that answers

struct Interview::Inbox {
  void AddEvent(DeviceEvent event) {
    if (std::holds_alternative<Fault>(event)) return;
    const std::scoped_lock lock(mutex);
    if (auto* degraded = std::get_if<Degraded>(&event)) {
      degradation = std::move(degraded->reason);
      return;
    }
    events.push_back(std::move(event));
    changed.notify_one();
  }

  void AddFrame(Frame frame) {
    const std::scoped_lock lock(mutex);
    if (frames.count++ == 0) frames.first = Clock::now();
    frames.last = std::move(frame);
    changed.notify_one();
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::deque<DeviceEvent> events;
  Frames frames;
  std::string degradation;
};

Interview::Interview(Device& device, std::chrono::milliseconds patience)
    : device_(device), patience_(patience), inbox_(std::make_shared<Inbox>()) {
  device_.Listen(
      {std::bind_front(&Inbox::AddEvent, inbox_), std::bind_front(&Inbox::AddFrame, inbox_)});
}

template <typename Answer>
Answer Interview::Await(Ticket ticket, std::chrono::milliseconds patience) {
  std::unique_lock lock(inbox_->mutex);
  const Clock::time_point deadline = Clock::now() + patience;
  do {
    for (auto event = inbox_->events.begin(); event != inbox_->events.end(); ++event) {
      const auto* answer = std::get_if<Answer>(&*event);
      const bool lost = std::holds_alternative<DeviceLost>(*event);
      if (!lost && (answer == nullptr || answer->ticket != ticket)) continue;
      DeviceEvent taken = std::move(*event);
      inbox_->events.erase(event);
      if (lost) throw std::runtime_error(std::get<DeviceLost>(taken).reason);
      return std::get<Answer>(std::move(taken));
    }
  } while (inbox_->changed.wait_until(lock, deadline) == std::cv_status::no_timeout);
  throw std::runtime_error(fmt::format("no answer in {:g} s", patience / 1.0s));
}

ResetDone Interview::Reset(ResetKind kind, std::chrono::milliseconds patience) {
  device_.Reset(++last_ticket_, kind);
  return Await<ResetDone>(last_ticket_, patience);
}

// Some actions are confirmed only by a later read.
ActionDone Interview::Perform(const Action& action) {
  const Ticket ticket = ++last_ticket_;
  device_.Perform(ticket, action);
  Read();
  return Await<ActionDone>(ticket, patience_);
}

const Screen& Interview::Look() {
  if (!WaitFor([this] { return Read(); }, kPicturePatience)) {
    throw std::runtime_error("no window gave a tree");
  }
  return *screen_;
}

bool Interview::Read() {
  device_.Read(++last_ticket_);
  auto read = Await<ScreenRead>(last_ticket_, patience_);
  if (read.status == ScreenRead::Status::kChanged) screen_.emplace(std::move(read.xml));
  return screen_ && read.status != ScreenRead::Status::kUnavailable;
}

std::string Interview::degradation() const {
  const std::scoped_lock lock(inbox_->mutex);
  return inbox_->degradation;
}

Interview::Frames Interview::AwaitFrames() {
  std::unique_lock lock(inbox_->mutex);
  if (!inbox_->changed.wait_for(lock, kPicturePatience, [&] { return inbox_->frames.count > 0; })) {
    throw std::runtime_error(fmt::format("no frame came in {} s", kPicturePatience.count()));
  }
  return inbox_->frames;
}

}  // namespace troop
