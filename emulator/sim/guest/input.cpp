#include <algorithm>
#include <cmath>

#include "emulator/sim/guest/commands.h"
#include "emulator/sim/model/keys.h"
#include "emulator/sim/model/words.h"

namespace troop::sim {
namespace {

using namespace std::chrono_literals;

int Refuse(Job& job, std::string_view exception) {
  return job.Complain(
      "\nException occurred while executing 'input':\n" + std::string(exception) + '\n', 255);
}

Outcome KeyEvent(Job& job, const Task& exit) {
  job.Flag("--longpress");
  if (job.arguments().empty()) return Refuse(job, "java.lang.IllegalArgumentException");
  while (job.arguments().size() > 1) job.phone.Key(AndroidKey(job.Next()), [](bool) {});
  job.phone.Key(AndroidKey(job.Next()), [exit](bool) { exit(); });
  return kRunning;
}

// It types only the first argument, with %s for a space, and has keys only for ASCII.
Outcome Text(Job& job, const Task& exit) {
  std::string text = job.Next();
  if (std::ranges::any_of(text, [](unsigned char c) { return c > '~'; })) {
    return Refuse(job, "java.lang.NullPointerException: Attempt to get length of null array");
  }
  for (std::size_t at = 0; (at = text.find("%s", at)) != std::string::npos;)
    text.replace(at, 2, " ");
  job.phone.Type(text, [exit](bool) { exit(); });
  return kRunning;
}

Outcome Touch(Job& job, bool swipe, const Task& exit) {
  std::vector<int> numbers;
  for (const std::string& word : job.arguments()) {
    const auto number = Parse<double>(word);
    if (!number || !(std::abs(*number) < 1e6))
      return Refuse(job, "java.lang.NumberFormatException");
    numbers.push_back(static_cast<int>(*number));
  }
  if (numbers.size() < (swipe ? 4 : 2)) return Refuse(job, "java.lang.IllegalArgumentException");
  const Point from = {numbers[0], numbers[1]};
  const Point to = swipe ? Point{numbers[2], numbers[3]} : from;
  const int milliseconds = !swipe ? 0 : (numbers.size() > 4 ? numbers[4] : 300);
  job.phone.InjectStroke({from, to}, milliseconds * 1ms, exit);
  return kRunning;
}

}  // namespace

Outcome Input(Job& job) {
  std::string verb = job.Next();
  if (verb == "touchscreen" || verb == "keyboard") verb = job.Next();
  if (!job.phone.core().settings.injection) {
    return Refuse(job,
                  "java.lang.SecurityException: Injecting input events requires the caller (or the "
                  "source of the instrumentation, if any) to have the INJECT_EVENTS permission.");
  }
  const Task exit = job.WhileRunning([&job] { job.Exit(0); });
  if (verb == "keyevent") return KeyEvent(job, exit);
  if (verb == "text") return Text(job, exit);
  if (verb == "tap" || verb == "swipe") return Touch(job, verb == "swipe", exit);
  return job.Print("Unknown command: " + verb + '\n');
}

}  // namespace troop::sim
