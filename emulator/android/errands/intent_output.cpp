#include "emulator/android/errands/intent_output.h"

#include <re2/re2.h>

#include "emulator/android/errands/refusal.h"
#include "emulator/android/logcat/cursor.h"
#include "emulator/android/shell_output.h"

namespace troop::android {
namespace {

// `am` repeats the intent before it sends it, and again in some errors. The action, categories,
// data and type may hold any text, but the package or component comes after them all.
std::string WithoutEchoes(std::string output, const Intent& intent) {
  const std::string addressee =
      intent.component.empty() ? " pkg=" + intent.package : " cmp=" + intent.package + '/';
  const RE2 echo(R"((?s)Intent \{.*?)" + RE2::QuoteMeta(addressee) + R"([^\n]*? \})", RE2::Latin1);
  RE2::GlobalReplace(&output, echo, "the intent");
  return output;
}

// Whatever is not known to follow from one of Android's rules may have been bad luck.
ActionDone Judge(std::string reason) {
  static const RE2 kRule(
      "^(?:Permission Denial: |Requires permission |Not allowed to start service .* without perm|"
      "Not found; no service started|Activity class .* does not exist|"
      "Activity not started, (?:unable to resolve|you do not have permission)|"
      "Unsupported type: n$)");  // `content` binds null only since Android 10
  return RE2::PartialMatch(reason, kRule) ? Denial(std::move(reason)) : Mishap(std::move(reason));
}

ActionDone Failure(const std::string& output, const ShellResult& result) {
  if (result.timed_out) return Mishap("the system did not take it in time");
  return Judge(ParseComplaint(output));
}

// Android says the same of a task whether it dropped the intent, gave it to onNewIntent, or started
// an activity that passed it on. In a task that was cleared first, it can only be the last.
ActionDone ParseStart(const Intent& intent, const std::string& answer, const ShellResult& result) {
  Cursor text(answer);
  if (text.Skip("Warning: ")) {
    const std::string warning(text.Line());
    const bool passed_on = !intent.keeps_task && Contains(warning, "brought to the front");
    return passed_on || Contains(warning, "has been delivered") ? Delivered()
                                                                : Mishap(Excerpt(warning));
  }
  if (text.Skip("Status: ")) return Delivered(text.Skip("timeout") ? kNoAnswer : "");
  return Failure(answer, result);
}

ActionDone ParseAm(const Intent& intent, const ShellResult& result) {
  static const RE2 kSent("(?:Starting|Starting service|Broadcasting): the intent\n");
  const std::string output = WithoutEchoes(WithoutLinkerWarnings(result.output), intent);
  re2::StringPiece rest(output);
  if (!RE2::Consume(&rest, kSent)) return Failure(output, result);

  const std::string answer(rest);
  if (answer.empty() && result.timed_out) return Delivered(kNoAnswer);
  if (intent.verb == Intent::Verb::kStart) return ParseStart(intent, answer, result);
  const bool taken = intent.verb == Intent::Verb::kBroadcast
                         ? answer.starts_with("Broadcast completed: ")
                         : answer.empty() && !result.failed();
  return taken ? Delivered() : Failure(answer, result);
}

// `content` prints the same kind of trace whether the system threw or the provider did.
ActionDone ParseProviderError(const std::string& trace) {
  static const RE2 kThrown(R"(\n((?:[a-z]\w*\.)+[A-Z][\w$]*(?::[^\n]*)?)\n)", RE2::Latin1);
  static const RE2 kFromSystem(R"(\n\tat [\w.$]+\.getContentProviderExternal\()", RE2::Latin1);
  std::string thrown;
  if (!RE2::PartialMatch(trace, kThrown, &thrown)) return Mishap(Excerpt(trace));
  if (thrown.starts_with("java.lang.SecurityException")) return Denial(Excerpt(thrown));
  // A provider is not found, either, if its process dies as it starts.
  const bool refused =
      thrown.starts_with("java.lang.IllegalStateException: Could not find provider") ||
      RE2::PartialMatch(trace, kFromSystem);
  return refused ? Mishap(Excerpt(thrown)) : Delivered(Excerpt(thrown));
}

ActionDone ParseContent(const ShellResult& result) {
  const std::string output = WithoutLinkerWarnings(result.output);
  if (output.starts_with("Row: ") || output.starts_with("No result found.")) return Delivered();
  if (output.starts_with("Error while accessing provider:")) return ParseProviderError(output);
  if (output.empty() && !result.failed()) return Delivered(result.timed_out ? kNoAnswer : "");
  return Failure(output, result);
}

}  // namespace

ActionDone ParseDelivery(const Intent& intent, const ShellResult& result) {
  return intent.for_provider() ? ParseContent(result) : ParseAm(intent, result);
}

}  // namespace troop::android
