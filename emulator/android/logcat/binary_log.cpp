#include "emulator/android/logcat/binary_log.h"

#include <bit>
#include <cstdint>
#include <stdexcept>

#include <fmt/format.h>

#include "emulator/android/logcat/cursor.h"

namespace troop::android {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t kOldestHeader = 20;  // it gives its own size as 0, and names no buffer
constexpr std::size_t kLongestHeader = 100;
constexpr std::size_t kLongestPayload = 5 * 1024;
constexpr std::uint32_t kEventsBuffer = 2;

enum class ValueType : std::uint8_t { kInt, kLong, kString, kList, kFloat };

// Takes a number from the front, or gives zero and takes everything if it is cut short.
template <typename Number>
Number Take(std::string_view& bytes) {
  Number number{};
  if (bytes.size() >= sizeof number) bytes.copy(reinterpret_cast<char*>(&number), sizeof number);
  bytes.remove_prefix(std::min(bytes.size(), sizeof number));
  return number;
}

std::size_t TakeHeaderSize(std::string_view& bytes) {
  const std::size_t size = Take<std::uint16_t>(bytes);
  return size == 0 ? kOldestHeader : size;
}

std::string_view EventName(std::int32_t tag) {
  switch (tag) {
    case 30006:
      return "wm_restart_activity";
    case 30007:
      return "wm_resume_activity";
    case 30008:
      return "am_anr";
    case 30011:
      return "am_proc_died";
    case 30014:
      return "am_proc_start";
    case 30017:
      return "am_low_memory";
    case 30023:
      return "am_kill";
    case 30039:
      return "am_crash";
    case 30043:  // am_focused_activity from API 22 to 25, with the same values
      return "wm_set_resumed_activity";
    default:
      return {};
  }
}

void AppendScalar(std::string_view& bytes, std::string& text) {
  switch (Take<ValueType>(bytes)) {
    case ValueType::kInt:
      text += fmt::to_string(Take<std::int32_t>(bytes));
      break;
    case ValueType::kLong:
      text += fmt::to_string(Take<std::int64_t>(bytes));
      break;
    case ValueType::kFloat:
      text += fmt::to_string(Take<float>(bytes));
      break;
    case ValueType::kString: {
      const std::size_t size = Take<std::uint32_t>(bytes);
      text += bytes.substr(0, size);
      bytes.remove_prefix(std::min(size, bytes.size()));
      break;
    }
    default:  // None of our events nests its lists.
      bytes = {};
  }
}

// Writes an event's values as logcat prints them, so that both forms have one parser.
void WriteValues(std::string_view bytes, std::string& text) {
  text.clear();
  if (!bytes.starts_with(static_cast<char>(ValueType::kList))) return AppendScalar(bytes, text);
  bytes.remove_prefix(1);
  text += '[';
  const int count = Take<std::uint8_t>(bytes);
  for (int i = 0; i < count && !bytes.empty(); ++i) {
    if (i > 0) text += ',';
    AppendScalar(bytes, text);
  }
  text += ']';
}

}  // namespace

std::string_view BinaryLog::FirstRecord(std::string_view bytes) {
  if (bytes.size() < 4) return {};
  std::string_view sizes = bytes;
  const std::size_t payload = Take<std::uint16_t>(sizes);
  const std::size_t header = TakeHeaderSize(sizes);
  if (payload > kLongestPayload || header < kOldestHeader || header > kLongestHeader) {
    // It is most often a complaint from logcat or the shell.
    throw std::runtime_error(
        fmt::format("the device's log is damaged at {:?}", bytes.substr(0, 120)));
  }
  return bytes.size() < header + payload ? std::string_view() : bytes.substr(0, header + payload);
}

std::optional<LogEntry> BinaryLog::Decode(std::string_view record) {
  std::string_view header = record.substr(2);
  const std::size_t header_size = TakeHeaderSize(header);
  header = header.substr(0, header_size - 4);
  std::string_view payload = record.substr(header_size);

  LogEntry entry{.pid = Take<std::int32_t>(header), .tid = Take<std::int32_t>(header)};
  entry.time = std::chrono::seconds(Take<std::uint32_t>(header));
  entry.time += LogTime(Take<std::uint32_t>(header) / 1000);
  if (Take<std::uint32_t>(header) == kEventsBuffer) {
    entry.level = 'I';
    entry.tag = EventName(Take<std::int32_t>(payload));
    if (entry.tag.empty()) return std::nullopt;
    WriteValues(payload, event_text_);
    entry.message = event_text_;
    return entry;
  }
  constexpr std::string_view kLevels = "VVVDIWEF";
  constexpr std::string_view kNul("\0", 1);
  entry.level = kLevels[std::min<std::size_t>(Take<std::uint8_t>(payload), kLevels.size() - 1)];
  Cursor text(payload);
  entry.tag = text.Until(kNul);
  if (entry.tag.empty()) entry.tag = "?";  // An empty one would pass for a tombstone file's.
  entry.message = text.Until(kNul);
  return entry;
}

}  // namespace troop::android
