// A bindless table that the host replaces with a larger one, and so with another layout, while it draws.
#include <list>

#include "tests/engine/hosts/host.hpp"
#include "tests/support/results.hpp"

namespace kiln::hosts {
namespace {

constexpr StageText bindless_stage{"comp", R"(
#extension GL_EXT_nonuniform_qualifier : require
#include "term.glsl"
layout(binding = 0) buffer Result { float sum; } table[];
layout(push_constant) uniform Indices { uint result; };
void main() { table[result].sum = term(); })"};

class Bindless : public Pass {
 public:
  /// Only its last descriptor is written, so a pipeline that drew with another table's index would be lost.
  struct Table {
    HostLayout layout;
    VkDescriptorSet set = VK_NULL_HANDLE;
    std::uint32_t result = 0;
  };

  using Pass::Pass;

  ~Bindless() override {
    while (!tables.empty()) destroy_oldest_table();
  }

  const HostLayout& add_table(std::uint32_t length, VkShaderStageFlags stages = VK_SHADER_STAGE_ALL) {
    const VkDescriptorSetLayoutBinding buffers{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, length, stages};
    const VkDescriptorBindingFlags sparse = VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT;
    const VkDescriptorSetLayoutBindingFlagsCreateInfo flags{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
        .bindingCount = 1,
        .pBindingFlags = &sparse};
    const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .pNext = &flags,
                                               .bindingCount = 1,
                                               .pBindings = &buffers};
    VkDescriptorSetLayout layout = VK_NULL_HANDLE;
    check(vkCreateDescriptorSetLayout(gpu.device, &info, nullptr, &layout));
    const VkPushConstantRange index{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(std::uint32_t)};
    tables.push_back(
        {{.sets = {{layout, {buffers}}}, .push_constants = {index}}, gpu.make_set(layout), length - 1});
    gpu.write_result(tables.back().set, tables.back().result);
    return tables.back().layout;
  }

  void destroy_oldest_table() {
    vkDestroyDescriptorSetLayout(gpu.device, tables.front().layout.sets[0].layout, nullptr);
    tables.pop_front();
  }

  /// The pipeline's status says which of them it was built for.
  [[nodiscard]] const Table& table_of(Pipeline pipeline) const {
    for (const Table& table : tables) {
      if (table.layout.sets[0].layout == runtime.status(pipeline).set_layouts[0]) return table;
    }
    throw std::runtime_error("the pipeline has a layout that is gone");
  }

  std::list<Table> tables;

 private:
  Pipeline add(std::vector<ShaderSource> stages) override {
    return runtime.compute(stages[0], {.layout = add_table(4)});
  }

  void record(Frame& frame, Pipeline pipeline) override {
    if (!runtime.bind(frame.cmd, pipeline)) return;
    const Table& table = table_of(pipeline);
    VkPipelineLayout layout = runtime.status(pipeline).layout;
    vkCmdBindDescriptorSets(frame.cmd, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &table.set, 0, nullptr);
    vkCmdPushConstants(frame.cmd, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof table.result, &table.result);
    vkCmdDispatch(frame.cmd, 1, 1, 1);
  }
};

VkPhysicalDeviceDescriptorIndexingFeatures indexing_features{
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_FEATURES,
    .descriptorBindingPartiallyBound = VK_TRUE,
    .runtimeDescriptorArray = VK_TRUE};

Kind bindless_kind() {
  return {.name = "compute",
          .stages = {bindless_stage},
          .make = make_pass<Bindless>,
          .extensions = {VK_EXT_DESCRIPTOR_INDEXING_EXTENSION_NAME},
          .features = &indexing_features,
          .missing = "runtimeDescriptorArray"};
}

INSTANTIATE_TEST_SUITE_P(Bindless, EveryKind, testing::Values(bindless_kind()),
                         testing::PrintToStringParamName());

TEST(Bindless, EditsGoOnAfterTheLayoutIsReplacedAndDestroyed) {
  Host host(bindless_kind());
  if (host.is_refused()) return;
  auto& pass = host.pass<Bindless>();
  host.runtime().set_layout({&host.pipeline, 1}, pass.add_table(16));
  ASSERT_TRUE(host.shows(1.5));
  EXPECT_EQ(pass.table_of(host.pipeline).result, 15U);
  host.runtime().wait();
  pass.destroy_oldest_table();
  host.settle();

  const int created = Gpu::driver_objects().created;
  host.save(0, "float x = 2.5; return x;");
  EXPECT_TRUE(host.shows(2.5));
  EXPECT_EQ(Gpu::driver_objects().created, created);
  host.save(0, "float x = 2.5; return x + x;");
  EXPECT_TRUE(host.shows(5));
}

TEST(Bindless, ALayoutThatDoesNotFitLeavesTheOldOneDrawing) {
  Host host(bindless_kind());
  if (host.is_refused()) return;
  auto& pass = host.pass<Bindless>();
  host.runtime().set_layout({&host.pipeline, 1}, pass.add_table(16, VK_SHADER_STAGE_VERTEX_BIT));
  ASSERT_TRUE(host.shows(1.5));
  EXPECT_EQ(host.log.at(0).code, "layout-mismatch");
  EXPECT_EQ(pass.table_of(host.pipeline).result, 3U);
}

TEST(Bindless, TheLastGoodSaveMovesToTheNewLayoutWhileASaveIsBroken) {
  Host host(bindless_kind());
  if (host.is_refused()) return;
  auto& pass = host.pass<Bindless>();
  host.save(0, "return misspelt;");
  host.runtime().set_layout({&host.pipeline, 1}, pass.add_table(16));
  ASSERT_TRUE(host.shows(1.5));
  EXPECT_EQ(pass.table_of(host.pipeline).result, 15U);
  EXPECT_TRUE(test::contains(to_string(host.runtime().status(host.pipeline).diagnostics), "misspelt"));
  host.runtime().wait();
  pass.destroy_oldest_table();
  host.save(0, "float x = 1.5; return x + x;");
  EXPECT_TRUE(host.shows(3));
}

}  // namespace
}  // namespace kiln::hosts
