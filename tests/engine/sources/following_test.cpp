// What saves do to a match.
#include <atomic>
#include <thread>

#include "shadergen/platform/folders.hpp"
#include "tests/engine/sources/project.hpp"

namespace kiln::test {
namespace {

using Following = ShaderProject;
using namespace std::chrono_literals;

TEST_F(Following, ASaveIsAnEditUntilItIsUndone) {
  dir.write("lit.frag", red_shader);
  const std::uint32_t revision = find(module_from(red_shader)).revision;
  dir.write("lit.frag", green_shader);
  until("lit.frag", true);
  dir.write("lit.frag", red_shader);
  EXPECT_EQ(until("lit.frag", false).revision, revision);
}

TEST_F(Following, AnExceptionOnItsThreadsGoesToTheGuard) {
  dir.write("lit.frag", red_shader);
  std::atomic<int> caught = 0;
  const auto guard = [&](const std::function<void()>& work) {
    try {
      work();
    } catch (const std::bad_alloc&) {
      ++caught;
    }
  };
  sources.emplace(layer::ModuleSources::Desc{
      .settings = settings(), .on_match = [](auto&&...) { throw std::bad_alloc(); }, .guard = guard});
  EXPECT_EQ(followed(find(module_from(red_shader))), Names{"lit.frag"});
  sources.reset();
  EXPECT_EQ(caught, 1);
}

TEST_F(Following, ASaveOfAnIncludeIsAnEdit) {
  dir.write("lit.frag", shader_with("colour = tint;", "#include \"tint.h\""));
  dir.write("lib/tint.h", "const vec4 tint = vec4(1);");
  find(build({"glslc", "-Ilib", "lit.frag"}));
  dir.write("lib/tint.h", "const vec4 tint = vec4(0);");
  EXPECT_TRUE(until("lit.frag", true).others.empty());
}

TEST_F(Following, ASaveBeforeTheModuleIsMadeIsNotLost) {
  dir.write("lit.frag", red_shader);
  start();
  dir.write("lit.frag", "#version 450\nanother shader altogether");
  const SourceMatch match = find(module_from(red_shader));
  EXPECT_EQ(followed(match), Names{"lit.frag"});
  EXPECT_TRUE(match.is_edited);
}

TEST_F(Following, ASaveBeforeTheFoldersAreReadIsNotLost) {
  layer::Settings early = settings();
  early.start -= 10s;
  last_write_time(dir.write("blue.frag", shader_with("colour = vec4(sin(uv), cos(uv));")),
                  std::filesystem::file_time_type::clock::now() - 20s);
  dir.write("lit.frag", green_shader);
  start(early);
  const SourceMatch match = find(module_from(red_shader));
  EXPECT_EQ(followed(match), Names{"lit.frag"});
  EXPECT_TRUE(match.is_edited);
}

TEST_F(Following, OfEqualFilesTheOneThatIsSavedWins) {
  dir.write("a.frag", red_shader);
  dir.write("b.frag", red_shader);
  const std::uint32_t first = find(module_from(red_shader)).revision;
  dir.write("b.frag", green_shader);
  const std::uint32_t second = until("b.frag", true).revision;
  dir.write("a.frag", blue_shader);
  EXPECT_GT(second, first);
  EXPECT_GT(until("a.frag", true).revision, second);
}

TEST_F(Following, AStaleSourceWaitsForASave) {
  const ModuleDesc module = module_from(red_shader);
  write_module("lit.frag.spv", module);
  dir.write("lit.frag", green_shader);
  dir.write("other/lit.frag", blue_shader);
  const SourceMatch match = find(module);
  EXPECT_EQ(followed(match), (Names{"lit.frag", "lit.frag.spv"}));
  EXPECT_FALSE(match.is_edited);
  EXPECT_THAT(to_string(notes), testing::HasSubstr("lit.frag: warning"));
  // MinGW sets a file's time in whole seconds.
  if constexpr (platform::is_windows) std::this_thread::sleep_for(1s);
  last_write_time(dir / "lit.frag", std::filesystem::file_time_type::clock::now());
  until("lit.frag", true);
}

TEST_F(Following, AStaleSourceIsNoEditOnceItMakesTheModuleAgain) {
  const ModuleDesc module = module_from(red_shader);
  write_module("lit.frag.spv", module);
  dir.write("lit.frag", green_shader);
  find(module);
  dir.write("lit.frag", blue_shader);
  until("lit.frag", true);
  dir.write("lit.frag", red_shader);
  until("lit.frag", false);
}

TEST_F(Following, TheOriginalOfABuildFoldersCopyIsFollowedToo) {
  const ModuleDesc module = module_from(red_shader);
  dir.write("src/lit.frag", red_shader);
  dir.write("build/lit.frag", red_shader);
  write_module("build/lit.frag.spv", module);
  find(module);
  dir.write("src/lit.frag", green_shader);
  until("src/lit.frag", true);
}

TEST_F(Following, TheNextRunKnowsASourceThatWasEditedInThisOne) {
  dir.write("lit.frag", red_shader);
  const ModuleDesc module = module_from(red_shader);
  find(module);
  dir.write("lit.frag", green_shader);
  start();
  const SourceMatch match = find(module);
  EXPECT_EQ(followed(match), Names{"lit.frag"});
  EXPECT_FALSE(match.is_edited);
}

TEST_F(Following, AnOutputCountsOnlyOnceItIsWhole) {
  dir.write("lit.frag", red_shader);
  const ModuleDesc module = module_from(red_shader);
  const ModuleDesc rebuilt = module_from(green_shader);
  write_module("lit.frag.spv", module);
  find(module);
  std::filesystem::remove(dir / "lit.frag.spv");
  dir.write("lit.frag.spv", spirv::to_bytes(std::span(rebuilt.words).first(rebuilt.words.size() - 3)));
  // Events keep their order, so this save shows that the others have been heard.
  dir.write("lit.frag", blue_shader);
  EXPECT_EQ(until("lit.frag", true).revision, 0U);
  write_module("lit.frag.spv", rebuilt);
  EXPECT_EQ(until("lit.frag.spv", true).evidence, Evidence::build_output);
}

TEST_F(Following, HlslIsFollowedThroughItsOutputEvenInAFolderThatIsMadeAgain) {
  const auto hlsl = [&](const char* value) {
    dir.write("lit.hlsl", std::string("float4 PSMain() : SV_Target { return ") + value + "; }");
    return build({"glslangValidator", "-V", "-D", "-S", "frag", "-e", "PSMain", "lit.hlsl"});
  };
  const ModuleDesc module = hlsl("1");
  write_module("build/lit_ps.spv", module);
  EXPECT_EQ(followed(find(module)), Names{"build/lit_ps.spv"});
  for (const char* value : {"0", "1"}) {
    std::filesystem::remove_all(dir / "build");
    write_module("build/lit_ps.spv", hlsl(value));
    EXPECT_EQ(until("build/lit_ps.spv", *value == '0').source->entry_point, "PSMain");
  }
}

TEST_F(Following, ADecompiledFileKeepsItsNameAndIsNoSourceForTheNextRun) {
  ModuleDesc module = module_from(red_shader);
  module.debug_name = "Sky pass: ../dome";
  const Names first = followed(find(module));
  ASSERT_THAT(first, testing::ElementsAre(testing::StartsWith("kiln-attach/Sky-pass-dome-")));
  EXPECT_THAT(first[0], testing::EndsWith(".frag"));
  module.debug_name = "another pipeline";
  start();
  const SourceMatch match = find(module);
  EXPECT_EQ(followed(match), first);
  EXPECT_EQ(match.evidence, Evidence::decompiled);
  EXPECT_FALSE(match.is_edited);
  EXPECT_FALSE(sources->has_earlier_edit(module));
}

TEST_F(Following, AnEditedDecompiledFileIsKeptAndAppliesInTheNextRun) {
  const ModuleDesc module = module_from(red_shader);
  const std::string name = followed(find(module))[0];
  const std::string original = must(read_file(dir / name));
  dir.write(name, green_shader);
  start();
  EXPECT_TRUE(sources->has_earlier_edit(module));
  EXPECT_TRUE(find(module).is_edited);
  EXPECT_EQ(must(read_file(dir / name)), green_shader);
  dir.write(name, original);
  until(name, false);
}

TEST_F(Following, AnOutFolderThatCannotBeMadeIsTheReasonGiven) {
  dir.write("kiln-attach", "a file");
  EXPECT_THAT(find(module_from(red_shader)).refusal, testing::HasSubstr("--out"));
}

}  // namespace
}  // namespace kiln::test
