#include "emulator/android/pulse.h"

#include <utility>

#include "emulator/silence.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;
using namespace std::string_view_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kBeat = 500ms;
constexpr int kBeatsToAsk = 2;
constexpr int kBeatsToSilence = 1 + kShortestSilence / kBeat;  // the first may come at once
constexpr int kBeatsToStall = 6;  // well short of the 5 s that make an ANR
constexpr int kBeatsToFreeze = 20;

constexpr auto kStatOfRoot = "STAT\1\0\0\0/"sv;

}  // namespace

Pulse::Pulse(Reactor& reactor, Listener listener)
    : reactor_(reactor), listener_(std::move(listener)), timer_(reactor) {}

void Pulse::Follow(Socket sync) {
  const auto on_bytes = [this](std::string_view bytes) {
    asked_ = false;
    Hear();
    return bytes.size();
  };
  stream_.emplace(reactor_, sync.Release(), on_bytes, [this](std::string_view) { Break(); });
  asked_ = false;
  beat_at_ = Clock::now();
  Hear();
  Beat();
}

void Pulse::Hear() {
  if (!connected()) return;  // it was on its way when adb dropped the device
  const int beats = std::exchange(silent_beats_, 0);
  if (beats >= kBeatsToStall) listener_.on_stall();
  if (beats >= kBeatsToSilence) listener_.on_silence(false);
}

void Pulse::Beat() {
  // A late beat means that this host is too busy to judge, or has itself stood still.
  const Clock::time_point now = Clock::now();
  const Clock::duration took = now - std::exchange(beat_at_, now);
  timer_.After(kBeat, [this] { Beat(); });
  if (took >= kBeatsToStall * kBeat) listener_.on_stall();
  if (took > 2 * kBeat) return;

  ++silent_beats_;
  if (silent_beats_ == kBeatsToSilence) listener_.on_silence(true);
  if (silent_beats_ == kBeatsToStall) listener_.on_stall();
  if (silent_beats_ == kBeatsToFreeze) listener_.on_frozen();
  if (silent_beats_ >= kBeatsToAsk && !std::exchange(asked_, true)) stream_->Write(kStatOfRoot);
}

void Pulse::Break() {
  timer_.Cancel();
  stream_.reset();
  silent_beats_ = kBeatsToSilence;
  listener_.on_silence(true);
  listener_.on_break();
}

}  // namespace troop::android
