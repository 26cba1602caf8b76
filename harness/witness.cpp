#include "harness/witness.h"

#include "fuzz/title.h"

namespace troop {

Witness::Witness(DeviceInfo device, const std::optional<Backtrack::Limits>& video,
                 Findings& findings)
    : device_(std::move(device)),
      findings_(findings),
      backtrack_(video ? std::make_unique<Backtrack>(*video) : nullptr) {}

std::uint64_t Witness::SeeAction(Action action, const Observation& seen) {
  const std::uint64_t number = trace_.AddAction(std::move(action), seen);
  if (backtrack_) backtrack_->Mark(number);
  return number;
}

bool Witness::SeeFault(Fault fault) {
  const std::optional<int> index =
      findings_.Count(fault.kind, TitleOf(fault, app_screen_ ? app_screen_->activity() : ""));
  if (!index) return false;

  Evidence evidence{
      .fault = std::move(fault), .device = device_, .trace = trace_, .screen = app_screen_};
  auto store = [&findings = findings_, index, evidence = std::move(evidence)](Clip clip) mutable {
    evidence.clip = std::move(clip);
    findings.Store(*index, std::move(evidence));
  };
  if (backtrack_) {
    backtrack_->Cut(trace_.next_number(), std::move(store));
  } else {
    store({});
  }
  return true;
}

}  // namespace troop
