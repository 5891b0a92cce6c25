// What the editor asks of its host: pictures for image nodes, and a mesh for a surface.
#include <map>

#include "tests/engine/editor/editing.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* textured_graph = R"({"version": 1, "kind": "surface", "nodes": [
  {"id": "wood", "type": "image", "name": "image", "at": [0, 0]},
  {"id": "output", "type": "output", "inputs": {"color": "wood"}, "at": [400, 0]}]})";

class HostChoices : public Editing {
 protected:
  HostChoices() {
    desc.textures = {
        .draw_field = [&](const std::string& name) { field_of = name; },
        .is_picture = [](const fs::path& path) { return path.extension() == ".png"; },
        .choose = [&](const std::string& name, const fs::path& path) { pictures[name] = path; },
        .renamed = [&](const std::string& from, const std::string& to) { pictures[to] = pictures[from]; }};
    desc.meshes = {{"cube", "torus"}, [](const fs::path& path) { return path.extension() == ".obj"; }};
    open(textured_graph);
  }

  void drop(std::vector<fs::path> files, Vec at) {
    dropped = {std::move(files), on_screen(at)};
    frame();
    frame();
  }

  using Pictures = std::map<std::string, fs::path>;
  Pictures pictures;
  std::string field_of;
};

TEST_F(HostChoices, OnlyAnImageNodeHasTheHostsField) {
  click(on_screen({450, 12}));
  EXPECT_EQ(field_of, "");
  click(on_screen({50, 12}));
  EXPECT_EQ(field_of, "image");
}

TEST_F(HostChoices, APictureGoesToTheNodeThatItIsDroppedOn) {
  drop({"oak.png"}, {50, 60});
  EXPECT_EQ(pictures, (Pictures{{"image", "oak.png"}}));
  EXPECT_FALSE(graph_editor->has_unsaved_edits());
}

TEST_F(HostChoices, PicturesOnTheBareCanvasGetNodesWithTexturesOfTheirOwn) {
  drop({"oak.png", "notes.txt", "ash.png"}, {210, 0});
  EXPECT_EQ(pictures, (Pictures{{"image2", "oak.png"}, {"image3", "ash.png"}}));
  EXPECT_EQ(saved().nodes.size(), 4);
}

TEST_F(HostChoices, ARenamedTextureKeepsItsPicture) {
  drop({"oak.png"}, {210, 0});
  click({1250, 58});
  type("_bark");
  EXPECT_EQ(pictures["image2_bark"], "oak.png");
}

TEST_F(HostChoices, ADroppedModelIsSavedAsAPathFromTheGraph) {
  const fs::path model = folder.write(u8"models/té pot.obj", "");
  drop({model}, {300, 0});
  EXPECT_EQ(graph_editor->preview_mesh(), model);
  EXPECT_TRUE(contains(graph::format(saved()), R"("preview": "models/té pot.obj")"));
}

TEST_F(HostChoices, AShapeIsChosenFromTheBarAndCanBeUndone) {
  click({400, 16});
  click({400, 72});
  EXPECT_EQ(graph_editor->preview_mesh(), "torus");
  press(ImGuiKey_Z, true);
  EXPECT_EQ(graph_editor->preview_mesh(), "");
}

}  // namespace
}  // namespace kiln::test
