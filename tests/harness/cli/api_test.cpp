#include "tests/harness/cli/api_test.h"

#include <climits>
#include <deque>
#include <thread>

#include <fmt/format.h>

#include "emulator/android/socket.h"
#include "tests/testing/api_words.h"
#include "tests/testing/web_server.h"

namespace troop::testing {
namespace {

using namespace std::chrono_literals;

using ApiRun = ApiTest;

TEST_F(ApiRun, AnswersAsMaximDoesAndLeavesTheAppWhereTheScriptPutsIt) {
  ApiClient client(Start(Sim({}) + Words{"--no-video"}));
  EXPECT_TRUE(client.Xml().starts_with("<node index=\"0\" text=\"\" resource-id="));
  EXPECT_EQ(Screenshot(client).size, Size(1080, 2400));
  const Point skip = client.Await("Skip for now");
  EXPECT_EQ(client.Click(skip), fmt::format("click at ({},{})", skip.x, skip.y));
  EXPECT_TRUE(client.Shows("Popular"));
  EXPECT_EQ(client.Click({540, 10}), "click at (540,10)");

  EXPECT_EQ(client.Call({7}), "Back");
  for (int look = 0; look < 20; ++look) ASSERT_FALSE(client.Shows("dev.troop.demo"));
  EXPECT_EQ(client.Call({4}), "socket is disconnect");
  ExpectEnd(0);
  EXPECT_EQ(summary()["actions"], 3);
  EXPECT_EQ(Simulated("inputs"), 3);
  EXPECT_EQ(Simulated("status_bar_touches"), 1);
  EXPECT_EQ(Simulated("launches"), 1);
}

TEST_F(ApiRun, FilmsACrashAndGoesOn) {
  ApiClient client(Start(Quick()));
  client.ClickThrough({"Skip for now", "Profile", "My gear", "Rain jacket", "Remove packed items"});
  client.Await("Popular");  // with no sign-in, since the app's data is kept
  client.Call({4});
  ExpectEnd(1, "IndexOutOfBoundsException");
  ExpectWholeFolder(summary()["findings"].at(0));
}

TEST_F(ApiRun, KeepsAShorterWayToACrashBesideTheFirst) {
  ApiClient client(Start(Quick()));
  const Words way = {"Profile", "My gear", "Rain jacket", "Remove packed items"};
  client.ClickThrough(Words{"Skip for now", "Trips"} + way);
  client.Await("Popular");
  client.ClickThrough(way);
  client.Await("Popular");
  client.Call({4});
  ExpectEnd(1);

  const Json finding = summary()["findings"].at(0);
  EXPECT_EQ(finding["count"], 2);
  const auto folder = run() / finding["dir"].get<std::string>();
  const Json stored = Json::parse(ReadFile(folder / "finding.json"));
  EXPECT_EQ(stored["steps"], 6);
  EXPECT_EQ(stored["smallest"], Json({{"steps", 4}, {"dir", "smallest-4"}}));
  EXPECT_EQ(Json::parse(ReadFile(folder / "smallest-4/finding.json"))["steps"], 4);
  EXPECT_FALSE(ReadImages(folder / "smallest-4/backtrack.mp4").empty());
  ExpectWholeFolder(finding);
}

TEST_F(ApiRun, TakesRequestsInPiecesOrAllAtOnce) {
  ApiClient client(Start(Quick()));
  const Point skip = client.Await("Skip for now");
  for (const char byte : ApiWords({0, 2, 5, 1200})) {
    client.Send({&byte, 1});
    std::this_thread::sleep_for(1ms);
  }
  EXPECT_EQ(client.Reply(), "click at (5,1200)");

  client.Send(ApiWords({99, 0, 2, INT_MIN, INT_MAX, 0, 2, 1080, 5, 0, 2, skip.x, skip.y, 3, 9, 7}));
  EXPECT_EQ(client.Reply(), "refused: (-2147483648,2147483647) is off the 1080x2400 display");
  EXPECT_TRUE(client.Reply().starts_with("refused: "));
  EXPECT_TRUE(client.Reply().starts_with("click at "));
  EXPECT_NE(client.Reply().find("Popular"), std::string::npos);
  EXPECT_EQ(client.Reply(), "refused: troop does not serve this request");
  ExpectEnd(3, "opcode 9");
  EXPECT_EQ(Simulated("inputs"), 2);
}

TEST_F(ApiRun, IsNotDisturbedByStrangers) {
  const int port = Start(Quick());
  EXPECT_TRUE(android::IsListening(port));
  ApiClient page(port);
  page.Send("POST / HTTP/1.1\r\nHost: x\r\n\r\n" + ApiWords({0, 2, 500, 500, 4}));
  EXPECT_TRUE(page.Reply().starts_with("refused: "));
  std::deque<ApiClient> silent;
  while (silent.size() < 40) silent.emplace_back(port);
  {
    ApiClient client(port);
    client.Await("Skip for now");
    EXPECT_EQ(ApiClient(port).Call({7}), "refused: this device has another client");
    EXPECT_TRUE(client.Shows("Skip for now"));
    client.Send(ApiWords({8, 8, 8, 0, 2}));  // and it vanishes
  }
  ExpectEnd(0);
  EXPECT_EQ(Simulated("inputs"), 0);
}

TEST_F(ApiRun, ServesOneDeviceWhileAnothersClientReadsNothing) {
  Start(Quick() + Words{"-j2", "--actions=1"});
  const std::vector<int> ports = Ports(2);
  ApiClient slow(ports.at(0));
  slow.Xml();
  for (int count = 0; count < 500; ++count) slow.Send(ApiWords({8}));
  EXPECT_EQ(ApiClient(ports.at(1)).Call({7}), "Back");
  ExpectEnd(0);
}

TEST_F(ApiRun, IsIncompleteIfNoClientComes) {
  const CommandResult result =
      Run(Quick() + Words{"--strategy=api", "--api-port=0", "--duration=200ms"});
  EXPECT_EQ(result.status, 3);
  EXPECT_NE(result.err.find("no client came"), std::string::npos) << result.err;
}

TEST_F(ApiRun, IsIncompleteIfTheClientDoesNothing) {
  EXPECT_EQ(ApiClient(Start(Quick())).Call({4}), "socket is disconnect");
  ExpectEnd(3, "nothing was done");
}

TEST_F(ApiRun, TurnsItsScreenshotsWithTheDisplay) {
  ApiClient client(Start(Sim({"--no-latency", "--rotation=1"})));
  EXPECT_EQ(Screenshot(client).size, Size(2400, 1080));
  EXPECT_EQ(client.Click({2000, 500}), "click at (2000,500)");
}

TEST_F(ApiRun, RefusesATakenPortBeforeItTouchesADevice) {
  const WebServer server(WebServer::Pages{});
  const std::string port = server.Url().substr(server.Url().rfind(':') + 1);
  ExpectRefusal(Run(Quick() + Words{"--strategy=api", "--api-port", port}), 2,
                "cannot listen on 127.0.0.1:" + port);
  EXPECT_EQ(Simulated("launches"), 0);
  EXPECT_FALSE(exists(run()));
}

TEST_F(ApiRun, KeepsToBlockRulesAndCapturesEachStep) {
  Write("max.widget.black", R"([{"xpath": "//*[@text='Nearby']"}])");
  Write("max.config", "max.takeScreenShot = true\nmax.savePageSource = true\n");
  ApiClient client(Start(Quick() + Words{"--no-video", "--config", Scratch("")}));
  client.ClickThrough({"Skip for now"});
  EXPECT_EQ(client.Click(client.Await("Nearby")), "refused: max.widget.black blocks it");
  client.ClickThrough({"Alpine"});
  client.Call({4});
  ExpectEnd(0);
  EXPECT_EQ(Simulated("inputs"), 2);

  EXPECT_EQ(summary()["captures"], Json({{"written", 2}, {"dropped", 0}}));
  const auto steps = run() / "steps" / summary()["devices"][0]["serial"].get<std::string>();
  EXPECT_NE(ReadFile(steps / "max_000001.xml").find("Skip for now"), std::string::npos);
  EXPECT_EQ(ReadImages(steps / "max_000002.png").at(0).size, Size(360, 800));
}

TEST_F(ApiRun, ClicksWhatAScreenshotOfAPageShows) {
  const WebServer server(WebServer::Pages{{"/", {R"html(<!doctype html>
    <meta name=viewport content='width=device-width'><input type=password value=hunter2>
    <button style='position: fixed; left: 200px; top: 500px; width: 60px; height: 60px;
      background: lime' onclick="this.textContent = 'Hit'"></button>)html"}}});
  ApiClient client(
      Start({"--web", server.Url("/"),
             "--browser-arg=--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"}));
  const Point button{230, 530};
  EXPECT_TRUE(
      Eventually([&] { return Distance(Screenshot(client).At(button), {0, 255, 0}) < 20; }));
  client.Click(button);
  const std::string xml = client.Xml();
  EXPECT_NE(xml.find("\"Hit\""), xml.npos) << xml;
  EXPECT_EQ(xml.find("hunter2"), xml.npos);
  client.Call({4});
  ExpectEnd(0);
}

}  // namespace
}  // namespace troop::testing
