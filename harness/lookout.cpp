#include "harness/lookout.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <spdlog/spdlog.h>
#include <xxhash.h>

#include "emulator/error.h"
#include "emulator/text.h"

namespace troop {
namespace {

// Where touches would go, whatever a clock or a ticker may be doing.
std::size_t LayoutOf(const Screen& screen, const Fence& fence) {
  std::vector<Rect> bounds;
  for (const Widget& widget : screen.unamended()) {
    if (widget.actionable()) bounds.push_back(widget.bounds);
  }
  for (const Fence::Zone& zone : fence.zones()) bounds.push_back(zone.bounds);
  const std::size_t seed = std::hash<std::string_view>()(screen.activity());
  return XXH3_64bits_withSeed(bounds.data(), bounds.size() * sizeof(Rect), seed);
}

}  // namespace

void Lookout::BeginRead(Time start) {
  outdated_ = false;
  read_start_ = start;
  if (!blind_since_) blind_since_ = start;
}

std::optional<Duration> Lookout::EndRead(ScreenRead read, Time now,
                                         const std::vector<std::string>& passwords) {
  const Time start = std::exchange(read_start_, std::nullopt).value_or(now);
  read_end_ = now;
  if (read.status == ScreenRead::Status::kChanged) Parse(std::move(read.xml), passwords);
  if (read.status == ScreenRead::Status::kUnavailable || screen_ == nullptr) {
    sight_ = Sight::kUnreadable;
    return std::nullopt;
  }
  sight_ = read.settled ? Sight::kFresh : Sight::kUnsettled;
  if (wary_ && !Trusts(read.settled)) sight_ = Sight::kUnreadable;
  blind_since_.reset();
  return now - start;
}

void Lookout::SeeSurvey(Surveyed survey) {
  if (survey.surface != nullptr && rules_.list_activities()) {
    auto restricted = std::make_shared<Surface>(*survey.surface);
    rules_.Restrict(*restricted);
    survey.surface = std::move(restricted);
  }
  survey_ = std::move(survey);
}

Observation Lookout::Observe(Time now) const {
  const bool stale = outdated_ && sight_ != Sight::kUnreadable;
  return {.screen = screen_.get(),
          .sight = stale ? Sight::kStale : sight_,
          .now = now,
          .survey = survey_ ? &*survey_ : nullptr,
          .fence = fence_ ? &*fence_ : nullptr,
          .situation = situation_};
}

// A device's word that a screen has settled misses a list that is gliding to rest, and an animation
// never lets it settle. Two reads that agree show both for what they are.
bool Lookout::Trusts(bool settled) {
  constexpr int kWorthAWarning = 50;
  const std::size_t layout = fence_ ? LayoutOf(*screen_, *fence_) : 0;
  const bool acted = std::exchange(acted_, false);
  const bool still = std::exchange(layout_, layout) == layout && (settled || !acted);
  const bool nameless =
      situation_.shows_app() && screen_->activity().empty() && rules_.list_activities();
  const bool trusted = still && !nameless && !screen_->partial();
  untrusted_reads_ = trusted ? 0 : untrusted_reads_ + 1;
  if (untrusted_reads_ == kWorthAWarning) {
    WarnOnce(fmt::format(
        "the rules allow no touch on {}: its tree is partial, or its widgets keep moving",
        screen_->activity().empty() ? "a screen with no name" : Printable(screen_->activity())));
  }
  return trusted;
}

void Lookout::WarnOnce(std::string_view trouble) {
  if (!std::exchange(warned_, true)) spdlog::warn("{}: {}", device_.serial, trouble);
}

void Lookout::Parse(std::string xml, const std::vector<std::string>& passwords) {
  try {
    const auto screen = std::make_shared<Screen>(std::move(xml));
    if (rules_.have_xpaths()) screen->SpellOutDefaults();
    fence_.emplace(*screen, rules_);  // first, since pruning must not hide what takes a touch
    for (const std::string& password : passwords) screen->Conceal(password);
    rules_.Prune(*screen);
    situation_ = SituationOf(*screen, device_, rules_);
    screen_ = screen;
  } catch (const BadInput& error) {
    fence_.reset();
    screen_.reset();
    situation_ = {};
    WarnOnce(error.what());
  }
}

}  // namespace troop
