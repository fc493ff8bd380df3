#include "schedule/interrupt.hpp"

#include <array>
#include <atomic>
#include <csignal>

namespace assay::host {
namespace {

constexpr std::array interrupts{SIGINT, SIGTERM, SIGHUP};
std::atomic<bool> interrupted = false;

}  // namespace

void catch_interrupts() {
  for (const int interrupt : interrupts) {
    const auto before = std::signal(interrupt, [](int) { interrupted = true; });
    if (interrupt == SIGHUP && before == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // Under nohup.
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit then fails the write, like a full disk.
}

void throw_if_interrupted() {
  if (interrupted) throw Interrupted();
}

void ignore_interrupts() {
  for (const int interrupt : interrupts) std::signal(interrupt, SIG_IGN);
}

}  // namespace assay::host
