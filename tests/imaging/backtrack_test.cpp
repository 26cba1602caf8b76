#include "imaging/backtrack.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <climits>
#include <cmath>
#include <future>
#include <random>
#include <thread>

#include <gtest/gtest.h>
#include <sys/resource.h>

#include "tests/imaging/pixels.h"
#include "tests/imaging/sample_frames.h"

namespace troop::testing {
namespace {

using Numbers = std::vector<int>;

constexpr Backtrack::Limits kUncapped{.frames_per_second = 0};

// A frame whose colour spells a number below 512.
Frame Numbered(int number, Size size = {64, 96}) {
  const auto level = [number](int shift) { return (number >> shift & 7) * 32 + 16; };
  return PlainFrame({level(6), level(3), level(0)}, size);
}

Numbers Pictures(const Clip& clip) {
  Numbers numbers;
  for (const Clip::Moment& moment : clip.moments) {
    const Rgb colour = Decode(clip.packets.at(moment.packet)).At({0, 0});
    numbers.push_back(colour.red / 32 * 64 + colour.green / 32 * 8 + colour.blue / 32);
  }
  return numbers;
}

Numbers Steps(const Clip& clip) {
  Numbers steps;
  for (const Clip::Moment& moment : clip.moments) steps.push_back(moment.step);
  return steps;
}

void Step(Backtrack& ring, int step, Frame frame) {
  ring.Show(std::move(frame));
  ring.Mark(step);
}

void StepAndWait(Backtrack& ring, int step, Frame frame) {
  Step(ring, step, std::move(frame));
  ring.Drain();
}

// Keeps a ring's encoder from working for as long as it lives.
class Stall {
 public:
  explicit Stall(Backtrack& ring) {
    const auto stalled = std::make_shared<std::promise<void>>();
    ring.Cut(0, [stalled, released = release_.get_future().share()](const Clip&) {
      stalled->set_value();
      released.wait();
    });
    stalled->get_future().wait();
  }
  ~Stall() { release_.set_value(); }

 private:
  std::promise<void> release_;
};

TEST(Backtrack, ShowsEachRecentStepOnTheFrameThatItWasAimedAt) {
  Backtrack ring({.steps = 4, .frames_per_second = 0});
  for (int step = 0; step < 20; ++step) {
    ring.Show(Numbered(500));  // came and went between two steps
    StepAndWait(ring, step, Numbered(100 + step));
  }
  ring.Show(Numbered(7));
  const Clip clip = CutNow(ring, 20);
  EXPECT_EQ(Steps(clip), Numbers({16, 17, 18, 19, 20}));
  EXPECT_EQ(Pictures(clip), Numbers({116, 117, 118, 119, 7}));
  EXPECT_EQ(ring.counts().encoded, 21);
}

TEST(Backtrack, EncodesEqualPixelsOnceUnlessTheirShapeDiffers) {
  Backtrack ring(kUncapped);
  for (int step = 0; step < 5; ++step) StepAndWait(ring, step, Numbered(1, {64, 96}));
  EXPECT_EQ(ring.counts().encoded, 1);
  StepAndWait(ring, 5, Numbered(1, {96, 64}));
  EXPECT_EQ(ring.counts().encoded, 2);
}

TEST(Backtrack, ReachesBackBeforeAHang) {
  Backtrack ring({.steps = 12, .frames_per_second = 0});
  for (int step = 0; step < 5; ++step) StepAndWait(ring, step, Numbered(step));
  ring.Show(Numbered(9));
  for (int step = 5; step < 10000; ++step) ring.Mark(step);
  EXPECT_EQ(Steps(CutNow(ring, 10000)),
            Numbers({3, 4, 5, 6, 7, 8, 9, 9995, 9996, 9997, 9998, 9999, 10000}));
}

TEST(Backtrack, KeepsTheCauseOfAHangHoweverFewStepsAreAskedFor) {
  Backtrack ring({.steps = 1, .frames_per_second = 0});
  for (int step = 0; step < 100; ++step) StepAndWait(ring, step, Numbered(std::min(step, 4)));
  ring.Show(Numbered(9));
  EXPECT_EQ(Steps(CutNow(ring, 100)).front(), 3);
}

TEST(Backtrack, LeavesEarlierCutsOutOfAClip) {
  Backtrack ring(kUncapped);
  StepAndWait(ring, 0, Numbered(1));
  ring.Show(Numbered(2));
  EXPECT_EQ(Pictures(CutNow(ring, 1)), Numbers({1, 2}));
  StepAndWait(ring, 1, Numbered(3));
  const Clip clip = CutNow(ring, 2);
  EXPECT_EQ(Steps(clip), Numbers({0, 1, 2}));
  EXPECT_EQ(Pictures(clip), Numbers({1, 3, 3}));
  EXPECT_EQ(clip.packets.size(), 2);
}

TEST(Backtrack, CapsTheFrameRateButNotTheStepBeforeACut) {
  Backtrack ring({.frames_per_second = 1});
  const auto start = std::chrono::steady_clock::now();
  for (int step = 0; step < 300; ++step) StepAndWait(ring, step, Numbered(step));
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  EXPECT_LE(ring.counts().encoded, 5 + taken.count());

  ring.Show(Numbered(300));
  const Clip clip = CutNow(ring, 300);
  const Numbers pictures = Pictures(clip);
  EXPECT_EQ(Numbers(pictures.end() - 2, pictures.end()), Numbers({299, 300}));
  EXPECT_EQ(clip.dropped_frames, 0);
  EXPECT_EQ(ring.counts().dropped, 0);
}

TEST(Backtrack, DropsOlderFramesUnderOverloadAndSaysSo) {
  Clip clip;
  Backtrack ring(kUncapped);
  StepAndWait(ring, 0, Numbered(0));
  {
    const Stall stall(ring);
    for (int step = 1; step <= 6; ++step) Step(ring, step, Numbered(step));
    ring.Show(Numbered(7));
    ring.Cut(7, [&clip](Clip cut) { clip = std::move(cut); });
    for (int step = 7; step < 100; ++step) Step(ring, step, Numbered(100 + step));
  }
  ring.Drain();
  EXPECT_EQ(Pictures(clip), Numbers({0, 0, 0, 0, 0, 0, 6, 7}));
  EXPECT_EQ(clip.dropped_frames, 5);
  EXPECT_EQ(ring.counts().dropped, 5 + 91);
}

TEST(Backtrack, HoldsFewFramesHoweverManyCutsWaitAndDeliversThemAll) {
  std::vector<std::weak_ptr<const std::string>> frames;
  Numbers delivered;
  {
    Backtrack ring(kUncapped);
    StepAndWait(ring, 0, Numbered(0));
    const Stall stall(ring);
    for (int step = 1; step <= 200; ++step) {
      const Frame frame = Numbered(step);
      frames.push_back(frame.bytes);
      Step(ring, step, frame);
      ring.Cut(step + 1, [&](const Clip& clip) { delivered.push_back(clip.moments.back().step); });
    }
    EXPECT_EQ(std::ranges::count_if(frames, [](const auto& f) { return !f.expired(); }), 8 + 2);
  }
  EXPECT_EQ(delivered.size(), 200);
  EXPECT_TRUE(std::ranges::is_sorted(delivered));
}

TEST(Backtrack, AStalledRingStopsNoOtherAndEncodersGiveWay) {
  Backtrack stalled(kUncapped);
  const Stall stall(stalled);
  int niceness = 0;
  Backtrack ring(kUncapped);
  ring.Cut(0, [&niceness](const Clip&) { niceness = getpriority(PRIO_PROCESS, 0); });
  ring.Drain();
  EXPECT_EQ(niceness, std::min(19, getpriority(PRIO_PROCESS, 0) + 5));
}

TEST(Backtrack, StaysWithinItsBytesOnNoiseButKeepsTwoPictures) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): repeatable on purpose
  for (const std::size_t limit : {50000, 1}) {
    Backtrack ring({.bytes = limit, .frames_per_second = 0});
    for (int step = 0; step < 40; ++step) {
      std::string noise(3 * 64 * 96, '\0');
      std::ranges::generate(noise, std::ref(random));
      StepAndWait(ring, step, RgbFrame({64, 96}, noise));
    }
    const Clip clip = CutNow(ring, 40);
    std::size_t bytes = 0;
    for (const Packet& packet : clip.packets) bytes += packet.bytes->size();
    if (limit == 1) {
      EXPECT_EQ(Steps(clip), Numbers({38, 39, 40}));
    } else {
      EXPECT_LE(bytes, limit);
      EXPECT_GT(bytes, limit * 3 / 4);
    }
  }
}

TEST(Backtrack, TakesFramesOfAnySizeAndFormat) {
  const std::vector<std::pair<Size, Size>> sizes = {
      {{1, 1}, {2, 2}},       {{2, 2}, {2, 2}},         {{3, 17}, {4, 18}},
      {{33, 2}, {34, 2}},     {{412, 915}, {412, 916}}, {{2048, 8}, {2048, 8}},
      {{2049, 9}, {1026, 6}}, {{1, 16384}, {2, 2048}},  {{16384, 17}, {2048, 4}}};
  constexpr Rgb kColour{30, 140, 220};
  Backtrack ring(kUncapped);
  for (const auto& [shown, kept] : sizes) {
    const Frame raw = PlainFrame(kColour, shown);
    for (const Frame& frame : {raw, AsJpeg(raw, TJSAMP_420, 95), AsJpeg(raw, TJSAMP_444, 95)}) {
      ring.Show(frame);
      const Image image = Decode(CutNow(ring, 0).packets.at(0));
      ASSERT_EQ(image.size, kept) << shown.width << "x" << shown.height;
      EXPECT_LE(Distance(image.At({0, 0}), kColour), 8);
      EXPECT_LE(Distance(image.At({kept.width - 1, kept.height - 1}), kColour), 8);
    }
  }
  EXPECT_EQ(ring.counts().unreadable, 0);
}

TEST(Backtrack, ShowsUnreadableFramesAsThePictureBefore) {
  const std::string jpeg = *AsJpeg(InboxFrame(0)).bytes;
  const std::vector<Frame> unreadable = {RgbFrame({0, 0}, ""),
                                         RgbFrame({-4, -4}, std::string(48, 'x')),
                                         RgbFrame({4, 4}, std::string(47, 'x')),
                                         RgbFrame({INT_MAX, INT_MAX}, "x"),
                                         Numbered(2, {16385, 1}),
                                         AsJpeg(Numbered(2, {16385, 1})),
                                         JpegFrame(""),
                                         JpegFrame("<html>"),
                                         JpegFrame(jpeg.substr(0, 100)),
                                         JpegFrame(jpeg.substr(0, jpeg.size() / 2))};
  Backtrack ring(kUncapped);
  StepAndWait(ring, 0, {});
  StepAndWait(ring, 1, unreadable[0]);
  EXPECT_TRUE(CutNow(ring, 2).packets.empty());

  StepAndWait(ring, 2, Numbered(1));
  for (const Frame& frame : unreadable) {
    ring.Show(frame);
    EXPECT_EQ(Pictures(CutNow(ring, 3)), Numbers({1, 1}));
  }
  EXPECT_EQ(ring.counts().unreadable, 1 + unreadable.size());
}

TEST(Backtrack, ReadsAGoodJpegAfterAnyDamagedOne) {
  const std::string jpeg = *AsJpeg(InboxFrame(0, {96, 128})).bytes;
  Backtrack ring(kUncapped);
  for (int seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    std::string damaged = jpeg;
    for (int i = 0; i < 3; ++i) damaged[random() % (i == 0 ? 700 : jpeg.size())] = random();
    ring.Show(JpegFrame(damaged));
    CutNow(ring, 0);
    ring.Show(AsJpeg(Numbered(seed)));
    ASSERT_EQ(Pictures(CutNow(ring, 0)), Numbers({seed}));
  }
}

TEST(Backtrack, KeepsSmallTextSharp) {
  const Frame frame = InboxFrame(3);
  Backtrack ring({});
  ring.Show(frame);
  const Image kept = Decode(CutNow(ring, 0).packets.at(0));
  double squares = 0;
  for (std::size_t green = 1; green < kept.rgb.size(); green += 3) {
    squares += std::pow(static_cast<std::uint8_t>(kept.rgb[green]) -
                            static_cast<std::uint8_t>((*frame.bytes)[green]),
                        2);
  }
  EXPECT_GT(10 * std::log10(255.0 * 255 * 360 * 800 / squares), 38) << "dB of PSNR";
}

// Plays seeded calls on a ring, and checks each clip against what was on screen.
class RandomLane {
 public:
  explicit RandomLane(int seed)
      : random_(seed),
        limits_{.steps = 1 + Below(30), .frames_per_second = Below(2) * 500},
        ring_(limits_) {}

  void Play() {
    ring_.Show(Numbered(0));
    CutNow(ring_, 0);
    for (int call = 0; call < 300; ++call) {
      const int choice = Below(100);
      if (choice < 35) {
        shown_ += Below(4) == 0 ? 0 : 1;
        ring_.Show(Numbered(shown_, shown_ % 7 == 0 ? Size{31, 17} : Size{64, 96}));
      } else if (choice < 85) {
        ring_.Mark(marked_on_.size());
        marked_on_.push_back(shown_);
      } else if (choice < 97 || waiting_ >= 8) {
        if (Below(2) == 0) ring_.Drain();
      } else {
        Cut();
      }
    }
    Cut();
    ring_.Drain();
    EXPECT_EQ(waiting_, 0);
  }

 private:
  int Below(int bound) { return random_() % bound; }

  void Cut() {
    Numbers truth = marked_on_;
    truth.push_back(shown_);
    ++waiting_;
    ring_.Cut(marked_on_.size(), [this, truth](const Clip& clip) {
      Check(clip, truth);
      --waiting_;
    });
  }

  // `truth` has the picture of each step, and then that of the cut.
  void Check(const Clip& clip, const Numbers& truth) const {
    const Numbers steps = Steps(clip);
    const Numbers pictures = Pictures(clip);
    const int cut = truth.size() - 1;
    ASSERT_EQ(steps.back(), cut);
    EXPECT_LE(steps.front(), std::max(0, cut - limits_.steps));
    EXPECT_LE(steps.size(), limits_.steps + 20);
    EXPECT_EQ(std::ranges::adjacent_find(steps, std::greater_equal()), steps.end());
    EXPECT_EQ(clip.dropped_frames, std::ranges::count(clip.moments, true, &Clip::Moment::dropped));
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const bool exact =
          steps[i] >= cut - 1 || (limits_.frames_per_second == 0 && !clip.moments[i].dropped);
      EXPECT_LE(pictures[i], truth[steps[i]]) << "step " << steps[i];
      EXPECT_TRUE(!exact || pictures[i] == truth[steps[i]]) << "step " << steps[i];
    }
  }

  std::mt19937 random_;
  Backtrack::Limits limits_;
  int shown_ = 0;
  Numbers marked_on_;
  std::atomic<int> waiting_ = 0;
  Backtrack ring_;
};

TEST(Backtrack, KeepsItsPromisesForRandomCalls) {
  for (int seed = 0; seed < 30 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomLane(seed).Play();
  }
}

TEST(BacktrackConcurrent, ManyRingsShareTheEncoders) {
  std::vector<std::jthread> lanes;
  for (int seed = 100; seed < 108; ++seed) lanes.emplace_back([seed] { RandomLane(seed).Play(); });
}

TEST(BacktrackConcurrent, AnyThreadMayCallOneRing) {
  std::atomic<int> delivered = 0;
  {
    Backtrack ring({.frames_per_second = 1000});
    ring.Show(Numbered(0));
    CutNow(ring, 0);
    const std::jthread device([&](const std::stop_token& stop) {
      for (int i = 0; !stop.stop_requested(); ++i) ring.Show(Numbered(i % 512));
    });
    const std::jthread status([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) EXPECT_EQ(ring.counts().unreadable, 0);
    });
    for (int step = 0; step < 5000; ++step) {
      if (step % 100 == 0) {
        ring.Cut(step, [&, step](const Clip& clip) { delivered += Steps(clip).back() == step; });
      }
      ring.Mark(step);
    }
  }
  EXPECT_EQ(delivered, 50);
}

}  // namespace
}  // namespace troop::testing
