#include "support/sandbox.hpp"

#include "store/result_file.hpp"
#include "support/catch.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

using assay::host::shell_quoted;

fs::path bin_folder() {
  return fs::read_symlink("/proc/self/exe").parent_path();
}

std::optional<fs::path> reference_data() {
  if (const char* folder = std::getenv("ASSAY_REFERENCE_DATA")) return folder;
  std::puts("SKIPPED: ASSAY_REFERENCE_DATA is not set");
  return {};
}

bool eventually(const std::function<bool()>& condition) {
  for (int attempt = 0; attempt < 3000; ++attempt) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

Sandbox::Sandbox() {
  std::string name = fs::temp_directory_path() / "assay test XXXXXX";  // Spaces must do no harm.
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
}

Sandbox::~Sandbox() {
  if (running_ > 0) {
    kill(-running_, SIGKILL);
    waitpid(running_, nullptr, 0);
  }
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

fs::path Sandbox::write(const std::string& name, const std::string& text) const {
  fs::create_directories(path(name).parent_path());
  std::ofstream(path(name), std::ios::binary) << text;
  return path(name);
}

void Sandbox::write_script(const std::string& name, const std::string& bash) const {
  fs::permissions(write(name, "#!/bin/bash\n" + bash), fs::perms::owner_all);
}

std::string Sandbox::read(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(path(name), std::ios::binary).rdbuf();
  return text.str();
}

assay::host::Results Sandbox::results(const std::string& name) const {
  return assay::host::read_results(path(name));
}

std::vector<double> Sandbox::saved(std::int64_t number, const std::string& array,
                                   const std::string& name) const {
  using namespace assay::host::hdf5;
  const Handle file(H5Fopen(path(name).c_str(), H5F_ACC_RDONLY, access_without_locks()));
  const std::string group = fmt::format("outputs/{}", number);
  if (check(H5Lexists(file, group.c_str(), H5P_DEFAULT)) == 0) return {};
  const Handle dataset(H5Dopen2(file, (group + "/" + array).c_str(), H5P_DEFAULT));
  std::vector<double> values(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset))));
  check(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  return values;
}

void Sandbox::store(const std::string& name, const assay::host::Results& results) const {
  fs::remove(path(name));
  assay::host::write_results(path(name), results, {});
}

pid_t Sandbox::start(const std::string& command) {
  write("stdout", "");
  write("stderr", "");
  // The runner finds only our plugins, and under ASan a crash stays a crash.
  const std::string script = fmt::format(
      "cd {0} && exec >stdout 2>stderr </dev/null; ulimit -c 0; export LC_ALL=C; PATH={1}:$PATH; "
      "unset ASSAY_PLUGIN_PATH; export ASAN_OPTIONS=${{ASAN_OPTIONS-handle_segv=0}}; "
      "FIXTURES={1}/fixtures; {2}",
      shell_quoted(folder_), shell_quoted(bin_folder()), command);
  running_ = fork();
  if (running_ == 0) {
    setpgid(0, 0);
    execl("/bin/sh", "sh", "-c", script.c_str(), nullptr);
    _exit(127);
  }
  REQUIRE(running_ > 0);
  return running_;
}

Exit Sandbox::wait() {
  int status = 0;
  REQUIRE(waitpid(running_, &status, 0) == running_);
  running_ = -1;
  Exit exit{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read("stdout"),
            read("stderr")};
  // A worker's exit status is not the runner's, so a sanitizer's report shows only here.
  CHECK_THAT(exit.err, !Says("Sanitizer") && !Says("runtime error"));
  return exit;
}

Exit Sandbox::shell(const std::string& command) {
  start(command);
  return wait();
}

Exit Sandbox::runner(const std::string& arguments) {
  return shell("runner --plugin-dir \"$FIXTURES\" " + arguments);
}

pid_t Sandbox::start_sweep(const std::string& yaml, const std::string& flags) {
  write("study.yaml", yaml);
  return start("exec runner study.yaml -o out.h5 --force --plugin-dir \"$FIXTURES\" " + flags);
}

Exit Sandbox::sweep(const std::string& yaml, const std::string& flags) {
  start_sweep(yaml, flags);
  return wait();
}
