#include "engine/testing/report_buffers.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "engine/testing/checks.hpp"

namespace kiln::test_suite {

ReportBuffers::ReportBuffers(project::Description& scene, project::PassSpec& pass)
    : scene_(scene), pass_(pass) {
  // The buffers come last, since a dispatch takes its size from the first that it writes.
  for (const project::ShaderSpec& stage : pass.shaders) {
    if (!stage.built) continue;
    for (const Binding& binding : stage.built->reflection.bindings)
      next_ = std::max(next_, {binding.set, binding.binding + 1});
  }
}

Result<std::string> ReportBuffers::add(project::ShaderSpec& stage, const spirv::Module& module,
                                       std::uint32_t words, const Target& target) {
  Shader shader = *stage.built;
  KILN_TRY(shader.words, finish_for_device(module.words(), shader.reflection, target));
  std::string buffer = fmt::format("/watch/{}", scene_.buffers.size());
  shader.reflection.bindings.push_back(
      {.set = next_.first,
       .binding = next_.second++,
       .name = buffer,
       .type = DescriptorType::storage_buffer,
       .size = words * 4,
       .members = {{.name = buffer, .type = {"uint", BaseType::unsigned_integer}, .size = 4}},
       .writable = true});
  stage.built = std::make_shared<const Shader>(std::move(shader));
  scene_.buffers.push_back({buffer});
  pass_.links.push_back({buffer, {buffer}});
  return buffer;
}

Result<std::vector<std::uint32_t>> read_report(app::OfflineRun& run, const std::string& buffer,
                                               std::uint32_t words) {
  KILN_TRY(const scene::BufferCopy copy, run.offscreen().read(run.scene().resources().buffer(buffer)));
  std::vector<std::uint32_t> report(words);
  std::memcpy(report.data(), copy.contents.bytes.data(), std::span(report).size_bytes());
  return report;
}

}  // namespace kiln::test_suite
