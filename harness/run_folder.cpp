#include "harness/run_folder.h"

#include <ctime>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/stat.h>
#include <unistd.h>

#include "emulator/error.h"

namespace troop {
namespace {

namespace fs = std::filesystem;

const fs::path kLock = ".lock";

[[noreturn]] void ThrowCannotWrite(const fs::path& path, int error) {
  throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
}

void Sync(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  close(descriptor);
  // Some file systems cannot sync a folder.
  if (error != 0 && error != EINVAL) ThrowCannotWrite(path, error);
}

fs::path NewDatedFolder() {
  const fs::path parent = "troop-runs";
  fs::create_directories(parent);
  const std::string date = fmt::format("{:%Y%m%d-%H%M%S}", fmt::localtime(std::time(nullptr)));
  fs::path path = parent / date;
  for (int copy = 2; !fs::create_directory(path); ++copy) {
    path = parent / fmt::format("{}-{}", date, copy);
  }
  return path;
}

}  // namespace

void WriteFile(const fs::path& file, std::string_view bytes) {
  std::ofstream out(file, std::ios::binary);
  out << bytes;
  out.close();
  if (!out) {
    const int error = errno;
    unlink(file.c_str());
    ThrowCannotWrite(file, error);
  }
}

void WriteAtomically(const fs::path& file, std::string_view bytes) {
  const fs::path draft = fs::path(file) += ".part";
  WriteFile(draft, bytes);
  Publish(draft, file);
}

void AppendWhole(const fs::path& file, std::string_view bytes) {
  const std::uintmax_t size = fs::exists(file) ? fs::file_size(file) : 0;
  std::ofstream out(file, std::ios::binary | std::ios::app);
  out << bytes;
  out.close();
  if (!out) {
    const int error = errno;
    std::ignore = truncate(file.c_str(), static_cast<off_t>(size));
    ThrowCannotWrite(file, error);
  }
}

void Publish(const fs::path& draft, const fs::path& destination) {
  if (fs::is_directory(draft)) {
    for (const auto& entry : fs::recursive_directory_iterator(draft)) Sync(entry);
  }
  Sync(draft);
  fs::rename(draft, destination);
  Sync(fs::absolute(destination).parent_path());
}

std::int64_t BytesIn(const fs::path& folder) {
  std::error_code none;
  std::uintmax_t bytes = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder, none)) {
    struct stat file = {};  // it may be gone by now
    if (lstat(entry.path().c_str(), &file) == 0 && S_ISREG(file.st_mode) && file.st_nlink > 0) {
      bytes += file.st_size / file.st_nlink;
    }
  }
  return static_cast<std::int64_t>(bytes);
}

RunFolder::RunFolder(const fs::path& path, Claim claim) {
  try {
    path_ = path.empty() ? NewDatedFolder() : path;
    made_ = path.empty() || fs::create_directories(path_);
    // Of two runs that start at once, only one can make the inner folder.
    resumed_ = !fs::is_empty(path_) || !fs::create_directory(path_ / kFindings);
    const bool holds_run = fs::is_directory(path_ / kFindings);
    if (resumed_ && (!holds_run || claim != Claim::kNewOrResumed)) {
      const bool could_resume = holds_run && claim == Claim::kResumable;
      throw BadInput(
          fmt::format("{} is not empty, and troop overwrites nothing; choose another -o{}",
                      path_.string(), could_resume ? ", or go on with --resume" : ""));
    }
    lock_ = Lock(path_);
    reserve_ = std::make_unique<DiskReserve>(path_);
  } catch (const fs::filesystem_error& error) {
    throw BadInput(fmt::format("cannot make the run folder {}: {}", error.path1().string(),
                               error.code().message()));
  }
}

void RunFolder::CheckUnused(const fs::path& path) {
  if (exists(path / kLock)) Lock(path);
}

// This kind of lock works over NFS, and no child inherits it.
RunFolder::File RunFolder::Lock(const fs::path& folder) {
  File file(std::fopen((folder / kLock).c_str(), "ae"), std::fclose);
  if (!file) throw fs::filesystem_error("", folder, {errno, std::generic_category()});
  if (lockf(fileno(file.get()), F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES)) {
    throw BadInput(fmt::format("another run is writing to {}", folder.string()));
  }
  return file;
}

// Steps are numbered from 1 again after a resume.
fs::path RunFolder::steps(int resumes) const {
  return path_ / (resumes == 0 ? "steps" : fmt::format("steps-{}", resumes + 1));
}

void RunFolder::Abandon() const {
  if (resumed_) return;
  std::error_code ignored;
  for (const fs::path& made : {kSummary, kCoverage, kAttempts, kCrashDump, kFindings, kLock}) {
    fs::remove(path_ / made, ignored);
  }
  if (made_) fs::remove(path_, ignored);
}

}  // namespace troop
