// The names that Canvas and Moodle give to the files of a download.
#pragma once

#include "grade/intake/submission.hpp"

namespace puzzler::grade {

/// A file or folder at the top of a class.
struct Item {
  std::string name;
  bool is_folder;
};

/// Takes those of `items` that are named as in a download, and returns a submission for each
/// student. They have pieces, but no source yet.
std::vector<Submission> take_download(std::vector<Item>& items);

/// A note, if one of `items` keeps the rest from being taken for a download.
std::vector<std::string> doubts_about_download(const std::vector<Item>& items);

/// Canvas numbers a file that is handed in again, as kernel-1.cl. Gives those in `folder` their
/// names back, and says so.
std::vector<std::string> restore_canvas_names(const std::filesystem::path& folder);

}  // namespace puzzler::grade
