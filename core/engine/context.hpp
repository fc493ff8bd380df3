// All that the engine knows of whoever calls it. It prints nothing, handles no signal, and shares
// nothing between runs.
#pragma once

#include "common/system.hpp"
#include "protocol/messages.hpp"
#include "store/builder.hpp"

#include <span>

namespace assay::host {

// Hears how the work goes. The calls of one run never overlap, but may come from several threads.
class Observer {
 public:
  virtual ~Observer() = default;

  // Something that the user should know, and that stops nothing.
  virtual void notice(const std::string& /*text*/) {}

  // `cases` are those that are left to run; none if the source cannot say.
  virtual void sweep_began(const PluginInfo& /*plugin*/, std::span<const Case> /*cases*/,
                           const Table& /*machines*/) {}
  // Follows that, if the cases come from searches. `examples` differ in all that they may differ
  // in. `most` cases are left to run; 0 if that is not known.
  virtual void search_began(const PluginInfo& /*plugin*/, std::span<const Case> /*examples*/,
                            std::size_t /*most*/) {}
  // What the result file holds. It grows, and may be read in this call and in those below.
  virtual void file_began(const fs::path& /*path*/, const ResultBuilder& /*stored*/) {}
  // The case is the best of its search so far, with this value of the objective.
  virtual void search_improved(const Case& /*current*/, const std::string& /*value*/) {}
  // At least ten times a second.
  virtual void case_runs(const Case& /*current*/, const Position& /*at*/) {}
  // It is in the journal by now.
  virtual void case_ended(const Case& /*current*/, const Outcome& /*outcome*/) {}
};

// Once a stop is requested, a call kills its workers and throws Stopped. A sweep whose file has
// been begun returns instead.
struct Context {
  Observer* observer;
  std::stop_token stop;
  fs::path runner;  // To start as a worker. Empty if it is this program.

  void notice(const std::string& text) const { observer->notice(text); }
  Caller caller() const {
    return {[to = observer](const std::string& text) { to->notice(text); }, stop};
  }

  fs::path executable() const { return runner.empty() ? own_executable() : runner; }
  // A build folder, a bundle and an installed prefix all have bin/, include/, lib/cmake/assay/ and
  // share/assay/, and may be moved.
  fs::path prefix() const { return executable().parent_path().parent_path(); }
};

}  // namespace assay::host
