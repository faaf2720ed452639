// The least time in which our method could solve a generated input: the work that it cannot avoid,
// at the machine's best rates.
#pragma once

#include <string>
#include <vector>

#include "model/document.hpp"
#include "run/rates.hpp"

namespace puzzler::bench {

/// A floor is a sum of these.
struct Term {
  std::string working;  ///< "n² bytes over the bus"
  double count;
  double Rates::*cost;
};

std::vector<Term> floor_terms(const Document& input, const Document& answer);

}  // namespace puzzler::bench
