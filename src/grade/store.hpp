// The output folder, which holds all that a marking run knows. Every file in it is replaced whole,
// so the run can stop at any moment, and several machines can share it.
#pragma once

#include <filesystem>

#include "base/file.hpp"
#include "base/json.hpp"

namespace puzzler::grade {

namespace fs = std::filesystem;

/// `name` as a file name or an HTML id: readable, safe, and different for different names.
std::string slug(const std::string& name);

/// Removes a folder, even if a submission has made parts of it read-only.
void remove_tree(const fs::path& folder);

/// Held until it is destroyed, or its process dies.
class Lock {
 public:
  /// Waits for its turn; or, given a `refusal`, throws that.
  explicit Lock(const fs::path& path, const std::string& refusal = {});

 private:
  File file_;
};

class Store {
 public:
  explicit Store(const fs::path& folder) : folder_(weakly_canonical(absolute(folder))) {}

  [[nodiscard]] const fs::path& folder() const { return folder_; }
  [[nodiscard]] fs::path plan() const { return folder_ / "grading.json"; }
  /// A submission's records: of its source, its build and each job. A slug has nothing but a hash
  /// after a dot, so no puzzle's record can take the name of the first two.
  [[nodiscard]] fs::path records(const std::string& name) const {
    return folder_ / "jobs" / slug(name);
  }
  [[nodiscard]] fs::path source_record(const std::string& name) const {
    return records(name) / "submission.source.json";
  }
  [[nodiscard]] fs::path build_record(const std::string& name) const {
    return records(name) / "submission.build.json";
  }
  [[nodiscard]] fs::path job_record(const std::string& name, const std::string& puzzle) const {
    return records(name) / (slug(puzzle) + ".json");
  }
  [[nodiscard]] fs::path baseline(const std::string& machine, const std::string& engine) const {
    return folder_ / "baselines" / (slug(machine + " " + engine) + ".json");
  }

  /// The secret, the answers and the submissions' files. Only the instructor may open it.
  [[nodiscard]] fs::path vault() const { return folder_ / "private"; }
  [[nodiscard]] fs::path snapshot(const std::string& name) const {
    return vault() / "sources" / slug(name);
  }
  /// What a submission may write to: work/ and cache/.
  [[nodiscard]] fs::path cell(const std::string& name) const {
    return vault() / "cells" / slug(name);
  }

  /// Makes the folder and its secret, unless it is one that an earlier run made.
  void create() const;

 private:
  fs::path folder_;
};

}  // namespace puzzler::grade
