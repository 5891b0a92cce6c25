// What the search looks at, and the record that helps it.
#include "engine/layer/sources/source_tree.hpp"
#include "shadergen/bake/compile_record.hpp"
#include "tests/engine/sources/project.hpp"

namespace kiln::test {
namespace {

using layer::SourceTree;
using Tree = ShaderProject;
using Record = ShaderProject;

const std::atomic<bool> never_stopping = false;

TEST_F(Tree, LeavesOutHiddenFoldersAndPackages) {
  for (const char* name : {"a.frag", ".git/b.frag", "node_modules/c.frag", "notes.txt"})
    dir.write(name, red_shader);
  EXPECT_EQ(SourceTree(settings(), never_stopping).sources(), SourceTree::Paths{dir / "a.frag"});
}

TEST_F(Tree, FollowsLinksOnceAndNeverUpwards) {
  dir.write("outside.frag", red_shader);
  const std::filesystem::path own = dir.write("game/shaders/a.frag", red_shader);
  const std::filesystem::path linked = dir.write("engine/b.frag", red_shader);
  for (const auto& [link, target] : {std::pair{"game/again", "shaders"},
                                     {"game/shaders/loop", "."},
                                     {"game/up", ".."},
                                     {"game/shared", "../engine"},
                                     {"game/broken", "broken"}})
    std::filesystem::create_directory_symlink(target, dir / link);
  const SourceTree tree({.source_folders = {dir / "game"}}, never_stopping);
  EXPECT_EQ(tree.sources(), (SourceTree::Paths{linked, own}));
  EXPECT_FALSE(tree.is_cut_short());
}

TEST_F(Tree, ItsLimitCutsOffTheDeepestFolders) {
  for (const char* name : {"a/deep/1.frag", "a/deep/2.frag", "z/top.frag"}) dir.write(name, red_shader);
  const SourceTree tree(settings(), never_stopping, {.entries = 4});
  EXPECT_EQ(tree.sources(), SourceTree::Paths{dir / "z/top.frag"});
  EXPECT_TRUE(tree.is_cut_short());
}

TEST_F(Record, ABuildReplacesTheEarlierOneOfItsSource) {
  const std::vector<std::uint32_t> before{1, 2, 3};
  const std::vector<std::uint32_t> after{4, 5, 6};
  for (const auto& words : {before, after}) {
    const bake::RecordedSource source{.file = dir / "a.frag", .modules = {{.key = bake::module_key(words)}}};
    bake::record_sources(dir.path(), {&source, 1});
  }
  const bake::CompileRecord record(dir.path());
  EXPECT_TRUE(record.sources_of(before).empty());
  EXPECT_EQ(record.sources_of(after).at(0).file, dir / "a.frag");
}

TEST_F(Record, ADamagedEntryIsPassedOver) {
  const std::vector<std::uint32_t> words{1, 2, 3};
  const bake::RecordedSource source{.file = dir / "a.frag", .modules = {{.key = bake::module_key(words)}}};
  bake::record_sources(dir.path(), {&source, 1});
  for (const auto& entry : std::filesystem::recursive_directory_iterator(dir.path())) {
    if (entry.is_regular_file()) resize_file(entry, entry.file_size() - 1);
  }
  EXPECT_TRUE(bake::CompileRecord(dir.path()).sources_of(words).empty());
}

TEST(LayerSettings, PassThroughTheEnvironmentWhateverTheirPathsHold) {
  const layer::Settings settings{.source_folders = {utf8_path("/a:b;c"), utf8_path("/é, 3:")},
                                 .out_folder = "/out",
                                 .channel = "12:",
                                 .start = std::chrono::system_clock::now()};
  const auto [name, value] = layer::to_environment(settings);
  EXPECT_EQ(layer::parse_settings(value), settings);
  for (std::size_t size = 0; size < value.size(); ++size)
    EXPECT_NE(layer::parse_settings(value.substr(0, size)), settings);
}

}  // namespace
}  // namespace kiln::test
