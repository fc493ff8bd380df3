#include "results/archive.hpp"

#include <assay/support/staged_file.hpp>

#include <fmt/chrono.h>

#include <ctime>

namespace assay::host {
namespace {

namespace fs = std::filesystem;

template <class Read>
auto as_usage_error(Read read) {
  try {
    return read();
  } catch (const std::runtime_error& error) {
    throw UsageError(error.what());
  }
}

// The journal may be emptied once the new name would survive a power cut.
void sync_folder(const fs::path& file) {
  const int folder = ::open(fs::canonical(file).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);  // Not every file system can.
  close(folder);
}

}  // namespace

Archive Archive::open(const fs::path& path) {
  return as_usage_error([&] {
    // The journal first: a runner empties it only after it has replaced the file.
    std::vector<JournalEntry> entries = read_journal(journal_of(path));
    Results results = read_results(path);
    Archive archive;
    archive.attributes = results.attributes;
    try {
      archive.ledger_.add(std::move(results));
      archive.outputs_.add_stored(path, [&](auto number) { return archive.ledger_.has(number); });
      for (JournalEntry& entry : entries) {
        const bool is_ours =
            entry.sweep_id == attribute<std::int64_t>(archive.attributes, "sweep_id");
        if (is_ours) archive.add(std::move(entry));
      }
    } catch (const std::runtime_error& error) {
      fail("cannot read {}: {}", path.string(), error.what());
    }
    return archive;
  });
}

void Archive::add(JournalEntry entry) {
  if (!entry.inputs.empty())
    attributes["inputs"] = attribute<std::string>(attributes, "inputs") + entry.inputs;
  const Integers numbers = entry.cases.rows() > 0 ? entry.cases.get<Integers>("case") : Integers{};
  ledger_.add({{}, std::move(entry.cases), std::move(entry.samples), std::move(entry.machines)});
  if (!numbers.empty()) outputs_.add(numbers[0], std::move(entry.saved));
}

void Archive::add(Archive other) {
  ledger_.add(other.results());
  outputs_.add(std::move(other.outputs_));
}

void Archive::remove(std::int64_t number) {
  ledger_.remove(number);
  outputs_.remove(number);
}

bool Archive::publish(const fs::path& path, const Journal* journal) {
  attributes["updated"] = utc_now();
  StagedFile staged(path);
  try {
    write_results(staged.path(), results(), outputs_);
  } catch (const std::runtime_error& error) {
    // HDF5 cannot close a file that it cannot write, which would keep the disk full.
    std::error_code ignored;
    fs::resize_file(staged.path(), 0, ignored);
    fail("cannot write {}: {}", path.string(), error.what());
  }
  if (journal != nullptr && !journal->is_ours()) return false;
  staged.commit();
  sync_folder(path);
  if (!outputs_.empty()) outputs_.add_stored(path, [](std::int64_t) { return true; });
  return true;
}

Results read_latest(const fs::path& path, const ColumnFilter& is_wanted) {
  return as_usage_error([&] {
    std::error_code absent;
    const bool has_entries = fs::file_size(journal_of(path), absent) > 0 && !absent;
    return has_entries ? Archive::open(path).results() : read_results(path, is_wanted);
  });
}

std::string utc_now() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
}

}  // namespace assay::host
