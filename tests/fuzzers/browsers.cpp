// DevTools messages, which carry whatever a page likes, and web addresses.

#include <algorithm>
#include <array>
#include <future>
#include <optional>

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "emulator/chromium/address.h"
#include "emulator/chromium/call_stack.h"
#include "emulator/chromium/tab.h"
#include "emulator/error.h"
#include "fuzz/title.h"
#include "tests/fuzzers/target.h"

namespace troop::fuzzers {
namespace {

using namespace chromium;

const App kApp{.url = "http://a/", .package = "a", .home = "http://a/", .origin = "http://a"};

// The reading end of a connection that has said this and closed.
int Heard(const std::string& bytes) {
  std::array<int, 2> ends{};
  Require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0, "sockets are left");
  Require(send(ends[1], bytes.data(), bytes.size(), MSG_DONTWAIT) == std::ssize(bytes),
          "the input fits in a socket");
  close(ends[1]);
  return ends[0];
}

// A tab that is loading and being read. It lives on the reactor.
struct Browser {
  Browser(Reactor& reactor, int from_browser)
      : devtools(reactor, open("/dev/null", O_WRONLY | O_CLOEXEC), from_browser) {
    tab.Load([](const std::string&) {});
    tab.Read([](std::string_view, bool) {});
  }

  DevTools devtools;
  App app = kApp;
  Channel channel{devtools};
  Tab tab{{[] { return false; }, devtools, app, "", "t"},
          {.on_fault = [](const Fault& fault) { RequireUtf8(TitleOf(fault) + fault.report); },
           .on_lost = [](const std::string&) {},
           .on_frame = [](const Frame&) {},
           .on_closed = [] {}}};
};

// A message on each line.
void DevToolsMessages(const std::string& input) {
  static Reactor reactor;
  std::string bytes;
  for (const std::string& line : Split(input.c_str(), '\n')) {
    const auto parse = [&] { Json::Parse(line, [](Json) {}); };
    if (Accepts<std::exception>(parse)) bytes += line + '\0';
  }
  const int from_browser = Heard(bytes + R"({"method":"last"})" + '\0');

  std::optional<Browser> browser;
  std::promise<void> closed;
  bool heard_all = false;
  reactor.Call([&] {
    Channel& channel = browser.emplace(reactor, from_browser).channel;
    channel.On("last", [&](Json) { heard_all = true; });
    channel.On(DevTools::kClosed, [&](Json) {
      if (browser->devtools.closed()) closed.set_value();
    });
  });
  closed.get_future().get();
  reactor.Call([&] { browser.reset(); });
  Require(heard_all, "no message makes troop give the browser up");
}

Inputs DevToolsTalk() {
  const auto event = [](const std::string& method, const std::string& parameters) {
    return R"({"method":")" + method + R"(","params":)" + parameters + "}\n";
  };
  const std::string context = event("Runtime.executionContextCreated",
                                    R"({"context":{"id":1,"origin":"http://a","name":""}})");
  const std::string place =
      R"("functionName":"f","url":"http://a/b.js","lineNumber":1,"columnNumber":2)";
  std::string replies;
  for (int id = 20; id < 50; ++id) {
    replies += R"({"id":)" + std::to_string(id) + R"(,"result":{"result":{"value":"0 1 0 <a/>"}}})";
    replies += '\n';
  }
  return {
      context + event("Runtime.exceptionThrown",
                      R"({"exceptionDetails":{"executionContextId":1,"text":"Uncaught",)" + place +
                          R"(,"exception":{"subtype":"error","description":"E: \ud800\n at f"},)"
                          R"("stackTrace":{"callFrames":[{)" +
                          place + "}]}}}"),
      event("Runtime.consoleAPICalled",
            R"({"type":"log","args":[{"value":[1]},{"preview":{"properties":[{"name":"a",)"
            R"("type":"string","value":"b"}]}}]})") +
          event("Target.targetCrashed", R"({"targetId":"t","errorCode":139,"status":"crashed"})") +
          event("Log.entryAdded",
                R"({"entry":{"source":"network","url":"http://a/","text":"status of 502"}})"),
      event("Fetch.requestPaused", R"({"requestId":"1","frameId":"t","request":{"url":"b:"}})") +
          event("Page.frameStartedNavigating", R"({"frameId":"t"})") +
          event("Page.frameNavigated", R"({"frame":{"id":"t","url":"http://a/"}})") +
          event("Page.frameStoppedLoading", R"({"frameId":"t"})") + replies,
      event("Runtime.bindingCalled", R"({"payload":"1 0.5 0 <hierarchy/>"})") +
          event("Page.screencastFrame", R"({"sessionId":1,"data":"YWJj"})") +
          event("Page.javascriptDialogOpening", R"({"defaultPrompt":"a"})") +
          event("Debugger.scriptParsed", R"({"scriptId":"1","url":"http://a/b.js"})")};
}

// A sample of a hung page on each line. A tab takes them only after it has waited for seconds.
void Pauses(const std::string& input) {
  const ScriptUrls urls = {{"1", "http://a/b.js"}, {"2", "http://a/"}, {"3", "http://c/d.js"}};
  std::optional<std::vector<StackFrame>> loop;
  for (const std::string& line : Split(input, '\n')) {
    if (!Accepts<std::exception>([&] { Json::Parse(line, [](Json) {}); })) continue;
    Json::Parse(line, [&](Json pause) {
      const std::vector<StackFrame> stack = PausedStack(kApp, urls, pause);
      Require(stack.size() == pause["callFrames"].items().size(), "each call has a frame");
      loop = SharedCallers(loop.value_or(stack), stack);
      Require(std::mismatch(loop->rbegin(), loop->rend(), stack.rbegin(), stack.rend()).first ==
                  loop->rend(),
              "each sample is inside the loop");
    });
  }
  if (!loop) return;
  RequireUtf8(Trace(*loop));
  RequirePrintable(TitleOf({.kind = FaultKind::kHang, .causes = {{.stack = *loop}}}));
}

Inputs Samples() {
  const std::string outer =
      R"({"functionName":"f","functionLocation":{"scriptId":"1","lineNumber":1,"columnNumber":2}})";
  const std::string inner = R"({"functionName":"","location":{"scriptId":"3","lineNumber":0}})";
  return {R"({"callFrames":[)" + inner + ',' + outer + "]}\n" + R"({"callFrames":[)" + outer +
          "]}"};
}

// An address, and on the next line a link. Nothing is opened.
void Address(const std::string& input) {
  const Inputs lines = Split(input, '\n', 2);
  std::string url = lines[0];
  Accepts<BadInput>([&] { url = ResolveAddress(url); });
  const std::string shown = PublicPart(url);
  Require(shown.find_first_of("?#") == shown.npos, "a query and a fragment are left out");
  Require(OriginOf(shown) == OriginOf(url), "the public part has the same origin");
  ResolveLink(url, lines[1]);
}

Inputs Addresses() {
  return {"https://u:p@A.test:443/a/b?c#d\n../e", "[::1]:8080\n//b.test", "file:/a.html\n#b"};
}

}  // namespace

Targets BrowserTargets() {
  return {{"devtools", DevToolsMessages, DevToolsTalk},
          {"paused-stack", Pauses, Samples},
          {"address", Address, Addresses}};
}

}  // namespace troop::fuzzers
