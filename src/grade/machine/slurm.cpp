#include "grade/machine/slurm.hpp"

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>

#include "base/text.hpp"
#include "grade/examiner.hpp"
#include "host/installation.hpp"
#include "puzzler/log.hpp"
#include "run/supervisor.hpp"

namespace puzzler::grade {
namespace {

constexpr double command_seconds = 120;
constexpr std::size_t max_tasks = 1000;  // Slurm's default MaxArraySize allows no more.
/// Enough for a job to be lost twice and then set aside, and one to spare.
constexpr int max_idle_rounds = 4;

fs::path folder_of(const Store& store) { return store.vault() / "slurm"; }
fs::path array_record(const Store& store) { return folder_of(store) / "array.json"; }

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
      count += exists(plan.store.job_record(name, rules.name)) ? 1 : 0;
  }
  return count;
}

/// Asks for all of the user's jobs, since squeue fails if asked for one that it has forgotten.
std::size_t tasks_left(const std::string& array) {
  const std::string jobs = output_of(
      {{"squeue", "--me", "--all", "--array", "--noheader", "--format=%F"}}, command_seconds);
  const std::vector<std::string_view> lines = split(jobs, '\n');
  return std::count(lines.begin(), lines.end(), array);
}

void await(const Store& store, const std::string& array) {
  const Supervised run = supervise(
      [&](const Post& /*post*/) {
        double pause = 0.2;
        for (std::size_t told = 0, left = tasks_left(array); left > 0; left = tasks_left(array)) {
          if (std::exchange(told, left) != left)
            log_line(LogLevel::info, "Slurm job {} has {} of its tasks left", array, left);
          std::this_thread::sleep_for(std::chrono::duration<double>(pause));
          pause = std::min(pause * 1.05, 10.0);
        }
      },
      std::nullopt);
  if (run.interrupt != 0) output_of({{"scancel", array}}, command_seconds);
  if (run.failure) throw Error(*run.failure);
  remove(array_record(store));
}

std::string submit(const Plan& plan, std::vector<std::size_t> tasks,
                   const std::set<std::string>& bad_nodes) {
  tasks.resize(std::min(tasks.size(), max_tasks));
  Words positions;
  for (const std::size_t position : tasks) positions.push_back(std::to_string(position));
  const std::string script = fmt::format(
      "#!/bin/bash\npositions=({})\nexec {} grade-task {} "
      "\"${{positions[SLURM_ARRAY_TASK_ID]}}\"\n",
      join(positions, " "), shell_word((prefix_folder() / "bin/puzzler").string()),
      shell_word(plan.store.folder().string()));

  Words words{"sbatch",       "--parsable",         "--job-name=puzzler-grade",
              "--no-requeue", "--output=%A_%a.log", fmt::format("--array=0-{}", tasks.size() - 1)};
  if (output_of({{"sinfo", "--all", "--noheader", "--format=%G"}}, command_seconds).find("gpu") !=
      std::string::npos) {
    words.emplace_back("--gres=gpu:1");
  } else {
    log_line(LogLevel::info, "this cluster lists no GPUs, so the tasks ask for none");
  }
  if (!plan.threads.empty()) words.push_back("--cpus-per-task=" + plan.threads);
  if (!bad_nodes.empty())
    words.push_back("--exclude=" + join({bad_nodes.begin(), bad_nodes.end()}, ","));
  words.insert(words.end(), plan.config.sbatch.begin(), plan.config.sbatch.end());
  const std::string reply =
      output_of({.words = words, .folder = folder_of(plan.store)}, command_seconds, script);
  const std::string array(split(reply, ';').front());
  save_record(array_record(plan.store), {{"array", array}});
  return array;
}

/// Those on which a task found the device dead, unless that would leave none.
std::set<std::string> nodes_to_avoid(const Store& store) {
  std::set<std::string> bad;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_of(store))) {
    if (entry.path().extension() == ".fault") bad.insert(entry.path().stem());
  }
  const std::string listing =
      output_of({{"sinfo", "--Node", "--noheader", "--format=%N"}}, command_seconds);
  for (const std::string_view node : split(trim(listing), '\n')) {
    if (!bad.contains(std::string(node))) return bad;
  }
  return {};
}

}  // namespace

void await_earlier_array(const Store& store) {
  if (const Json record = load_record(array_record(store)); !record.is_null())
    await(store, record["array"]);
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
  for (int idle_rounds = 0; !ungraded(plan).empty();) {
    if (idle_rounds == max_idle_rounds) {
      fail(ErrorKind::device,
           "{} submissions are still ungraded after {} more tries; the tasks' logs are in {}",
           ungraded(plan).size(), idle_rounds, quote(folder_of(store).string()));
    }
    const std::size_t before = count_records(plan);
    await(store, submit(plan, ungraded(plan), nodes_to_avoid(store)));
    idle_rounds = count_records(plan) > before ? 0 : idle_rounds + 1;
  }
}

}  // namespace puzzler::grade
