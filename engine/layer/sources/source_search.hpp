// Finds the files that stand for a module.
#pragma once

#include <atomic>

#include "engine/layer/sources/out_folder.hpp"

namespace kiln::layer {

class SourceSearch {
 public:
  SourceSearch(const Settings& settings, const std::atomic<bool>& /*stopping*/) : out_(settings.out_folder) {}

  [[nodiscard]] Diagnostics read_folders() { return {}; }
  [[nodiscard]] SearchResult find(const ModuleDesc& module) {
    Result<Candidate> file = out_.file_for(module, module.debug_name);
    if (!file) return {.refusal = file.error().front().message};
    return {.candidates = {std::move(*file)}};
  }

 private:
  OutFolder out_;
};

}  // namespace kiln::layer
