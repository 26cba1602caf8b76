#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "imaging/frame.h"

namespace troop {

// One H.264 access unit, in Annex B form.
struct Packet {
  std::shared_ptr<const std::string> bytes;
  bool key = false;
  Size size;  // of its picture
};

// A stretch of a device's past. It shares nothing with the ring that can change.
struct Clip {
  struct Moment {
    std::uint64_t step = 0;  // as given to Backtrack::Mark
    int packet = 0;          // the picture that was on screen then
    bool dropped = false;    // that picture was lost to overload, so `packet` is an older one
  };

  // Both are empty if no readable frame ever came.
  std::vector<Packet> packets;  // all key frames
  std::vector<Moment> moments;  // oldest first; the last one is the cut itself; steps may skip
  int dropped_frames = 0;       // moments shown on an older picture because of overload
};

// One device's recent past, as a ring of H.264 frames that is bounded in bytes and always decodes
// from its first frame. Any thread may call. Only Drain and the destructor wait for the encoder.
class Backtrack {
 public:
  struct Limits {
    int steps = 50;
    std::size_t bytes = 4 << 20;  // yields only to the newest two pictures
    int frames_per_second = 30;   // steps that come faster share a picture; 0 for no cap
  };
  struct Counts {
    std::uint64_t encoded = 0;
    std::uint64_t dropped = 0;     // lost to overload
    std::uint64_t unreadable = 0;  // empty, oversized, truncated or corrupt
  };

  explicit Backtrack(Limits limits);
  ~Backtrack();  // delivers the cuts that were asked for

  // The display now looks like this. A frame costs nothing more until a step is marked on it.
  void Show(Frame frame);

  // Step number `step` begins on the newest frame. Numbers rise.
  void Mark(std::uint64_t step);

  // Marks `step` on the newest frame, then calls `deliver` from an encoder thread with the clip
  // that ends there. Neither that frame nor the one marked before it is dropped, unless eight cuts
  // are waiting already. Later clips leave this moment out, so `step` may be marked again.
  // `deliver` must not throw, drain this ring or destroy it. The ring encodes nothing while it
  // runs, so an export there costs the next steps their frames.
  void Cut(std::uint64_t step, std::function<void(Clip)> deliver);

  // Waits until the frames in the queue are encoded and the cuts delivered.
  void Drain();

  Counts counts() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace troop
