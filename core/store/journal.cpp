#include "store/journal.hpp"

#include <assay/detail/permissions.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <boost/crc.hpp>

#include <cstring>
#include <fstream>

namespace assay::host {
namespace {

constexpr std::string_view journal_header = "assay-journal 1\n";

struct Frame {
  std::uint64_t size;
  std::uint64_t checksum;
};

std::uint64_t crc32_of(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

// False if there is no more than a part of it.
bool read_header(std::ifstream& file, const fs::path& path) {
  std::string header(journal_header.size(), '\0');
  file.read(header.data(), std::ssize(header));
  // A power cut can leave zeros where the data never arrived.
  header.erase(header.find_last_not_of('\0') + 1);
  if (!journal_header.starts_with(header))
    fail("{} is not a journal that this runner can read", path.string());
  return header == journal_header;
}

bool is_still_at(int descriptor, const fs::path& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino && opened.st_dev == named.st_dev;
}

}  // namespace

fs::path journal_of(const fs::path& results) {
  std::error_code error;
  const bool is_link = fs::is_symlink(results, error);
  return (is_link ? fs::weakly_canonical(results, error) : results).string() + ".journal";
}

std::vector<JournalEntry> read_journal(const fs::path& journal) {
  std::ifstream file(journal, std::ios::binary);
  if (!file && errno != ENOENT && errno != ENOTDIR && errno != ENAMETOOLONG)
    fail("cannot read {}: {}", journal.string(), std::strerror(errno));
  std::vector<JournalEntry> entries;
  if (!read_header(file, journal)) return entries;
  std::error_code gone;
  const std::uintmax_t length = fs::file_size(journal, gone);
  for (Frame frame{}; !gone && file.read(reinterpret_cast<char*>(&frame), sizeof frame);) {
    if (frame.size == 0 || frame.size > length) break;
    std::string bytes(frame.size, '\0');
    if (!file.read(bytes.data(), std::ssize(bytes)) || crc32_of(bytes) != frame.checksum) break;
    entries.push_back(decode_entry(bytes));
  }
  return entries;
}

std::unique_ptr<Journal> Journal::acquire(const fs::path& results, const Caller& caller,
                                          fs::perms closed) {
  const fs::path path = journal_of(results);
  for (;;) {
    const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC,
                                detail::mode_to_create(results) & ~static_cast<mode_t>(closed));
    if (descriptor < 0) fail("cannot write {}: {}", results.string(), std::strerror(errno));
    auto journal = std::make_unique<Journal>(path, descriptor);
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return nullptr;
    journal->lock_ = WriterLock::acquire(results, caller);
    if (!journal->lock_) return nullptr;
    if (!is_still_at(descriptor, path)) continue;  // Its last owner has just removed it.
    std::ifstream content(path, std::ios::binary);
    read_header(content, path);  // Someone else's file must not be cleared.
    detail::copy_permissions(results, descriptor, S_IRUSR | S_IWUSR);
    return journal;
  }
}

bool Journal::is_held(const fs::path& results, const Caller& caller) {
  const bool is_locked = flock(Descriptor(open(journal_of(results).c_str(), O_RDONLY | O_CLOEXEC)),
                               LOCK_SH | LOCK_NB) != 0 &&
                         errno == EWOULDBLOCK;
  return is_locked || WriterLock::is_held(results, caller);
}

Journal::~Journal() {
  if (is_ours() && is_empty()) unlink(path_.c_str());
}

bool Journal::is_ours() const {
  return lock_ && lock_->is_ours() && is_still_at(descriptor_, path_);
}

bool Journal::is_empty() const {
  struct stat status {};
  return fstat(descriptor_, &status) == 0 && status.st_size == 0;
}

bool Journal::append(const JournalEntry& entry) {
  const std::string bytes = encode_entry(entry);
  const Frame frame{bytes.size(), crc32_of(bytes)};
  largest_entry_ = std::max<off_t>(largest_entry_, std::ssize(bytes));
  if (length_ == 0 && !write(journal_header)) return false;
  std::string start(reinterpret_cast<const char*>(&frame), sizeof frame);
  start.append(bytes, 0, 1 << 16);  // Most entries then take one call.
  if (!write(start) || !write(std::string_view(bytes).substr(start.size() - sizeof frame)))
    return false;
  // What is written outlives the process. This is for the machine, and too slow for brief cases.
  if (since_sync_.seconds() < 1) return true;
  since_sync_.restart();
  return fdatasync(descriptor_) == 0;
}

bool Journal::clear() {
  if (ftruncate(descriptor_, 0) != 0) return false;
  length_ = reserved_ = 0;
  detail::copy_permissions(path_.parent_path() / path_.stem(), descriptor_, S_IRUSR | S_IWUSR);
  reserve();
  return true;
}

bool Journal::reserve() {
  constexpr off_t spare = 64 << 10;
  if (length_ + largest_entry_ + spare / 2 <= reserved_) return true;
  const bool is_full =
      fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, length_, largest_entry_ + spare) != 0 &&
      (errno == ENOSPC || errno == EDQUOT);
  if (!is_full) reserved_ = length_ + largest_entry_ + spare;
  return !is_full;
}

bool Journal::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) return false;
    bytes.remove_prefix(written);
    length_ += written;
  }
  return true;
}

}  // namespace assay::host
