// Graphics pipeline libraries. Kiln reloads each stage's library apart, and the host links when either
// changes.
#include <map>

#include "tests/engine/hosts/host.hpp"

namespace kiln::hosts {
namespace {

class Libraries : public Pass {
 public:
  using Pass::Pass;

  ~Libraries() override {
    for (const auto& [last_frame, pipeline] : retired_) vkDestroyPipeline(gpu.device, pipeline, nullptr);
    vkDestroyPipeline(gpu.device, linked_, nullptr);
  }

  Pipeline vertex;

 private:
  Pipeline add(std::vector<ShaderSource> stages) override {
    layout_ = gpu.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                       {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO});
    vertex = add_library(stages[0], VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
                                        VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT);
    return add_library(stages[1], VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
                                      VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT);
  }

  Pipeline add_library(const ShaderSource& stage, VkGraphicsPipelineLibraryFlagsEXT parts) {
    const auto create = [this, parts](const PipelineRequest& request) {
      VkGraphicsPipelineCreateInfo info = graphics_info(request);
      const bool has_attachments =
          (parts & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT) != 0;
      const VkGraphicsPipelineLibraryCreateInfoEXT library{
          .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
          .pNext = has_attachments ? const_cast<void*>(info.pNext) : nullptr,
          .flags = parts};
      info.pNext = &library;
      info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
      return PipelineObject{gpu.make_pipeline(info, request.cache)};
    };
    // `prerecorded` keeps one object through number edits, so that they need no link.
    return runtime.custom({.stages = {stage},
                           .create = create,
                           .options = {.layout = HostLayout{.handle = layout_}, .prerecorded = true}});
  }

  void record(Frame& frame, Pipeline fragment) override {
    const CurrentPipeline first = runtime.current(vertex);
    const CurrentPipeline second = runtime.current(fragment);
    if (!first || !second) return;
    if (first.changed || second.changed) {
      retired_[frame.number - 1] = std::exchange(linked_, link({first->pipeline, second->pipeline}));
    }
    if (const auto unused = retired_.extract(frame.number - frames_in_flight))
      vkDestroyPipeline(gpu.device, unused.mapped(), nullptr);
    gpu.render(frame.cmd, [&] {
      vkCmdBindPipeline(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, linked_);
      vkCmdDraw(frame.cmd, 3, 1, 0, 0);
    });
  }

  [[nodiscard]] VkPipeline link(const std::array<VkPipeline, 2>& libraries) const {
    const VkPipelineLibraryCreateInfoKHR parts{.sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                               .libraryCount = count(libraries),
                                               .pLibraries = libraries.data()};
    const VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .pNext = &parts, .layout = layout_};
    return gpu.make_pipeline(info, VK_NULL_HANDLE);
  }

  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkPipeline linked_ = VK_NULL_HANDLE;
  /// By the last frame that drew with each.
  std::map<std::int64_t, VkPipeline> retired_;
};

VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT library_features{
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT,
    .graphicsPipelineLibrary = VK_TRUE};

Kind library_kind() {
  return {
      .name = "graphics",
      .stages = {vertex_stage, fragment_stage},
      .make = make_pass<Libraries>,
      .extensions = {VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME, VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME},
      .features = &library_features};
}

INSTANTIATE_TEST_SUITE_P(Libraries, EveryKind, testing::Values(library_kind()),
                         testing::PrintToStringParamName());

TEST(Libraries, AnEditRebuildsOnlyItsOwnLibrary) {
  Host host(library_kind());
  if (host.is_refused()) return;
  const int created = Gpu::driver_objects().created;
  host.save(1, "float x = 1.5; return x + x;");
  ASSERT_TRUE(host.shows(4.5));
  EXPECT_EQ(host.runtime().status(host.pass<Libraries>().vertex).revision, 1U);
  EXPECT_EQ(Gpu::driver_objects().created, created + 2) << "one library and one link";
}

}  // namespace
}  // namespace kiln::hosts
