// Buffer references, unsized arrays, mesh shaders and ray queries in scenes.
#include "shadergen/target/registry.hpp"
#include "tests/engine/scene/viewer.hpp"

namespace kiln::test {
namespace {

constexpr Rgba red_pixel{255, 0, 0, 255};
constexpr Rgba black_pixel{0, 0, 0, 255};

std::string with(const std::string& extension, std::string shader) {
  return shader.replace(0, shader.find('\n'), "#version 460\n#extension " + extension + " : require");
}

class Modern : public testing::Test, public Viewer {
 protected:
  /// Opens the scene. If the device lacks the feature, it checks that the errors name it and returns false.
  bool opens_with(const std::string& feature, const std::string& toml) {
    open_scene(toml);
    draw();
    if (device_has(device().target(), feature)) return true;
    EXPECT_TRUE(contains(errors(), feature)) << errors();
    EXPECT_FALSE(contains(errors(), "VK_NV_")) << errors();
    return false;
  }
};

class References : public Modern {
 protected:
  void write(const std::string& name, const std::string& shader) {
    dir.write(name, with("GL_EXT_buffer_reference_uvec2", shader));
  }

  const std::string numbers = "layout(buffer_reference) buffer Numbers { uint items[]; };\n";
  const std::string pushed = numbers + "layout(push_constant) uniform Push { Numbers numbers; };";
  const std::string two_passes =
      "[buffers.numbers]\ncount = 8\n[[passes]]\ncompute = 'a.comp'\n[[passes]]\nfragment = 'a.frag'\n";
};

TEST_F(References, GetTheAddressOfTheBufferOfTheirName) {
  write("a.comp", compute(pushed, "numbers.items[i] += i;"));
  dir.write("a.frag", checking("layout(binding = 0) readonly buffer numbers { uint items[]; };",
                               "items.length() == 8 && items[7] == 14"));
  open_scene(two_passes);
  draw();
  EXPECT_EQ(next_pixel(), green) << errors();
}

TEST_F(References, MayBeBoundInArraysAndAsIntegers) {
  write("a.comp", compute(pushed, "numbers.items[i] = 5;"));
  write("a.frag",
        checking(numbers + "layout(binding = 0) uniform U { float gap; Numbers two[2]; uvec2 raw; };",
                 "two[0].items[0] == 0 && two[1].items[7] == 5 && Numbers(raw).items[7] == 5"));
  open_scene(two_passes +
             "bind = { two = ['other', 'numbers'], raw = 'numbers' }\n[buffers.other]\ncount = 1");
  EXPECT_EQ(next_pixel(), green) << errors();
  EXPECT_EQ(errors(), "");
}

TEST_F(References, InABufferFollowTheBufferWhenItMoves) {
  write("a.comp", compute(pushed, "numbers.items[i] = i;"));
  write("a.frag", fragment(numbers + "layout(binding = 0) readonly buffer table { Numbers numbers; };",
                           "vec4(0, numbers.items[1], numbers.items[7] / 7, 1)"));
  open_scene(two_passes + "[buffers.table]");
  EXPECT_EQ(next_pixel(), (Rgba{0, 255, 255, 255})) << errors();
  write("a.comp", compute(pushed, "numbers.items[i] = 0;"));
  write_scene("[buffers.table]\n" + std::string(two_passes).replace(two_passes.find('8'), 1, "64"));
  EXPECT_TRUE(shows(black_pixel));
}

TEST_F(References, KeepTheirContentsThroughAnEditOfTheirType) {
  const auto declare = [](const std::string& members) {
    return "struct Item { " + members + " };\nlayout(buffer_reference) buffer Items { Item items[]; };\n" +
           "layout(push_constant) uniform Push { Items numbers; };";
  };
  dir.write("item.glsl", declare("float kept;"));
  const std::string include = "#extension GL_GOOGLE_include_directive : require\n#include \"item.glsl\"\n";
  write("a.comp", compute(include, "numbers.items[i].kept += i + 1;"));
  write("a.frag", checking(include, "numbers.items[7].kept == 8"));
  open_scene(
      "[buffers.numbers]\ncount = 8\n[[passes]]\ncompute = 'a.comp'\nrun = 'once'\n[[passes]]\nfragment = "
      "'a.frag'");
  EXPECT_EQ(next_pixel(), green) << errors();
  dir.write("item.glsl", declare("vec4 added; float kept;"));
  EXPECT_TRUE(
      until([&] { return scene().resources().buffer("numbers").layout.stride() == 32 && errors().empty(); }));
  EXPECT_EQ(next_pixel(), green);
}

// The validation layer cannot see accesses by address, so this looks at the barriers themselves.
TEST_F(References, ThatAShaderStoredAreWaitedForToo) {
  static bool waits = false;
  vk.CmdPipelineBarrier2 = [](VkCommandBuffer cmd, const VkDependencyInfo* info) {
    for (const VkMemoryBarrier2& barrier : std::span(info->pMemoryBarriers, info->memoryBarrierCount)) {
      waits |= (barrier.srcAccessMask & VK_ACCESS_2_SHADER_WRITE_BIT) != 0 &&
               (barrier.srcStageMask & VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT) != 0 &&
               (barrier.dstStageMask & VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT) != 0;
    }
    device().vk().CmdPipelineBarrier2(cmd, info);
  };
  const std::string table = "\nlayout(binding = 0) buffer table { Numbers lists[1]; };";
  write("store.comp", compute(pushed + table, "lists[0] = numbers;"));
  dir.write("a.comp", compute("layout(binding = 0) buffer numbers { uint items[]; };", "items[i] = 3;"));
  write("a.frag", checking("layout(buffer_reference) readonly buffer Numbers { uint items[]; };\n"
                           "layout(binding = 0) readonly buffer table { Numbers lists[1]; };",
                           "lists[0].items[7] == 3"));
  open_scene("[buffers.table]\n[[passes]]\ncompute = 'store.comp'\nrun = 'once'\n" + two_passes);
  draw(2);
  waits = false;
  EXPECT_EQ(next_pixel(), green) << errors();
  EXPECT_TRUE(waits);
}

TEST_F(References, ThatAShaderStoredOnceAreStoredAgainWhenABufferMoves) {
  const std::string table = "\nlayout(binding = 0) buffer table { Numbers lists[1]; };";
  write("store.comp", compute(pushed + table, "lists[0] = numbers;"));
  dir.write("a.comp",
            compute("layout(binding = 0) buffer numbers { uint items[]; };", "items[i] = items.length();"));
  write("a.frag", checking(numbers + table, "lists[0].items[0] == 4"));
  const std::string start = "[buffers.table]\n[[passes]]\ncompute = 'store.comp'\nrun = 'once'\n";
  open_scene(start + two_passes);
  EXPECT_EQ(next_pixel(), red_pixel) << errors();
  write_scene(start + std::string(two_passes).replace(two_passes.find('8'), 1, "4"));
  EXPECT_TRUE(shows(green));
}

TEST_F(References, OfAProbedPassThatRanOnceLeadToWhereABufferIsNow) {
  for_probing = true;
  dir.write("a.comp",
            compute("layout(binding = 0) buffer numbers { uint items[]; };", "items[i] = items.length();"));
  dir.write("a.frag",
            checking("layout(binding = 0) readonly buffer numbers { uint items[]; };", "items[0] == 4"));
  write("once.comp", compute("layout(buffer_reference) readonly buffer Numbers { uint items[]; };\n"
                             "layout(binding = 0) buffer table { Numbers numbers; uint seen; };",
                             "seen = numbers.items[0];"));
  const std::string once = "[buffers.table]\n[[passes]]\ncompute = 'once.comp'\nrun = 'once'\n";
  open_scene(two_passes + once);
  EXPECT_EQ(next_pixel(), red_pixel) << errors();
  write_scene(std::string(two_passes).replace(two_passes.find('8'), 1, "4") + once);
  ASSERT_TRUE(shows(green));

  const Debugger debugger(*runtime);
  debugger.watch(Watch{scene().passes().back().pipeline->handle()});
  ASSERT_TRUE(until([&] { return debugger.report().ready; }));
  ASSERT_FALSE(debugger.report().trace.values.empty()) << to_string(debugger.report().errors);
  EXPECT_EQ(format_run(debugger.report().trace.values.back(), 0), "4");
}

TEST_F(References, ThatAProbedPassWritesThroughAreLeftAsTheyWere) {
  for_probing = true;
  const std::string table = "\nlayout(binding = 0) buffer table { Numbers lists[1]; };";
  write("store.comp", compute(pushed + table, "lists[0] = numbers;"));
  write("add.comp", compute(numbers + table, "if (i == 0) lists[0].items[0] += 1;"));
  write("a.frag", checking(pushed, "numbers.items[0] == 1"));
  open_scene(
      "[buffers.table]\n[buffers.numbers]\ncount = 1\n[[passes]]\ncompute = 'store.comp'\nrun = 'once'\n"
      "[[passes]]\ncompute = 'add.comp'\nrun = 'once'\n[[passes]]\nfragment = 'a.frag'\n");
  EXPECT_EQ(next_pixel(), green) << errors();
  const Debugger debugger(*runtime);
  debugger.watch(Watch{scene().passes()[1].pipeline->handle()});
  ASSERT_TRUE(until([&] { return debugger.report().ready; }));
  EXPECT_EQ(next_pixel(), green);
}

TEST_F(References, ThatWouldBeNullAreRefused) {
  const std::pair<std::string, const char*> cases[] = {
      {"layout(push_constant) uniform P { Numbers list; };", "the reference 'list' has no address"},
      {"layout(push_constant) uniform P { uvec2 raw; };\n#define list Numbers(raw)", "is given no address"},
      {"layout(binding = 0) readonly buffer table { Numbers list; };", "no pass writes the buffer 'table'"}};
  for (const auto& [declaration, cause] : cases) {
    write("a.frag", fragment(numbers + declaration, "vec4(list.items[0])"));
    open_scene("[buffers.table]\n[[passes]]\nfragment = 'a.frag'");
    EXPECT_TRUE(complains(cause));
  }
}

TEST_F(References, OfALoneShaderGetStandIns) {
  write("a.frag", checking("layout(buffer_reference) buffer Node;\n"
                           "layout(buffer_reference) buffer Node { Node next; uint value; };\n"
                           "layout(push_constant) uniform Push { Node head; };",
                           "head.next.next.value == 0"));
  open("a.frag");
  EXPECT_EQ(next_pixel(), green) << errors();
}

class UnsizedArrays : public Modern {
 protected:
  UnsizedArrays() {
    dir.write("fill.frag", fragment("layout(push_constant) uniform P { vec4 fill; };", "fill"));
    dir.write("a.frag", with("GL_EXT_nonuniform_qualifier",
                             fragment("layout(binding = 0) uniform sampler2D maps[];",
                                      "texture(maps[nonuniformEXT(int(gl_FragCoord.x) / 4)], uv)")));
  }

  static std::string binding(const std::string& list) {
    return "[images.g]\n[images.b]\n"
           "[[passes]]\nfragment = 'fill.frag'\ntargets = 'g'\nparameters.fill = [0, 1, 0, 1]\n"
           "[[passes]]\nfragment = 'fill.frag'\ntargets = 'b'\nparameters.fill = [0, 0, 1, 1]\n"
           "[[passes]]\nfragment = 'a.frag'\nbind.maps = " +
           list;
  }
};

TEST_F(UnsizedArrays, TakeAListThatAnEditMayLengthen) {
  input.size = {12, 4};
  dir.write("a.frag", with("GL_EXT_nonuniform_qualifier",
                           fragment("layout(binding = 0) uniform sampler2D maps[];\n"
                                    "layout(push_constant) uniform P { int last; };",
                                    "texture(maps[nonuniformEXT(gl_FragCoord.x < 4 ? 0 : last)], uv)")));
  if (!opens_with("runtimeDescriptorArray",
                  binding("['g', { image = 'b', filter = 'nearest' }]\nparameters.last = 1")))
    return;
  EXPECT_EQ(pixel(0), green) << errors();
  EXPECT_EQ(pixel(4), blue);
  write_scene(binding("['b', 'b', 'g']\nparameters.last = 2"));
  EXPECT_TRUE(shows(blue));
  EXPECT_EQ(pixel(4), green);
}

TEST_F(UnsizedArrays, WithNoListAreRefused) {
  if (!opens_with("runtimeDescriptorArray", "[[passes]]\nfragment = 'a.frag'")) return;
  EXPECT_TRUE(contains(errors(), "no 'bind' for it")) << errors();
}

TEST_F(UnsizedArrays, OfALoneShaderGetStandIns) {
  open("a.frag");
  draw();
  EXPECT_EQ(errors().empty(), device_has(device().target(), "runtimeDescriptorArray")) << errors();
}

TEST_F(UnsizedArrays, AListServesASizedArrayToo) {
  dir.write("a.frag", fragment("layout(binding = 0) uniform sampler2D maps[];", "texture(maps[1], uv)"));
  open_scene(binding("['g', 'b', 'g']"));
  EXPECT_EQ(next_pixel(), blue);
  EXPECT_EQ(errors(), "");
}

class MeshShaders : public Modern {
 protected:
  MeshShaders() { dir.write("a.frag", fragment("", "vec4(0, uv, 1)")); }

  /// Each workgroup covers one of eight columns, and gives the fragment shader `value`.
  void write_columns(const std::string& declarations, const std::string& value) {
    dir.write("a.mesh",
              with("GL_EXT_mesh_shader",
                   "\nlayout(local_size_x = 2) in;\n"
                   "layout(triangles, max_vertices = 3, max_primitives = 1) out;\nlayout(location = 0) out "
                   "vec2 uv[];\n" +
                       declarations +
                       "\nvoid main() {\n  SetMeshOutputsEXT(3, 1);\n  for (int i = 0; i < 3; ++i) {\n"
                       "    gl_MeshVerticesEXT[i].gl_Position = vec4((gl_WorkGroupID.x + float(i == 1)) / 4 "
                       "- 1, i == 2 ? 9 : -1, 0, 1);\n"
                       "    uv[i] = " +
                       value + ";\n  }\n  gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);\n}"));
  }
};

TEST_F(MeshShaders, RunInAsManyGroupsAsAsked) {
  write_columns("", "vec2(1, 0)");
  const std::string pass = "[[passes]]\nmesh = 'a.mesh'\nfragment = 'a.frag'\n";
  if (!opens_with("meshShader", pass + "groups = 3")) return;
  EXPECT_EQ(pixel(2), green) << errors();
  EXPECT_EQ(pixel(3), black_pixel);
  write_scene(pass + "threads = 8");
  EXPECT_TRUE(until([&] { return pixel(3) == green; }));
  EXPECT_EQ(pixel(4), black_pixel);
  write_columns("", "vec2(0, 1)");
  EXPECT_TRUE(shows(blue));
}

TEST_F(MeshShaders, FollowATaskShaderThatReadsWhatComputeWrote) {
  const std::string shared = "layout(binding = 0) buffer work { uint groups; vec2 tint; };\n";
  const std::string payload = "taskPayloadSharedEXT float gain;\n";
  dir.write("a.comp", compute(shared, "groups = 5; tint = vec2(0, 0.5);"));
  dir.write("a.task",
            with("GL_EXT_mesh_shader", "\nreadonly " + shared + payload +
                                           "void main() { gain = 2; EmitMeshTasksEXT(groups, 1, 1); }"));
  write_columns("readonly " + shared + payload, "tint * gain");
  if (!opens_with("meshShader",
                  "[buffers.work]\n[[passes]]\ncompute = 'a.comp'\n"
                  "[[passes]]\ntask = 'a.task'\nmesh = 'a.mesh'\nfragment = 'a.frag'\ndepth = true"))
    return;
  EXPECT_EQ(next_pixel(4), blue) << errors();
  EXPECT_EQ(pixel(5), black_pixel);
}

TEST_F(MeshShaders, InTooManyGroupsAreRefused) {
  write_columns("", "vec2(1, 0)");
  if (!opens_with("meshShader", "[[passes]]\nmesh = 'a.mesh'\nfragment = 'a.frag'\ngroups = [60000, 60000]"))
    return;
  EXPECT_TRUE(contains(errors(), "3600000000 workgroups in all")) << errors();
}

TEST_F(Modern, AMeshFillsBuffersByTheirMembersNames) {
  dir.write("a.obj", "v 1 2 3\nv 4 2 3\nv 1 5 3\nf 1 2 3\n");
  dir.write("a.frag", checking("struct V { vec3 normal; vec4 position; };\n"
                               "layout(binding = 0) readonly buffer A { V corners[]; };\n"
                               "layout(binding = 1) readonly buffer B { uint order[]; };",
                               "order.length() == 3 && corners[order[1]].position.xyz == vec3(4, 2, 3) && "
                               "corners[0].normal.z == 1"));
  open_scene(
      "[meshes.thing]\nfile = 'a.obj'\n[[passes]]\nfragment = 'a.frag'\n"
      "bind = { corners = 'thing.vertices', order = 'thing.indices' }");
  EXPECT_EQ(next_pixel(), green) << errors();
  dir.write("a.obj", "v 1 2 3\nv 6 2 3\nv 1 5 3\nf 1 2 3\n");
  EXPECT_TRUE(shows(red_pixel));
}

TEST_F(Modern, AMemberThatNoMeshHasIsRefused) {
  dir.write("a.frag",
            fragment("struct V { vec3 postion; };\nlayout(binding = 0) readonly buffer A { V all[]; };",
                     "all[0].postion.xyzz"));
  open_scene("[meshes.ball]\nshape = 'sphere'\n[[passes]]\nfragment = 'a.frag'\nbind.all = 'ball.vertices'");
  EXPECT_TRUE(complains("did you mean 'position'?"));
}

class RayQueries : public Modern {
 protected:
  /// Green where a ray from z = 3 at the pixel's x and y, from -2 to 2, goes that far.
  void write_tracer(const std::string& distance) {
    dir.write("a.frag",
              with("GL_EXT_ray_query", checking(R"(layout(binding = 0) uniform accelerationStructureEXT world;
      float trace() {
        rayQueryEXT query;
        rayQueryInitializeEXT(query, world, 0, 0xFF, vec3(gl_FragCoord.xy / 2 - 2, 3), 0, vec3(0, 0, -1), 9);
        while (rayQueryProceedEXT(query)) {}
        return rayQueryGetIntersectionTypeEXT(query, true) != 0 ? rayQueryGetIntersectionTEXT(query, true) : 0;
      })",
                                                "abs(trace() - " + distance + ") < 0.1")));
  }
};

TEST_F(RayQueries, TraceTheMeshOfTheirName) {
  write_tracer("2");
  if (!opens_with("rayQuery", "[meshes.world]\nshape = 'cube'\n[[passes]]\nfragment = 'a.frag'")) return;
  EXPECT_EQ(pixel(4, 3), green) << errors();
  EXPECT_EQ(pixel(0, 3), red_pixel);
}

TEST_F(RayQueries, SeeASavedMesh) {
  write_tracer("5");
  dir.write("a.obj", "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n");
  if (!opens_with("rayQuery",
                  "[meshes.wall]\nfile = 'a.obj'\n[[passes]]\nfragment = 'a.frag'\nbind.world = 'wall'"))
    return;
  EXPECT_EQ(pixel(), red_pixel) << errors();
  dir.write("a.obj", "v -9 -9 -2\nv 9 -9 -2\nv 0 9 -2\nf 1 2 3\n");
  EXPECT_TRUE(shows(green));
}

TEST_F(RayQueries, TraceTheMeshThatThePassDraws) {
  write_tracer("3");
  dir.write("a.vert",
            "#version 450\nlayout(location = 0) in vec4 position;\nlayout(location = 0) out vec2 uv;\n"
            "void main() { gl_Position = position; uv = position.xy; }");
  if (!opens_with("rayQuery", "[[passes]]\nmesh = 'quad'\nvertex = 'a.vert'\nfragment = 'a.frag'")) return;
  EXPECT_EQ(pixel(4, 2), green) << errors();
}

TEST_F(RayQueries, OfALoneShaderTraceASphere) {
  write_tracer("2.065");
  open("a.frag");
  EXPECT_EQ(next_pixel(4, 4) == green, device_has(device().target(), "rayQuery")) << errors();
}

}  // namespace
}  // namespace kiln::test
