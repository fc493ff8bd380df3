// The program behind `runner studio`. The runner starts it with its own path, the name by which it
// was called, and then the user's arguments.
#include "browser.hpp"
#include "server.hpp"

#include <malloc.h>
#include <CLI/CLI.hpp>

namespace assay::host {
namespace {

struct Log final : Observer {
  void notice(const std::string& text) override {
    std::fprintf(stderr, "runner: %s\n", printable(text).c_str());
  }
};

bool is_stopped_within_a_second(const std::stop_token& stop) {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  std::condition_variable_any().wait_for(lock, stop, std::chrono::seconds(1), [] { return false; });
  return stop.stop_requested();
}

void serve(const StudioOptions& options, int port, bool opens_browser, Log& log) {
  mallopt(M_ARENA_MAX, 1);  // Or each thread would keep the memory of its largest frame.
  Api api(options, log);
  const std::stop_source interrupts;
  stop_on_interrupts(interrupts);
  const WebServer server(api, port);
  std::printf("%s\n", server.address().c_str());
  std::fflush(stdout);
  std::array<char, HOST_NAME_MAX + 1> machine{};
  gethostname(machine.data(), HOST_NAME_MAX);
  log.notice("open that address, and keep it to yourself: it runs code as you. Ctrl-C ends it.");
  log.notice(fmt::format("from another machine, first run: ssh -N -L {0}:127.0.0.1:{0} {1}",
                         server.port(), machine.data()));
  std::optional<BrowserLaunch> launch;
  if (opens_browser) launch.emplace(server.address());
  for (const Stopwatch watch; !is_stopped_within_a_second(interrupts.get_token());) {
    if (server.was_visited() || watch.seconds() > 60) launch.reset();
    api.close_silent_tabs();
  }
  api.shut_down();
}

int run_studio(int argc, char** argv, Log& log) {
  if (argc < 3) throw UsageError("start this program as `runner studio`");
  StudioOptions options{argv[1], argv[2], "", {}};
  int port = 0;
  bool has_no_browser = false;
  CLI::App app("Serves a page on which you change a plugin's parameters, and watch.",
               "runner studio");
  app.add_option("PLUGIN", options.subject, "A plugin, its file, or an experiment's file")
      ->type_name("");
  app.add_option("--port", port, "On 127.0.0.1 (default: any that is free)")
      ->type_name("N")
      ->check(CLI::Range(0, 65535).description(""));
  app.add_flag("--no-browser", has_no_browser, "Only print the page's address");
  app.add_option("--device", options.gpu, "The GPU to use (default 0)")
      ->type_name("N")
      ->check(CLI::Range(0, 1023).description(""));
  app.add_option("--plugin-dir", options.plugin_dirs, "Look for plugins here first; repeatable")
      ->type_name("DIR")
      ->allow_extra_args(false);
  try {
    app.parse(argc - 2, argv + 2);
  } catch (const CLI::CallForHelp&) {
    std::fputs(app.help().c_str(), stdout);
    return 0;
  } catch (const CLI::ParseError& error) {
    fail<UsageError>("{}; see `runner studio --help`", error.what());
  }
  serve(options, port, !has_no_browser, log);
  return 0;
}

}  // namespace
}  // namespace assay::host

int main(int argc, char** argv) {
  using namespace assay::host;
  Log log;
  try {
    return run_studio(argc, argv, log);
  } catch (const std::exception& error) {
    log.notice(error.what());
    return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
  }
}
