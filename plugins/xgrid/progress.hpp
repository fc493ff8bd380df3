#pragma once

#include <chrono>
#include <cstddef>
#include <ostream>

namespace xgrid {

// Tells how far a long job has got. A terminal gets one line that is rewritten, and a log a new
// line now and then. A short job says nothing.
class Progress {
 public:
  using Clock = std::chrono::steady_clock;

  Progress(std::ostream& out, bool is_terminal, Clock::time_point now = Clock::now())
      : out_(out),
        is_terminal_(is_terminal),
        start_(now),
        due_(now + Seconds(is_terminal ? 1 : 5)) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void show(std::size_t done, std::size_t all, Clock::time_point now = Clock::now()) {
    if (now < due_) return;
    due_ = now + Seconds(is_terminal_ ? 1 : 30);
    const double left = std::chrono::duration<double>(now - start_).count() *
                        static_cast<double>(all - done) / static_cast<double>(done);
    clear();
    out_ << "xgrid: " << done << " of " << all << " slices (" << 100 * done / all << "%), about "
         << static_cast<long>(left) + 1 << " s left" << (is_terminal_ ? "" : "\n") << std::flush;
    is_open_ = is_terminal_;
  }

  void clear() {
    if (is_open_) out_ << "\r\033[K" << std::flush;
    is_open_ = false;
  }

 private:
  using Seconds = std::chrono::seconds;

  std::ostream& out_;
  bool is_terminal_;
  Clock::time_point start_;
  Clock::time_point due_;
  bool is_open_ = false;
};

}  // namespace xgrid
