#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace troop::sim {

enum class Sink { kOut, kErr, kNowhere };

// One simple command of a shell script.
struct Statement {
  enum class Then { kAlways, kOnSuccess, kOnFailure, kPipe };

  std::map<std::string, std::string> variables;  // from NAME=value before the command
  std::vector<std::string> words;
  Sink out = Sink::kOut;
  Sink err = Sink::kErr;
  Then then = Then::kAlways;  // how the next statement follows
};

struct SyntaxError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Takes the first statement off the script. `$?` becomes `last_status`, and any other variable
// nothing. Throws SyntaxError, also for what sh has and this shell does not.
Statement TakeStatement(std::string_view& script, int last_status);

}  // namespace troop::sim
