// One supervised process's share of a search. It tries variants until the time is up, or until one
// fails in a way that may have harmed the process, and then the next process takes over.
#pragma once

#include "measure/tune/builders.hpp"
#include "measure/tune/journal.hpp"
#include "run/supervisor.hpp"

namespace puzzler::tune {

/// What the sessions of one search share.
struct Search {
  const Request& request;
  const Target& target;
  Journal& journal;
  Builders& builders;
  /// The expected answer, once a session has computed it.
  File& answer;
  double deadline;
  /// How many variants had been tried before this search.
  std::size_t resumed;
  std::function<void(const Attempt&)> on_attempt;
  /// It crashed in a process that others had used, so it gets a new one to itself.
  std::optional<Values> suspect{};

  void record(const Attempt& attempt) const;
  /// The most that a solve may take until there is a better guide, and that a build may.
  [[nodiscard]] double solve_limit_seconds() const;
  [[nodiscard]] double build_limit_seconds() const;
};

/// What a session posts.
struct Status {
  /// The variant to blame if the process ends now.
  std::optional<Values> in_hand{};
  /// Others have run in this process, and it has not run before.
  bool deserves_retrial = false;
  /// At the end of the search: the median time of each finalist.
  std::optional<std::map<Values, double>> finals{};
  Verify verified_by = Verify::none;
};

Status status_from(const std::string& post);

void run_session(const Search& search, const Post& post);

}  // namespace puzzler::tune
