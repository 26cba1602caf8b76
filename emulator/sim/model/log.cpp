#include "emulator/sim/model/log.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include <fmt/core.h>

#include "emulator/sim/model/bytes.h"
#include "emulator/sim/model/words.h"

namespace troop::sim {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kKeptEntries = 1000;
constexpr std::size_t kMaxPayload = 4068;
constexpr std::uint32_t kHeaderSize = 28;

}  // namespace

std::string FormatTime(WallTime time, const char* format) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::tm parts{};
  std::array<char, 256> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, gmtime_r(&seconds, &parts))};
}

std::string LogEntry::Binary() const {
  const auto since_epoch = time.time_since_epoch();
  std::string bytes;
  AppendWord(bytes, payload.size() | kHeaderSize << 16);
  AppendWord(bytes, pid);
  AppendWord(bytes, pid);  // the thread
  AppendWord(bytes, since_epoch / 1s);
  AppendWord(bytes, since_epoch % 1s / 1ns);
  AppendWord(bytes, static_cast<std::uint32_t>(buffer));
  AppendWord(bytes, uid);
  return bytes + payload;
}

std::string LogEntry::Threadtime() const {
  const std::string prefix =
      fmt::format("{}.{:03} {:5} {:5} {} {:<8}: ", FormatTime(time, "%m-%d %H:%M:%S"),
                  time.time_since_epoch() % 1s / 1ms, pid, pid, priority, tag);
  std::string text;
  for (const std::string_view line : Split(message, '\n')) text.append(prefix).append(line) += '\n';
  return text;
}

void Log::Write(Buffer buffer, Writer writer, char priority, std::string_view tag,
                std::string_view message) {
  // As Log.printlns does, a long message goes on in further entries, from a line's end if it can.
  const std::size_t room = kMaxPayload - tag.size() - 3;
  while (message.size() > room) {
    const std::size_t end = std::min(message.rfind('\n', room), room);
    Write(buffer, writer, priority, tag, message.substr(0, end));
    message.remove_prefix(end + (message[end] == '\n' ? 1 : 0));
  }
  std::string payload(1, static_cast<char>(std::string_view("??VDIWEF").find(priority)));
  payload.append(tag).append(1, '\0').append(message).append(1, '\0');
  Append({buffer, clock_.wall(), writer.pid, writer.uid, priority, std::string(tag),
          std::string(message), std::move(payload)});
}

void Log::Event(EventTag tag, std::initializer_list<std::variant<int, std::string_view>> values) {
  constexpr char kInt = 0;
  constexpr char kString = 2;
  constexpr char kList = 3;
  std::string payload;
  AppendWord(payload, tag.number);
  const bool is_list = values.size() > 1;
  if (is_list) payload += {kList, static_cast<char>(values.size())};
  std::string text;
  for (const auto& value : values) {
    if (const int* number = std::get_if<int>(&value)) {
      AppendWord(payload += kInt, *number);
      text += std::to_string(*number);
    } else {
      const auto string = std::get<std::string_view>(value).substr(0, kMaxPayload / 2);
      AppendWord(payload += kString, string.size());
      payload += string;
      text += string;
    }
    text += ',';
  }
  text.pop_back();
  if (is_list) text = '[' + text + ']';
  Append({Buffer::kEvents, clock_.wall(), kSystemPid, Writer().uid, 'I', std::string(tag.name),
          std::move(text), std::move(payload)});
}

void Log::Backdate(Duration age) {
  for (LogEntry& entry : history_) entry.time -= age;
}

void Log::Clear(Buffer buffer) {
  std::erase_if(history_, [buffer](const LogEntry& entry) { return entry.buffer == buffer; });
}

void Log::Append(LogEntry entry) {
  if (history_.size() == kKeptEntries) history_.pop_front();
  written_.Emit(history_.emplace_back(std::move(entry)));
}

}  // namespace troop::sim
