// Reading glTF and OBJ files, which needs no device.
#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <kiln/utf8_path.hpp>

#include "engine/media/model.hpp"
#include "shadergen/base/error.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/project/description.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

using namespace media;
using project::shape_names;
using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;
using Files = std::map<std::string, std::string>;
using Floats = std::vector<float>;

/// Whether every triangle with an area is anticlockwise from where its normals point.
bool faces_its_normals(const Geometry& geometry) {
  for (std::size_t at = 0; at < geometry.indices.size(); at += 3) {
    const auto corner = [&](std::size_t n) { return geometry.vertices.at(geometry.indices[at + n]); };
    const auto edge = [&](std::size_t n, int axis) {
      return corner(n).position[axis % 3] - corner(0).position[axis % 3];
    };
    float facing = 0;
    for (int axis = 0; axis < 3; ++axis)
      facing += corner(0).normal[axis] *
                (edge(1, axis + 1) * edge(2, axis + 2) - edge(1, axis + 2) * edge(2, axis + 1));
    if (facing < -1e-6F) return false;
  }
  return !geometry.indices.empty();
}

TEST(Geometry, ShapesFaceOutwards) {
  for (const std::string_view name : shape_names) EXPECT_TRUE(faces_its_normals(make_shape(name))) << name;
}

Result<Model> gltf_with(const std::string& part, const std::string& replacement) {
  std::string text = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
      "nodes": [{"translation": [10, 0, 0], "rotation": [0, 0, 1, 0], "children": [1]}, {"scale": [-2, 1, 1], "mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0, "mode": 5}]}],
      "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 1, 1]}}],
      "accessors": [{"bufferView": 0, "componentType": 5121, "count": 4, "type": "VEC3"},
                    {"bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR"}],
      "bufferViews": [{"buffer": 0, "byteLength": 16, "byteStride": 4}, {"buffer": 0, "byteOffset": 16, "byteLength": 4}],
      "buffers": [{"byteLength": 20, "uri": "a.bin"}], "images": [{"uri": "absent.png"}]})";
  text.replace(text.find(part), part.size(), replacement);
  const std::string buffer{0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 1, 2, 3};
  return load_model("a.gltf", [&](const std::filesystem::path& file) {
    return file == "a.gltf" ? text : file == "a.bin" ? buffer : read_file(file);
  });
}

TEST(Geometry, GltfNodesPlaceTheirMeshes) {
  const Geometry geometry = must(gltf_with("", "")).geometry;
  ASSERT_EQ(geometry.indices.size(), 6U);
  const auto far_corner =
      std::ranges::find(geometry.vertices, std::array<float, 3>{12, -1, 0}, &Vertex::position);
  ASSERT_NE(far_corner, geometry.vertices.end());
  EXPECT_EQ(far_corner->colour[0], 0.5F);
  for (const Vertex& vertex : geometry.vertices) EXPECT_EQ(vertex.normal[2], 1);
  EXPECT_TRUE(faces_its_normals(geometry));
}

TEST(Geometry, BadGltfIsRefusedWithItsCause) {
  const std::array<const char*, 3> cases[] = {
      {R"("count": 4)", R"("count": 9)", "past the end"},
      {R"("count": 4)", R"("count": 3)", "vertex 3 of 3"},
      {R"("children": [1])", R"("children": [0])", "node 0"},
      {R"("mesh": 0)", R"("mesh": 4)", "mesh 4"},
      {R"("POSITION": 0)", R"("POSITION": 7)", "accessor 7"},
      {R"("bufferView": 0)", R"("bufferView": 70000000)", "buffer view"},
      {R"("bufferView": 1)", R"("bufferView": 70000000)", "glTF"},
      {"POSITION", "COLOR_0", "no triangles"},
      {"a.bin", "b.bin", "b.bin"},
      {"{", R"({"extensionsRequired": ["KHR_draco_mesh_compression"],)", "draco"},
      {"{", R"({"extensionsRequired": ["EXT_made_up"],)", "EXT_made_up"},
      {R"("material": 0)", R"("material": 1)", "material 1"},
      {R"("mesh": 0)", R"("mesh": 0, "skin": 2)", "skin 2"},
      {R"("version": "2.0")", R"("version": "1.0")", "glTF 1.0"},
      {"{", "[", "glTF"}};
  for (const auto& [part, replacement, cause] : cases) {
    const Diagnostic error = error_of(gltf_with(part, replacement));
    EXPECT_TRUE(error.file == "a.gltf" && contains(error.message, cause)) << to_string(error);
  }
}

Result<Model> model_from(const std::string& name, const Files& files) {
  return load_model(name, [&](const std::filesystem::path& file) -> Result<std::string> {
    const auto found = files.find(to_utf8(file));
    if (found != files.end()) return found->second;
    return fail(codes::file_missing, "there is no such file", to_utf8(file));
  });
}

template <class T>
std::string bytes_of(const std::vector<T>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)};
}

/// Accessor 0 is a triangle that faces +z, and view 0 is the whole buffer.
struct Gltf {
  Gltf() { add("VEC3", 3, {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

  /// Adds an accessor of floats.
  void add(const char* type, int count, const Floats& numbers) {
    accessors += fmt::format(
        R"({}{{"bufferView": 0, "byteOffset": {}, "componentType": 5126, "type": "{}", "count": {}}})",
        accessors.empty() ? "" : ",", buffer.size(), type, count);
    buffer += bytes_of(numbers);
  }

  [[nodiscard]] std::string json(const std::string& uri) const {
    return fmt::format(R"({{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{}], {}
        "meshes": [{{"primitives": [{}] {}}}], "accessors": [{}],
        "bufferViews": [{{"buffer": 0, "byteLength": {}}}], "buffers": [{{{} "byteLength": {}}}]}})",
                       nodes, more, primitives, mesh, accessors, buffer.size(),
                       uri.empty() ? "" : R"("uri": ")" + uri + "\",", buffer.size());
  }

  [[nodiscard]] std::string glb() const {
    std::string text = json("");
    text.append((4 - text.size() % 4) % 4, ' ');
    const auto word = [](std::size_t value) {
      return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)});
    };
    return "glTF" + word(2) + word(28 + text.size() + buffer.size()) + word(text.size()) + "JSON" + text +
           word(buffer.size()) + std::string("BIN\0", 4) + buffer;
  }

  [[nodiscard]] Result<Model> load() const { return model_from("a.glb", {{"a.glb", glb()}}); }

  std::string nodes = R"({"mesh": 0})";
  std::string primitives = R"({"attributes": {"POSITION": 0}})";
  /// More keys of the mesh, each after a comma, and of the file, each before one.
  std::string mesh;
  std::string more;
  std::string accessors;
  std::string buffer;
};

/// Corner by corner.
Floats positions_of(const Model& model) {
  Floats numbers;
  for (const std::uint32_t index : model.geometry.indices)
    std::ranges::copy(model.geometry.vertices.at(index).position, std::back_inserter(numbers));
  return numbers;
}

auto is_about(const Floats& numbers) { return Pointwise(FloatNear(1e-5F), numbers); }

TEST(Gltf, ANodesMorphWeightsWinOverItsMeshs) {
  Gltf file;
  file.add("VEC3", 3, {0, 0, 4, 0, 0, 0, 0, 8, 0});
  file.primitives = R"({"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]})";
  file.mesh = R"(, "weights": [0.5])";
  EXPECT_THAT(positions_of(must(file.load())), is_about({0, 0, 2, 1, 0, 0, 0, 5, 0}));
  file.nodes = R"({"mesh": 0, "weights": [0.25]})";
  EXPECT_THAT(positions_of(must(file.load())), is_about({0, 0, 1, 1, 0, 0, 0, 3, 0}));
}

TEST(Gltf, ASkinnedMeshFollowsItsJointsAndNotItsNode) {
  Gltf file;
  file.add("VEC4", 3, {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0});
  file.add("VEC4", 3, {1, 0, 0, 0, 0.5, 0.5, 0, 0, 0, 1, 0, 0});
  file.add("MAT4", 2,
           {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
  file.primitives = R"({"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}})";
  // The skeleton is not in the scene. Its second joint has moved 4 along z since it was bound.
  file.nodes = R"({"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
                  {"translation": [10, 0, 0], "children": [2]}, {"translation": [0, 1, 4]})";
  file.more = R"("skins": [{"joints": [1, 2], "inverseBindMatrices": 3}],)";
  EXPECT_THAT(positions_of(must(file.load())), is_about({10, 0, 0, 11, 0, 2, 10, 1, 4}));
  file.more = R"("skins": [{"joints": [1]}],)";
  EXPECT_TRUE(contains(error_of(file.load()).message, "joint 1 of 1"));
}

TEST(Gltf, InstancesAreMovedBeforeTheirNodeMovesThem) {
  Gltf file;
  file.add("VEC3", 2, {0, 0, 0, 0, 0, 3});
  file.nodes = R"({"mesh": 0, "scale": [2, 2, 2],
                   "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}})";
  EXPECT_THAT(positions_of(must(file.load())),
              is_about({0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 6, 2, 0, 6, 0, 2, 6}));
}

TEST(Gltf, LinesAndPointsBecomeListsAfterTheTriangles) {
  Gltf file;
  for (const int mode : {0, 1, 2, 3})
    file.primitives.insert(0, fmt::format(R"({{"attributes": {{"POSITION": 0}}, "mode": {}}},)", mode));
  const Model model = must(file.load());
  EXPECT_THAT(model.geometry.indices, ElementsAre(12, 13, 14, /*strip*/ 0, 1, 1, 2, /*loop*/ 3, 4, 4, 5, 5, 3,
                                                  /*list*/ 6, 7, /*points*/ 9, 10, 11));
  for (const Part& part : model.parts)
    EXPECT_EQ(model.materials.at(part.material).unlit, part.kind != PartKind::triangles);
}

TEST(Gltf, AHiddenNodeHidesItsChildren) {
  Gltf file;
  file.nodes = R"({"mesh": 0, "children": [1]},
                  {"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}}, {"mesh": 0})";
  EXPECT_EQ(must(file.load()).parts.size(), 1U);
}

TEST(Gltf, SparseElementsReplaceThoseOfAViewOrZeros) {
  const auto with = [](const std::string& view, const std::vector<std::uint16_t>& indices) {
    Gltf file;
    file.buffer += bytes_of(indices) + bytes_of<float>({7, 0, 0, 0, 9, 0});
    file.accessors += R"(, {"componentType": 5126, "type": "VEC3", "count": 3, )" + view +
                      R"("sparse": {"count": 2, "values": {"bufferView": 0, "byteOffset": 40},
                         "indices": {"bufferView": 0, "byteOffset": 36, "componentType": 5123}}})";
    file.primitives = R"({"attributes": {"POSITION": 1}})";
    return file.load();
  };
  EXPECT_THAT(positions_of(must(with(R"("bufferView": 0,)", {0, 2}))), is_about({7, 0, 0, 1, 0, 0, 0, 9, 0}));
  EXPECT_THAT(positions_of(must(with("", {0, 2}))), is_about({7, 0, 0, 0, 0, 0, 0, 9, 0}));
  EXPECT_TRUE(contains(error_of(with("", {0, 3})).message, "sparse indices of accessor 1"));
  EXPECT_TRUE(contains(error_of(with("", {2, 0})).message, "sparse indices of accessor 1"));
}

TEST(Gltf, APlusInAUriIsAPlus) {
  Gltf file;
  for (const char* uri : {"a+b c.bin", "a%2Bb%20c.bin", "a\\u002Bb c.bin"})
    EXPECT_TRUE(model_from("a.gltf", {{"a.gltf", file.json(uri)}, {"a+b c.bin", file.buffer}})) << uri;
  file.more = R"("images": [{"uri": "absent.png"}, {"uri" : "c++.png"}],)";
  const Model model = must(model_from("a.glb", {{"a.glb", file.glb()}, {"c++.png", "picture"}}));
  EXPECT_EQ(error_of(model.images.at(0).bytes).file, "absent.png");
  EXPECT_EQ(model.images.at(1).bytes, "picture");
}

TEST(Gltf, EveryTruncationIsRefused) {
  const Gltf file;
  const std::string glb = file.glb();
  for (std::size_t length = 0; length <= glb.size(); ++length)
    EXPECT_EQ(model_from("a.glb", {{"a.glb", glb.substr(0, length)}}).has_value(), length == glb.size())
        << length;
  for (std::size_t length = 0; length < file.buffer.size(); ++length)
    EXPECT_FALSE(
        model_from("a.gltf", {{"a.gltf", file.json("a.bin")}, {"a.bin", file.buffer.substr(0, length)}}));
}

TEST(Gltf, PrimitivesThatShareAnAccessorTakeOnlyTheirOwnVertices) {
  Gltf file;
  file.add("SCALAR", 3, {5, 900'000, 7});
  file.accessors += R"(, {"componentType": 5126, "type": "VEC3", "count": 1000000})";
  file.primitives = R"({"attributes": {"POSITION": 2, "NORMAL": 2}, "indices": 1})";
  file.primitives += "," + file.primitives;
  EXPECT_EQ(must(file.load()).geometry.vertices.size(), 6U);
}

TEST(Gltf, ASmallFileCannotAskForEndlessInstancesOrVertices) {
  Gltf file;
  file.accessors += R"(, {"componentType": 5126, "type": "VEC3", "count": 9000000})";
  file.nodes = R"({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 1}}}})";
  EXPECT_EQ(error_of(file.load()).code, "scene-limit");
  file.nodes = R"({"mesh": 0})";
  file.primitives = R"({"attributes": {"POSITION": 1}})";
  EXPECT_EQ(error_of(file.load()).code, "scene-limit");
}

TEST(Gltf, AMirrorTurnsAGivenTangentsSign) {
  Gltf file;
  file.add("VEC3", 3, {0, 0, 1, 0, 0, 1, 0, 0, 1});
  file.add("VEC4", 3, {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1});
  file.primitives = R"({"attributes": {"POSITION": 0, "NORMAL": 1, "TANGENT": 2}})";
  file.nodes = R"({"mesh": 0, "scale": [-2, 1, 1]})";
  const Geometry geometry = must(file.load()).geometry;
  EXPECT_THAT(geometry.vertices[0].tangent, is_about({-1, 0, 0, -1}));
  EXPECT_THAT(geometry.vertices[0].normal, is_about({0, 0, 1}));
  EXPECT_TRUE(faces_its_normals(geometry));
}

TEST(Tangents, RunAlongUAndSplitWhereTheMapIsMirrored) {
  // Two triangles share the edge on the y axis, and u rises away from it on both sides.
  const Geometry geometry = must(model_from("a.obj", {{"a.obj", R"(
      v 0 0 0
      v 1 0 0
      v 0 1 0
      v -1 0 0
      vt 0 0
      vt 1 0
      vt 0 1
      vn 0 0 1
      f 1/1/1 2/2/1 3/3/1
      f 1/1/1 3/3/1 4/2/1
      )"}}))
                                .geometry;
  EXPECT_EQ(geometry.vertices.size(), 6U);
  for (std::size_t corner = 0; corner < 6; ++corner) {
    const float sign = corner < 3 ? 1 : -1;
    EXPECT_THAT(geometry.vertices.at(geometry.indices.at(corner)).tangent, is_about({sign, 0, 0, sign}));
  }
}

const std::string obj_corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";

TEST(Obj, MaterialsComeFromItsLibraryAsWindowsSavesIt) {
  const Model model = must(model_from(
      "a.OBJ",
      {{"a.OBJ",
        "\xEF\xBB\xBFmtllib my lib.mtl\r\nv 0 0 0\rv 1 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n"
        "usemtl red glass\r\nf 1 \\\r\n 2 3\r\nusemtl red\r\nf -3 -2 -1"},
       {"my lib.mtl", "newmtl red\r\nmap_Kd maps\\a b.png\r\nnewmtl red glass\r\nKd 1 0 0\r\nd 0.5\r\nNs 30"},
       {"maps/a b.png", "picture"}}));
  ASSERT_EQ(model.parts.size(), 3U);
  const auto material = [&](std::size_t part) { return model.materials.at(model.parts[part].material); };
  EXPECT_EQ(material(0).base_colour, plain_material.base_colour);
  EXPECT_THAT(material(1).base_colour, ElementsAre(1, 0, 0, 0.5));
  EXPECT_EQ(material(1).alpha_mode, AlphaMode::blend);
  EXPECT_DOUBLE_EQ(material(1).roughness, 0.5);
  EXPECT_EQ(model.images.at(material(2).texture(TextureRole::base_colour).image.value()).bytes, "picture");
  EXPECT_TRUE(model.omissions.empty());
}

TEST(Obj, AConcaveFaceOfManyCornersIsCoveredExactly) {
  // A comb in the plane x = 0, whose 100 teeth are 1 by 2 and stand on a bar of 200 by 1.
  std::string text = "v 0 200 0\nv 0 200 1\n";
  for (int tooth = 99; tooth >= 0; --tooth)
    text += fmt::format("v 0 {1} 1\nv 0 {1} 3\nv 0 {0} 3\nv 0 {0} {2}\n", 2 * tooth, 2 * tooth + 1,
                        tooth == 0 ? 0 : 1);
  text += "f";
  for (int corner = 1; corner <= 402; ++corner) text += fmt::format(" {}", corner);
  const Floats corners = positions_of(must(model_from("a.obj", {{"a.obj", text + " # a comb\n"}})));
  float area = 0;
  for (const float* at = corners.data(); at != corners.data() + corners.size(); at += 9)
    area += std::abs((at[4] - at[1]) * (at[8] - at[2]) - (at[5] - at[2]) * (at[7] - at[1])) / 2;
  EXPECT_EQ(area, 400);
}

TEST(Obj, AMissingLibraryIsAWarning) {
  const Model model = must(model_from("a.obj", {{"a.obj", "mtllib gone.mtl\n" + obj_corners + "f 1 2 3\n"}}));
  EXPECT_TRUE(contains(to_string(model.omissions), "a.obj: warning: it is drawn without 'gone.mtl'"));
}

TEST(Obj, AnEmptyOrUtf16LibraryIsAWarning) {
  const std::string text = "mtllib a.mtl\nusemtl red glass\n" + obj_corners + "f 1 2 3\n";
  for (const auto& [library, cause] :
       {std::pair("", "no material 'red glass'"), std::pair("\xFF\xFEn", "UTF-16")}) {
    const Model model = must(model_from("a.obj", {{"a.obj", text}, {"a.mtl", library}}));
    EXPECT_TRUE(contains(to_string(model.omissions), cause)) << to_string(model.omissions);
  }
}

TEST(Obj, AWordThatIsNoNumberIsAWarningAtItsLine) {
  const std::string text = obj_corners + "v +1. -.5 1E+2 # fine\nvn -1.#IND00 -1.#IND00 -1.#IND00\nf 1 2 3\n";
  const Model model = must(model_from("a.obj", {{"a.obj", text}}));
  EXPECT_TRUE(contains(to_string(model.omissions), "a.obj:6: warning: '-1.#IND00' is not a number"))
      << to_string(model.omissions);
}

TEST(Geometry, WhatWillNotShowIsNamed) {
  const std::pair<const char*, const char*> cases[] = {
      {"v 1e99 0 0\nf 1 2 5\n", "a.obj: error: nothing of it can be drawn"},
      {"v 1e99 0 0\nf 1 2 5\nf 1 2 3\n",
       "a.obj: warning: it is drawn without the primitives whose positions"},
      {"v 2 0 0\nf 1 2 5\n", "a.obj: warning: none of its triangles has an area"}};
  for (const auto& [ending, cause] : cases) {
    const Model model = must(model_from("a.obj", {{"a.obj", obj_corners + ending}}));
    EXPECT_TRUE(contains(to_string(model.omissions), cause)) << to_string(model.omissions);
  }
}

TEST(Obj, NormalsAreFlatOutsideASmoothingGroup) {
  const auto first_normal = [](const std::string& group) {
    return must(model_from("a.obj", {{"a.obj", obj_corners + group + "\nf 1 2 3\nf 1 3 4\n"}}))
        .geometry.vertices[0]
        .normal;
  };
  EXPECT_THAT(first_normal("s off"), is_about({0, 0, 1}));
  EXPECT_THAT(first_normal("s 1"), is_about({std::sqrt(0.5F), 0, std::sqrt(0.5F)}));
}

TEST(Obj, ABadFileIsRefusedWithItsCause) {
  std::string polygon = "f";
  for (int corner = 0; corner < 5000; ++corner) polygon += " 1";
  const std::pair<std::string, const char*> cases[] = {
      {"", "no triangles"},
      {"v 1 2", "a.obj:5: error: 'v' needs three numbers"},
      {"f 1 2 3\nf 1 2", "a.obj:6: error: the file is cut short"},
      {"vn 0 0 1\nf 1//1 2//1 3/", "cut short"},
      {"f 1 2 9\n", "vertex"},
      {"f 1 2 3 9\nf 1 2 3\n", "vertex"},
      {"f 1 2 -9\n", "vertex"},
      {"f 1/4 2/4 3/4\n", "texture coordinate 4 of 0"},
      {"f 0 1 2\n", "index is 0"},
      {"vt 0,5 0,5\n", "a.obj:5: error: '0,5' is not a number"},
      {polygon, "4096 corners"}};
  for (const auto& [ending, cause] : cases) {
    const std::string error = to_string(error_of(model_from("a.obj", {{"a.obj", obj_corners + ending}})));
    EXPECT_TRUE(contains(error, cause)) << error;
  }
}

}  // namespace
}  // namespace kiln::test
