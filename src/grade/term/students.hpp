// The students of a marking run, as other lists know them.
#pragma once

#include "grade/intake/source.hpp"
#include "grade/plan.hpp"

namespace puzzler::grade {

/// Someone who is also known by what the results call them.
inline Person known_as(Person person, const std::string& name) {
  if (person.name != name) person.aliases.push_back(name);
  return person;
}

/// The instructor may copy Moodle's numbers from the results, though no other list shares them.
inline std::vector<Person> as_in_results(std::vector<Person> people) {
  for (Person& person : people) {
    if (person.system == "moodle") person.aliases.push_back(person.id);
  }
  return people;
}

/// One for each of the plan's names.
inline std::vector<Person> people_of(const Plan& plan) {
  std::vector<Person> people;
  people.reserve(plan.names.size());
  for (const std::string& name : plan.names)
    people.push_back(known_as(load_source(plan.store, name).person, name));
  return people;
}

}  // namespace puzzler::grade
