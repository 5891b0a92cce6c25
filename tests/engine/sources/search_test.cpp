// Which file is taken for a module's source, and with which flags.
#include <fmt/core.h>

#include "shadergen/bake/bake.hpp"
#include "tests/engine/sources/project.hpp"

namespace kiln::test {
namespace {

using Search = ShaderProject;
using Defines = std::vector<Define>;
using Folders = std::vector<std::filesystem::path>;

const std::string switches = shader_with(R"(
  colour = vec4(uv, 0, 1);
#ifdef FOG
  colour.rgb = mix(colour.rgb, vec3(0.5), uv.y);
#endif
#if QUALITY == 2
  colour = sqrt(colour);
#elif QUALITY > 2
  colour = exp(colour);
#endif
#if defined(LEFT) && defined(RIGHT)
  colour = colour.bgra;
#endif)");

TEST_F(Search, TakesDebugInformationOverACopy) {
  dir.write("shaders/lit.frag", red_shader);
  dir.write("shaders/copy.frag", red_shader);
  for (const Names& compiler :
       {Names{"glslc", "-g"}, {"glslangValidator", "-V", "-g"}, {"glslangValidator", "-V", "-gVS"}}) {
    Names command = compiler;
    command.emplace_back("shaders/lit.frag");
    const SourceMatch match = find(build(command));
    EXPECT_EQ(followed(match), Names{"shaders/lit.frag"}) << compiler.back();
    EXPECT_EQ(match.evidence, Evidence::debug_information);
    EXPECT_FALSE(match.is_edited);
  }
}

TEST_F(Search, TakesDefinesFromDebugInformation) {
  dir.write("lit.frag", shader_with("colour = vec4(SHADE);"));
  for (const char* target : {"vulkan1.0", "vulkan1.2"}) {
    const ModuleDesc module =
        build({"glslangValidator", "-V", "-g", "--target-env", target, "-DSHADE=uv.x*uv.y", "lit.frag"});
    EXPECT_EQ(find(module).source->defines, (Defines{{"SHADE", "uv.x*uv.y"}})) << target;
  }
}

TEST_F(Search, FindsASourceThatHasMovedSinceItWasBuilt) {
  const ModuleDesc module = module_from(red_shader, {"-g"}, "game/shaders/lit.frag");
  dir.write("shaders/lit.frag", red_shader);
  dir.write("old/lit.frag", red_shader);
  EXPECT_EQ(followed(find(module)), Names{"shaders/lit.frag"});
}

TEST_F(Search, LeavesASourceOutsideItsFoldersAloneAndNamesIt) {
  // Old releases of glslang garble a path with an accent.
  const std::filesystem::path file = elsewhere.path().parent_path() / "far.frag";
  must(write_file(file, red_shader));
  EXPECT_EQ(find(build({"glslc", "-g", to_utf8(file)})).evidence, Evidence::decompiled);
  EXPECT_THAT(to_string(notes), testing::HasSubstr("far.frag, which is outside --sources"));
}

TEST_F(Search, KnowsEachVariantOfABakeEvenFromTheCache) {
  const project::BakeSource source{
      .record = {.name = "lit.frag", .file = "lit.frag", .axes = {{"SHADE", {"uv.x", "uv.y*uv.y"}, "uv.x"}}},
      .file = dir.write("lit.frag", shader_with("colour = vec4(SHADE);"))};
  bake::Settings baking{.code = {.optimize = true}, .cache = elsewhere / "cache"};
  ASSERT_EQ(bake::bake({source}, baking).counts.compiled, 2U);
  baking.record = settings().record_folder;
  const bake::Outcome warm = bake::bake({source}, baking);
  ASSERT_EQ(warm.counts.cached, 2U);
  for (const bake::BakedVariant& variant : warm.contents->shaders[0].variants) {
    const SourceMatch match = find(module_of(must(warm.contents->shader(variant)).words));
    EXPECT_EQ(match.evidence, Evidence::compile_record);
    EXPECT_EQ(match.source->defines, (Defines{{"SHADE", *source.record.axes[0].values[variant.number]}}));
  }
  EXPECT_THAT(to_string(notes), testing::Not(testing::HasSubstr("warning")));
}

TEST_F(Search, FindsASourceByTheUsualNamesOfItsOutput) {
  int number = 0;
  for (const char* name : {"{0}/lit{0}.frag.spv", "build/{0}/lit{0}.frag.spv", "out/lit{0}_fs.spv",
                           "out/LIT{0}.spv", "out/lit{0}.fog.frag.spv", "{0}/frag.spv"}) {
    const std::string text = shader_with(fmt::format("colour = vec4({});", ++number));
    const std::string source = fmt::format("{0}/lit{0}.frag", number);
    const std::string output = fmt::format(fmt::runtime(name), number);
    dir.write(source, text);
    dir.write(fmt::format("copies/other{}.frag", number), text);
    const ModuleDesc module = module_from(text);
    write_module(output, module);
    start();
    EXPECT_EQ(followed(find(module)), (Names{source, output}));
  }
}

TEST_F(Search, FindsASourceByItsDepfile) {
  dir.write("lit.frag", red_shader);
  dir.write("copy.frag", red_shader);
  dir.write("out/0017.spv.d", "out/0017.spv: ../lit.frag\n");
  const ModuleDesc module = module_from(red_shader);
  write_module("out/0017.spv", module);
  EXPECT_EQ(followed(find(module)), (Names{"lit.frag", "out/0017.spv"}));
}

TEST_F(Search, FindsTheSourceOfAnEmbeddedModuleAmongItsLikes) {
  dir.write("a.frag", green_shader);
  dir.write(utf8_path("é b/pixel.glsl"),
            "\xEF\xBB\xBF#version 450\r\n" + red_shader.substr(red_shader.find('\n') + 1));
  dir.write("c.frag", blue_shader);
  for (const char* level : {"-O0", "-O", "-Os"}) {
    const SourceMatch match = find(module_from(red_shader, {level}));
    EXPECT_EQ(followed(match), Names{"é b/pixel.glsl"}) << level;
    EXPECT_EQ(match.source->stage, Stage::fragment);
  }
}

TEST_F(Search, NeverTakesASourceThatIsOnlyLikeTheModule) {
  dir.write("green.frag", green_shader);
  EXPECT_EQ(find(module_from(red_shader)).evidence, Evidence::decompiled);
  EXPECT_THAT(to_string(notes), testing::HasSubstr("green.frag is like it"));
}

TEST_F(Search, TellsCopiesApartByTheirNames) {
  const std::string wanted = shader_with("float glow = uv.x; colour = vec4(glow);");
  dir.write("a.frag", shader_with("float shade = uv.x; colour = vec4(shade);"));
  dir.write("b.frag", wanted);
  EXPECT_EQ(followed(find(module_from(wanted))), Names{"b.frag"});
}

TEST_F(Search, FollowsBothOfTwoEqualFilesAndSaysSo) {
  dir.write("a.frag", red_shader);
  dir.write("b.frag", "// The same.\n" + red_shader);
  EXPECT_EQ(followed(find(module_from(red_shader))), (Names{"a.frag", "b.frag"}));
  EXPECT_TRUE(has_code(notes, codes::attach_ambiguous));
}

TEST_F(Search, InfersEachVariantOfOneSource) {
  dir.write("lit.frag", switches);
  for (const Defines& defines : {Defines{},
                                 {{"FOG", "1"}},
                                 {{"FOG", "1"}, {"QUALITY", "2"}},
                                 {{"QUALITY", "3"}},
                                 {{"LEFT", "1"}, {"RIGHT", "1"}}}) {
    for (const char* level : {"-O0", "-O"}) {
      Names flags{level};
      for (const Define& define : defines) flags.push_back("-D" + define.name + '=' + define.value);
      const SourceMatch match = find(module_from(switches, flags));
      EXPECT_EQ(followed(match), Names{"lit.frag"});
      EXPECT_EQ(match.source->defines, defines) << level;
    }
  }
}

TEST_F(Search, InfersTheValuesOfDefines) {
  const std::string text = R"(#version 450
#ifndef GAIN
#define GAIN 1.0
#endif
layout(local_size_x = WIDTH) in;
layout(binding = 0) buffer Data { vec4 values[]; };
void main() { for (int tap = 0; tap < TAPS; ++tap) values[tap] += GAIN * TINT; })";
  dir.write("blur.comp", text);
  const ModuleDesc module =
      module_from(text, {"-DWIDTH=64", "-DTAPS=9", "-DTINT=vec4(0.5,0.25,0.125,2.0)"}, "blur.comp");
  EXPECT_EQ(find(module).source->defines,
            (Defines{{"TAPS", "9"}, {"TINT", "vec4(0.5,0.25,0.125,2.0)"}, {"WIDTH", "64"}}));
}

TEST_F(Search, ChoosesTheIncludeFolderThatFits) {
  dir.write("shaders/lit.frag", shader_with("colour = shade();", "#include \"lib/shade.h\""));
  dir.write("fast/lib/shade.h", "vec4 shade() { return vec4(1); }");
  dir.write("fine/lib/shade.h", "#include <curve.inc>\nvec4 shade() { return vec4(curve(uv.x)); }");
  dir.write("math/curve.inc", "float curve(float x) { return x * x; }");
  const SourceMatch match = find(build({"glslc", "-Ifine", "-Imath", "shaders/lit.frag"}));
  EXPECT_EQ(match.source->include_dirs, (Folders{dir / "fine", dir / "math"}));
}

TEST_F(Search, TakesFlagsFromBuildFiles) {
  const std::vector<std::pair<const char*, const char*>> files{
      {"build/build.ninja",
       "build a.spv: CUSTOM_COMMAND\n  COMMAND = cd x && glslc \"-DSHADE=uv.x*uv.y\" ../../lit.frag -o "
       "a.spv\n"},
      {"Makefile", "%.spv: %\n\tglslc $< \\\n\t  -D 'SHADE=uv.x*uv.y' -o $@\n"},
      {"compile.bat", "set FLAGS=\"-DSHADE=uv.x*uv.y\"\r\nglslangValidator -V %FLAGS% lit.frag\r\n"},
      {"kiln.toml",
       "version = 1\n[shaders.lit]\nfile = \"lit.frag\"\ndefines = { SHADE = \"uv.x*uv.y\" }\n"}};
  dir.write("lit.frag", shader_with("colour = vec4(SHADE);"));
  const ModuleDesc module = build({"glslc", "-DSHADE=uv.x*uv.y", "lit.frag"});
  for (const auto& [name, text] : files) {
    const std::filesystem::path file = dir.write(name, text);
    layer::Settings forgetful = settings();
    forgetful.record_folder.clear();
    start(forgetful);
    EXPECT_EQ(find(module).source->defines, (Defines{{"SHADE", "uv.x*uv.y"}})) << name;
    std::filesystem::remove(file);
  }
}

TEST_F(Search, PassesOverAnOutputsNamesakeThatIsAnotherShader) {
  dir.write("lit.frag", "#version 450\nlayout(location = 3) out uint id;\nvoid main() { id = 7; }");
  dir.write("renamed.frag", red_shader);
  const ModuleDesc module = module_from(red_shader);
  write_module("lit.frag.spv", module);
  EXPECT_EQ(followed(find(module)), (Names{"renamed.frag", "lit.frag.spv"}));
}

TEST_F(Search, FindsASourceThatWasMadeAfterTheStart) {
  start();
  dir.write("late.frag", red_shader);
  EXPECT_EQ(followed(find(module_from(red_shader))), Names{"late.frag"});
}

TEST_F(Search, RefusesWordsThatAreNoModule) {
  const SourceMatch match = find({.words = {spirv::magic_number, 0x10000, 0, 5, 0, 0xFFFFFFFF}});
  EXPECT_FALSE(match.source);
  EXPECT_THAT(match.refusal, testing::HasSubstr("not valid SPIR-V"));
  EXPECT_TRUE(has_code(notes, codes::attach_not_followed));
}

}  // namespace
}  // namespace kiln::test
