#include "emulator/android/console.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "emulator/android/shell_output.h"
#include "emulator/text.h"

namespace troop::android {

using namespace std::chrono_literals;

Console::Console(int port, const std::filesystem::path& token_file)
    : socket_({.peer = "the emulator's console", .port = port, .patience = 5s}) {
  if (ReceiveReply().find("Authentication required") == std::string::npos) return;
  std::string token = ReadFile(token_file, 1 << 20);
  absl::StripAsciiWhitespace(&token);
  try {
    Run("auth " + token);
  } catch (const std::runtime_error&) {
    // The console's own words could hold the token.
    throw std::runtime_error("the emulator's console refused the token in " + token_file.string());
  }
}

std::string Console::Run(std::string_view command) {
  if (command.find_first_of("\r\n") != std::string_view::npos) {
    throw std::runtime_error("a console command must be one line");
  }
  socket_.Send(fmt::format("{}\n", command));
  return ReceiveReply();
}

std::string Console::ReceiveReply() {
  std::string reply;
  for (std::string line; (line = socket_.ReceiveLine()) != "OK";) {
    if (line.starts_with("KO")) {
      throw std::runtime_error("the emulator's console said " + Excerpt(line));
    }
    reply += (reply.empty() ? "" : "\n") + line;
  }
  return reply;
}

}  // namespace troop::android
