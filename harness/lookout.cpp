#include "harness/lookout.h"

#include <utility>

#include <spdlog/spdlog.h>

#include "emulator/error.h"
#include "fuzz/situation.h"

namespace troop {

void Lookout::BeginRead(Time start) {
  outdated_ = false;
  read_start_ = start;
  if (!blind_since_) blind_since_ = start;
}

std::optional<Duration> Lookout::EndRead(ScreenRead read, Time now) {
  const Time start = std::exchange(read_start_, std::nullopt).value_or(now);
  if (read.status == ScreenRead::Status::kChanged) Parse(std::move(read.xml));
  if (read.status == ScreenRead::Status::kUnavailable || screen_ == nullptr) {
    sight_ = Sight::kUnreadable;
    return std::nullopt;
  }
  sight_ = read.settled ? Sight::kFresh : Sight::kUnsettled;
  blind_since_.reset();
  return now - start;
}

Observation Lookout::Observe(Time now) const {
  const bool stale = outdated_ && sight_ != Sight::kUnreadable;
  return {screen_.get(), stale ? Sight::kStale : sight_, now};
}

void Lookout::Parse(std::string xml) {
  try {
    screen_ = std::make_shared<const Screen>(std::move(xml));
    in_app_ = SituationOf(*screen_, device_.package).kind == Situation::Kind::kInApp;
  } catch (const BadInput& error) {
    screen_.reset();
    in_app_ = false;
    if (!std::exchange(warned_, true)) spdlog::warn("{}: {}", device_.serial, error.what());
  }
}

}  // namespace troop
