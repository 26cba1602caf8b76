#include "tests/emulator/chromium/web_test.h"

namespace troop::chromium {
namespace {

using Faults = WebTest;

TEST_F(Faults, AnExceptionComesWithItsStackAndTheConsole) {
  Driver& web = Start({{"/",
                        {PhonePage("<script src=/js/app.js?v=3></script>"
                                   "<button id=save onclick=store()>Save</button>")}},
                       {"/js/app.js",
                        {"function store() {\n"
                         "  console.warn('saving', 3, null);\n"
                         "  null.length;\n"
                         "}"}}});
  EXPECT_TRUE(web.Tap("save"));

  const Fault fault = web.AwaitFault();
  EXPECT_EQ(fault.kind, FaultKind::kException);
  EXPECT_EQ(fault.causes.at(0).type, "TypeError");
  EXPECT_EQ(fault.causes.at(0).message, "Cannot read properties of null (reading 'length')");
  const StackFrame top = fault.TopAppFrame().value();
  EXPECT_EQ(top.function, "store");
  EXPECT_EQ(top.file, "app.js");
  EXPECT_EQ(top.line, 3);
  EXPECT_PRED2(Holds, fault.report, "at store (app.js:3)");
  EXPECT_EQ(fault.log, "warning: saving 3 null\n");
}

TEST_F(Faults, RejectionsAndOddThrowsCountButOtherOriginsDoNot) {
  const testing::WebServer other(testing::WebServer::Pages{
      {"/", {"<script>throw Error('advert')</script><script>top.postMessage(0, '*')</script>"}}});
  Driver& web = Show(R"html(<script>onmessage = () => rejects.hidden = false</script>
    <button id=rejects hidden onclick='Promise.reject(new RangeError("two\nlines"))'>-</button>
    <button id=throws onclick='throw "half \ud800"'>-</button>
    <button id=object onclick='Promise.reject({code: 4, why: "late"})'>-</button>
    <button id=misuses onclick='addEventListener("click")'>-</button>
    <iframe src=)html" +
                     other.Url("/") + "></iframe>");
  web.ReadUntil([&] { return !web.Find("rejects").empty(); });

  web.Tap("rejects");
  const Fault rejection = web.AwaitFault();
  EXPECT_EQ(rejection.causes.at(0).type, "RangeError");
  EXPECT_EQ(rejection.causes.at(0).message, "two\nlines");
  EXPECT_PRED2(Holds, rejection.report, "in promise");
  web.Tap("throws");
  EXPECT_EQ(web.AwaitFault().causes.at(0).message, "half \uFFFD");
  web.Tap("object");
  EXPECT_EQ(web.AwaitFault().causes.at(0).message, R"({code: 4, why: "late"})");
  web.Tap("misuses");
  EXPECT_EQ(web.AwaitFault().causes.at(0).stack.at(0).function, "onclick");
}

TEST_F(Faults, AnErrorWhileLoadingIsReported) {
  const Fault fault = Show("\n<script>)</script>").AwaitFault();

  EXPECT_EQ(fault.causes.at(0).type, "SyntaxError");
  EXPECT_EQ(fault.TopAppFrame().value().line, 2);
}

TEST_F(Faults, AHangNamesItsLoopAndTheAppStartsAgain) {
  Driver& web = Show(R"html(<script>function spin() { for (;;) left(), right(); }
    function left() { document.body.offsetLeft; } function right() { document.body.offsetTop; }</script>
    <button id=hang onclick='localStorage.kept = "kept"; spin()'>-</button>
    <script>hang.textContent = localStorage.kept</script>)html");
  EXPECT_FALSE(web.Tap("hang"));

  const Fault fault = web.AwaitFault();
  EXPECT_EQ(fault.kind, FaultKind::kHang);
  EXPECT_EQ(fault.TopAppFrame().value().function, "spin");
  web.Reset(ResetKind::kRestart);
  EXPECT_TRUE(web.Find("hang"));
  EXPECT_EQ(web.fault_count(), 0);
}

TEST_F(Faults, ARendererThatRunsOutOfMemoryIsACrash) {
  const testing::WebServer server(testing::WebServer::Pages{{"/", {PhonePage(R"html(
    <button id=eat onclick='for (const all = [];;) all.push(Array(1e5).fill(0))'>-</button>)html")}}});
  BrowserTarget target = LoopbackTarget(server.Url());
  target.arguments.emplace_back("--js-flags=--max-old-space-size=32");
  Driver web(std::move(Open(target).front()));
  web.Reset(ResetKind::kRestart);
  web.Tap("eat");

  const Fault fault = web.AwaitFault();
  EXPECT_EQ(fault.kind, FaultKind::kNative);
  EXPECT_PRED2(Holds, fault.causes.at(0).type, "SIG");
  web.Reset(ResetKind::kRestart);
  EXPECT_TRUE(web.Find("eat"));
}

}  // namespace
}  // namespace troop::chromium
