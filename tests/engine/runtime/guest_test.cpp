// What a host can ask of the runtime, and what the runtime refuses.
#include <algorithm>
#include <cmath>
#include <thread>

#include "engine/gpu/objects.hpp"
#include "engine/runtime/stage_limits.hpp"
#include "shadergen/base/files.hpp"
#include "tests/engine/runtime/host.hpp"
#include "tests/support/device.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/modules.hpp"

namespace kiln::test {
namespace {

const gpu::Vulkan& vk() { return device().vk(); }

/// A host's own set: a bound uniform buffer that holds 7.0, and an array of buffers that is never written.
struct OwnSet {
  OwnSet() {
    std::ranges::copy(to_bytes<float>({7}), buffer.bytes.begin());
    gpu::write_buffer(vk(), set, bindings[0], {*buffer.handle, 0, VK_WHOLE_SIZE});
  }

  HostLayout described() const {
    return {.sets = {{*layout, bindings}}, .push_constants = {push}, .spare_set = 2};
  }

  std::vector<VkDescriptorSetLayoutBinding> bindings{
      {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
      {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 8, VK_SHADER_STAGE_ALL}};
  VkPushConstantRange push{VK_SHADER_STAGE_FRAGMENT_BIT, 0, 16};
  gpu::Buffer buffer =
      must(gpu::create_buffer(vk(), 16, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, gpu::Memory::upload));
  gpu::Owned<VkDescriptorSetLayout> layout = must(gpu::create_set_layout(vk(), bindings));
  gpu::Owned<VkPipelineLayout> pipeline_layout =
      must(gpu::create_pipeline_layout(vk(), {&*layout, 1}, {&push, 1}));
  gpu::Owned<VkDescriptorPool> pool;
  VkDescriptorSet set = must(gpu::allocate_set(vk(), *layout, bindings, pool));
};

constexpr const char* seven = "layout(binding = 0) uniform U { float seven; };";

TEST(Guest, TheHostsLayoutServesNumberEditsAndRefusesWhatDoesNotFit) {
  const OwnSet own;
  Host host(without_device_addresses);
  host.before_draw = [&](VkCommandBuffer cmd) {
    vk().CmdBindDescriptorSets(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, *own.pipeline_layout, 0, 1, &own.set, 0,
                               nullptr);
  };
  const Pipeline pipeline =
      host.load("a.frag", red_shader("seven * 2.0", seven), {.layout = own.described()});
  host.settle(pipeline);
  must(write_file(host.dir / "a.frag", red_shader("seven * 3.0", seven)));
  ASSERT_TRUE(host.shows(pipeline, 21));
  EXPECT_EQ(host.status(pipeline).road, Road::numbers);

  const std::pair<std::string, const char*> misfits[] = {
      {red_shader("x", "layout(set = 1, binding = 0) uniform U { float x; };"), "no such set"},
      {red_shader("x", "layout(binding = 5) uniform U { float x; };"), "no such binding"},
      {red_shader("x", "layout(binding = 0) readonly buffer U { float x; };"), "no storage_buffer"},
      {red_shader("t[8].x", "layout(binding = 1) readonly buffer T { float x; } t[9];"), "8 descriptors"},
      {red_shader("x", "layout(push_constant) uniform P { vec4 pad; float x; };"), "bytes 0 to 20"},
  };
  for (const auto& [text, cause] : misfits) {
    must(write_file(host.dir / "a.frag", text));
    EXPECT_TRUE(host.until(pipeline, [&, wanted = cause] {
      return contains(to_string(host.status(pipeline).diagnostics), wanted);
    }));
    EXPECT_EQ(host.complaint(pipeline).code, "layout-mismatch");
    EXPECT_EQ(host.red(pipeline), 21);
  }
}

TEST(Guest, BindlessArraysNeedTheHostsLayoutAndTheFeature) {
  const OwnSet own;
  Host host;
  host.dir.write("a.frag", red_shader("t[nonuniformEXT(int(gl_FragCoord.x))].x",
                                      "#extension GL_EXT_nonuniform_qualifier : require\nlayout(binding = 1) "
                                      "readonly buffer T { float x; } t[];"));
  const PipelineStatus& reflected = host.status(host.load("a.frag"));
  const PipelineStatus& hosted = host.status(host.load("a.frag", PipelineOptions{.layout = own.described()}));
  if (std::ranges::count(device_target().device->enabled, "runtimeDescriptorArray") != 0) {
    EXPECT_EQ(reflected.diagnostics.at(0).code, "layout-mismatch");
    EXPECT_EQ(hosted.revision, 1) << to_string(hosted.diagnostics);
  } else {
    EXPECT_TRUE(contains(to_string(hosted.diagnostics), "runtimeDescriptorArray"))
        << to_string(hosted.diagnostics);
  }
}

TEST(Guest, AReflectedLayoutStaysTheSameObjectWhileItsBindingsDo) {
  Host host;
  const Pipeline pipeline = host.load("a.frag", red_shader("1.0", seven));
  const PipelineStatus first = host.status(pipeline);
  ASSERT_EQ(first.set_layouts.size(), 1);
  VkDescriptorSetLayout set_layout = first.set_layouts[0];
  host.dir.write("a.frag", red_shader("gl_FragCoord.x", seven));
  ASSERT_TRUE(host.shows(pipeline, 0.5));
  EXPECT_EQ(host.status(pipeline).layout, first.layout);
  EXPECT_EQ(host.status(pipeline).set_layouts[0], set_layout);
}

TEST(Guest, WhatTheDriverMustNotSeeIsRefusedByName) {
  Host host([](RuntimeDesc& desc) { std::erase(desc.target->device->enabled, "shaderFloat64"); });
  const int before = driver_calls().pipelines_created;
  const std::pair<std::string, const char*> refused[] = {
      {red_shader("double(gl_FragCoord.x) * 3.0lf"), "shaderFloat64"},
      {red_shader("x", "layout(set = 40, binding = 0) uniform U { float x; };"), "41 descriptor sets"},
      {red_shader("x[0]", "layout(push_constant) uniform P { float x[4000]; };"), "bytes of push constants"},
      {red_shader("id", "layout(location = 2) flat in int id;"), "'int id' at location 2"},
      {"#version 450\n#pragma shader_stage(compute)\nvoid main() {}", "graphics pipeline: compute"},
  };
  for (const auto& [text, cause] : refused) {
    const Pipeline pipeline = host.load("a.frag", text);
    const std::string said = to_string(host.status(pipeline).diagnostics);
    EXPECT_TRUE(contains(said, cause) && contains(said, "a.frag")) << said;
    host.runtime.remove(pipeline);
  }
  EXPECT_EQ(driver_calls().pipelines_created, before);
}

TEST(Guest, SpecializingPastTheDevicesLimitsIsRefused) {
  // The limits hold for a host that does not say what it enabled, too.
  Host host([](RuntimeDesc& desc) { desc.target.reset(); });
  const std::filesystem::path file = host.dir.write("a.comp", R"(#version 450
    layout(local_size_x_id = 0, local_size_y_id = 1) in;
    layout(constant_id = 2) const int half_length = 1;
    shared vec4 tile[2 * half_length];
    shared float never_used[1 << 17];
    void main() { tile[gl_LocalInvocationIndex] = vec4(1); })");
  const auto verdict = [&](std::uint32_t x, std::uint32_t y, std::uint32_t half_length) {
    const Pipeline pipeline =
        host.runtime.compute(file, {.specialization = {{0, x}, {1, y}, {2, half_length}}});
    host.runtime.wait();
    return to_string(host.status(pipeline).diagnostics);
  };
  const VkPhysicalDeviceLimits& limits = vk().properties.limits;
  const std::uint32_t widest = limits.maxComputeWorkGroupSize[0];
  const std::uint32_t longest = limits.maxComputeSharedMemorySize / 32;
  const int before = driver_calls().pipelines_created;
  EXPECT_TRUE(contains(verdict(widest + 1, 1, 1), "along a workgroup's x"));
  EXPECT_TRUE(contains(verdict(widest, 64, 1), "invocations in a workgroup"));
  EXPECT_TRUE(contains(verdict(1, 1, longest + 1), "bytes of shared memory"));
  EXPECT_EQ(driver_calls().pipelines_created, before);
}

TEST(Guest, GeometryAndMeshShadersAreHeldToTheDevicesCounts) {
  gpu::Vulkan small = vk();
  small.properties.limits.maxGeometryShaderInvocations = 2;
  small.mesh = {.maxMeshWorkGroupInvocations = 4,
                .maxMeshWorkGroupSize = {4, 4, 4},
                .maxMeshOutputVertices = 8,
                .maxMeshOutputPrimitives = 8};
  const auto verdict = [&](const char* name, const std::string& layout) {
    const Shader shader = must(compile_text(name, "#version 450\n" + layout + "\nvoid main() {}"));
    const Result<void> checked = runtime::check_stage_limits(small, shader, {});
    return checked ? "" : checked.error().front().message;
  };
  const std::string mesh =
      "#extension GL_EXT_mesh_shader : require\nlayout(triangles, max_vertices = 8, max_primitives = ";
  EXPECT_EQ(verdict("a.mesh", mesh + "8) out;"), "");
  EXPECT_TRUE(contains(verdict("a.mesh", mesh + "9) out;"), "9 output primitives"));
  EXPECT_TRUE(contains(verdict("a.mesh", mesh + "8) out; layout(local_size_x = 3, local_size_y = 2) in;"),
                       "6 invocations"));
  EXPECT_TRUE(
      contains(verdict("a.geom", "layout(points, invocations = 3) in; layout(points, max_vertices = 1) out;"),
               "3 invocations"));
}

TEST(Guest, AttachmentsAreMaskedApartOnlyWithIndependentBlend) {
  for (const bool enabled : {true, false}) {
    Host host([&](RuntimeDesc& desc) {
      if (!enabled) std::erase(desc.target->device->enabled, "independentBlend");
    });
    std::atomic<VkColorComponentFlags> unwritten = 1;
    const auto look = [&](const GraphicsRequest& request) -> Result<VkPipeline> {
      unwritten = request.info.pColorBlendState->pAttachments[1].colorWriteMask;
      return VK_NULL_HANDLE;
    };
    (void)host.runtime.graphics({.stages = {host.dir.write("a.frag", red_shader("1.0"))},
                                 .colour_formats = {Host::format, Host::format},
                                 .create = look});
    host.runtime.wait();
    EXPECT_EQ(unwritten, enabled ? 0 : 0xF);
  }
}

TEST(Guest, DefinesAndSpecializationReachTheShaderAndItsReflection) {
  Host host([](RuntimeDesc& desc) { desc.defines = {{"A", "100.0"}, {"B", "-1.0"}}; });
  const Pipeline pipeline = host.load("a.frag", red_shader("on ? A + B + float(n) : 0.0", R"(
                                        layout(constant_id = 3) const int n = 1;
                                        layout(constant_id = 4) const bool on = false;
                                        layout(binding = 0) uniform sampler2D unused[n];)"),
                                      {.defines = {{"B", "20.0"}}, .specialization = {{3, 5}, {4, 1}}});
  EXPECT_EQ(host.red(pipeline), 125);
  EXPECT_EQ(host.status(pipeline).shaders.back().reflection.bindings.at(0).count, 5);
}

TEST(Guest, TheHostsGraphicsStateApplies) {
  Host host;
  const auto halve = [](GraphicsRequest request) -> Result<VkPipeline> {
    VkPipelineColorBlendStateCreateInfo blend = *request.info.pColorBlendState;
    const VkPipelineColorBlendAttachmentState state{
        .blendEnable = VK_TRUE, .srcColorBlendFactor = VK_BLEND_FACTOR_CONSTANT_COLOR, .colorWriteMask = 0xF};
    blend.pAttachments = &state;
    blend.blendConstants[0] = 0.5;
    request.info.pColorBlendState = &blend;
    ++driver_calls().objects;
    return gpu::create_pipeline(vk(), request.info, request.cache);
  };
  const Pipeline pipeline = host.runtime.graphics({.stages = {host.dir.write("a.frag", red_shader("8.0"))},
                                                   .colour_formats = {Host::format},
                                                   .create = halve});
  EXPECT_TRUE(host.shows(pipeline, 4));
}

TEST(Guest, WithNoDeviceItHandsShadersOverFromTheHostsFilesAndThreads) {
  std::string text = red_shader("1.0");
  std::vector<std::jthread> threads;
  std::atomic<int> wakes = 0;
  std::vector<std::vector<std::uint32_t>> handed;
  Runtime runtime({.watch_files = false,
                   .read_file = [&](const std::filesystem::path&) { return text; },
                   .run_job = [&](std::function<void()> job) { threads.emplace_back(std::move(job)); },
                   .wake = [&] { ++wakes; }});
  runtime.shaders({"pak/a.frag"},
                  [&](std::span<const Shader> shaders) { handed.push_back(shaders[0].words); });
  runtime.wait();
  text = red_shader("2.0");
  runtime.file_changed("pak/other.frag");
  runtime.file_changed("./pak/a.frag");
  runtime.wait();

  ASSERT_EQ(handed.size(), 2);
  EXPECT_NE(handed[0], handed[1]);
  EXPECT_TRUE(is_valid(handed[1], {.vulkan = {1, 1}}));
  EXPECT_EQ(threads.size(), 2);
  EXPECT_EQ(wakes, 2);

  const Pipeline pipeline = runtime.graphics({.stages = {"pak/a.frag"}});
  runtime.wait();
  EXPECT_EQ(runtime.status(pipeline).diagnostics.at(0).code, "no-device");
}

TEST(Guest, ARemovedPipelineOutlivesItsFramesAndThenItsHandleIsHarmless) {
  Host host;
  const int objects = driver_calls().objects;
  const Pipeline pipeline = host.load("a.frag", red_shader("1.0"));
  EXPECT_TRUE(host.draw(pipeline));
  host.runtime.remove(pipeline);
  host.runtime.remove(pipeline);
  EXPECT_EQ(host.red(pipeline), Host::nothing);
  EXPECT_TRUE(host.runtime.pipelines().empty());
  EXPECT_TRUE(host.status(pipeline).shaders.empty());
  host.settle(pipeline);
  EXPECT_EQ(driver_calls().objects, objects);
}

TEST(Guest, APipelineThatIsRemovedWithinAFrameIsNotBoundAgain) {
  Host host;
  const Pipeline pipeline = host.load("a.frag", red_shader("1.0"));
  host.before_draw = [&](VkCommandBuffer cmd) {
    EXPECT_TRUE(host.runtime.bind(cmd, pipeline));
    host.runtime.remove(pipeline);
    EXPECT_FALSE(host.runtime.bind(cmd, pipeline));
  };
  EXPECT_EQ(host.red(pipeline), 1);
}

TEST(Guest, ThePipelineCacheIsKeptUnlessItIsDamaged) {
  const TempDir dir;
  const auto notes_of_a_run = [&] {
    Host host([&](RuntimeDesc& desc) { desc.pipeline_cache = dir / "cache"; });
    EXPECT_EQ(host.red(host.load("a.frag", red_shader("1.0"))), 1);
    return host.log;
  };
  EXPECT_TRUE(notes_of_a_run().empty());
  std::string good = must(read_file(dir / "cache"));
  EXPECT_TRUE(notes_of_a_run().empty());

  // Past the checksum, byte 16 of the driver's header starts its cache UUID.
  std::string other_driver = good;
  other_driver.at(8 + 16) ^= 1;
  for (const std::string& bad :
       {other_driver, good.substr(0, good.size() - 1), std::string("x"), std::string()}) {
    dir.write("cache", bad);
    EXPECT_EQ(notes_of_a_run().at(0).code, "pipeline-cache-dropped");
    EXPECT_TRUE(notes_of_a_run().empty());
  }
}

TEST(Parameters, FollowTheirMembersThroughAChangeOfLayout) {
  Host host;
  const Pipeline pipeline = host.load(
      "a.frag",
      red_shader("gain + lights[1].at.y",
                 "struct L { vec2 at; }; layout(push_constant) uniform P { float gain; L lights[2]; };"));
  host.before_draw = [&](VkCommandBuffer cmd) {
    const PushConstants& block = *host.status(pipeline).shaders.back().reflection.push_constants;
    Bytes bytes(block.size);
    host.runtime.parameters(pipeline).apply(block.name, block.members, bytes);
    vk().CmdPushConstants(cmd, host.status(pipeline).layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, block.size,
                          bytes.data());
  };
  Parameters& parameters = host.runtime.parameters(pipeline);
  parameters.set("gain", {2});
  parameters.set("lights[1].at", {10, 30});
  parameters.set("lights[7].at", {1, 1});
  parameters.set("turn", {1, 2, 3, 4});
  parameters.set("Q.turn", {100, 200, 300, 400});
  EXPECT_EQ(host.red(pipeline), 32);

  host.dir.write("a.frag", red_shader("float(gain) + lights[1].at.y + turn[0][1]", R"(
    struct L { float first; vec3 at; };
    layout(push_constant) uniform Q { L lights[2]; layout(row_major) mat2 turn; int gain; };)"));
  EXPECT_TRUE(host.shows(pipeline, 232));
  parameters.reset("Q.turn");
  EXPECT_EQ(host.red(pipeline), 34);
}

TEST(Parameters, AreConvertedToEachScalarType) {
  struct Case {
    BaseType base;
    std::uint32_t bits;
    double given;
    std::uint64_t stored;
    double read_back;
  };
  const Case cases[] = {
      {BaseType::floating, 16, -1.5, 0xBE00, -1.5},   {BaseType::floating, 16, 0, 0, 0},
      {BaseType::floating, 16, 0x1p-24, 1, 0x1p-24},  {BaseType::floating, 16, 1e9, 0x7C00, INFINITY},
      {BaseType::floating, 64, 2, 1ULL << 62, 2},     {BaseType::signed_integer, 8, -500, 0x80, -128},
      {BaseType::signed_integer, 16, 2.6, 3, 3},      {BaseType::unsigned_integer, 32, -1, 0, 0},
      {BaseType::unsigned_integer, 8, 999, 255, 255},
  };
  for (const Case& one : cases) {
    const std::vector<Member> members{{.name = "x", .type = {.base = one.base, .bits = one.bits}}};
    Parameters parameters;
    parameters.set("x", {one.given});
    std::uint64_t stored = 0;
    parameters.apply("B", members, std::as_writable_bytes(std::span(&stored, 1)));
    EXPECT_EQ(stored, one.stored) << one.given;
    EXPECT_EQ(parameters.applied("B", members, "x"), Parameters::Value{one.read_back});
  }
}

}  // namespace
}  // namespace kiln::test
