// tinygltf parses the file but trusts its indices and offsets, so each is checked here.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <tiny_gltf.h>

#include <kiln/utf8_path.hpp>

#include "engine/media/geometry.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"

namespace kiln::media {
namespace {

constexpr std::size_t max_vertices = std::size_t{1} << 23;
constexpr std::size_t max_indices = 6 * max_vertices;

tl::unexpected<Diagnostics> bad_gltf(std::string cause) {
  return fail(codes::mesh_unreadable, std::move(cause));
}

tl::unexpected<Diagnostics> too_many_vertices() {
  return fail(codes::scene_limit,
              fmt::format("a mesh may have {} vertices and {} indices", max_vertices, max_indices));
}

template <class T>
Result<const T*> item_at(const std::vector<T>& items, int index, std::string_view kind) {
  if (index < 0 || index >= std::ssize(items))
    return bad_gltf(fmt::format("{} {} does not exist", kind, index));
  return &items[index];
}

template <class T>
double component_at(const unsigned char* bytes, bool normalized) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return normalized ? std::max(-1.0, static_cast<double>(value) / std::numeric_limits<T>::max()) : value;
}

/// An accessor's elements, all of which lie inside their buffer.
struct Elements {
  /// Missing components are those of (0, 0, 0, 1).
  glm::dvec4 operator[](std::size_t index) const {
    glm::dvec4 element(0, 0, 0, 1);
    for (int at = 0; at < components; ++at)
      element[at] = component(bytes + index * stride + at * size, normalized);
    return element;
  }

  const unsigned char* bytes = nullptr;
  std::size_t count = 0;
  std::size_t stride = 0;
  std::size_t size = 0;
  int components = 0;
  bool normalized = false;
  double (*component)(const unsigned char*, bool) = nullptr;
};

Result<Elements> elements_of(const tinygltf::Model& model, int index) {
  KILN_TRY(const auto* accessor, item_at(model.accessors, index, "accessor"));
  if (accessor->sparse.isSparse) return bad_gltf("sparse accessors are not supported");
  KILN_TRY(const auto* view, item_at(model.bufferViews, accessor->bufferView, "buffer view"));
  KILN_TRY(const auto* buffer, item_at(model.buffers, view->buffer, "buffer"));

  using Reader = std::pair<int, decltype(Elements::component)>;
  static constexpr std::array readers{
      Reader{TINYGLTF_COMPONENT_TYPE_BYTE, component_at<std::int8_t>},
      Reader{TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, component_at<std::uint8_t>},
      Reader{TINYGLTF_COMPONENT_TYPE_SHORT, component_at<std::int16_t>},
      Reader{TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, component_at<std::uint16_t>},
      Reader{TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, component_at<std::uint32_t>},
      Reader{TINYGLTF_COMPONENT_TYPE_FLOAT, component_at<float>}};
  const auto* reader = std::ranges::find(readers, accessor->componentType, &Reader::first);
  const int components = tinygltf::GetNumComponentsInType(accessor->type);
  const int stride = accessor->ByteStride(*view);
  if (reader == readers.end() || components > 4 || stride <= 0)
    return bad_gltf(fmt::format("accessor {} has a type or stride that no vertex can have", index));
  if (accessor->count > max_indices) return too_many_vertices();

  const std::size_t size = tinygltf::GetComponentSizeInBytes(accessor->componentType);
  const std::size_t span = accessor->count == 0 ? 0 : (accessor->count - 1) * stride + components * size;
  const std::size_t available = buffer->data.size();
  if (view->byteOffset > available || accessor->byteOffset > available ||
      view->byteOffset + accessor->byteOffset + span > available) {
    return bad_gltf(fmt::format("accessor {} runs past the end of its buffer", index));
  }
  return Elements{buffer->data.data() + view->byteOffset + accessor->byteOffset,
                  accessor->count,
                  static_cast<std::size_t>(stride),
                  size,
                  components,
                  accessor->normalized,
                  reader->second};
}

glm::dmat4 transform_of(const tinygltf::Node& node) {
  if (node.matrix.size() == 16) return glm::make_mat4(node.matrix.data());
  glm::dmat4 transform(1);
  if (node.translation.size() == 3)
    transform = glm::translate(transform, glm::make_vec3(node.translation.data()));
  if (const auto& q = node.rotation; q.size() == 4)
    transform *= glm::mat4_cast(glm::dquat(q[3], q[0], q[1], q[2]));
  if (node.scale.size() == 3) transform = glm::scale(transform, glm::make_vec3(node.scale.data()));
  return transform;
}

template <std::size_t Size, class Vector>
void store(std::array<float, Size>& to, const Vector& from) {
  std::copy_n(glm::value_ptr(from), Size, to.begin());
}

class Flattener {
 public:
  explicit Flattener(const tinygltf::Model& model) : model_(model) {}

  Result<Geometry> run() {
    std::vector<std::pair<int, glm::dmat4>> waiting;
    if (!model_.scenes.empty()) {
      KILN_TRY(const auto* scene, item_at(model_.scenes, std::max(model_.defaultScene, 0), "scene"));
      for (const int root : scene->nodes) waiting.emplace_back(root, 1.0);
    } else {
      for (const tinygltf::Mesh& mesh : model_.meshes) KILN_CHECK(add_mesh(mesh, glm::dmat4(1)));
    }
    std::vector<bool> visited(model_.nodes.size());
    for (std::size_t at = 0; at < waiting.size(); ++at) {
      const auto [index, parent] = waiting[at];
      KILN_TRY(const auto* node, item_at(model_.nodes, index, "node"));
      if (visited[index]) return bad_gltf(fmt::format("node {} has two parents, or is its own", index));
      visited[index] = true;
      const glm::dmat4 transform = parent * transform_of(*node);
      for (const int child : node->children) waiting.emplace_back(child, transform);
      if (node->mesh < 0) continue;
      KILN_TRY(const auto* mesh, item_at(model_.meshes, node->mesh, "mesh"));
      KILN_CHECK(add_mesh(*mesh, transform));
    }
    if (geometry_.indices.empty()) return bad_gltf("the file has no triangles");
    return std::move(geometry_);
  }

 private:
  Result<void> add_mesh(const tinygltf::Mesh& mesh, const glm::dmat4& transform) {
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
      // The lower modes are points and lines.
      if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION")) continue;
      KILN_TRY(const std::vector<Vertex> vertices, vertices_of(primitive, transform));
      KILN_TRY(const std::vector<std::uint32_t> indices, indices_of(primitive, vertices.size()));
      KILN_CHECK(add_triangles(primitive, vertices, indices, glm::determinant(transform) < 0));
    }
    return {};
  }

  /// With no elements if the primitive lacks it.
  Result<Elements> attribute(const tinygltf::Primitive& primitive, const std::string& name) {
    const auto found = primitive.attributes.find(name);
    return found == primitive.attributes.end() ? Elements{} : elements_of(model_, found->second);
  }

  Result<std::vector<Vertex>> vertices_of(const tinygltf::Primitive& primitive, const glm::dmat4& transform) {
    KILN_TRY(const Elements positions, attribute(primitive, "POSITION"));
    KILN_TRY(const Elements normals, attribute(primitive, "NORMAL"));
    KILN_TRY(const Elements uvs, attribute(primitive, "TEXCOORD_0"));
    KILN_TRY(const Elements colours, attribute(primitive, "COLOR_0"));
    if (positions.count > max_vertices) return too_many_vertices();
    glm::dvec4 tint(1);
    if (primitive.material >= 0) {
      KILN_TRY(const auto* material, item_at(model_.materials, primitive.material, "material"));
      const std::vector<double>& factor = material->pbrMetallicRoughness.baseColorFactor;
      if (factor.size() == 4) tint = glm::make_vec4(factor.data());
    }
    const glm::dmat3 normal_transform = glm::transpose(glm::inverse(glm::dmat3(transform)));
    std::vector<Vertex> vertices(positions.count);
    for (std::size_t at = 0; at < vertices.size(); ++at) {
      Vertex& vertex = vertices[at];
      store(vertex.position, transform * positions[at]);
      if (at < normals.count)
        store(vertex.normal, glm::normalize(normal_transform * glm::dvec3(normals[at])));
      if (at < uvs.count) store(vertex.uv, uvs[at]);
      store(vertex.colour, at < colours.count ? tint * colours[at] : tint);
    }
    return vertices;
  }

  Result<std::vector<std::uint32_t>> indices_of(const tinygltf::Primitive& primitive, std::size_t vertices) {
    std::vector<std::uint32_t> indices;
    if (primitive.indices < 0) {
      indices.resize(vertices);
      std::iota(indices.begin(), indices.end(), 0);
      return indices;
    }
    KILN_TRY(const Elements elements, elements_of(model_, primitive.indices));
    for (std::size_t at = 0; at < elements.count; ++at) {
      const double index = elements[at].x;
      if (std::isnan(index) || index < 0 || index >= static_cast<double>(vertices))
        return bad_gltf(fmt::format("a triangle uses vertex {} of {}", index, vertices));
      indices.push_back(static_cast<std::uint32_t>(index));
    }
    return indices;
  }

  Result<void> add_triangles(const tinygltf::Primitive& primitive, const std::vector<Vertex>& vertices,
                             const std::vector<std::uint32_t>& indices, bool mirrored) {
    const bool smooth = primitive.attributes.contains("NORMAL");
    const auto first = static_cast<std::uint32_t>(geometry_.vertices.size());
    if (smooth) geometry_.vertices.insert(geometry_.vertices.end(), vertices.begin(), vertices.end());
    const std::size_t step = primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1;
    for (std::size_t at = 0; at + 2 < indices.size(); at += step) {
      std::array corners{indices[primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : at], indices[at + 1],
                         indices[at + 2]};
      if (mirrored != (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP && at % 2 == 1))
        std::swap(corners[1], corners[2]);
      if (smooth) {
        for (const std::uint32_t corner : corners) geometry_.indices.push_back(first + corner);
      } else {
        add_flat_triangle({vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]});
      }
      if (geometry_.indices.size() > max_indices || geometry_.vertices.size() > max_vertices) break;
    }
    if (geometry_.indices.size() > max_indices || geometry_.vertices.size() > max_vertices)
      return too_many_vertices();
    return {};
  }

  /// glTF asks for flat normals where a file gives none.
  void add_flat_triangle(std::array<Vertex, 3> corners) {
    const auto position = [&](int corner) { return glm::make_vec3(corners[corner].position.data()); };
    const glm::vec3 normal = glm::normalize(glm::cross(position(1) - position(0), position(2) - position(0)));
    for (Vertex& corner : corners) {
      store(corner.normal, normal);
      geometry_.indices.push_back(static_cast<std::uint32_t>(geometry_.vertices.size()));
      geometry_.vertices.push_back(corner);
    }
  }

  const tinygltf::Model& model_;
  Geometry geometry_;
};

/// tinygltf's own file access hands paths to a shell-like expansion, so it gets ours instead.
template <class Callbacks = tinygltf::FsCallbacks>
Callbacks file_access(FileReader& read) {
  Callbacks access{};
  access.FileExists = [](const std::string&, void*) { return true; };
  access.ExpandFilePath = [](const std::string& path, void*) {
    // Some exporters on Windows write backslashes.
    std::string portable = path;
    std::ranges::replace(portable, '\\', '/');
    return portable;
  };
  access.ReadWholeFile = [](std::vector<unsigned char>* out, std::string* error, const std::string& path,
                            void* reader) {
    const Result<std::string> bytes = (*static_cast<FileReader*>(reader))(utf8_path(path));
    if (bytes) out->assign(bytes->begin(), bytes->end());
    if (!bytes) *error = bytes.error().front().message;
    return bytes.has_value();
  };
  // Newer releases ignore a set with a gap. The reader has a limit of its own on size.
  access.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&, void*) {
    return false;
  };
  if constexpr (requires { access.GetFileSizeInBytes; }) {
    access.GetFileSizeInBytes = [](std::size_t* size, auto...) {
      *size = 0;
      return true;
    };
  }
  access.user_data = &read;
  return access;
}

/// All of a .gltf file, or the first chunk of a .glb.
std::string_view json_of(std::string_view bytes) {
  constexpr std::size_t length_offset = 12;
  constexpr std::size_t chunk_offset = 20;
  if (!bytes.starts_with("glTF") || bytes.size() < chunk_offset) return bytes;
  std::uint32_t length = 0;
  std::memcpy(&length, bytes.data() + length_offset, sizeof length);
  return bytes.substr(chunk_offset, length);
}

Result<Geometry> parse_gltf(const std::string& bytes, const std::string& folder, FileReader read) {
  KILN_CHECK(refuse_utf16(bytes));
  KILN_CHECK(check_json_size(json_of(bytes), codes::scene_limit));
  tinygltf::TinyGLTF parser;
  parser.SetFsCallbacks(file_access(read));
  // A scene names its own textures, so those of the file stay undecoded.
  parser.SetImageLoader([](auto...) { return true; }, nullptr);
  tinygltf::Model model;
  std::string error;
  std::string warning;
  const auto size = static_cast<unsigned>(bytes.size());
  const bool parsed =
      bytes.starts_with("glTF")
          ? parser.LoadBinaryFromMemory(&model, &error, &warning,
                                        reinterpret_cast<const unsigned char*>(bytes.data()), size, folder)
          : parser.LoadASCIIFromString(&model, &error, &warning, bytes.data(), size, folder);
  for (const std::string& extension : model.extensionsRequired) {
    if (extension.ends_with("_compression"))
      return bad_gltf(fmt::format("{} is not supported: export the mesh uncompressed", extension));
  }
  if (!parsed) return bad_gltf("it cannot be read as glTF 2.0: " + error.substr(0, error.find('\n')));
  return Flattener(model).run();
}

}  // namespace

Result<Geometry> load_gltf(const std::filesystem::path& file, const FileReader& read) {
  KILN_TRY(const std::string bytes, read(file));
  Result<Geometry> geometry;
  try {
    geometry = parse_gltf(bytes, to_utf8(file.parent_path()), read);
  } catch (const std::exception& error) {
    geometry = bad_gltf(fmt::format("it cannot be read as glTF 2.0: {}", error.what()));
  }
  if (!geometry) blame(geometry.error(), to_utf8(file));
  return geometry;
}

}  // namespace kiln::media
