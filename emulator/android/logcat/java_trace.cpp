#include "emulator/android/logcat/java_trace.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "emulator/android/logcat/cursor.h"

namespace troop::android {
namespace {

// The platform's code, generated proxies, and libraries that many apps share.
constexpr auto kLibraryPrefixes = std::to_array<std::string_view>({"$Proxy",
                                                                   "android.",
                                                                   "androidx.",
                                                                   "butterknife.",
                                                                   "coil.",
                                                                   "coil3.",
                                                                   "com.airbnb.lottie.",
                                                                   "com.android.",
                                                                   "com.bumptech.glide.",
                                                                   "com.facebook.",
                                                                   "com.fasterxml.",
                                                                   "com.google.android.exoplayer2.",
                                                                   "com.google.android.gms.",
                                                                   "com.google.android.material.",
                                                                   "com.google.common.",
                                                                   "com.google.firebase.",
                                                                   "com.google.gson.",
                                                                   "com.google.protobuf.",
                                                                   "com.squareup.",
                                                                   "com.sun.",
                                                                   "com.unity3d.",
                                                                   "dagger.",
                                                                   "dalvik.",
                                                                   "io.flutter.",
                                                                   "io.grpc.",
                                                                   "io.ktor.",
                                                                   "io.reactivex.",
                                                                   "io.realm.",
                                                                   "io.sentry.",
                                                                   "j$.",
                                                                   "java.",
                                                                   "javax.",
                                                                   "jdk.",
                                                                   "kotlin.",
                                                                   "kotlinx.",
                                                                   "libcore.",
                                                                   "okhttp3.",
                                                                   "okio.",
                                                                   "org.apache.",
                                                                   "org.chromium.",
                                                                   "org.greenrobot.",
                                                                   "org.json.",
                                                                   "org.koin.",
                                                                   "org.xmlpull.",
                                                                   "retrofit2.",
                                                                   "rx.",
                                                                   "sun.",
                                                                   "timber."});

bool IsAppCode(std::string_view function, std::string_view process) {
  const std::string_view package = Cursor(process).Until(":");
  Cursor name(function);
  if (Contains(package, ".") && name.Skip(package) && name.Skip(".")) return true;
  return std::ranges::none_of(
      kLibraryPrefixes, [&](std::string_view prefix) { return function.starts_with(prefix); });
}

// `at a.b.Class.method(File.java:12)`. A script's frames in a message have a space before `(`.
std::optional<StackFrame> ParseFrame(std::string_view line) {
  Cursor text(TrimBlanks(line));
  if (!text.Skip("at ") || !text.rest().ends_with(')')) return std::nullopt;
  const std::string_view function = text.Until("(");
  if (text.done() || Contains(function, " ")) return std::nullopt;
  Cursor place(text.Until(")"));
  const std::string_view file = place.Until(":");
  const bool is_named = file != "Native Method" && file != "Unknown Source";
  return StackFrame{.function = std::string(function),
                    .file = std::string(is_named ? file : ""),
                    .line = place.Number().value_or(0)};
}

Cause ParseHeadline(std::string_view line) {
  Cursor text(line);
  const std::string_view type = text.Until(":");
  return {.type = std::string(type), .message = std::string(TrimBlanks(text.rest()))};
}

std::size_t Indent(std::string_view line) { return line.find_first_not_of(" \t"); }

// Moves past a `Suppressed:` block, whose own causes are indented as far as it is.
void SkipSuppressed(Cursor& lines, std::size_t indent) {
  for (Cursor ahead = lines; !ahead.done(); lines = ahead) {
    const std::string_view line = ahead.Line();
    if (Indent(line) < indent && TrimBlanks(line).starts_with("Caused by: ")) return;
  }
}

}  // namespace

bool NamesThrowable(std::string_view line) {
  const std::string_view type = Cursor(line).Until(":");
  return Contains(type, ".") && !type.ends_with('.') &&
         std::ranges::all_of(type, [](unsigned char c) {
           return std::isalnum(c) != 0 || c == '.' || c == '$' || c == '_';
         });
}

std::vector<Cause> ParseJavaTrace(std::string_view trace, std::string_view process) {
  Cursor lines(trace);
  std::vector<Cause> causes = {ParseHeadline(TrimBlanks(lines.Line()))};
  bool in_message = true;
  while (!lines.done()) {
    const std::string_view line = lines.Line();
    Cursor text(TrimBlanks(line));
    if (std::optional<StackFrame> frame = ParseFrame(line)) {
      frame->in_app = IsAppCode(frame->function, process);
      causes.back().stack.push_back(*std::move(frame));
      in_message = false;
    } else if (text.Skip("Caused by: ")) {
      causes.push_back(ParseHeadline(text.rest()));
      in_message = true;
    } else if (text.Skip("Suppressed: ")) {
      SkipSuppressed(lines, Indent(line));
    } else if (text.Skip("... ")) {
      in_message = false;
    } else if (in_message) {
      causes.back().message.append("\n").append(line);
    } else if (Indent(line) == 0) {
      break;  // Something else was logged after the trace.
    }
  }
  for (Cause& cause : causes) cause.message.erase(cause.message.find_last_not_of(" \n") + 1);
  return causes;
}

std::string_view LastJavaTrace(std::string_view text) {
  std::string_view last;
  std::string_view candidate;
  bool in_message = false;  // whose later lines may look like anything
  for (Cursor lines(text); !lines.done();) {
    const std::string_view from_here = lines.rest();
    const std::string_view line = lines.Line();
    if (ParseFrame(line)) {
      last = candidate;
      in_message = false;
    } else if (!in_message && NamesThrowable(line)) {
      candidate = from_here;
      in_message = true;
    } else if (line.starts_with("Caused by: ")) {
      in_message = true;
    }
  }
  return last;
}

}  // namespace troop::android
