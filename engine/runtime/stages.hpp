// From a config's sources to shaders that belong together.
#pragma once

#include <vector>

#include "engine/runtime/environment.hpp"
#include "engine/runtime/pipeline_config.hpp"

namespace kiln::runtime {

/// Compiles each stage, adds the full-screen vertex shader if one is due, and checks that the stages make a
/// pipeline that the host accepts. It appends its steps.
[[nodiscard]] Result<std::vector<Shader>> compile_stages(const Environment& environment,
                                                         const PipelineConfig& config,
                                                         const FileReader& read_file,
                                                         std::vector<StepTime>& steps);

/// The file to blame for what is wrong with the pipeline as a whole.
[[nodiscard]] std::string main_file(const PipelineConfig& config);

}  // namespace kiln::runtime
