// The buffers that a test adds to its scene, for instrumented shaders to report in.
#pragma once

#include "engine/app/offline_run.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::test_suite {

/// Those of one pass.
class ReportBuffers {
 public:
  ReportBuffers(project::Description& scene, project::PassSpec& pass);

  /// Where the next shader must be told to report.
  [[nodiscard]] std::uint32_t set() const { return next_.first; }
  [[nodiscard]] std::uint32_t next_binding() const { return next_.second; }

  /// Replaces the stage's code with the module, and returns the name of its new buffer.
  [[nodiscard]] Result<std::string> add(project::ShaderSpec& stage, const spirv::Module& module,
                                        std::uint32_t words, const Target& target);

 private:
  project::Description& scene_;
  project::PassSpec& pass_;
  std::pair<std::uint32_t, std::uint32_t> next_{};
};

[[nodiscard]] Result<std::vector<std::uint32_t>> read_report(app::OfflineRun& run, const std::string& buffer,
                                                             std::uint32_t words);

}  // namespace kiln::test_suite
