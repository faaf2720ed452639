// Looking at a plugin before it is loaded, since loading runs its code.
#pragma once

#include <string>

namespace puzzler {

/// Throws ErrorKind::usage unless `path` is a plugin that was compiled for this puzzler.
void require_plugin_file(const std::string& path);

}  // namespace puzzler
