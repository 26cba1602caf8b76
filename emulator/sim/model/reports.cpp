#include "emulator/sim/model/reports.h"

#include <algorithm>

#include <fmt/core.h>

#include "emulator/sim/model/words.h"

namespace troop::sim {
namespace {

using namespace std::chrono_literals;

constexpr EventTag kAmAnr = {30008, "am_anr"};
constexpr EventTag kAmProcDied = {30011, "am_proc_died"};
constexpr EventTag kAmProcStart = {30014, "am_proc_start"};
constexpr EventTag kAmLowMemory = {30017, "am_low_memory"};
constexpr EventTag kAmKill = {30023, "am_kill"};
constexpr EventTag kAmCrash = {30039, "am_crash"};
constexpr EventTag kSetResumedActivity = {30043, "wm_set_resumed_activity"};

constexpr Log::Writer kLmkd = {198, 1069};

constexpr int kUser = 0;
constexpr int kApplicationFlags = 550026822;
constexpr int kStateTop = 2;
constexpr int kStateCached = 16;

constexpr std::string_view kClickFrames =
    "\tat android.view.View.performClick(View.java:7659)\n"
    "\tat android.view.View$PerformClick.run(View.java:30156)\n"
    "\tat android.os.Handler.handleCallback(Handler.java:958)\n";

constexpr std::string_view kMainLoopFrames =
    "\tat android.os.Handler.dispatchMessage(Handler.java:99)\n"
    "\tat android.os.Looper.loopOnce(Looper.java:205)\n"
    "\tat android.os.Looper.loop(Looper.java:294)\n"
    "\tat android.app.ActivityThread.main(ActivityThread.java:8177)\n"
    "\tat java.lang.reflect.Method.invoke(Native Method)\n"
    "\tat com.android.internal.os.RuntimeInit$MethodAndArgsCaller.run(RuntimeInit.java:552)\n"
    "\tat com.android.internal.os.ZygoteInit.main(ZygoteInit.java:971)\n";

void ActivityManagerSays(Log& log, char priority, std::string_view message) {
  log.Write(Buffer::kSystem, {}, priority, "ActivityManager", message);
}

// The kernel keeps fifteen characters of a name, and Android chooses the last ones.
std::string_view ThreadName(std::string_view package) {
  return package.substr(package.size() > 15 ? package.size() - 15 : 0);
}

// Java's strings reach the log through JNI, which spells NUL in two bytes.
std::string ThroughJni(std::string text) {
  for (std::size_t at = 0; (at = text.find('\0', at)) != std::string::npos;) {
    text.replace(at, 1, "\xc0\x80");
  }
  return text;
}

std::string Trace(const Failure& failure, const std::string& package) {
  const std::string summary = fmt::format("{}: {}", failure.exception, ThroughJni(failure.message));
  std::string own = summary + '\n';
  for (const std::string& frame : failure.frames) {
    own += fmt::format("\tat {}{}\n", frame.starts_with('.') ? package : "", frame);
  }
  // ActivityThread wraps whatever a component throws as it starts.
  const auto wrapped = [&](const std::string& what, std::string_view method, int line) {
    const std::string frame =
        fmt::format("\tat android.app.ActivityThread.{}(ActivityThread.java:{})\n", method, line);
    return fmt::format(
        "java.lang.RuntimeException: Unable to start {}: {}\n{}{}Caused by: {}{}"
        "\t... {} more\n",
        what, summary, frame, kMainLoopFrames, own, frame,
        std::ranges::count(kMainLoopFrames, '\n'));
  };
  switch (failure.caller) {
    case Failure::Caller::kClick:
      return own.append(kClickFrames).append(kMainLoopFrames);
    case Failure::Caller::kActivity:
      return wrapped(fmt::format("activity ComponentInfo{{{}/{}}}", package, failure.where),
                     "performLaunchActivity", 3782);
    case Failure::Caller::kService:
      return wrapped(fmt::format("service {}@3f6c2b8 with Intent {{ cmp={} }}", failure.where,
                                 ShortComponent(package, failure.where)),
                     "handleServiceArgs", 4839);
    case Failure::Caller::kReceiver:
      return wrapped("receiver " + failure.where, "handleReceiver", 4458);
    case Failure::Caller::kMainLoop:
      return own.append(kMainLoopFrames);
    case Failure::Caller::kThread:
      break;
  }
  return own + "\tat java.lang.Thread.run(Thread.java:1012)\n";
}

std::string AnrReason(std::string_view package, std::string_view activity, Duration waited) {
  return fmt::format(
      "Input dispatching timed out (5d1c9e2 {}/{} (server) is not responding. Waited {}ms for "
      "MotionEvent(deviceId=3, source=TOUCHSCREEN, displayId=0, action=DOWN))",
      package, activity, waited / 1ms + 1);
}

}  // namespace

std::string InstallFolder(std::string_view package) {
  return fmt::format("/data/app/~~Zk3vQx1mR0aT7c9LwYh2dg==/{}-p8Nf4sJbE6uKq0XoVi5tCA==", package);
}

std::string ApkPath(std::string_view package, std::string_view split) {
  return fmt::format("{}/{}{}.apk", InstallFolder(package), split.empty() ? "base" : "split_",
                     split);
}

void Reports::Started(std::string_view cause, std::string_view name) const {
  const std::string component = fmt::format("{{{}/{}}}", package, name);
  log.Event(kAmProcStart, {kUser, pid, uid, package, cause, component});
  ActivityManagerSays(
      log, 'I',
      fmt::format("Start proc {}:{}/u0a{} for {} {}", pid, package, uid % 10000, cause, component));
  log.Write(Buffer::kMain, {pid, uid}, 'I', ThreadName(package), "Late-enabling -Xcheck:jni");
}

void Reports::Resumed(std::string_view activity) const {
  log.Event(kSetResumedActivity, {kUser, ShortComponent(package, activity), "resumeTopActivity"});
}

void Reports::JavaCrash(const Failure& failure) const {
  const bool on_main = failure.caller != Failure::Caller::kThread;
  if (on_main) log.Write(Buffer::kMain, {pid, uid}, 'D', "AndroidRuntime", "Shutting down VM");
  log.Write(
      Buffer::kCrash, {pid, uid}, 'E', "AndroidRuntime",
      fmt::format("FATAL EXCEPTION: {}\nProcess: {}, PID: {}\n{}", on_main ? "main" : failure.where,
                  package, pid, failure.trace.empty() ? Trace(failure, package) : failure.trace));

  std::string_view place = failure.frames.front();  // "Class.method(File.kt:12)"
  place = place.substr(place.find('(') + 1);
  const auto file_and_line = Split(place.substr(0, place.size() - 1), ':');
  log.Event(kAmCrash,
            {pid, kUser, package, kApplicationFlags, failure.exception, ThroughJni(failure.message),
             file_and_line.front(), Parse<int>(file_and_line.back()).value_or(-2), 0});
}

void Reports::FatalSignal() const {
  log.Write(Buffer::kCrash, {pid, uid}, 'F', "libc",
            fmt::format("Fatal signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x18 in tid "
                        "{0} ({1}), pid {0} ({1})",
                        pid, ThreadName(package)));
}

void Reports::Tombstone(const Failure& failure, int dumper_pid, WallTime now) const {
  std::string text = fmt::format(
      "*** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***\n"
      "Build fingerprint: '{0}'\nRevision: '0'\nABI: 'x86_64'\nTimestamp: {1}\n"
      "Process uptime: 9s\nCmdline: {2}\npid: {3}, tid: {3}, name: {4}  >>> {2} <<<\nuid: {5}\n"
      "signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0000000000000018\n"
      "Cause: null pointer dereference\n"
      "    rax 0000000000000000  rbx 00007b1c5e0a41d0  rcx 0000000000000100  rdx 0000000000000004\n"
      "    rbp 00007ffd3c91e6a0  rsp 00007ffd3c91e640  rip 00007b19a2c4f1b4\n"
      "{6} total frames\nbacktrace:\n",
      kFingerprint, FormatTime(now, "%F %T.000000000+0000"), package, pid, ThreadName(package), uid,
      failure.frames.size() + 1);
  int number = 0;
  for (const std::string& frame : failure.frames) {
    text += fmt::format(
        "      #{:02} pc {:016x}  {}/lib/x86_64/libengine.so ({}) (BuildId: "
        "6f1d0c8be2a94477a3c5d1e09b7f2c4418aa03de)\n",
        number, 0x4f1b4 + number * 0x1a38, InstallFolder(package), frame);
    ++number;
  }
  text += fmt::format(
      "      #{:02} pc 000000000037a70b  /apex/com.android.art/lib64/libart.so "
      "(art_quick_generic_jni_trampoline+219) (BuildId: b6dc79e02101ea00827a35a55ab6597a)",
      number);
  for (const std::string_view line : Split(text, '\n')) {
    log.Write(Buffer::kCrash, {dumper_pid, uid}, 'F', "DEBUG", line);
  }
  // The event has the pid of whoever calls, and here the system calls itself.
  log.Event(kAmCrash, {kSystemPid, kUser, package, kApplicationFlags, "Native crash",
                       "Segmentation fault", "unknown", 0, 0});
}

void Reports::CrashedTooOften() const {
  ActivityManagerSays(log, 'W',
                      fmt::format("Process {} has crashed too many times, killing! Reason: crashed "
                                  "quickly",
                                  package));
}

void Reports::AnrDetected(std::string_view activity, Duration waited) const {
  log.Event(kAmAnr, {kUser, pid, package, kApplicationFlags, AnrReason(package, activity, waited)});
}

void Reports::AnrDumped(std::string_view activity, Duration waited) const {
  ActivityManagerSays(
      log, 'E',
      fmt::format("ANR in {0} ({1})\nPID: {2}\nReason: {3}\nParent: {1}\nFrozen: false\n"
                  "Load: 1.42 / 0.87 / 0.4\nCPU usage from 0ms to 5012ms later:\n"
                  "  99% {2}/{0}: 98% user + 1% kernel\n27% TOTAL: 25% user + 2% kernel\n",
                  package, ShortComponent(package, activity), pid,
                  AnrReason(package, activity, waited)));
}

void Reports::Killed(std::string_view reason, bool in_front) const {
  const int adjustment = in_front ? 0 : 700;
  ActivityManagerSays(log, 'I',
                      fmt::format("Killing {}:{}/u0a{} (adj {}): {}", pid, package, uid % 10000,
                                  adjustment, reason));
  log.Event(kAmKill, {kUser, pid, package, adjustment, reason});
  // Most kills drop the process's record at once, so that its death goes unlogged.
  if (reason != "user request after error") return;
  log.Event(kAmProcDied, {kUser, pid, package, adjustment, in_front ? kStateTop : kStateCached});
}

// Log leaves out the trace of this exception.
void Reports::SystemDied() const {
  log.Write(Buffer::kCrash, {pid, uid}, 'E', "AndroidRuntime",
            fmt::format("FATAL EXCEPTION: main\nProcess: {}, PID: {}\nDeadSystemException: The "
                        "system died; earlier logs will point to the root cause\n",
                        package, pid));
}

void Reports::AboutToLoseMemory() const {
  log.Write(Buffer::kMain, kLmkd, 'I', "lowmemorykiller",
            fmt::format("Killing '{}' ({}), uid {}, adj 0\n   to free 182340kB because cache "
                        "61204kB is below limit 73728kB for oom_adj 0\n   Free memory is 912kB "
                        "above reserved",
                        package, pid, uid));
}

void Reports::LostMemory() const {
  log.Write(Buffer::kMain, kLmkd, 'I', "lowmemorykiller",
            fmt::format("Kill '{}' ({}), uid {}, oom_score_adj 0 to free 182340kB rss, 20412kB "
                        "swap; reason: device is not responding",
                        package, pid, uid));
}

void Reports::LeftNoneCached() const {
  constexpr int kProcessesLeft = 21;
  log.Event(kAmLowMemory, {kProcessesLeft});
}

void Reports::Died(bool in_front) const {
  ActivityManagerSays(log, 'I',
                      fmt::format("Process {} (pid {}) has died: {}", package, pid,
                                  in_front ? "fg  TOP " : "cch CAC "));
  log.Event(kAmProcDied,
            {kUser, pid, package, in_front ? 0 : 900, in_front ? kStateTop : kStateCached});
}

}  // namespace troop::sim
