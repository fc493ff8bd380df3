#include "browser.hpp"

#include "common/errors.hpp"
#include "common/system.hpp"

namespace assay::host {

BrowserLaunch::BrowserLaunch(const std::string& address) {
  if ((environment("DISPLAY") + environment("WAYLAND_DISPLAY") + environment("BROWSER")).empty())
    return;
  constexpr std::string_view ending = ".html";
  std::string name = fmt::format("assay-studio-XXXXXX{}", ending);
  const Descriptor file(mkstemps(name.data(), ending.size()));
  if (file < 0) return;  // The address has been printed.
  file_ = fs::absolute(name);
  const std::string page =
      fmt::format(R"(<!doctype html><meta http-equiv="refresh" content="0;url={}">)", address);
  if (write(file, page.data(), page.size()) != std::ssize(page)) return;
  // In a session of its own, so that Ctrl-C leaves the browser open.
  run_shell(shell_command({"setsid", "xdg-open", file_}) + " </dev/null >/dev/null 2>&1 &");
}

BrowserLaunch::~BrowserLaunch() {
  std::error_code absent;
  fs::remove(file_, absent);
}

}  // namespace assay::host
