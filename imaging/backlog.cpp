#include "imaging/backlog.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace troop {
namespace {

constexpr int kMaxFrames = 2;  // in the queue, beside those that cuts need
constexpr int kMaxSparingCuts = 8;

// Frames that may run ahead of the cap, so that jitter in a slower lane costs it no picture.
constexpr int kBurst = 3;

bool HasFrame(const Backlog::Job& job) { return job.frame.bytes != nullptr; }
bool HasCut(const Backlog::Job& job) { return job.cut.has_value(); }
bool MayDrop(const Backlog::Job& job) { return HasFrame(job) && !job.spared; }

}  // namespace

Backlog::Backlog(int frames_per_second)
    : interval_(frames_per_second > 0 ? Clock::duration(std::chrono::seconds(1)) / frames_per_second
                                      : Clock::duration::zero()) {}

Frame Backlog::Show(Frame frame) {
  if (!frame.bytes || frame.bytes == newest_.bytes) return frame;
  newest_marked_ = false;
  return std::exchange(newest_, std::move(frame));
}

void Backlog::Mark(std::uint64_t step, Clock::time_point now) {
  HoldNewest();
  if (!HasFrame(held_)) {
    OpenJob().steps.Add({.step = step});
    return;
  }
  held_.steps.Add({.step = step});
  if (now + kBurst * interval_ < due_) return;
  due_ = std::max(due_, now) + interval_;
  QueueHeld();
  Shed();
}

void Backlog::Cut(std::uint64_t step, std::function<void(Clip)> deliver) {
  const bool spare = std::ranges::count_if(jobs_, HasCut) < kMaxSparingCuts;
  const auto queue_and_spare = [&] {
    QueueHeld();
    const auto last = std::find_if(jobs_.rbegin(), jobs_.rend(), HasFrame);
    if (spare && last != jobs_.rend()) last->spared = true;
  };
  queue_and_spare();  // the frame of the step before
  HoldNewest();
  queue_and_spare();
  OpenJob().cut = {.moment = {.step = step}, .deliver = std::move(deliver)};
  Shed();
}

bool Backlog::HasWork() const {
  return std::ranges::any_of(jobs_, [](const Job& job) { return HasFrame(job) || HasCut(job); });
}

Backlog::Job Backlog::Take() {
  Job job = std::move(jobs_.front());
  jobs_.pop_front();
  return job;
}

// The steps of a frame that was held until now share the picture before it.
void Backlog::HoldNewest() {
  if (std::exchange(newest_marked_, true)) return;
  if (HasFrame(held_)) OpenJob().steps.Add(held_.steps);
  held_ = {.frame = newest_};
}

void Backlog::QueueHeld() {
  if (HasFrame(held_)) jobs_.push_back(std::exchange(held_, {}));
}

// The job that takes whatever happens next on the latest queued picture.
Backlog::Job& Backlog::OpenJob() {
  if (jobs_.empty() || HasCut(jobs_.back())) jobs_.emplace_back();
  return jobs_.back();
}

void Backlog::Shed() {
  while (std::ranges::count_if(jobs_, MayDrop) > kMaxFrames) {
    const auto victim = std::ranges::find_if(jobs_, MayDrop);
    victim->frame = {};
    ++dropped_;
    for (auto job = victim; !HasFrame(*job); ++job) {  // newer frames follow, so this ends
      job->steps.SetDropped();
      if (job->cut) job->cut->moment.dropped = true;
    }
    if (victim == jobs_.begin() || HasCut(*std::prev(victim))) continue;
    std::prev(victim)->steps.Add(victim->steps);
    std::prev(victim)->cut = std::move(victim->cut);
    jobs_.erase(victim);
  }
}

}  // namespace troop
