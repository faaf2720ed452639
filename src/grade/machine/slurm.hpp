// Sending submissions out as the tasks of an sbatch array. They share the output folder, so there
// is nothing to copy back.
#pragma once

#include "grade/plan.hpp"

namespace puzzler::grade {

/// Waits for any array that an earlier run left behind.
void await_earlier_array(const Store& store);

/// For a task to call, so that the next round avoids its node.
void note_dead_node(const Store& store, const std::string& node, const std::string& reason);

/// Returns when every submission is graded. Throws if some still are not after several rounds.
void grade_on_slurm(const Plan& plan);

}  // namespace puzzler::grade
