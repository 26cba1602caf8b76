// How emulators are found and spoken to, against scripted servers.

#include <atomic>
#include <fstream>
#include <thread>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <unistd.h>

#include "emulator/android/adb.h"
#include "emulator/android/apps.h"
#include "emulator/android/console.h"
#include "emulator/android/discovery.h"
#include "emulator/android/emulator_target.h"
#include "emulator/android/errands/errands.h"
#include "emulator/android/errands/refusal.h"
#include "emulator/android/log_follower.h"
#include "emulator/android/remote.h"
#include "emulator/error.h"
#include "emulator/patience.h"
#include "emulator/scratch_folder.h"
#include "emulator/shell_words.h"
#include "tests/emulator/android/servers.h"
#include "tests/testing/command.h"
#include "tests/testing/environment.h"

namespace troop::android {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using testing::Environment;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

constexpr auto kOpened = "OKAYOKAY";  // the transport, then the service
constexpr auto kBanner =
    "Android Console: Authentication required\r\n"
    "Android Console: type 'auth <auth_token>' to authenticate\r\nOK\r\n";

class HostTest : public ::testing::Test {
 protected:
  std::filesystem::path Write(const std::string& name, const std::string& text) const {
    const auto path = folder_.path() / name;
    create_directories(path.parent_path());
    std::ofstream(path) << text;
    return path;
  }

  static std::string Ini(int console_port) {
    return fmt::format("avd.name=Pixel 8\nport.serial={}\r\ngrpc.port={}\ngrpc.token=c2VjcmV0==\n",
                       console_port, FreePort());
  }

  // Opens devices on a host whose adb server gives this list.
  std::vector<std::string> Serials(const std::string& list,
                                   const std::vector<std::string>& wanted) const {
    const ScriptedServer adb({"", AdbOkay(list)});
    std::vector<std::string> serials;
    const Host host{adb.port(), folder_.path(), folder_.path() / "token"};
    for (const auto& device : Open({.host = host, .serials = wanted, .package = "a.b"})) {
      serials.push_back(device->info().serial);
    }
    return serials;
  }

  const ScratchFolder folder_;
  const std::string own_file_ = fmt::format("pid_{}.ini", getpid());
};

TEST_F(HostTest, DiscoversLiveEmulatorsUnderBothFileNames) {
  Write(own_file_, Ini(5554));
  Write(fmt::format("pid_{}_info.ini", getppid()), Ini(5556));
  Write("pid_2000000000.ini", Ini(5558));  // above any pid
  Write("pid_0.ini", Ini(5560));
  Write(fmt::format("pid_{}_info.ini", getpid()), "port.serial=5562\n");

  const auto endpoints = Discover(folder_.path());
  ASSERT_THAT(endpoints,
              ElementsAre(::testing::Key("emulator-5554"), ::testing::Key("emulator-5556")));
  EXPECT_EQ(endpoints.at("emulator-5554").token, "c2VjcmV0==");
  EXPECT_TRUE(Discover(folder_.path() / "missing").empty());
}

TEST_F(HostTest, IgnoresATokenThatNoHeaderCouldHold) {
  EXPECT_FALSE(ReadDiscoveryFile(Write(own_file_, "port.serial=1\ngrpc.port=2\ngrpc.token=a\1b")));
}

TEST_F(HostTest, ReadsATokenAloneOrFromADiscoveryFile) {
  const auto read = [&](const std::string& text) {
    return ReadToken({.token_file = Write("token", text)});
  };
  for (const std::string& text : {Ini(5554), "\uFEFF c2VjcmV0==\r\n"s, "grpc.token=c2VjcmV0==\n"s,
                                  "grpc.port = 1\ngrpc.token = c2VjcmV0==\n"s}) {
    EXPECT_EQ(read(text), "c2VjcmV0==") << text;
  }
  EXPECT_EQ(read("grpc.port=1\n"), "");
  for (const char* text : {"'sesame'", "grpc.port=1\ngrpc.token=\"sesame\"",
                           "port.serial=1\rgrpc.port=2\rgrpc.token=sesame\r"}) {
    EXPECT_THAT([&] { read(text); },
                ThrowsMessage<BadInput>(AllOf(HasSubstr("token alone"), Not(HasSubstr("sesame")))));
  }
}

TEST_F(HostTest, UsesAPhoneOnlyIfItIsNamed) {
  EXPECT_THAT(Serials("R58M123\tdevice\nR58M456\tdevice\n", {"R58M123"}), ElementsAre("R58M123"));
  Write(own_file_, Ini(5554));
  EXPECT_THAT(Serials("R58M123\tdevice\nemulator-5554\tdevice\nemulator-5556\toffline\n", {}),
              ElementsAre("emulator-5554"));
}

TEST_F(HostTest, SaysWhyADeviceCannotBeUsed) {
  const std::string list = "R58M123\tdevice\nemulator-5556\toffline\n";
  EXPECT_THAT([&] { Serials(list, {"emulator-5556"}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("is offline")));
  EXPECT_THAT([&] { Serials(list, {"emulator-5554"}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("the emulators are emulator-5556")));
  EXPECT_THAT([&] { Serials("R58M123\tdevice\n", {}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("no emulator is running")));
}

TEST_F(HostTest, KnowsAnEmulatorOnAnotherHostFromOneInAContainer) {
  const ScriptedServer adb({"", AdbOkay("lab.invalid:5555\tdevice\nlocalhost:5555\tdevice\n")});
  const Devices devices = Open({.host = {adb.port(), folder_.path()},
                                .serials = {"lab.invalid:5555", "localhost:5555"},
                                .grpc = {.addresses = {"8554", "[::1]:8554"}}});
  ASSERT_EQ(devices.size(), 2);
  EXPECT_FALSE(devices[0]->info().shares_host);
  EXPECT_TRUE(devices[1]->info().shares_host);
}

TEST_F(HostTest, AsksTheConsoleForAFileThatIsElsewhere) {
  Write("token", "sesame\n");
  const auto file = folder_.path() / "elsewhere" / own_file_;
  ScriptedServer console({fmt::format("{}OK\r\n{}\r\nOK\r\n", kBanner, file.string())});
  Write("elsewhere/" + own_file_, Ini(console.port()));

  const std::string serial = fmt::format("emulator-{}", console.port());
  EXPECT_THAT(Serials(serial + "\tdevice\n", {}), ElementsAre(serial));
  EXPECT_THAT(console.Finish(), ElementsAre("auth sesame\navd discoverypath\n"));
}

TEST_F(HostTest, RunsAnAdbServerWhereTheEnvironmentSaysAndEndsIt) {
  const std::string port = std::to_string(FreePort());
  const Environment environment({{"ANDROID_ADB_SERVER_PORT", port},
                                 {"ANDROID_ADB_SERVER_ADDRESS", ""},
                                 {"ADB_SERVER_SOCKET", ""},
                                 {"HOME", folder_.path()},
                                 {"XDG_RUNTIME_DIR", folder_.path()},
                                 {"TMPDIR", folder_.path()},
                                 {"ADB_USB", "0"},
                                 {"ADB_EMU", "0"},
                                 {"ADB_MDNS", "0"}});
  const Host host = Host::FromEnvironment();
  ASSERT_EQ(std::to_string(host.adb_port), port);
  ASSERT_EQ(host.discovery, folder_.path() / "avd/running");
  EXPECT_THAT([&] { Open({.host = host}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("no emulator is running")));
  EXPECT_FALSE(IsListening(host.adb_port));

  const Environment nonsense({{"ANDROID_ADB_SERVER_PORT", "99999"s}});
  EXPECT_THROW(Host::FromEnvironment(), BadInput);
}

TEST_F(HostTest, ChoosesTheAdbServerAsAdbDoes) {
  const auto port_for = [](const std::string& socket, const std::string& address) {
    const Environment environment({{"ADB_SERVER_SOCKET", socket},
                                   {"ANDROID_ADB_SERVER_ADDRESS", address},
                                   {"ANDROID_ADB_SERVER_PORT", "1"}});
    return Host::FromEnvironment().adb_port;
  };
  EXPECT_EQ(port_for("", "localhost"), 1);
  EXPECT_EQ(port_for("tcp:2", "lab.invalid"), 2);
  EXPECT_EQ(port_for("tcp:127.0.0.1:3", ""), 3);
  EXPECT_THROW(port_for("", "lab.invalid"), BadInput);
  for (const char* socket : {"tcp:lab.invalid:4", "localfilesystem:/adb", "tcp:0"}) {
    EXPECT_THAT([&] { port_for(socket, ""); },
                ThrowsMessage<BadInput>(HasSubstr("ADB_SERVER_SOCKET")));
  }
}

TEST_F(HostTest, LooksInTheEmulatorsOwnFolderWhereThereIsNoSession) {
  if (std::filesystem::exists(fmt::format("/run/user/{}", getuid())))
    GTEST_SKIP() << "there is one";
  const Environment environment({{"XDG_RUNTIME_DIR", ""},
                                 {"ANDROID_EMULATOR_HOME", ""},
                                 {"ANDROID_PREFS_ROOT", ""},
                                 {"ANDROID_SDK_HOME", folder_.path()}});
  EXPECT_EQ(Host::FromEnvironment().discovery, folder_.path() / "avd/running");
  Write(".android/adbkey", "");
  EXPECT_EQ(Host::FromEnvironment().discovery, folder_.path() / ".android/avd/running");
}

TEST_F(HostTest, ConsoleErrorsHoldNoToken) {
  const ScriptedServer console({kBanner + "KO: sesame is wrong\n"s, "OK\r\nKO: unknown command\n"});
  const auto token = Write("token", "sesame");
  EXPECT_THAT(
      [&] { Console(console.port(), token); },
      ThrowsMessage<std::runtime_error>(AllOf(HasSubstr("refused"), Not(HasSubstr("sesame")))));
  EXPECT_THAT([&] { Console(console.port(), token).Run("dance"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("unknown command")));
}

TEST(Adb, ReadsShellPacketsAndRefusesBrokenOnes) {
  const ScriptedServer server({AdbOkay("cmd,shell_v2"),
                               kOpened + "\1\3\0\0\0out\2\3\0\0\0err\3\1\0\0\0\x81"s,
                               kOpened + "\1\xff\xff\xff\xff"s, kOpened + "\1\3\0\0\0o"s,
                               "FAIL000edevice offline", "HTTP/1.1 400"});
  const Adb adb(server.port(), "emulator-5554");
  const ShellResult result = adb.Shell({"ls"});
  EXPECT_EQ(result.output, "outerr");
  EXPECT_EQ(result.status, 129);
  for (const char* reason : {"too long", "closed", "device offline", "not an adb server"}) {
    EXPECT_THAT(
        [&] { adb.Shell({"input", "text", "hunter2"}); },
        ThrowsMessage<std::runtime_error>(AllOf(HasSubstr(reason), Not(HasSubstr("hunter2")))));
  }
}

TEST(Adb, KeepsALongCommandFromAnOldDevice) {
  ScriptedServer server({AdbOkay("")});
  const Adb adb(server.port(), "emulator-5554");
  EXPECT_THROW(adb.Shell({"echo", std::string(4096, 'x')}), CommandTooLong);
  EXPECT_EQ(server.Finish().size(), 1);
}

TEST(Adb, AnyWordsSurviveARealShell) {
  const auto letter =
      rc::gen::oneOf(rc::gen::nonZero<char>(), rc::gen::elementOf("'\"\\$`;&|*~ \n"s));
  const auto words =
      rc::gen::container<std::vector<std::string>>(rc::gen::container<std::string>(letter));
  for (int seed = 0; seed < 30; ++seed) {
    std::vector<std::string> command = {"printf", R"(%s\0)", "first"};
    std::string expected = "first\0"s;
    for (const std::string& word : words(rc::Random(seed), 20).value()) {
      command.push_back(word);
      expected += word + '\0';
    }
    ASSERT_EQ(testing::RunCommand({"sh", "-c", ShellLine(command)}).out, expected) << seed;
  }
}

TEST(App, RefusesAPackageWithNothingToLaunch) {
  const ScriptedServer server(
      {AdbOkay(""), kOpened, kOpened + "package:a.b\n"s, kOpened + "No activities found\n"s});
  Warnings warnings;
  EXPECT_THAT([&] { Apps(Adb(server.port(), "emulator-5554"), {.package = "a.b"}, warnings); },
              ThrowsMessage<BadInput>(HasSubstr("no launcher activity")));
}

TEST(App, LooksForItsLauncherAgainThenGivesUp) {
  const std::string failure = kOpened + "Error: Activity class does not exist.\n"s;
  const ScriptedServer server({AdbOkay(""), kOpened + "a.b/.Red\n"s,
                               kOpened + "mWakefulness=Awake\n"s, kOpened, kOpened, failure,
                               kOpened + "a.b/.Blue\n"s, failure});
  App app(Adb(server.port(), "emulator-5554"), "a.b");
  EXPECT_THAT([&] { app.Show(); },
              ThrowsMessage<std::runtime_error>(HasSubstr("cannot launch a.b/a.b.Blue")));
}

TEST(App, WithNothingToLaunchIsOnlyUncovered) {
  ScriptedServer server({AdbOkay(""), kOpened + "No activities found\n"s,
                         kOpened + "mWakefulness=Awake\n"s, kOpened, kOpened});
  App(Adb(server.port(), "emulator-5554"), "a.b").Show();
  EXPECT_THAT(server.Finish().back(), HasSubstr("collapse"));
}

TEST(IntentSender, RefusesToSendAsRoot) {
  const ScriptedServer server({AdbOkay(""), kOpened, kOpened + "package:a.b\n"s,
                               kOpened + "a.b/.C\n"s, kOpened + "uid=0(root) gid=0(root)\r\n"s,
                               kOpened + "/system/bin/sh: su: not found\r\n"s});
  const Adb adb(server.port(), "emulator-5554");
  Warnings warnings;
  Apps apps(adb, {.package = "a.b"}, warnings);
  EXPECT_THAT([&] { IntentSender(adb, apps, 20s).Send({}); },
              ThrowsMessage<Refused>(HasSubstr("adb unroot")));
}

TEST(SystemEvents, AreRefusedOnTooOldADevice) {
  const ScriptedServer server({AdbOkay(""), kOpened, kOpened + "package:a.b\n"s,
                               kOpened + "a.b/.C\n"s, kOpened + "32\r\n"s});
  const Adb adb(server.port(), "emulator-5554");
  Warnings warnings;
  Apps apps(adb, {.package = "a.b"}, warnings);
  RpcThread rpc;
  RpcChannel channel(rpc, {.grpc_port = server.port()});
  Changes changes(Controls(adb, &channel, {}));
  Reactor reactor;
  DeviceThreads threads(reactor, {});
  LogFollower log(reactor, std::make_shared<FaultWatch>(std::vector{"a.b"s}), {});
  LogLink link(threads, log, adb);
  EXPECT_THAT(
      [&] {
        SystemEvents(apps, changes, link, warnings).Cause({SystemEvent::Kind::kLocale, "de"});
      },
      ThrowsMessage<Refused>(HasSubstr("locale needs API 33, and the device has 32")));
}

TEST(LogFollower, TellsAFaultThatHasBegunBeforeItAllowsAKill) {
  const std::string payload =
      "\6AndroidRuntime\0FATAL EXCEPTION: main\nProcess: a.b, PID: 7\n"
      "java.lang.Error: oops\n\tat a.b.C.d(C.java:1)\0"s;
  // Lengths of payload and header, pid, tid, seconds, nanoseconds, the crash buffer, uid.
  const auto header =
      std::to_array<std::size_t>({payload.size() | 28 << 16, 7, 7, 1001, 0, 4, 10001});
  std::string entry;
  for (const std::uint32_t word : header) entry.append(reinterpret_cast<const char*>(&word), 4);
  const ScriptedServer logcat({"1000.5\n" + entry + payload});

  Reactor reactor;
  std::optional<LogFollower> follower;
  int faults = 0;
  std::atomic<int> faults_at_kill = -1;
  const auto kill = [&] { follower->BeforeKill("a.b", [&] { faults_at_kill = faults; }); };
  reactor.Call([&] {
    follower.emplace(reactor, std::make_shared<FaultWatch>(std::vector{"a.b"s}),
                     LogFollower::Listener{[&](const Fault&) { ++faults; }, kill, [] {}});
    follower->Follow(Socket({.port = logcat.port(), .patience = 10s}));
  });
  WaitFor([&] { return faults_at_kill >= 0; }, 30s);
  reactor.Call([&] { follower.reset(); });
  EXPECT_EQ(faults_at_kill, 1);
}

TEST(Socket, GivesUpAtItsDeadlineOrWhenStopped) {
  const ScriptedServer silent({});
  EXPECT_THROW(Socket({.port = silent.port(), .patience = 20ms}).Receive(1), TimedOut);

  const std::stop_source stop;
  Socket socket({.port = silent.port(), .patience = 1h, .stop = stop.get_token()});
  const std::jthread stopper([&] { stop.request_stop(); });
  EXPECT_THAT([&] { socket.Receive(1); },
              ThrowsMessage<std::runtime_error>(HasSubstr("interrupted")));
}

}  // namespace
}  // namespace troop::android
