#include "tests/emulator/sim/handset.h"

#include <stdexcept>

namespace troop::sim {

using namespace std::chrono_literals;

Handset::Handset(const Settings& chosen, const Blueprint& app, std::uint32_t seed)
    : settings(chosen),
      phone(clock, settings, seed, ManifestOf(app), FactoryOf(app, settings.launch_time)) {}

void Handset::Launch() {
  phone.activities().Start(kDemoPackage);
  Wait(settings.launch_time);
}

void Handset::Press(Point point, Duration hold) {
  phone.Touch(0, point, true);
  Wait(hold);
  phone.Touch(0, point, false);
  Wait(settings.input_delay);
}

void Handset::Swipe(Point from, Point to) {
  phone.Touch(0, from, true);
  Press(to);
}

void Handset::Key(int code) {
  phone.Key(code, [](bool) {});
  Wait(settings.input_delay);
}

const View* Handset::Find(std::string_view name) {
  const View* found = nullptr;
  for (const Window& window : phone.display().scene().windows) {
    if (window.modal) found = nullptr;
    for (const View& view : window.views) {
      const bool named = name == view.text || name == view.hint || name == view.description;
      if ((named || name == view.id) && !view.bounds.empty()) found = &view;
    }
  }
  return found;
}

Point Handset::Where(std::string_view name) {
  if (const View* view = Find(name)) return view->bounds.centre();
  throw std::runtime_error(std::string(name) + " is not on " + activity());
}

void Handset::Tap(const std::vector<std::string_view>& names) {
  for (const std::string_view name : names) {
    Press(Where(name));
    Wait(350ms);
  }
}

std::string Handset::Logged() {
  std::string text;
  for (const LogEntry& entry : phone.core().log.history()) {
    if (entry.time >= booted_) text += entry.Threadtime();
  }
  return text;
}

}  // namespace troop::sim
