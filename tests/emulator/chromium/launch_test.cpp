#include <csignal>
#include <fstream>

#include "emulator/chromium/address.h"
#include "emulator/error.h"
#include "emulator/scratch_folder.h"
#include "emulator/text.h"
#include "tests/emulator/chromium/web_test.h"

namespace troop::chromium {
namespace {

using testing::WebServer;
using Launches = WebTest;

constexpr std::string_view kCountsLoads = R"html(<button id=loads></button><script>
  loads.textContent = localStorage.loads = Number(localStorage.loads ?? 0) + 1</script>)html";

std::string WhyLost(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "not lost";
}

std::string WhyNotOpen(const BrowserTarget& target) {
  return WhyLost([&] { Driver(std::move(Open(target).front())).Reset(ResetKind::kRestart); });
}

TEST(Addresses, AreReadAsAPersonMeansThem) {
  EXPECT_EQ(ResolveAddress("localhost:8080"), "http://localhost:8080");
  EXPECT_EQ(ResolveAddress("[::1]:3000/a?b"), "http://[::1]:3000/a?b");
  EXPECT_EQ(ResolveAddress("localhost/?next=http://a"), "http://localhost/?next=http://a");
  EXPECT_EQ(ResolveAddress("file:/srv/a.html"), "file:///srv/a.html");
  EXPECT_EQ(OriginOf("HTTPS://me:pw@Example.com:443/a"), "https://example.com");
  EXPECT_EQ(PublicPart("http://me:pw@example.com:81/a?token=1"), "http://example.com:81/a");
  for (const char* bad : {"", "ftp://a", "javascript:alert(1)", "http://", "a b", "a:70000",
                          "./missing", "missing.html"}) {
    EXPECT_THROW(ResolveAddress(bad), BadInput) << bad;
  }
}

TEST_F(Launches, AFolderOpensItsIndex) {
  const ScratchFolder scratch;
  const auto folder = scratch.path() / "my app #1";
  create_directory(folder);
  std::ofstream(folder / "index.html") << PhonePage("<button id=bug onclick=missing()>-</button>");
  Driver web(std::move(Open(LoopbackTarget(folder)).front()));
  web.Reset(ResetKind::kRestart);

  EXPECT_EQ(web.Find("bug").attribute("package").value(), web.device().info().package);
  web.Tap("bug");
  EXPECT_EQ(web.AwaitFault().TopAppFrame().value().file, "index.html");
}

TEST_F(Launches, EachResetKeepsWhatItShould) {
  Driver& web = Start({{"/", {PhonePage(kCountsLoads)}}}, "/#/home");

  web.Reset(ResetKind::kResume);
  EXPECT_EQ(web.Text("loads"), "1");
  web.Reset(ResetKind::kRestart);
  EXPECT_EQ(web.Text("loads"), "2");
  web.Reset(ResetKind::kClearData);
  EXPECT_EQ(web.Text("loads"), "1");
}

TEST_F(Launches, DevicesShareNoStorage) {
  const WebServer server(WebServer::Pages{{"/", {PhonePage(kCountsLoads)}}});
  BrowserTarget target = LoopbackTarget(server.Url());
  target.count = 2;
  Devices devices = Open(target);
  Driver first(std::move(devices.at(0)));
  Driver second(std::move(devices.at(1)));

  first.Reset(ResetKind::kRestart);
  second.Reset(ResetKind::kRestart);
  EXPECT_EQ(second.Text("loads"), "1");
  EXPECT_EQ(second.device().info().serial, "web-2");
}

TEST_F(Launches, ResumingBringsBackAPageThatLeftOrClosed) {
  Driver& web = Show(R"html(<button id=blank onclick='location = "about:blank"'>-</button>
    <button id=closes onclick=window.close()>-</button>)html");

  for (const std::string_view id : {"closes", "blank"}) {
    web.Tap(id);
    web.ReadUntil(
        [&] { return web.screen().child("node").attribute("package").value() != server().Url(); });
    web.Reset(ResetKind::kResume);
    EXPECT_TRUE(web.Find(id));
  }
  EXPECT_EQ(web.fault_count(), 0);
}

TEST_F(Launches, ThereIsNoScreenWhileTheServerThinks) {
  Driver& web = Start({{"/", {PhonePage("<a id=slow href=/slow>Slow</a>")}}, {"/slow", {"", 0}}});

  EXPECT_TRUE(web.Tap("slow"));
  EXPECT_EQ(web.Read().status, ScreenRead::Status::kUnavailable);
  web.Reset(ResetKind::kRestart);
  EXPECT_TRUE(web.Find("slow"));
}

TEST_F(Launches, ARedirectAtTheStartMovesTheApp) {
  const WebServer home(WebServer::Pages{{"/", {PhonePage("<a id=next href=/next>Next</a>")}},
                                        {"/next", {"<script>missing()</script>"}}});
  Driver& web = Start({{"/", {"", 301, "Location: " + home.Url("/") + "\r\n"}}});

  EXPECT_EQ(web.Find("next").attribute("package").value(), web.device().info().package);
  web.Tap("next");
  EXPECT_TRUE(web.AwaitFault().TopAppFrame());
}

TEST_F(Launches, AUrlThatDoesNotLoadSaysWhy) {
  std::optional<WebServer> server(WebServer::Pages{{"/broken", {"", 500}}});
  const std::string origin = server->Url();

  EXPECT_EQ(WhyNotOpen(LoopbackTarget(origin + "/lost?token=1")),
            "cannot open " + origin + "/lost: the server answered with HTTP status 404");
  EXPECT_PRED2(Holds, WhyNotOpen(LoopbackTarget(origin + "/broken")), "HTTP");
  EXPECT_PRED2(Holds, WhyNotOpen(LoopbackTarget("https" + origin.substr(4))), "cannot open https");
  server.reset();
  EXPECT_PRED2(Holds, WhyNotOpen(LoopbackTarget(origin)), "is the server running?");
}

TEST_F(Launches, ABrowserThatIsMissingOrDiesIsReported) {
  const WebServer server(WebServer::Pages{{"/", {"Hello"}}});
  const ScratchFolder scratch;
  BrowserTarget target = LoopbackTarget(server.Url());
  target.program = scratch.path() / "headless";
  EXPECT_PRED2(Holds, WhyNotOpen(target), "cannot run the browser");

  std::ofstream(target.program) << "#!/bin/sh\necho no display\n";
  std::filesystem::permissions(target.program, std::filesystem::perms::owner_all);
  EXPECT_EQ(WhyNotOpen(target), "the browser has exited, saying: no display");

  std::ofstream(target.program) << "#!/bin/sh\necho $$ >$0.pid\nchromium-headless-shell \"$@\"\n";
  Driver web(std::move(Open(target).front()));
  web.Reset(ResetKind::kRestart);
  kill(-std::stoi(ReadFile(target.program + ".pid")), SIGKILL);
  EXPECT_PRED2(Holds, WhyLost([&] { web.AwaitFault(); }), "the browser has exited");
}

}  // namespace
}  // namespace troop::chromium
