#include "imaging/video.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <deque>
#include <sstream>
#include <thread>

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include "emulator/child_process.h"
#include "emulator/scratch_folder.h"
#include "emulator/text.h"
#include "tests/imaging/pixels.h"
#include "tests/testing/resources.h"

namespace troop::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr Size kPhone{180, 320};
constexpr Rgb kGreen{20, 180, 60};
constexpr Rgb kBlue{40, 80, 220};
constexpr Rgb kAlarmRed{198, 40, 40};
constexpr Rgb kTouchPink{255, 45, 135};
constexpr int kBarHeight = 92;

// A step on each frame, and the cut on the last.
Clip Record(const std::vector<Frame>& frames) {
  Backtrack ring({.frames_per_second = 0});
  for (std::size_t step = 0; step + 1 < frames.size(); ++step) {
    ring.Show(frames[step]);
    ring.Mark(step);
    ring.Drain();
  }
  ring.Show(frames.back());
  return CutNow(ring, frames.size() - 1);
}

// The box around the pixels in `area` that are close to `colour`.
Rect Find(const Image& image, Rgb colour, Rect area) {
  Rect box{area.right, area.bottom, area.left, area.top};
  for (int y = area.top; y < area.bottom; ++y) {
    for (int x = area.left; x < area.right; ++x) {
      if (Distance(image.At({x, y}), colour) > 16) continue;
      box = {std::min(box.left, x), std::min(box.top, y), std::max(box.right, x + 1),
             std::max(box.bottom, y + 1)};
    }
  }
  return box;
}

Rect Stage(const Image& image) { return {0, 0, image.size.width, image.size.height - kBarHeight}; }
Rect Bar(const Image& image) {
  return {0, Stage(image).bottom, image.size.width, image.size.height};
}
Rect Caption(const Image& image) { return Find(image, {255, 255, 255}, Bar(image)); }

class Video : public ::testing::Test {
 protected:
  // Steps beyond `overlays` get the last one.
  void Export(const Clip& clip, const std::vector<Overlay>& overlays = {{}}) {
    const auto overlay = [&](std::uint64_t step) {
      return overlays[std::min(step, overlays.size() - 1)];
    };
    ExportClip(clip, overlay, video_, folder_);
  }

  Image Png(int index) const { return ReadImages(folder_ / fmt::format("{:03}.png", index)).at(0); }

  Image Draw(const Overlay& overlay, Rgb background = kGreen) {
    Export(Record({PlainFrame(background, kPhone)}), {overlay});
    return Png(0);
  }

  ScratchFolder scratch_;
  fs::path folder_ = scratch_.path();
  fs::path video_ = folder_ / "clip.mp4";
};

TEST_F(Video, HasEachMomentInTrueColourAndSlowsTowardsTheFault) {
  std::vector<Rgb> colours = {{0, 0, 0}, {255, 255, 255}, {255, 0, 0}, kGreen, kGreen};
  while (colours.size() < 20) colours.push_back({12 * static_cast<int>(colours.size()), 90, 200});
  std::vector<Frame> frames(colours.size());
  std::ranges::transform(colours, frames.begin(), [](Rgb c) { return PlainFrame(c, kPhone); });
  Export(Record(frames));

  const std::vector<Image> video = ReadImages(video_);
  ASSERT_EQ(video.size(), 20);
  for (int i = 0; i < 20; ++i) {
    EXPECT_LE(Distance(video[i].At(Stage(video[i]).centre()), colours[i]), 8) << i;
    EXPECT_LE(Distance(Png(i).At(Stage(video[i]).centre()), colours[i]), 6) << i;
  }
  EXPECT_NEAR(video[0].seconds, 0.33, 0.01);
  EXPECT_GT(video[17].seconds, 0.6);
  EXPECT_GE(video[19].seconds, 2);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 20 + 1);

  const std::string file = ReadFile(video_);
  EXPECT_LT(file.find("moov"), file.find("mdat"));
}

TEST_F(Video, ShowsEverySizeWholeOnOneCanvas) {
  const std::vector<Size> sizes = {kPhone, {600, 180}, {2, 2}};
  Export(Record(
      {PlainFrame(kGreen, sizes[0]), PlainFrame(kGreen, sizes[1]), PlainFrame(kGreen, sizes[2])}));
  const Size canvas = ReadImages(video_).at(0).size;
  for (int i = 0; i < 3; ++i) {
    const Image image = Png(i);
    const Rect picture = Find(image, kGreen, Stage(image));
    EXPECT_EQ(image.size, canvas);
    EXPECT_EQ(Size(picture.width(), picture.height()), sizes[i]);
  }
}

TEST_F(Video, DrawsTouchesWhereTheyFellOnLightAndDark) {
  const Image bare = Draw({});
  const Rect picture = Find(bare, kGreen, Stage(bare));
  for (const Rgb background : {Rgb{255, 255, 255}, Rgb{0, 0, 0}}) {
    const Image tap =
        Draw({.strokes = {{{270, 480}, {270, 480}}}, .screen = {1080, 1920}}, background);
    const Point centre = Find(tap, kTouchPink, Stage(tap)).centre();
    EXPECT_EQ(centre, Point(picture.left + 45, picture.top + 80));
    EXPECT_LT(Distance(tap.At(centre), background), 60) << "the target shows through";

    const Image swipe =
        Draw({.strokes = {{{540, 1500}, {540, 300}}}, .screen = {1080, 1920}}, background);
    const Rect arrow = Find(swipe, kTouchPink, Stage(swipe));
    EXPECT_NEAR(arrow.top, picture.top + 50, 6);
    EXPECT_NEAR(arrow.bottom, picture.top + 250, 6);
    const Rect head = Find(swipe, kTouchPink, {0, 0, swipe.size.width, arrow.top + 20});
    const Rect tail = Find(swipe, kTouchPink, {0, arrow.top + 20, swipe.size.width, arrow.bottom});
    EXPECT_GT(head.width(), 2 * tail.width());
  }
}

TEST_F(Video, KeepsWildTouchesOffTheBar) {
  const std::vector<Stroke> wild = {{{INT32_MIN, INT32_MAX}, {INT32_MAX, INT32_MAX}},
                                    {{5, 99}, {5, 99}}};
  const Image image = Draw({.strokes = wild, .screen = {10, 10}});
  EXPECT_FALSE(Find(image, kTouchPink, Stage(image)).empty());
  EXPECT_TRUE(Find(image, kTouchPink, Bar(image)).empty());
  EXPECT_TRUE(Draw({.strokes = wild}).rgb == Draw({}).rgb) << "no screen, so no place to draw";
}

TEST_F(Video, KeepsAnyCaptionInsideTheBar) {
  const Image bare = Draw({});
  const std::size_t stage_bytes = 3 * bare.size.width * Stage(bare).height();
  std::string accents = "tower";
  while (accents.size() < 600) accents += "\u0301";
  for (const std::string& caption :
       {std::string(1 << 20, 'W'), std::string("a\0b\xff\xc3\n\x1b[0m", 10), accents,
        std::string("שלום Привет 你好 😀 \u202e!"), std::string("<span size='900000'>")}) {
    const Image image = Draw({.caption = caption});
    EXPECT_EQ(image.rgb.compare(0, stage_bytes, bare.rgb, 0, stage_bytes), 0);
    EXPECT_FALSE(Caption(image).empty());
    EXPECT_LT(Caption(image).right, image.size.width - 8);
    EXPECT_LT(Caption(image).bottom, image.size.height - 8);
  }
  EXPECT_TRUE(Draw({.caption = "a\nb\u2028c"}).rgb == Draw({.caption = "a b c"}).rgb);
  EXPECT_GT(Caption(Draw({.caption = "<b>x</b>"})).width(), 40);
}

TEST_F(Video, FitsALongCrashTitleOnARedBar) {
  std::string title = "java.lang.IllegalStateException in ";
  while (title.size() < 199) title += "com.example.shop.CheckoutFragment.onResume";
  title.resize(199);
  const Image image = Draw({.caption = title + "a", .alarm = true});
  EXPECT_EQ(Distance(image.At({4, image.size.height - 4}), kAlarmRed), 0);
  EXPECT_GT(Caption(image).height(), 36) << "three lines";
  EXPECT_FALSE(image.rgb == Draw({.caption = title + "b", .alarm = true}).rgb) << "its end shows";
}

TEST_F(Video, NotesSkippedStepsAndDroppedFrames) {
  Clip clip = Record({PlainFrame(kGreen, kPhone)});
  clip.moments = {
      {.step = 1}, {.step = 2}, {.step = 9}, {.step = 10, .dropped = true}, {.step = 11}};
  clip.dropped_frames = 1;
  Export(clip);
  for (int i = 0; i < 5; ++i) {
    const Image image = Png(i);
    EXPECT_EQ(Find(image, {255, 207, 102}, Bar(image)).empty(), i < 2) << i;
  }
}

TEST_F(Video, PrintsNothing) {
  ::testing::internal::CaptureStderr();
  Draw({.caption = "\xff 你好 \U0010fffd"});
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

TEST_F(Video, RefusesAnEmptyOrDamagedClip) {
  EXPECT_THROW(Export({}), std::runtime_error);
  Clip clip = Record({PlainFrame(kGreen)});
  clip.moments[0].packet = 1;
  EXPECT_THROW(Export(clip), std::runtime_error);
  clip.moments[0].packet = 0;
  clip.packets[0].bytes = std::make_shared<const std::string>("not H.264");
  EXPECT_THROW(Export(clip), std::runtime_error);
  EXPECT_TRUE(fs::is_empty(folder_));
}

TEST_F(Video, ThrowsIfAFolderIsMissing) {
  const Clip clip = Record({PlainFrame(kGreen)});
  const auto overlay = [](std::uint64_t) { return Overlay{}; };
  EXPECT_THROW(ExportClip(clip, overlay, folder_ / "no" / "clip.mp4", folder_), std::runtime_error);
  EXPECT_THROW(ExportClip(clip, overlay, video_, folder_ / "no"), std::runtime_error);
  EXPECT_TRUE(fs::is_empty(folder_));
}

// A limit on file size makes writes fail part of the way through, as a full disk does.
TEST_F(Video, ThrowsAndLeavesNoVideoIfSpaceRunsOut) {
  Clip clip = Record({PlainFrame(kGreen)});
  while (clip.moments.size() < 50) clip.moments.push_back({.step = 7 * clip.moments.size()});
  Export(clip);
  const rlim_t video_bytes = fs::file_size(video_);
  ASSERT_GT(video_bytes, 2 * fs::file_size(folder_ / "049.png"));
  fs::remove(video_);

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  for (const rlim_t room : {rlim_t{100}, video_bytes / 2, video_bytes - 1}) {
    const rlimit tight{room, usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
    EXPECT_THROW(Export(clip), std::runtime_error);
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_FALSE(fs::exists(video_)) << room;
  }
  std::signal(SIGXFSZ, handler);
}

TEST(VideoConcurrent, RingsExportFromTheirEncoderThreadsAtOnce) {
  const std::array<ScratchFolder, 4> folders;
  {
    std::deque<Backtrack> rings;
    for (const ScratchFolder& folder : folders) {
      Backtrack& ring = rings.emplace_back(Backtrack::Limits{});
      ring.Show(PlainFrame(kGreen));
      ring.Mark(0);
      ring.Cut(1, [&folder](const Clip& clip) {
        const auto overlay = [](std::uint64_t) { return Overlay{.caption = "Tap שלום"}; };
        ExportClip(clip, overlay, folder.path() / "clip.mp4", folder.path());
      });
    }
  }
  for (const ScratchFolder& folder : folders) {
    EXPECT_TRUE(ReadFile(folder.path() / "clip.mp4") == ReadFile(folders[0].path() / "clip.mp4"));
  }
}

TEST_F(Video, PlaysToItsEndInChromium) {
  const auto browser = FindProgram({"chromium-headless-shell"});
  if (!browser && !InCi()) GTEST_SKIP() << "chromium-headless-shell is not installed";
  ASSERT_TRUE(browser);
  Export(Record({PlainFrame(kBlue, kPhone), PlainFrame(kBlue, {320, 180}),
                 PlainFrame(kGreen, kPhone)}),
         {{}, {}, {.alarm = true}});
  fs::copy(SourcePath("tests/imaging/player.html"), folder_);

  const fs::path log = folder_ / "log";
  const ChildProcess chromium(
      {.command = {*browser, "--no-sandbox", "--enable-logging=stderr", "--no-proxy-server",
                   "--host-resolver-rules=MAP * ~NOTFOUND", "--allow-file-access-from-files",
                   "--user-data-dir=" + (folder_ / "profile").string(),
                   "file://" + (folder_ / "player.html").string()},
       .output = log});
  std::string said;
  for (const auto deadline = std::chrono::steady_clock::now() + 60s;
       said.find(" END") == std::string::npos; said = ReadFile(log)) {
    ASSERT_LT(std::chrono::steady_clock::now(), deadline) << said;
    std::this_thread::sleep_for(50ms);
  }

  double seconds = 0;
  Rgb picture;
  Rgb bar;
  std::istringstream(said.substr(said.find("RESULT") + 6)) >> seconds >> picture.red >>
      picture.green >> picture.blue >> bar.red >> bar.green >> bar.blue;
  EXPECT_NEAR(seconds, 0.7 + 1.2 + 2.5, 0.01) << said;
  EXPECT_LE(Distance(picture, kGreen), 8) << said;
  EXPECT_LE(Distance(bar, kAlarmRed), 8) << said;
}

}  // namespace
}  // namespace troop::testing
