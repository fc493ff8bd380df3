#include "views/progress.hpp"

#include "common/errors.hpp"
#include "common/statistics.hpp"
#include "common/system.hpp"
#include "common/units.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

namespace assay::host {
namespace {

constexpr const char* erase_line = "\r\033[K";

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

ProgressDisplay::ProgressDisplay(const PluginInfo& plugin, const std::vector<Case>& cases)
    : labels_(plugin, cases),
      total_(cases.size()),
      terminal_(isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb") {
  for (const Case& current : cases) paces_[current.variant].planned += 1;
}

void ProgressDisplay::tick(const Case& current, const std::string& stage) {
  if (!terminal_ || (drawn_ && since_draw_.seconds() < 0.09)) return;
  std::string line =
      fmt::format("{} {}{}: {}", counter(), time_left(), labels_.label(current), stage);
  line = valid_utf8(line.substr(0, terminal_width() - 1));  // A wrapped line cannot be erased.
  std::fprintf(stderr, "%s%s", erase_line, line.c_str());
  drawn_ = true;
  since_draw_.restart();
}

void ProgressDisplay::finish(const Case& current, const Outcome& outcome) {
  Pace& pace = paces_[current.variant];
  pace.done += 1;
  pace.spent_s += since_finish_.seconds();
  since_finish_.restart();
  const std::string place = counter();
  done_ += 1;
  if (terminal_ && !is_fault(outcome.status)) return;
  clear();
  const Measurement& measured = outcome.measurement;
  const std::string detail =
      outcome.status == Status::ok
          ? (measured.is_upper_bound ? "≤ " : "") + format_time(summarize(measured.times_s).median)
          : printable(outcome.message);
  std::fprintf(stderr, "%s %s: %s, %s\n", place.c_str(), labels_.label(current).c_str(),
               status_name(outcome.status), detail.c_str());
}

void ProgressDisplay::warn(const std::string& text) {
  if (contains(warnings_, text)) return;
  warnings_.push_back(text);
  clear();
  notice(text);
}

std::string ProgressDisplay::counter() const {
  return fmt::format("[{}/{}]", done_ + 1, total_);
}

std::string ProgressDisplay::time_left() const {
  Pace all;
  for (const auto& [variant, pace] : paces_) {
    all.done += pace.done;
    all.spent_s += pace.spent_s;
  }
  if (all.done == 0) return {};
  double left_s = -since_finish_.seconds();
  for (const auto& [variant, pace] : paces_) {
    const Pace& guide = pace.done > 0 ? pace : all;
    left_s += (pace.planned - pace.done) * guide.spent_s / guide.done;
  }
  return fmt::format("about {} left | ", format_duration(std::max(left_s, 1.0)));
}

void ProgressDisplay::clear() {
  if (drawn_) std::fputs(erase_line, stderr);
  drawn_ = false;
}

}  // namespace assay::host
