#include "grade/machine/slurm.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>

#include "base/text.hpp"
#include "grade/examiner.hpp"
#include "grade/records.hpp"
#include "host/installation.hpp"
#include "host/machine.hpp"
#include "puzzler/log.hpp"
#include "run/supervisor.hpp"

namespace puzzler::grade {
namespace {

constexpr double command_seconds = 120;
constexpr std::size_t max_tasks = 1000;
constexpr const char* one_gpu = "--gres=gpu:1";
/// Enough for a job to be lost twice and then set aside, and one to spare.
constexpr int max_idle_rounds = 4;

fs::path folder_of(const Store& store) { return store.vault() / "slurm"; }
fs::path array_record(const Store& store) { return folder_of(store) / "array.json"; }

struct Array {
  std::string id{};
  std::string cluster{};  ///< "" for the local one.

  void fields(RecordFields& field) {
    field("array", id);
    field.added("cluster", cluster);
  }
};

/// Runs a command of Slurm's about `clusters`, without the variables by which a user changes what
/// it lists or when it returns.
std::string slurm(Words words, const std::string& clusters, const std::string& folder = {},
                  std::string_view input = {}) {
  Words environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (!variable.starts_with("SQUEUE_") && !variable.starts_with("SINFO_") &&
        !variable.starts_with("SCANCEL_") && !variable.starts_with("SBATCH_WAIT="))
      environment.emplace_back(variable);
  }
  if (!clusters.empty()) words.insert(words.begin() + 1, "--clusters=" + clusters);
  return output_of({words, environment, folder}, command_seconds, input);
}

/// The value that the config's sbatch words give an option, or else its variable's.
std::string sbatch_option(const Plan& plan, const Words& spellings, const char* variable_name) {
  const Words& words = plan.config.sbatch;
  std::string value = variable(variable_name);
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (const std::string& spelling : spellings) {
      const std::string joined = spelling.starts_with("--") ? spelling + "=" : spelling;
      if (words[i] == spelling && i + 1 < words.size()) {
        value = words[i + 1];
      } else if (words[i].starts_with(joined)) {
        value = words[i].substr(joined.size());
      }
    }
  }
  return value;
}

std::string clusters_of(const Plan& plan) {
  return sbatch_option(plan, {"--clusters", "--cluster", "-M"}, "SBATCH_CLUSTERS");
}

/// Positions in the plan.
std::vector<std::size_t> ungraded(const Plan& plan) {
  std::vector<std::size_t> left;
  for (std::size_t i = 0; i < plan.names.size(); ++i) {
    if (!is_graded(plan, plan.names[i])) left.push_back(i);
  }
  return left;
}

std::size_t count_records(const Plan& plan) {
  std::size_t count = 0;
  for (const std::string& name : plan.names) {
    for (const PuzzleRules& rules : plan.config.puzzles)
      count += exists(plan.store.job_record(name, rules.part)) ? 1 : 0;
  }
  return count;
}

/// Asks for all of the user's jobs, since squeue fails if asked for one that it has forgotten.
std::size_t tasks_left(const Array& array) {
  const std::string jobs =
      slurm({"squeue", "--me", "--all", "--array", "--noheader", "--format=%F"}, array.cluster);
  const std::vector<std::string_view> lines = split(jobs, '\n');
  return std::count(lines.begin(), lines.end(), array.id);
}

void await(const Store& store, const Array& array) {
  const Supervised run = supervise(
      [&](const Post& /*post*/) {
        double pause = 0.2;
        for (std::size_t told = 0, left = tasks_left(array); left > 0; left = tasks_left(array)) {
          if (std::exchange(told, left) != left)
            log_line(LogLevel::info, "Slurm job {} has {} of its tasks left", array.id, left);
          std::this_thread::sleep_for(std::chrono::duration<double>(pause));
          pause = std::min(pause * 1.05, 10.0);
        }
      },
      std::nullopt);
  if (run.interrupt != 0) slurm({"scancel", array.id}, array.cluster);
  if (run.failure) throw Error(*run.failure);
  remove(array_record(store));
}

/// Whether the tasks must ask for a GPU: the device may be one, the config asks for none itself,
/// and a partition that they may go to has some.
bool asks_for_gpu(const Plan& plan) {
  if (lower_case(trim(plan.device_choice)) == "cpu") return false;
  if (!sbatch_option(plan, {"--gpus", "--gpus-per-node", "--gpus-per-task", "-G"}, "SBATCH_GPUS")
           .empty() ||
      sbatch_option(plan, {"--gres"}, "SBATCH_GRES").find("gpu") != std::string::npos)
    return false;
  Words listing{"sinfo", "--all", "--noheader", "--format=%G"};
  const std::string partition = sbatch_option(plan, {"--partition", "-p"}, "SBATCH_PARTITION");
  if (!partition.empty()) listing.push_back("--partition=" + partition);
  const std::string resources = slurm(listing, clusters_of(plan));
  for (const std::string_view line : split(resources, '\n')) {
    if (!line.starts_with("CLUSTER:") && line.find("gpu") != std::string::npos) return true;
  }
  log_line(LogLevel::info, "Slurm lists no GPUs there, so the tasks ask for none");
  return false;
}

/// By the cluster's settings. 1 if it allows no arrays.
std::size_t largest_array(const Plan& plan) {
  const std::string clusters = clusters_of(plan);
  // scontrol takes only one.
  const bool are_several = clusters == "all" || clusters.find(',') != std::string::npos;
  const std::string settings = are_several ? "" : slurm({"scontrol", "show", "config"}, clusters);
  std::size_t largest = max_tasks;
  for (const char* name : {"MaxArraySize", "max_array_tasks"}) {
    const std::size_t equals = settings.find('=', settings.find(name));
    if (equals != std::string::npos)
      largest = std::min<std::size_t>(largest, std::strtoul(&settings[equals + 1], nullptr, 10));
  }
  return std::max<std::size_t>(largest, 1);
}

Array submit(const Plan& plan, std::span<const std::size_t> tasks, Words options) {
  Words positions;
  for (const std::size_t position : tasks) positions.push_back(std::to_string(position));
  const std::string script = fmt::format(
      "#!/bin/bash\npositions=({})\nexec {} grade-task {} \"${{positions[{}]}}\"\n",
      join(positions, " "), shell_word((prefix_folder() / "bin/puzzler").string()),
      shell_word(plan.store.folder().string()), tasks.size() > 1 ? "SLURM_ARRAY_TASK_ID" : "0");
  options.insert(options.begin(),
                 {"sbatch", "--parsable", "--job-name=puzzler-grade", "--no-requeue",
                  tasks.size() > 1 ? "--output=%A_%a.log" : "--output=%j.log"});
  if (tasks.size() > 1) options.push_back(fmt::format("--array=0-{}", tasks.size() - 1));
  options.insert(options.end(), plan.config.sbatch.begin(), plan.config.sbatch.end());
  const std::string reply = slurm(options, "", folder_of(plan.store), script);
  const std::vector<std::string_view> parts = split(split(trim(reply), '\n').back(), ';');
  // sbatch may name the local cluster too, which others can be asked about only with a database.
  const bool is_elsewhere =
      parts.size() > 1 && !(clusters_of(plan) + variable("SLURM_CLUSTERS")).empty();
  Array array{std::string(parts.front()), std::string(is_elsewhere ? parts[1] : "")};
  save(array_record(plan.store), array);
  return array;
}

/// A limit on one user's jobs shows only as a refusal, after which half as many are tried.
Array submit_most(const Plan& plan, const Words& options, std::size_t& largest) {
  const std::vector<std::size_t> tasks = ungraded(plan);
  for (;;) {
    const std::size_t count = std::min(tasks.size(), largest);
    try {
      return submit(plan, std::span(tasks).first(count), options);
    } catch (const Error& error) {
      const std::string reason = lower_case(error.what());
      const auto mentions = [&](const char* word) {
        return reason.find(word) != std::string::npos;
      };
      if (mentions("node configuration") &&
          std::count(options.begin(), options.end(), one_gpu) > 0) {
        fail(
            error.kind(),
            "{}\nEach task asks for a GPU. Add a --partition that has some under \"sbatch\" in the "
            "config, or give --device cpu.",
            error.what());
      }
      if (count == 1 || !(mentions("limit") || mentions("array"))) throw;
      largest = count / 2;
    }
  }
}

/// Those on which a task found the device dead, unless that would leave none.
Words nodes_to_avoid(const Plan& plan) {
  std::set<std::string> bad;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_of(plan.store))) {
    if (entry.path().extension() == ".fault") bad.insert(entry.path().stem());
  }
  const std::string listing =
      slurm({"sinfo", "--Node", "--noheader", "--format=%N"}, clusters_of(plan));
  for (const std::string_view node : split(trim(listing), '\n')) {
    if (!node.starts_with("CLUSTER:") && !bad.contains(std::string(node)))
      return {bad.begin(), bad.end()};
  }
  return {};
}

}  // namespace

void await_earlier_array(const Store& store) {
  if (const std::optional<Array> array = load<Array>(array_record(store))) await(store, *array);
}

void note_dead_node(const Store& store, const std::string& node, const std::string& reason) {
  replace_file(folder_of(store) / (node + ".fault"), reason + "\n");
}

void grade_on_slurm(const Plan& plan) {
  const Store& store = plan.store;
  create_directories(folder_of(store));
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_of(store))) {
    if (entry.path().extension() == ".fault") remove(entry);
  }
  if (ungraded(plan).empty()) return;
  Words resources;
  if (asks_for_gpu(plan)) resources.emplace_back(one_gpu);
  if (!plan.threads.empty()) resources.push_back("--cpus-per-task=" + plan.threads);
  std::size_t largest = largest_array(plan);
  for (int idle_rounds = 0; !ungraded(plan).empty();) {
    if (idle_rounds == max_idle_rounds) {
      fail(ErrorKind::device,
           "{} submissions are still ungraded after {} more tries; the tasks' logs are in {}",
           ungraded(plan).size(), idle_rounds, quote(folder_of(store).string()));
    }
    const std::size_t before = count_records(plan);
    Words options = resources;
    if (const Words bad = nodes_to_avoid(plan); !bad.empty())
      options.push_back("--exclude=" + join(bad, ","));
    await(store, submit_most(plan, options, largest));
    idle_rounds = count_records(plan) > before ? 0 : idle_rounds + 1;
  }
}

}  // namespace puzzler::grade
