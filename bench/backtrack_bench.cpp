// Frame to ring, beside the libraries' own cost. The CPU column counts every thread, so it includes
// waking the encoder thread and its spinning before it sleeps again.

#include <chrono>
#include <deque>
#include <fstream>
#include <thread>
#include <vector>

#include <benchmark/benchmark.h>
#include <unistd.h>

#include "emulator/scratch_folder.h"
#include "imaging/backtrack.h"
#include "imaging/codec.h"
#include "imaging/converter.h"
#include "imaging/video.h"
#include "tests/imaging/sample_frames.h"

namespace troop {
namespace {

using namespace std::chrono_literals;

using Frames = std::vector<Frame>;

// Every frame is a new screenful of text, which is the worst that an app does.
const Frames& Changed() {
  static const Frames frames = [] {
    Frames pages;
    while (pages.size() < 17) pages.push_back(testing::InboxFrame(pages.size()));
    return pages;
  }();
  return frames;
}

// The same pixels in two buffers, so that only the hash can tell.
Frames Unchanged() {
  const Frame& frame = Changed().front();
  return {frame, testing::RgbFrame(frame.size, *frame.bytes)};
}

Frames Jpegs() {
  Frames frames;
  for (const Frame& frame : Changed()) frames.push_back(testing::AsJpeg(frame));
  return frames;
}

void Step(Backtrack& ring, const Frames& frames, std::uint64_t step) {
  ring.Show(frames[step % frames.size()]);
  ring.Mark(step);
}

double ResidentBytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;  // the second field
  return pages * getpagesize();
}

void BareLibyuvAndX264(benchmark::State& state) {
  const Frames& frames = Changed();
  Converter converter;
  Encoder encoder = Encoder::ForRing(frames.front().size);
  std::size_t count = 0;
  double bytes = 0;
  while (state.KeepRunning()) {
    bytes += encoder.Encode(*converter.Convert(frames[count++ % frames.size()])).size;
  }
  state.counters["bytes"] = {bytes, benchmark::Counter::kAvgIterations};
}
BENCHMARK(BareLibyuvAndX264)->MeasureProcessCPUTime()->Unit(benchmark::kMicrosecond);

void FrameToRing(benchmark::State& state, const Frames& frames) {
  Backtrack ring({.frames_per_second = 0});
  for (std::uint64_t step = 0; state.KeepRunning(); ++step) {
    Step(ring, frames, step);
    ring.Drain();
  }
}
BENCHMARK_CAPTURE(FrameToRing, changed, Changed())
    ->MeasureProcessCPUTime()
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(FrameToRing, unchanged, Unchanged())
    ->MeasureProcessCPUTime()
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(FrameToRing, jpeg, Jpegs())
    ->MeasureProcessCPUTime()
    ->Unit(benchmark::kMicrosecond);

// What a lane pays, on its own thread.
void ShowAndMark(benchmark::State& state) {
  const Frames& frames = Changed();
  Backtrack ring({});
  for (std::uint64_t step = 0; state.KeepRunning(); ++step) Step(ring, frames, step);
}
BENCHMARK(ShowAndMark);

// 32 staggered rings at 20 changed frames a second each, for 5 s. An iteration is one frame.
// The rings share their raw frames, so the bytes leave out the newest one, which a device holds
// too.
void FleetOfRings(benchmark::State& state) {
  constexpr int kRings = 32;
  const Frames& frames = Changed();
  const double resident_before = ResidentBytes();
  std::deque<Backtrack> rings;
  while (rings.size() < kRings) rings.emplace_back(Backtrack::Limits{});
  auto due = std::chrono::steady_clock::now();
  for (std::uint64_t turn = 0; state.KeepRunning(); ++turn) {
    std::this_thread::sleep_until(due += 50000us / kRings);
    Step(rings[turn % kRings], frames, turn / kRings);
  }
  state.counters["bytes_per_ring"] = (ResidentBytes() - resident_before) / kRings;
  for (const Backtrack& ring : rings) state.counters["dropped"] += ring.counts().dropped;
}
BENCHMARK(FleetOfRings)->Iterations(3200)->MeasureProcessCPUTime()->Unit(benchmark::kMicrosecond);

void ExportFiftySteps(benchmark::State& state) {
  Clip clip;
  {
    Backtrack ring({.frames_per_second = 0});
    for (std::uint64_t step = 0; step < 50; ++step) {
      Step(ring, Changed(), step);
      ring.Drain();
    }
    ring.Cut(50, [&clip](Clip cut) { clip = std::move(cut); });
  }
  const ScratchFolder folder;
  const auto overlay = [](std::uint64_t) {
    return Overlay{"Tap “Invoice”", {{{90, 300}, {90, 300}}}, {360, 800}};
  };
  while (state.KeepRunning()) ExportClip(clip, overlay, folder.path() / "clip.mp4", folder.path());
}
BENCHMARK(ExportFiftySteps)->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace troop
