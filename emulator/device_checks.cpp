#include "emulator/device_checks.h"

#include <algorithm>

#include <fmt/format.h>

#include "emulator/patience.h"

namespace troop {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kSample = "Grüße, 世界 🙂";

bool IsInert(const Screen& screen, const Window& window, Point point) {
  const auto covers = [&](const Window& other) {
    return &other > &window && other.bounds.Contains(point);
  };
  const auto reacts = [&](const Widget& widget) {
    return &screen.windows()[widget.window] == &window && widget.bounds.Contains(point) &&
           (widget.clickable || widget.long_clickable || widget.editable);
  };
  return std::ranges::none_of(screen.windows(), covers) &&
         std::ranges::none_of(screen.widgets(), reacts);
}

std::optional<Point> FindField(const Screen& screen, std::string_view package) {
  for (const Widget& widget : screen.widgets()) {
    if (widget.editable && widget.enabled && !widget.password && widget.package == package) {
      return widget.bounds.centre();
    }
  }
  return std::nullopt;
}

Action Typing(Point field, std::string_view text) {
  return {.kind = ActionKind::kText, .strokes = {{field, field}}, .text = std::string(text)};
}

Diagnosis CheckInertTap(Interview& interview) {
  const Screen& screen = interview.Look();
  const auto spot =
      screen.windows().empty() ? std::nullopt : InertSpot(screen, screen.windows()[0]);
  if (!spot) return Diagnosis::Skipped("every spot has something to press");
  if (!interview.Perform(TapAt(*spot)).confirmed) return Diagnosis::Failed("it never arrived");
  return Diagnosis::Ok(fmt::format("taken at {},{}", spot->x, spot->y));
}

// Where no spot is harmless, the device's own word must stand in for a tap.
Diagnosis CheckPointer(const Interview& interview) {
  const std::string lack = interview.degradation();
  return lack.empty() ? Diagnosis::Ok("it can be aimed") : Diagnosis::Failed(lack);
}

}  // namespace

std::optional<Point> InertSpot(const Screen& screen, const Window& window) {
  const Rect& area = window.bounds;
  for (const int down : {45, 20, 80}) {
    for (const int across : {35, 65, 25, 75, 15, 85}) {
      const Point point{area.left + area.width() * across / 100,
                        area.top + area.height() * down / 100};
      if (area.Contains(point) && IsInert(screen, window, point)) return point;
    }
  }
  return std::nullopt;
}

Action TapAt(Point point) { return {.kind = ActionKind::kTap, .strokes = {{point, point}}}; }

// It names nothing that the screen says, which may be private.
Diagnosis CheckTree(Interview& interview) {
  const Screen& screen = interview.Look();
  if (screen.asleep()) {
    return Diagnosis::Warning("the screen is off or locked",
                              "Wake and unlock it to check its input.");
  }
  return Diagnosis::Ok(fmt::format("{}x{}, windows: {}, widgets: {}{}", screen.size().width,
                                   screen.size().height, screen.windows().size(),
                                   screen.widgets().size(), screen.partial() ? ", partial" : ""));
}

Diagnosis CheckKey(Interview& interview) {
  const ActionDone done = interview.Perform({.kind = ActionKind::kKey, .key = Key::kShift});
  if (!done.refusal.empty()) return Diagnosis::Skipped(done.refusal);
  return done.confirmed ? Diagnosis::Ok("Shift was delivered")
                        : Diagnosis::Failed("Shift never arrived");
}

Diagnosis CheckText(Interview& interview) {
  const std::optional<Point> field = FindField(interview.Look(), interview.info().package);
  if (!field) return Diagnosis::Skipped("the app shows no text field");
  if (!interview.Perform(Typing(*field, kSample)).confirmed) {
    return Diagnosis::Failed("the field did not take it");
  }
  const auto shows = [&] {
    return std::ranges::count(interview.Look().widgets(), kSample, &Widget::text) > 0;
  };
  const bool shown = WaitFor(shows, 3s);
  interview.Perform(Typing(*field, ""));
  if (shown) return Diagnosis::Ok(fmt::format("a field showed \"{}\"", kSample));
  return Diagnosis::Warning(fmt::format("a field took \"{}\", but does not show it", kSample),
                            "Nothing is wrong if that field filters what is typed.");
}

Diagnosis CheckFrames(Interview& interview, Interview::Clock::time_point asked,
                      std::string_view way) {
  const Interview::Frames frames = interview.AwaitFrames();
  const Frame& frame = frames.last;
  const std::string shape = frame.format == Frame::Format::kJpeg
                                ? fmt::format("JPEG of {} bytes", frame.bytes->size())
                                : fmt::format("{}x{}", frame.size.width, frame.size.height);
  return Diagnosis::Ok(fmt::format("{}{}{}, the first after {} ms, {} in all", shape,
                                   way.empty() ? "" : " ", way, (frames.first - asked) / 1ms,
                                   frames.count));
}

void Examine(Interview& interview, bool disposable, Checkup& checkup) {
  constexpr auto kFix = "See that it is running and not overloaded, then try again.";
  const auto began = Interview::Clock::now();
  const auto connect = [&] {
    interview.Reset(ResetKind::kResume, interview.patience());
    return Diagnosis::Ok("it answers");
  };
  if (!checkup.Run("connection", "Check the address, and any password.", connect)) return;
  const bool readable = checkup.Run("screen", kFix, [&] { return CheckTree(interview); });
  const auto check_input = [&](const char* name, bool harmless, Diagnosis (*check)(Interview&)) {
    if (!readable) return checkup.Skip(name, "the screen cannot be read");
    if (!harmless) return checkup.Skip(name, "no spot is known to be harmless");
    checkup.Run(name, kFix, [&] { return check(interview); });
  };
  if (readable && !disposable) {
    checkup.Run("pointer", "Give the guest an absolute pointer, and let it finish booting.",
                [&] { return CheckPointer(interview); });
  }
  check_input("tap", disposable, CheckInertTap);
  check_input("key", true, CheckKey);
  check_input("text", disposable, CheckText);
  checkup.Run("frames", "Run with --no-video.", [&] { return CheckFrames(interview, began, ""); });
}

}  // namespace troop
