#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace troop::fuzzers {

using Inputs = std::vector<std::string>;

// Gives any bytes to one parser, and to the code that relies on what it returns.
struct Target {
  std::string name;
  std::function<void(const std::string& input)> run;  // an exception is a failure
  std::function<Inputs()> seeds;
};

using Targets = std::vector<Target>;

const Targets& AllTargets();
const Target& TargetNamed(std::string_view name);  // throws std::invalid_argument

Targets AccessTargets();
Targets ApkTargets();
Targets BrowserTargets();
Targets CommandTargets();
Targets DeviceTargets();
Targets HostTargets();
Targets LogTargets();
Targets PictureTargets();
Targets RunTargets();
Targets ScreenTargets();
Targets UserTargets();

// Whether `parse` took its input, rather than refusing it in the documented way.
template <class Refusal>
bool Accepts(const std::function<void()>& parse) {
  try {
    parse();
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

// Throws std::logic_error, which no parser documents.
void Require(bool holds, const char* promise);
void RequireUtf8(std::string_view text);
void RequirePrintable(std::string_view text);  // UTF-8 too, and one line

Inputs Split(const std::string& input, char separator);
Inputs Split(const std::string& input, char separator, std::size_t count);  // cut or padded to that

// Replaces a file in a scratch folder, for a parser that takes a path.
std::filesystem::path Stored(const std::filesystem::path& name, std::string_view bytes);

// `seeds`, and each file at any depth under `folder` whose name ends so. It may be missing.
Inputs WithFiles(Inputs seeds, const std::filesystem::path& folder, std::string_view ending);

}  // namespace troop::fuzzers
