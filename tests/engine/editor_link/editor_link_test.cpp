// Who has the picture when several hold unsaved text of one file. tests/tools/editor_link_test.py has the
// rest.
#include "engine/editor_link/editor_link.hpp"

#include <algorithm>
#include <thread>

#include <gtest/gtest.h>

#include <kiln/inspector.hpp>
#include <kiln/utf8_path.hpp>

#include "engine/editor_link/picture_link.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/system.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::editor_link {
namespace {

/// Its workgroup size tells which text is drawn.
std::string shader_of_size(std::uint32_t size) {
  return "#version 450\nlayout(local_size_x = " + std::to_string(size) + ") in;\nvoid main() {}\n";
}

struct FakeEditor {
  std::unique_ptr<PictureLink> link = test::must(PictureLink::open({}));
  PictureLink::Texts unsaved;
  std::vector<std::string> warned_of;
};

class Previews : public testing::Test {
 protected:
  Previews() {
    platform::set_environment(platform::is_windows ? "LOCALAPPDATA" : "XDG_STATE_HOME",
                              to_utf8(dir.path()).c_str());
    editors.resize(2);
    runtime.shaders(
        {file}, [this](std::span<const Shader> shaders) { drawn = shaders[0].reflection.workgroup_size[0]; });
  }

  void type(std::size_t editor, std::uint32_t size) {
    editors[editor].unsaved[file_key(file)] = std::make_shared<const std::string>(shader_of_size(size));
  }

  bool run_until(const std::function<bool()>& condition) {
    for (const auto deadline = EditorLink::Clock::now() + std::chrono::minutes(1);
         EditorLink::Clock::now() < deadline;) {
      for (FakeEditor& editor : editors)
        std::ranges::copy(editor.link->update(editor.unsaved).held, std::back_inserter(editor.warned_of));
      link.update(&runtime);
      runtime.wait();
      if (condition()) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return false;
  }

  bool comes_to_draw(std::uint32_t size) {
    return run_until([&] { return drawn == size; });
  }

  test::TempDir dir;
  std::filesystem::path file = dir.write("a.comp", shader_of_size(1));
  std::uint32_t drawn = 0;
  Runtime runtime{{}};
  EditorLink link{{}};
  std::vector<FakeEditor> editors;
};

TEST_F(Previews, OfTheCodePaneWinAndOutlastAnEditors) {
  type(0, 2);
  ASSERT_TRUE(comes_to_draw(2));
  restore_source(runtime, {file, shader_of_size(3), shader_of_size(1)});
  type(0, 4);
  ASSERT_TRUE(run_until([&] { return !editors[0].warned_of.empty(); }));
  EXPECT_EQ(drawn, 3);

  editors.clear();
  ASSERT_TRUE(run_until([&] { return link.wanted().empty(); }));
  EXPECT_EQ(drawn, 3);
  EXPECT_EQ(unsaved_sources(runtime).at(file), shader_of_size(3));
}

TEST_F(Previews, OfAnEditorShowOnceTheCodePaneHasSaved) {
  restore_source(runtime, {file, shader_of_size(3), shader_of_size(1)});
  type(0, 2);
  ASSERT_TRUE(run_until([&] { return !editors[0].warned_of.empty(); }));
  test::must(save_sources(runtime));
  EXPECT_TRUE(comes_to_draw(2));
}

TEST_F(Previews, OfTheEditorThatWasLastTypedInShow) {
  type(0, 2);
  ASSERT_TRUE(comes_to_draw(2));
  type(1, 3);
  ASSERT_TRUE(comes_to_draw(3));
  editors.pop_back();
  EXPECT_TRUE(comes_to_draw(2));
}

}  // namespace
}  // namespace kiln::editor_link
