#include "engine/slurm/submit.hpp"

#include "engine/slurm/earlier_shards.hpp"
#include "engine/slurm/sbatch.hpp"

#include <assay/support/staged_file.hpp>

#include <fmt/ranges.h>

#include <cstring>
#include <fstream>

namespace assay::host {
namespace {

// So that the runner takes it for neither a flag nor a command.
std::string as_path_word(const std::string& path) {
  return path.starts_with('-') || is_identifier(path) ? "./" + path : path;
}

// In one pass, since a value may itself hold a placeholder's name.
std::string fill_in_script(const fs::path& file, const std::map<std::string, std::string>& values) {
  const Names parts = split(read_bytes(file), '@');
  std::string script;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const bool is_placeholder = part % 2 == 1 && values.contains(parts[part]);
    if (part % 2 == 1 && !is_placeholder)
      fail("the template {} has a stray @", file.filename().string());
    script += is_placeholder ? values.at(parts[part]) : parts[part];
  }
  return script;
}

class Submitter {
 public:
  Submitter(const Context& context, const SubmitOptions& options)
      : context_(context),
        options_(options),
        plan_(make_plan(context, options)),
        takes_whole_nodes_(!asks_for_cores(options.sbatch_options) &&
                           !std::ranges::all_of(plan_.cases, is_cuda_variant, &Case::variant)) {
    if (plan_.experiment.is_tuned()) throw UsageError(no_shards_of_search);
    plan_.attributes["shards"] = options.shards;
    Destination merged = options.destination;
    merged.stem = plan_.experiment.name;
    if (merged.path.empty()) merged.path = default_merged_path(merged, plan_);
    plan_.files.write_results(merged.path);
    check_earlier_shards(context.caller(), merged, plan_);
    output_ = merged.path;
    folder_ = shard_folder(output_);
    if (!takes_whole_nodes_) return;
    context.notice(
        "each task asks for a whole node, since CPU cases are timed; to take less, add -- -c "
        "CORES");
  }

  std::string scripts() const {
    return fmt::format("# {}\n{}\n# {}\n{}", shell_command(array_job_command()), script("shard.sh"),
                       shell_command(merge_job_command("ARRAY", true)), script("merge.sh"));
  }

  void submit(const std::function<void(const std::string&)>& queued) const {
    if (run_shell("command -v sbatch").status != 0)
      fail("sbatch is not on PATH. Without Slurm, run each --shard I/N, and then `runner merge`");
    const bool is_new = fs::create_directories(folder_);
    write_script("shard.sh");
    write_script("merge.sh");
    const Submitted array = submit_array();
    if (!array.is_queued) {
      if (is_new) fs::remove_all(folder_);
      fail("sbatch did not take the job array; nothing was submitted");
    }
    queued(fmt::format("Submitted {} shards{}; their files and logs go to {}", options_.shards,
                       array.id.empty() ? "" : " as job " + array.id, folder_.string()));
    queued(fmt::format("Job {} merges them into {}", submit_merge(array.id), output_.string()));
  }

 private:
  std::string submit_merge(const std::string& array) const {
    const std::string by_hand =
        "when they have ended, run: " + shell_command({"sh", script_path("merge.sh")});
    if (array.empty()) fail("sbatch gave no job id, so no job can wait to merge them; {}", by_hand);
    const Names small = merge_job_command(array, true);
    const Names large = merge_job_command(array, false);
    Submitted merge = call_sbatch(small);
    if (!merge.is_queued && large != small) {  // Some partitions take only jobs with a GPU.
      context_.notice("trying the merge job again, with all that the array asks for");
      merge = call_sbatch(large);
    }
    if (!merge.has_succeeded) fail("the job that merges them failed or was refused; {}", by_hand);
    return merge.id;
  }

  // Tasks must not find the shards that --force replaces, and a refusal must not lose them.
  Submitted submit_array() const {
    if (!options_.destination.force) return call_sbatch(array_job_command());
    const fs::path aside = folder_ / "replaced";
    move_shards(folder_, aside);
    Submitted array = call_sbatch(array_job_command());
    if (!array.is_queued) move_shards(aside, folder_);
    fs::remove_all(aside);
    return array;
  }

  Names run_words() const {
    Names words = flags_that_choose_cases(options_);
    words.insert(words.begin(), {context_.executable(), as_path_word(options_.file)});
    if (options_.devices != std::vector{0})
      words.push_back(fmt::format("--device={}", fmt::join(options_.devices, ",")));
    if (options_.against) {
      words.insert(words.end(), {"--against", as_path_word(*options_.against),
                                 fmt::format("--threshold={}%", 100 * options_.threshold)});
    }
    if (options_.shares_libraries) words.emplace_back("--share-libraries");
    if (options_.requires_gpu) words.emplace_back("--require-gpu");
    if (options_.retries) words.emplace_back("--retry-failed");
    return words;
  }

  std::string script(const char* name) const {
    Names merge{context_.executable(), "merge", "-o", as_path_word(output_)};
    if (options_.destination.force) merge.emplace_back("--force");
    return fill_in_script(context_.prefix() / "share/assay/slurm" / name,
                          {{"FOLDER", shell_quoted(fs::current_path())},
                           {"PLUGIN_PATH", shell_quoted(environment("ASSAY_PLUGIN_PATH"))},
                           {"RUN", shell_command(run_words())},
                           {"MERGE", shell_command(merge)},
                           {"SNAPSHOT", snapshot_of(plan_)},
                           {"COUNT", std::to_string(options_.shards)},
                           {"SHARDS", shell_quoted(as_path_word(folder_))}});
  }

  std::string script_path(const char* name) const { return as_path_word(folder_ / name); }

  void write_script(const char* name) const {
    StagedFile staged(folder_ / name);
    std::ofstream file(staged.path());
    file << script(name);
    file.close();
    if (!file) fail("cannot write {}: {}", script_path(name), std::strerror(errno));
    staged.commit();
  }

  // The user's options come after these, and so override them.
  Names sbatch(const std::string& name, const char* log) const {
    Names words{"sbatch", "--parsable", "--job-name=" + name};
    const std::string folder = fs::absolute(folder_);
    // Slurm cannot name a log under such a folder.
    if (!contains(folder, '\\'))
      words.push_back("--output=" + replace_all(folder, "%", "%%") + "/" + log);
    return words;
  }

  Names array_job_command() const {
    Names words = sbatch(plan_.experiment.name, "%a.log");
    words.push_back(fmt::format("--array=0-{}", options_.shards - 1));
    if (takes_whole_nodes_) words.emplace_back("--exclusive");
    append(words, options_for_array(options_.sbatch_options));
    words.push_back(script_path("shard.sh"));
    return words;
  }

  Names merge_job_command(const std::string& array, bool is_small) const {
    const Names given = options_for_merge(options_.sbatch_options);
    Names words = is_small ? env_without_gpus_and_cores() : Names{};
    append(words, sbatch(plan_.experiment.name + "-merge", "merge.log"));
    append(words, is_small ? without_gpus_and_cores(given) : given);
    words.insert(words.end(), {"--dependency=afterany:" + array, script_path("merge.sh")});
    return words;
  }

  const Context& context_;
  const SubmitOptions& options_;
  Plan plan_;
  fs::path output_;
  fs::path folder_;
  bool takes_whole_nodes_;
};

}  // namespace

std::string submission_scripts(const Context& context, const SubmitOptions& options) {
  return Submitter(context, options).scripts();
}

void submit(const Context& context, const SubmitOptions& options,
            const std::function<void(const std::string&)>& queued) {
  Submitter(context, options).submit(queued);
}

}  // namespace assay::host
