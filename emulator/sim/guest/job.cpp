#include "emulator/sim/guest/job.h"

#include <algorithm>
#include <utility>

namespace troop::sim {

Job::Job(Guest& device, Terminal& terminal, Statement statement)
    : guest(device),
      phone(device.phone),
      timers(phone.core().clock),
      terminal_(terminal),
      statement_(std::move(statement)) {}

std::string Job::Next() {
  if (arguments().empty()) return "";
  std::string word = std::move(arguments().front());
  arguments().erase(arguments().begin());
  return word;
}

bool Job::Flag(std::string_view name) { return std::erase(arguments(), name) > 0; }

std::optional<std::string> Job::Option(std::string_view name) {
  const auto found = std::ranges::find(arguments(), name);
  if (arguments().end() - found < 2) return std::nullopt;
  std::string value = std::move(found[1]);
  arguments().erase(found, found + 2);
  return value;
}

int Job::Print(std::string_view text, int status) {
  terminal_.Write(statement_.out, text);
  return status;
}

int Job::Complain(std::string_view text, int status) {
  terminal_.Write(statement_.err, text);
  return status;
}

void Job::Read(std::optional<std::size_t> size, std::function<int(const std::string&)> finish) {
  terminal_.Read(
      size, [this, finish = std::move(finish)](const std::string& input) { Exit(finish(input)); });
}

}  // namespace troop::sim
