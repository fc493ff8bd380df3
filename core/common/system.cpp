#include "common/system.hpp"

#include <sys/resource.h>

#include "common/errors.hpp"

#include <link.h>
#include <semaphore.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>
#include <thread>

namespace assay::host {

fs::path cache_folder(const char* kind) {
  fs::path folder = environment("XDG_CACHE_HOME");
  if (!folder.is_absolute()) folder = fs::path(environment("HOME")) / ".cache";
  return folder.is_absolute() ? folder / "assay" / kind : "";
}

void remove_unused_folders(const fs::path& parent) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::days(30);
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(parent, ignored))
    if (entry.is_directory(ignored) && entry.last_write_time(ignored) < long_ago && !ignored)
      fs::remove_all(entry, ignored);
}

fs::path make_unique_folder(const fs::path& parent) {
  fs::create_directories(parent);
  std::string folder = parent / "XXXXXX";
  if (mkdtemp(folder.data()) == nullptr)
    throw fs::filesystem_error("", folder, {errno, std::generic_category()});
  return folder;
}

fs::path find_program(const std::string& name, const Names& further_folders) {
  const auto runs = [](const fs::path& file) {
    std::error_code absent;
    return fs::is_regular_file(file, absent) && access(file.c_str(), X_OK) == 0;
  };
  if (contains(name, '/')) return runs(name) ? name : "";
  Names folders = split(environment("PATH"), ':');
  append(folders, further_folders);
  for (const fs::path folder : folders)
    if (!folder.empty() && runs(folder / name)) return folder / name;
  return {};
}

fs::path find_cuda_program(const std::string& name) {
  Names folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"})
    if (const char* toolkit = std::getenv(variable))
      folders.push_back(std::string(toolkit) + "/bin");
  folders.emplace_back("/usr/local/cuda/bin");
  return find_program(name, folders);
}

fs::path cuda_toolkit_folder(const fs::path& nvcc) {
  if (nvcc.empty()) return "/usr/local/cuda";
  const fs::path bin = fs::canonical(nvcc).parent_path();
  if (fs::exists(bin / "nvcc.profile")) return bin.parent_path();  // It is no wrapper.
  constexpr std::string_view label = "#$ _HERE_=";
  const std::string trial = shell_command({nvcc, "--dryrun", "-x", "cu", "-E", "/dev/null"});
  for (const std::string& line : run_shell(trial + " 2>&1").lines) {
    if (!line.starts_with(label)) continue;
    fs::path toolkit = fs::weakly_canonical(line.substr(label.size())).parent_path();
    // Debian keeps the headers under the wrapper's prefix instead.
    if (fs::exists(toolkit / "targets") || fs::exists(toolkit / "include/cuda_runtime.h"))
      return toolkit;
  }
  return bin.parent_path();
}

void allow_many_files() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

fs::path without_links(const fs::path& given) {
  constexpr int most_links = 40;
  std::error_code error;
  fs::path path = fs::absolute(given, error);
  for (int links = 0; links < most_links && fs::is_symlink(path, error); ++links)
    path = path.parent_path() / fs::read_symlink(path, error);
  const fs::path resolved = fs::weakly_canonical(path, error);
  return error ? path : resolved;
}

void require_within(const fs::path& root, const fs::path& path) {
  if (root.empty()) return;
  // A part at a time, since a missing folder may be made, and a ".." then lead out of it.
  fs::path reached = fs::current_path();
  bool strays = path.native().find('\0') != std::string::npos;
  const auto is_within = [&] { return std::ranges::mismatch(root, reached).in1 == root.end(); };
  for (const fs::path& part : path) {
    std::error_code absent;
    reached = without_links(reached / part);
    strays |= !is_within() && !fs::is_directory(reached, absent);
  }
  if (strays || !is_within())
    fail<UsageError>("{} is outside {}, and only that folder may be used", path.string(),
                     root.string());
}

// A handler may not request a stop itself, since that runs callbacks.
void stop_on_interrupts(const std::stop_source& interrupts) {
  static sem_t caught;
  sem_init(&caught, 0, 0);
  std::thread([interrupts] {
    while (sem_wait(&caught) != 0) {
    }
    interrupts.request_stop();
  }).detach();
  for (const int interrupt : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(interrupt, [](int) { sem_post(&caught); });
    if (interrupt == SIGHUP && before == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // Under nohup.
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit then fails the write, like a full disk.
}

void make_folder_for(const fs::path& path) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) fail("cannot make the folder for {}: {}", path.string(), error.message());
}

ProcStat read_proc_stat(const fs::path& folder) {
  std::string text;
  std::getline(std::ifstream(folder / "stat"), text, '\0');
  ProcStat stat;
  // The name before these may hold brackets and line breaks.
  if (const std::size_t end_of_name = text.rfind(')'); end_of_name != std::string::npos)
    std::istringstream(text.substr(end_of_name + 1)) >> stat.state >> stat.parent;
  return stat;
}

Names loaded_libraries() {
  Names paths;
  const auto note = [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
    if (std::strchr(library->dlpi_name, '/') != nullptr)  // The program and the vDSO have none.
      static_cast<Names*>(list)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(note, &paths);
  return paths;
}

std::vector<char*> pointers_to(Names& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string file_entry(const char* path, std::string_view key, char separator) {
  std::ifstream lines(path);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(key)) continue;
    std::erase(line, '"');
    return trim(line.substr(line.find(separator) + 1));
  }
  return {};
}

ShellResult run_shell(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): its words are quoted.
  std::FILE* pipe = popen((command + " </dev/null").c_str(), "r");
  if (pipe == nullptr) fail("cannot start a shell: {}", std::strerror(errno));
  std::string output;
  for (std::array<char, 256> part{}; std::fgets(part.data(), part.size(), pipe) != nullptr;)
    output += part.data();
  const int status = pclose(pipe);
  Names lines = split(trim(output), '\n');
  for (std::string& line : lines) line = trim(line);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, lines};
}

}  // namespace assay::host
