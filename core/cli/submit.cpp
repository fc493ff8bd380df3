// Runs an experiment as a Slurm job array, with a job that merges its shards.
#include "cli/job.hpp"
#include "cli/one_case.hpp"
#include "cli/shell.hpp"
#include "common/system.hpp"
#include "schedule/earlier_shards.hpp"

#include <assay/support/staged_file.hpp>

#include <fmt/ranges.h>

namespace assay::host {
namespace {

namespace fs = std::filesystem;

// So that the runner takes it for neither a flag nor a command.
std::string as_path_word(const std::string& path) {
  return path.starts_with('-') || is_identifier(path) ? "./" + path : path;
}

// In one pass, since a value may itself hold a placeholder's name.
std::string fill_in_script(const char* name, const std::map<std::string, std::string>& values) {
  const Names parts = split(read_bytes(own_prefix() / "share/assay/slurm" / name), '@');
  std::string script;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const bool is_placeholder = part % 2 == 1 && values.contains(parts[part]);
    if (part % 2 == 1 && !is_placeholder) fail("the template {} has a stray @", name);
    script += is_placeholder ? values.at(parts[part]) : parts[part];
  }
  return script;
}

class Submission {
 public:
  Submission(const SubmitOptions& options, std::string name, fs::path output)
      : options_(options),
        name_(std::move(name)),
        output_(std::move(output)),
        folder_(shard_folder(output_)) {}

  void print_only() const {
    print(fmt::format("# {}\n{}\n# {}\n{}", shell_command(array_job_command()), script("shard.sh"),
                      shell_command(merge_job_command("ARRAY")), script("merge.sh")));
  }

  void submit() const {
    if (run_shell("command -v sbatch").status != 0) {
      fail("sbatch is not on PATH. Without Slurm, run each --shard I/N, and then `runner merge`");
    }
    const bool is_new = fs::create_directories(folder_);
    write_script("shard.sh");
    write_script("merge.sh");
    const std::string array = submit_array();
    if (array.empty()) {
      if (is_new) fs::remove_all(folder_);
      fail("sbatch did not take the job array; nothing was submitted");
    }
    print_line(fmt::format("Submitted {} shards as job {}; their files and logs go to {}",
                           options_.shards, array, folder_.string()));
    std::fflush(stdout);
    const std::string merge = job_id(merge_job_command(array));
    if (merge.empty()) {
      fail("the job that merges them failed or was refused; when they have ended, run: {}",
           shell_command({"sh", script_path("merge.sh")}));
    }
    print_line(fmt::format("Job {} merges them into {}", merge, output_.string()));
  }

 private:
  // Tasks must not find the shards that --force replaces, and a refusal must not lose them.
  std::string submit_array() const {
    if (!options_.destination.force) return job_id(array_job_command());
    const fs::path aside = folder_ / "replaced";
    move_shards(folder_, aside);
    std::string id = job_id(array_job_command());
    if (id.empty()) move_shards(aside, folder_);
    fs::remove_all(aside);
    return id;
  }

  Names run_words() const {
    Names words = flags_that_choose_cases(options_);
    words.insert(words.begin(), {own_executable(), as_path_word(options_.file)});
    if (options_.devices != std::vector{0}) {
      words.push_back(fmt::format("--device={}", fmt::join(options_.devices, ",")));
    }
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
    Names merge{own_executable(), "merge", "-o", as_path_word(output_)};
    if (options_.destination.force) merge.emplace_back("--force");
    return fill_in_script(name, {{"FOLDER", shell_quoted(fs::current_path())},
                                 {"PLUGIN_PATH", shell_quoted(environment("ASSAY_PLUGIN_PATH"))},
                                 {"RUN", shell_command(run_words())},
                                 {"MERGE", shell_command(merge)},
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
    Names words = sbatch(name_, "%a.log");
    words.push_back(fmt::format("--array=0-{}", options_.shards - 1));
    for (const std::string& word : options_.sbatch_options) {
      if (word != "--wait" && word != "-W") words.push_back(word);  // The merge is waited for.
    }
    words.push_back(script_path("shard.sh"));
    return words;
  }

  Names merge_job_command(const std::string& array) const {
    Names words = sbatch(name_ + "-merge", "merge.log");
    const Names& given = options_.sbatch_options;
    for (auto word = given.begin(); word != given.end(); ++word) {
      const bool takes_next = *word == "--array" || *word == "-a";
      if (takes_next && word + 1 != given.end()) ++word;
      if (!takes_next && !word->starts_with("--array=") && !word->starts_with("-a"))
        words.push_back(*word);
    }
    words.insert(words.end(), {"--dependency=afterany:" + array, script_path("merge.sh")});
    return words;
  }

  // Empty on failure; sbatch itself has then said why.
  static std::string job_id(const Names& command) {
    const ShellResult result = run_shell(shell_command(command));
    const std::string id = split(result.last_line, ';')[0];  // The cluster's name may follow.
    const bool is_id = id.find_first_not_of("0123456789") == std::string::npos;
    return result.status == 0 && is_id ? id : "";
  }

  const SubmitOptions& options_;
  std::string name_;
  fs::path output_;
  fs::path folder_;
};

}  // namespace

int submit_command(const SubmitOptions& options) {
  Job job = prepare_job(options);
  job.attributes["shards"] = options.shards;
  Destination merged = options.destination;
  merged.stem = job.experiment.name;
  if (merged.path.empty()) merged.path = default_merged_path(merged, job.attributes, job.inputs);
  check_earlier_shards(merged, options.file, job.attributes, job.inputs);
  const Submission submission(options, job.experiment.name, merged.path);
  options.dry_run ? submission.print_only() : submission.submit();
  return 0;
}

}  // namespace assay::host
