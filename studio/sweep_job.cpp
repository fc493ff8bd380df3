#include "sweep_job.hpp"

#include "experiment/yaml.hpp"
#include "store/journal.hpp"
#include "tuning/tuning.hpp"
#include "views/remarks.hpp"

namespace assay::host {
namespace {

// The settings in which its cases differ.
Names axes_of(const Experiment& experiment) {
  Names axes = names_of(experiment.sweep);
  for (const Settings& entry : experiment.cases) append_new(axes, names_of(entry));
  append_new(axes, names_of(experiment.tune.over));
  return axes;
}

// The columns of its first plot.
Json plot_of(const Experiment& experiment) {
  Json plot{{"y", experiment.is_tuned() ? experiment.tune.objective : "median_s"}};
  const Node root = parse_yaml(experiment.text, {});
  const Node* plots = root.find("plot");
  if (plots == nullptr || plots->items().empty()) return plot;
  for (const char* axis : {"x", "y"})
    if (const Node* column = plots->items()[0].find(axis)) plot[axis] = column->scalar();
  return plot;
}

Json describe_columns(const Table& cases, const Names& wanted) {
  constexpr std::ptrdiff_t most_rows = 20'000;
  Json columns = Json::array();
  for (const Column& column : cases.columns) {
    if (column.role != "metric" && !contains(wanted, column.name)) continue;
    const auto latest = [&](const auto& all) {
      return Json(std::span(all).last(std::min(std::ssize(all), most_rows)));
    };
    columns.push_back({{"name", column.name},
                       {"role", column.role},
                       {"units", column.units},
                       {"values", std::visit(latest, column.values)}});
  }
  return columns;
}

}  // namespace

void SweepJob::start(const RunOptions& options,
                     const std::function<void(std::stop_token)>& make_way) {
  const std::scoped_lock lock(mutex_);
  if (is_finished_) throw Stopped();
  if (status_["state"] == "running") throw UsageError("an experiment is running; stop it first");
  status_ = {{"state", "running"},
             {"file", options.file},
             {"text", *options.overrides.text},
             {"quick", options.overrides.quick}};
  table_ = Json::array();
  table_version_ = ++version_;
  changed_.notify_all();
  thread_ = std::jthread([=, this](const std::stop_token& stop) {
    watched_ = Watched();
    try {
      make_way(stop);
      run(stop, options);
    } catch (const Stopped&) {
      tell({{"state", "stopped"}});
    } catch (const std::exception& error) {
      tell({{"state", "failed"}, {"message", error.what()}});
    }
  });
}

void SweepJob::run(const std::stop_token& stop, const RunOptions& options) {
  const Context context{this, stop, runner_};
  Plan plan = make_plan(context, options);
  const Experiment& experiment = plan.experiment;
  const fs::path usual = default_path(experiment.name, 1);
  for (const fs::path& file : {usual, journal_of(usual)})
    require_within(options.overrides.root, file);
  watched_.resumes = options.destination.resume;
  const Json plot = plot_of(experiment);
  watched_.columns = axes_of(experiment);
  tell({{"axes", watched_.columns},
        {"plot", plot},
        {"description", experiment.description},
        {"isSearch", experiment.is_tuned()},
        {"planned", experiment.is_tuned() ? 0 : plan.cases.size()}});
  for (const Json& column : plot) watched_.columns.push_back(column);
  append(watched_.columns,
         {"case", "variant", "status", "message", "median_s", "ci_low_s", "ci_high_s", "speedup",
          "items_per_s", "bytes_per_s", "run_upper_bound", "run_best", "run_inputs"});

  PlannedCases source(plan.cases);
  auto [result, written, failures] = experiment.is_tuned()
                                         ? run_tuning(context, plan)
                                         : TuningResult{run_sweep(context, plan, source), {}, {}};
  tell_table(result.results.cases);
  for (const std::string& remark : remarks_on(result.results, false)) notice(remark);
  for (const std::string& file : written) notice("Wrote " + file);
  if (!result.failure.empty()) failures.push_back(result.failure);
  tell({{"state", !failures.empty()    ? "failed"
                  : result.was_stopped ? "stopped"
                                       : "finished"},
        {"results", result.path.string()},
        {"message", join(failures, "; ")}});
}

void SweepJob::stop() {
  const std::scoped_lock lock(mutex_);
  thread_.request_stop();
}

void SweepJob::finish() {
  std::unique_lock lock(mutex_);
  is_finished_ = true;
  const std::jthread ending = std::move(thread_);
  lock.unlock();
}

bool SweepJob::is_running() {
  const std::scoped_lock lock(mutex_);
  return status_["state"] == "running";
}

Json SweepJob::news(std::int64_t seen, bool waits) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::seconds(10),
                    [&] { return !waits || version_ > seen || status_["state"] != "running"; });
  Json news = status_;
  news["version"] = version_;
  if (table_version_ > seen) news["columns"] = table_;
  return news;
}

void SweepJob::tell(const Json& changes) {
  const std::scoped_lock lock(mutex_);
  status_.update(changes);
  ++version_;
  changed_.notify_all();
}

void SweepJob::tell_table(const Table& cases) {
  Json columns = describe_columns(cases, watched_.columns);
  const std::scoped_lock lock(mutex_);
  table_ = std::move(columns);
  status_["done"] = cases.rows();
  table_version_ = ++version_;
  changed_.notify_all();
}

// As often as keeps it below a twentieth of the time.
void SweepJob::tell_table_if_due() {
  if (!watched_.is_stale || watched_.since_table.seconds() < 20 * watched_.table_s) return;
  const Stopwatch watch;
  tell_table(watched_.stored->results().cases);
  watched_.table_s = watch.seconds();
  watched_.since_table.restart();
  watched_.is_stale = false;
}

void SweepJob::notice(const std::string& text) {
  constexpr std::size_t most_notices = 100;
  if (watched_.notices.size() < most_notices) append_new(watched_.notices, {text});
  tell({{"notices", watched_.notices}});
}

void SweepJob::sweep_began(const PluginInfo& plugin, std::span<const Case> cases,
                           const Table& /*machines*/) {
  watched_.labels = std::make_unique<CaseLabels>(plugin, cases);
}

void SweepJob::search_began(const PluginInfo& plugin, std::span<const Case> examples,
                            std::size_t /*most*/) {
  watched_.labels = std::make_unique<CaseLabels>(plugin, examples);
}

void SweepJob::file_began(const fs::path& path, const ResultBuilder& stored) {
  watched_.stored = &stored;
  watched_.is_stale = true;
  if (watched_.resumes && stored.size() == 0)
    notice("no finished case of this experiment was found, so it starts from the first");
  tell({{"results", path.string()}});
  tell_table_if_due();
}

void SweepJob::case_runs(const Case& current, const Position& at) {
  if (at.stage == Stage::sampling) return;  // The browser's drawing would disturb the samples.
  if (std::exchange(watched_.number, current.number) != current.number)
    tell({{"current", watched_.labels->label(current)}});
  tell_table_if_due();
}

void SweepJob::case_ended(const Case& /*current*/, const Outcome& /*outcome*/) {
  watched_.is_stale = true;
  tell_table_if_due();
}

}  // namespace assay::host
