#include "store/writer_lock.hpp"

#include "common/system.hpp"
#include "store/journal.hpp"

#include <assay/support/staged_file.hpp>

#include <condition_variable>
#include <cstring>
#include <mutex>

namespace assay::host {
namespace {

constexpr std::chrono::seconds beat{1};
constexpr std::chrono::seconds longest_silence{30};

fs::path lock_of(const fs::path& results) {
  const fs::path journal = journal_of(results);
  return journal.parent_path() / ("." + journal.stem().string() + ".lock");
}

// Opening a file also makes a network file system ask its server afresh.
std::string first_line_of(const fs::path& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line;
}

// The same for processes that can see each other by their ids.
const std::string& process_space() {
  std::error_code absent;
  static const std::string name = first_line_of("/proc/sys/kernel/random/boot_id") + ' ' +
                                  fs::read_symlink("/proc/self/ns/pid", absent).string() + ' ';
  return name;
}

std::string this_holder() {
  return process_space() + std::to_string(getpid());
}

bool is_alive(const fs::path& lock, const std::string& holder, const Caller& caller) {
  std::error_code gone;
  const fs::file_time_type touched = fs::last_write_time(lock, gone);
  const auto start = std::chrono::steady_clock::now();
  for (bool has_said = false; !gone; std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
    caller.throw_if_stopped();
    // An id may have been given out again, so a process that runs must still show its heartbeat.
    if (holder.starts_with(process_space())) {
      const char state = read_proc_stat("/proc/" + holder.substr(process_space().size())).state;
      if (state == 0 || state == 'Z') return false;
      if (state == 'T' || state == 't') return true;
    }
    if (first_line_of(lock) != holder || fs::last_write_time(lock, gone) != touched)
      return fs::exists(lock, gone);
    // The file's age alone would trust two machines' clocks to agree.
    const auto watched = std::chrono::steady_clock::now() - start;
    if (watched < 2 * beat) continue;
    if (std::max<fs::file_time_type::duration>(
            watched, fs::file_time_type::clock::now() - touched) > longest_silence)
      break;
    if (!std::exchange(has_said, true))
      caller.notice(fmt::format("waiting to see whether the holder of {} has died", lock.string()));
  }
  return false;
}

}  // namespace

std::unique_ptr<WriterLock> WriterLock::acquire(const fs::path& results, const Caller& caller) {
  const fs::path lock = lock_of(results);
  for (;;) {
    StagedFile staged(lock, StagedFile::Copy::unnamed);
    if (!(std::ofstream(staged.path()) << this_holder() << '\n' << std::flush))
      fail("cannot write {}: {}", results.string(), std::strerror(errno));
    if (staged.commit_if_absent()) return std::make_unique<WriterLock>(lock);
    const std::string holder = first_line_of(lock);
    if (is_alive(lock, holder, caller)) return nullptr;
    if (first_line_of(lock) == holder) fs::remove(lock);
  }
}

bool WriterLock::is_held(const fs::path& results, const Caller& caller) {
  const fs::path lock = lock_of(results);
  return is_alive(lock, first_line_of(lock), caller);
}

WriterLock::WriterLock(fs::path path)
    : path_(std::move(path)), heartbeat_([this](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock held(mutex);
        std::condition_variable_any woken;
        while (!woken.wait_for(held, stop, beat, [&] { return stop.stop_requested(); }))
          if (is_ours()) utimensat(AT_FDCWD, path_.c_str(), nullptr, 0);
      }) {}

WriterLock::~WriterLock() {
  heartbeat_.request_stop();
  heartbeat_.join();
  if (is_ours()) unlink(path_.c_str());
}

bool WriterLock::is_ours() const {
  return first_line_of(path_) == this_holder();
}

}  // namespace assay::host
