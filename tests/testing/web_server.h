#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace troop::testing {

// A small HTTP server on a free loopback port. Any thread may call.
class WebServer {
 public:
  struct Page {
    std::string body;
    int status = 200;     // 0 leaves the request unanswered
    std::string headers;  // whole lines, each ended by "\r\n"
  };
  using Pages = std::map<std::string, Page>;  // by path, such as "/" or "/app.js"

  explicit WebServer(Pages pages);
  explicit WebServer(const std::filesystem::path& folder);
  ~WebServer();

  // Such as "http://127.0.0.1:41234/app.js". Without a path, the origin.
  std::string Url(std::string_view path = "") const;

  // Every path asked for so far, with its query.
  std::vector<std::string> Requests() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace troop::testing
