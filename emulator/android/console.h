#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "emulator/android/socket.h"

namespace troop::android {

// A short session on an emulator's text console. Calls block and throw std::runtime_error.
class Console {
 public:
  // Signs in with the token in `token_file`, if the console asks for it.
  Console(int port, const std::filesystem::path& token_file);

  // Runs a one-line command and returns the lines before its "OK".
  std::string Run(std::string_view command);

 private:
  std::string ReceiveReply();

  Socket socket_;
};

}  // namespace troop::android
