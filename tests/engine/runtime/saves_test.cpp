// The ways in which files really change.
#include <algorithm>
#include <fstream>
#include <future>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "tests/engine/runtime/host.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

TEST(Saves, InPlaceAndByRenamingOverAgainAndAgain) {
  Host host;
  const Pipeline pipeline = host.load("a.frag", red_shader("1.0"));
  EXPECT_EQ(host.red(pipeline), 1);
  for (int value = 2; value < 8; value += 2) {
    host.dir.write("a.frag", red_shader(std::to_string(value)));
    ASSERT_TRUE(host.shows(pipeline, static_cast<float>(value)));
    fs::rename(host.dir.write("a.frag.tmp", red_shader(std::to_string(value + 1))), host.dir / "a.frag");
    ASSERT_TRUE(host.shows(pipeline, static_cast<float>(value + 1)));
  }
}

TEST(Saves, ABrokenOneKeepsThePictureAndNamesItsLine) {
  Host host;
  const Pipeline pipeline = host.load("a.frag", red_shader("1.0"));
  must(write_file(host.dir / "a.frag", red_shader("unknown")));
  const Diagnostic error = host.complaint(pipeline);
  EXPECT_EQ(error.file, to_utf8(host.dir / "a.frag"));
  EXPECT_EQ(error.line, 4);
  EXPECT_EQ(host.log.front(), error);
  EXPECT_EQ(host.red(pipeline), 1);

  host.dir.write("a.frag", red_shader("1.0"));
  EXPECT_TRUE(host.shows(pipeline, 1));
}

TEST(Saves, AShaderThatStartsBrokenOrAbsentCanBeMended) {
  Host host;
  for (const Pipeline pipeline :
       {host.load("broken.frag", red_shader("unknown")), host.load("absent.frag")}) {
    EXPECT_EQ(host.red(pipeline), Host::nothing);
    EXPECT_EQ(host.status(pipeline).diagnostics.at(0).severity, Severity::error);
    host.dir.write(host.status(pipeline).name, red_shader("1.0"));
    EXPECT_TRUE(host.shows(pipeline, 1));
  }
}

TEST(Saves, DeletePauseRecreate) {
  Host host;
  const Pipeline pipeline = host.load("a.frag", red_shader("1.0"));
  fs::remove(host.dir / "a.frag");
  EXPECT_EQ(host.complaint(pipeline).code, "file-missing");
  EXPECT_EQ(host.red(pipeline), 1);
  host.dir.write("a.frag", red_shader("2.0"));
  EXPECT_TRUE(host.shows(pipeline, 2));
}

TEST(Saves, AHalfWrittenFileKeepsThePictureUntilTheRestArrives) {
  Host host;
  const Pipeline pipeline = host.load("a.frag", red_shader("1.0"));
  const std::string text = red_shader("2.0");
  std::ofstream file(host.dir / "a.frag");
  file << text.substr(0, text.size() - 12) << std::flush;
  EXPECT_EQ(host.complaint(pipeline).severity, Severity::error);
  EXPECT_EQ(host.red(pipeline), 1);
  file << text.substr(text.size() - 12) << std::flush;
  EXPECT_TRUE(host.shows(pipeline, 2));
}

TEST(Saves, OneDuringACompileWinsWithoutWaitingForIt) {
  std::promise<void> entered;
  std::promise<void> release;
  Host host;
  const auto stall_on_slow = [&, released = release.get_future().share()](std::span<const Shader> shaders) {
    if (!shaders.back().reflection.spec_constants.empty()) {
      entered.set_value();
      released.wait();
    }
    return Result<void>();
  };
  const Pipeline pipeline = host.load("a.frag", red_shader("1.0"), {.accept = stall_on_slow});
  must(
      write_file(host.dir / "a.frag", red_shader("slow", "layout(constant_id = 0) const float slow = 2.0;")));
  entered.get_future().wait();
  must(write_file(host.dir / "a.frag", red_shader("3.0")));
  EXPECT_TRUE(host.shows(pipeline, 3));

  release.set_value();
  host.settle(pipeline);
  EXPECT_EQ(host.red(pipeline), 3);
  EXPECT_EQ(host.status(pipeline).revision, 2);
}

TEST(Saves, IncludesAreFollowedAsTheyComeAndGo) {
  Host host;
  host.dir.write("lib/outer.glsl", "#include \"inner.glsl\"\n");
  host.dir.write("lib/inner.glsl", "#define VALUE 1.0\n");
  const Pipeline pipeline = host.load("a.frag", red_shader("VALUE", "#include \"lib/outer.glsl\""));
  host.dir.write("lib/inner.glsl", "#define VALUE 2.0\n");
  EXPECT_TRUE(host.shows(pipeline, 2)) << "nested";

  host.dir.write("added.glsl", "#define VALUE 3.0\n");
  host.dir.write("a.frag", red_shader("VALUE", "#include \"added.glsl\""));
  EXPECT_TRUE(host.shows(pipeline, 3));
  host.dir.write("added.glsl", "#define VALUE 4.0\n");
  EXPECT_TRUE(host.shows(pipeline, 4)) << "newly added";

  must(write_file(host.dir / "a.frag", red_shader("VALUE", "#include \"not/yet/made.glsl\"")));
  EXPECT_EQ(host.complaint(pipeline).line, 3);
  host.dir.write("not/yet/made.glsl", "#define VALUE 5.0\n");
  EXPECT_TRUE(host.shows(pipeline, 5)) << "missing, then created";
}

TEST(Saves, ANewFileThatShadowsAnIncludeTakesOver) {
  const TempDir library;
  library.write("value.glsl", "#define VALUE 1.0\n");
  Host host([&](RuntimeDesc& desc) { desc.include_dirs = {library.path()}; });
  const Pipeline pipeline = host.load("a.frag", red_shader("VALUE", "#include \"value.glsl\""));
  host.dir.write("value.glsl", "#define VALUE 2.0\n");
  EXPECT_TRUE(host.shows(pipeline, 2));
}

TEST(Saves, LinksAndReplacedFoldersAreFollowed) {
  Host host;
  host.dir.write("real/a.frag", red_shader("1.0"));
  fs::create_symlink("real/a.frag", host.dir / "link.frag");
  const Pipeline pipeline = host.load("link.frag");
  host.dir.write("real/a.frag", red_shader("2.0"));
  EXPECT_TRUE(host.shows(pipeline, 2));

  host.dir.write("branch/a.frag", red_shader("3.0"));
  fs::rename(host.dir / "real", host.dir / "old");
  fs::rename(host.dir / "branch", host.dir / "real");
  EXPECT_TRUE(host.shows(pipeline, 3));
  host.dir.write("real/a.frag", red_shader("4.0"));
  EXPECT_TRUE(host.shows(pipeline, 4));
}

TEST(Saves, ReadingOrChangingOtherFilesTriggersNothing) {
  Host host;
  host.dir.write("dropped.glsl", "\n");
  const Pipeline quiet = host.load("quiet.frag", red_shader("1.0", "#include \"dropped.glsl\""));
  const Pipeline witness = host.load("witness.frag", red_shader("1.0"));
  must(write_file(host.dir / "quiet.frag", red_shader("2.0")));
  ASSERT_TRUE(host.shows(quiet, 2));

  must(read_file(host.dir / "quiet.frag"));
  host.dir.write("dropped.glsl", "// no longer included\n");
  host.dir.write("quiet.frag~", "an editor's backup");
  // Events arrive in order, so once the witness has reloaded, those above have been heard.
  host.dir.write("witness.frag", red_shader("2.0"));
  ASSERT_TRUE(host.shows(witness, 2));
  host.settle(quiet);
  EXPECT_EQ(host.status(quiet).revision, 2);
}

TEST(Saves, AHeaderSwapsAllItsDependantsInOneFrameAndNoOthers) {
  Host host;
  host.dir.write("shared.glsl", "#define VALUE 1.0\n");
  for (int number = 0; number < 12; ++number)
    host.dir.write(std::to_string(number) + ".frag", red_shader("VALUE", "#include \"shared.glsl\""));
  const Pipeline unrelated = host.load("unrelated.frag", red_shader("1.0"));
  std::vector<Pipeline> dependants;
  while (dependants.size() < 12) dependants.push_back(host.load(std::to_string(dependants.size()) + ".frag"));
  must(write_file(host.dir / "shared.glsl", "#define VALUE (gl_FragCoord.x * 4.0)\n"));
  ASSERT_TRUE(host.until(unrelated, [&] {
    return std::ranges::any_of(dependants, [&](Pipeline one) { return host.status(one).revision != 1; });
  }));
  for (const Pipeline dependant : dependants) EXPECT_EQ(host.status(dependant).revision, 2);
  EXPECT_EQ(host.red(dependants.back()), 2);
  EXPECT_EQ(host.status(unrelated).revision, 1);
}

TEST(Saves, AForeignModuleIsRepairedAndReloaded) {
  Host host;
  const auto save = [&](const std::string& value) {
    std::vector<std::uint32_t> words =
        must(compile(host.dir.write("source.frag", red_shader(value))).shader).words;
    constexpr std::uint32_t execution_mode = 3 << 16 | 16;
    const auto origin = std::ranges::find(words, execution_mode);
    words.erase(origin, origin + 3);
    must(write_file(host.dir / "a.spv", {reinterpret_cast<const char*>(words.data()), words.size() * 4}));
  };
  save("1.0");
  const Pipeline pipeline = host.load("a.spv");
  EXPECT_TRUE(contains(to_string(host.status(pipeline).diagnostics), "OriginUpperLeft"));
  save("2.0");
  EXPECT_TRUE(host.until(pipeline, [&] { return host.red(pipeline) == 2; }));
}

}  // namespace
}  // namespace kiln::test
