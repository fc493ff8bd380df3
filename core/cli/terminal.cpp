#include "cli/terminal.hpp"

#include "common/statistics.hpp"
#include "common/units.hpp"
#include "views/remarks.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

namespace assay::host {
namespace {

constexpr const char* erase_line = "\r\033[K";

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void print(const std::string& text) {
  static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
  std::fputs(is_terminal ? printable_lines(text).c_str() : text.c_str(), stdout);
}

void print_line(const std::string& text) {
  print(printable(text) + '\n');
}

void notice(const std::string& text) {
  std::fprintf(stderr, "runner: %s\n", printable(text).c_str());
}

Terminal::Terminal() : terminal_(isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb") {}

void Terminal::sweep_began(const PluginInfo& plugin, std::span<const Case> cases,
                           const Table& machines) {
  labels_.emplace(plugin, cases);
  total_ = cases.size();
  for (const Case& current : cases) paces_[current.variant].planned += 1;
  for (const double error : machines.get<Reals>("gpu_timer_error"))
    if (const std::string warning = timer_warning(error); !warning.empty()) notice(warning);
  since_finish_.restart();
}

void Terminal::search_began(const PluginInfo& plugin, std::span<const Case> examples,
                            std::size_t most) {
  labels_.emplace(plugin, examples);
  total_ = most;
  is_search_ = true;
}

void Terminal::search_improved(const Case& current, const std::string& value) {
  clear();
  std::fprintf(stderr, "%s %s: %s, the best so far\n", counter().c_str(),
               labels_->label(current).c_str(), value.c_str());
}

void Terminal::case_runs(const Case& current, const Position& at) {
  if (!terminal_ || (drawn_ && since_draw_.seconds() < 0.09)) return;
  std::string line = fmt::format("{} {}{}: {}", counter(), time_left(), labels_->label(current),
                                 position_text(at));
  line = valid_utf8(line.substr(0, terminal_width() - 1));  // A wrapped line cannot be erased.
  std::fprintf(stderr, "%s%s", erase_line, line.c_str());
  drawn_ = true;
  since_draw_.restart();
}

void Terminal::case_ended(const Case& current, const Outcome& outcome) {
  Pace& pace = paces_[current.variant];
  pace.done += 1;
  pace.spent_s += since_finish_.seconds();
  since_finish_.restart();
  const std::string place = counter();
  done_ += 1;
  const Measurement& measured = outcome.measurement;
  if (!is_search_ && (!terminal_ || is_fault(outcome.status))) {
    clear();
    const std::string detail = outcome.status == Status::ok
                                   ? (measured.is_upper_bound ? "≤ " : "") +
                                         format_time(summarize(measured.times_s).median)
                                   : printable(outcome.message);
    std::fprintf(stderr, "%s %s: %s, %s\n", place.c_str(), labels_->label(current).c_str(),
                 status_name(outcome.status), detail.c_str());
  }
  const NamedValues& values = measured.values;
  if (measured.is_upper_bound)
    notice("a time with ≤ is " + bound_warning(values.text("run_disturbed_by")));
  for (const std::string& warning :
       card_warnings(values.text("run_throttled_by"), values.real("run_other_processes")))
    notice(warning);
}

void Terminal::notice(const std::string& text) {
  if (!notices_.insert(text).second) return;
  clear();
  host::notice(text);
}

std::string Terminal::counter() const {
  if (total_ == 0) return fmt::format("[{}]", done_ + 1);
  return fmt::format("[{}/{}]", std::min(done_ + 1, total_), total_);
}

std::string Terminal::time_left() const {
  Pace all;
  for (const auto& [variant, pace] : paces_) {
    all.done += pace.done;
    all.spent_s += pace.spent_s;
  }
  if (all.done == 0 || is_search_) return {};
  double left_s = -since_finish_.seconds();
  for (const auto& [variant, pace] : paces_) {
    const Pace& guide = pace.done > 0 ? pace : all;
    left_s += (pace.planned - pace.done) * guide.spent_s / guide.done;
  }
  return fmt::format("about {} left | ", format_duration(std::max(left_s, 1.0)));
}

void Terminal::clear() {
  if (drawn_) std::fputs(erase_line, stderr);
  drawn_ = false;
}

}  // namespace assay::host
