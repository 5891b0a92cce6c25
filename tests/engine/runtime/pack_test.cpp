// The runtime's calls, served from a pack.
#include "shadergen/bake/bake.hpp"
#include "tests/engine/runtime/host.hpp"

namespace kiln::test {
namespace {

/// Leaves no source behind.
Pack baked_pack(Target target) {
  const TempDir dir;
  const project::BakeSource red{
      .record = {.name = "red.frag",
                 .file = "red.frag",
                 .axes = {must(project::make_axis("RED", {"2", "3"}, false))}},
      .file = dir.write("red.frag", red_shader("RED * uv.x * GAIN",
                                               "layout(location = 0) in vec2 uv;"
                                               "layout(constant_id = 0) const int GAIN = 1;"))};
  const project::BakeSource cover{.record = {.name = "cover.vert", .file = "cover.vert"},
                                  .file = dir.write("cover.vert", R"(#version 450
layout(location = 0) out vec2 uv;
void main() { uv = vec2(1); gl_Position = vec4(gl_VertexIndex / 2 * 4 - 1, gl_VertexIndex % 2 * 4 - 1, 0, 1); })")};
  must(bake::write_pack(bake::bake({red, cover}, {.code = {std::move(target), true}}).contents.value(),
                        dir / "a.kpack"));
  return must(Pack::open(dir / "a.kpack"));
}

TEST(PackedRuntime, DrawsTheVariantThatTheDefinesChoose) {
  Host host([](RuntimeDesc& desc) {
    desc.pack = baked_pack({});
    desc.pack_root = "game/shaders";
  });
  const auto load = [&](std::vector<ShaderSource> stages, PipelineOptions options) {
    return host.runtime.graphics(
        {.stages = std::move(stages), .colour_formats = {Host::format}, .options = std::move(options)});
  };
  EXPECT_TRUE(host.shows(load({"game/shaders/red.frag"}, {}), 1));
  EXPECT_TRUE(host.shows(
      load({"cover.vert", "red.frag"}, {.defines = {{"RED", "3"}}, .specialization = {{0, 5}}}), 15));
  EXPECT_EQ(host.complaint(load({"red.frag"}, {.defines = {{"BLUE", "1"}}})).code, "pack-no-variant");
}

TEST(PackedRuntime, ReplacesLocalSizeIdWhereMaintenance4IsNotEnabled) {
  const TempDir dir;
  const project::BakeSource source{
      .record = {.name = "a.comp", .file = "a.comp"},
      .file = dir.write("a.comp", "#version 450\nlayout(local_size_x_id = 0) in;\nvoid main() {}")};
  const Target with_feature{.device = DeviceSupport{.enabled = {"maintenance4"}}};
  must(bake::write_pack(bake::bake({source}, {.code = {with_feature}}).contents.value(), dir / "a.kpack"));
  const Pack pack = must(Pack::open(dir / "a.kpack"));
  ASSERT_NE(must(disassemble(must(pack.find("a.comp")).words)).find("LocalSizeId"), std::string::npos);

  std::string loaded;
  Host host([&](RuntimeDesc& desc) {
    desc.pack = pack;
    desc.target = Target();
  });
  const auto note = [&](std::span<const Shader> shaders) {
    loaded = must(disassemble(shaders[0].words));
    return Result<void>();
  };
  (void)host.runtime.compute("a.comp", {.accept = note});
  host.runtime.wait();
  EXPECT_NE(loaded.find("BuiltIn WorkgroupSize"), std::string::npos);
  EXPECT_EQ(loaded.find("LocalSizeId"), std::string::npos);
}

TEST(PackedRuntime, MarksABufferThatIsOnlyReadWhereTheStageHasNoStores) {
  const TempDir dir;
  const project::BakeSource source{
      .record = {.name = "a.frag", .file = "a.frag"},
      .file = dir.write("a.frag", red_shader("level", "layout(binding = 0) buffer B { float level; };"))};
  must(bake::write_pack(bake::bake({source}, {}).contents.value(), dir / "a.kpack"));
  std::string loaded;
  Host host([&](RuntimeDesc& desc) {
    desc.pack = must(Pack::open(dir / "a.kpack"));
    std::erase(desc.target->device->enabled, "fragmentStoresAndAtomics");
  });
  const auto note = [&](std::span<const Shader> shaders) {
    loaded = must(disassemble(shaders.back().words));
    return Result<void>();
  };
  (void)host.runtime.graphics(
      {.stages = {"a.frag"}, .colour_formats = {Host::format}, .options = {.accept = note}});
  host.runtime.wait();
  EXPECT_NE(loaded.find("NonWritable"), std::string::npos);
}

TEST(PackedRuntime, RefusesAPackForALaterVulkan) {
  Host host([](RuntimeDesc& desc) {
    desc.pack = baked_pack({});
    desc.target = Target{.vulkan = {1, 1}};
  });
  EXPECT_EQ(host.complaint(host.runtime.graphics({.stages = {"red.frag"}})).code, "pack-target");
}

}  // namespace
}  // namespace kiln::test
