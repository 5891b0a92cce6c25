#include "engine/media/model.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <kiln/utf8_path.hpp>

#include "engine/media/model_formats.hpp"
#include "shadergen/base/add_once.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"

namespace kiln::media {
namespace {

using Point = std::array<double, 3>;

bool is_finite(const Vertex& vertex) {
  return std::isfinite(vertex.position[0] + vertex.position[1] + vertex.position[2]);
}

Point centre_of(const Geometry& geometry, std::span<const std::uint32_t> indices) {
  Point low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Point high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  for (const std::uint32_t index : indices) {
    const Vertex& vertex = geometry.vertices[index];
    if (!is_finite(vertex)) continue;
    for (std::size_t axis = 0; axis < low.size(); ++axis) {
      low[axis] = std::min<double>(low[axis], vertex.position[axis]);
      high[axis] = std::max<double>(high[axis], vertex.position[axis]);
    }
  }
  if (low[0] > high[0]) return {};
  return {(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2};
}

Sphere bounds_of(const Geometry& geometry) {
  const Point centre = centre_of(geometry, geometry.indices);
  double squared = 0;
  for (const std::uint32_t index : geometry.indices) {
    const Vertex& vertex = geometry.vertices[index];
    const auto [x, y, z] = vertex.position;
    const Point away{x - centre[0], y - centre[1], z - centre[2]};
    if (is_finite(vertex))
      squared = std::max(squared, away[0] * away[0] + away[1] * away[1] + away[2] * away[2]);
  }
  return {centre, squared > 0 ? std::sqrt(squared) : 1};
}

bool has_area(const Geometry& geometry, std::span<const std::uint32_t> triangle) {
  const auto corner = [&](std::size_t at) {
    return glm::dvec3(glm::make_vec3(geometry.vertices[triangle[at]].position.data()));
  };
  return glm::cross(corner(1) - corner(0), corner(2) - corner(0)) != glm::dvec3(0);
}

void put_triangles_first(Model& model) {
  if (std::ranges::is_sorted(model.parts, {}, &Part::kind)) return;
  std::ranges::stable_sort(model.parts, {}, &Part::kind);
  const std::vector<std::uint32_t> before = std::exchange(model.geometry.indices, {});
  for (Part& part : model.parts) {
    const auto first =
        std::exchange(part.first_index, static_cast<std::uint32_t>(model.geometry.indices.size()));
    std::ranges::copy(std::span(before).subspan(first, part.index_count),
                      std::back_inserter(model.geometry.indices));
  }
}

/// As glTF recommends, what has no normals shows its base colour and its emission.
void add_unlit_materials(Model& model) {
  std::map<std::uint32_t, std::uint32_t> copies;
  for (Part& part : model.parts) {
    if (part.is_lit || model.materials[part.material].unlit) continue;
    const auto [copy, is_new] =
        copies.try_emplace(part.material, static_cast<std::uint32_t>(model.materials.size()));
    if (is_new) {
      Material unlit = model.materials[part.material];
      unlit.unlit = true;
      for (std::size_t at = 0; at < unlit.emissive.size(); ++at) unlit.base_colour[at] += unlit.emissive[at];
      model.materials.push_back(unlit);
    }
    part.material = copy->second;
  }
}

/// Says why a model that was read without fault will have holes, or will not show at all.
void note_unseen_geometry(Model& model) {
  bool has_infinite = false;
  bool has_finite = false;
  bool shows = false;
  for (const Part& part : model.parts) {
    const std::size_t count = part.kind == PartKind::triangles ? 3 : part.kind == PartKind::lines ? 2 : 1;
    for (std::size_t at = 0; at < part.index_count; at += count) {
      const auto corners = std::span(model.geometry.indices).subspan(part.first_index + at, count);
      const bool is_whole = std::ranges::all_of(
          corners, [&](std::uint32_t index) { return is_finite(model.geometry.vertices[index]); });
      (is_whole ? has_finite : has_infinite) = true;
      shows = shows || (is_whole && (part.kind != PartKind::triangles || has_area(model.geometry, corners)));
    }
  }
  if (!has_finite) {
    model.omissions.push_back({Severity::error, codes::mesh_unreadable,
                               "nothing of it can be drawn, since its positions are infinite or NaN"});
  } else if (has_infinite) {
    model.omissions.push_back({Severity::warning, codes::mesh_unreadable,
                               "it is drawn without the primitives whose positions are infinite or NaN"});
  } else if (!shows) {
    note_omission(model, "none of its triangles has an area, so it shows only if a vertex shader moves them");
  }
}

Model completed(Model model) {
  put_triangles_first(model);
  add_unlit_materials(model);
  add_tangents(model);
  const std::span indices(model.geometry.indices);
  for (Part& part : model.parts)
    part.centre = centre_of(model.geometry, indices.subspan(part.first_index, part.index_count));
  model.bounds = bounds_of(model.geometry);
  return model;
}

Result<Model> read_any_model(const std::filesystem::path& file, const FileReader& read) {
  std::size_t total = 0;
  const FileReader read_within_limit = [&](const std::filesystem::path& named) -> Result<std::string> {
    if (total > max_model_bytes)
      return fail(codes::scene_limit, fmt::format("a model's files may have {} GiB", max_model_bytes >> 30));
    Result<std::string> bytes = read(named);
    if (bytes) total += bytes->size();
    return bytes;
  };
  KILN_TRY(std::string bytes, read_within_limit(file));
  KILN_CHECK(refuse_utf16(bytes));
  const std::string extension = lower_case_extension(file);
  const bool may_be_gltf = extension == ".gltf" || extension == ".glb" || bytes.starts_with("glTF") ||
                           bytes.find("\"asset\"") != std::string::npos;
  if (extension != ".obj" && !may_be_gltf)
    return fail(codes::mesh_unsupported, "Kiln reads models from .gltf, .glb and .obj files");
  const auto reader = extension == ".obj" ? read_obj : read_gltf;
  KILN_TRY(Model model, reader(std::move(bytes), file.parent_path(), read_within_limit));
  if (model.geometry.indices.empty()) return bad_model("the file has no triangles, lines or points");
  note_unseen_geometry(model);
  return completed(std::move(model));
}

}  // namespace

Result<void> check_mesh_size(std::size_t vertices, std::size_t indices, std::size_t parts) {
  if (vertices <= max_vertices && indices <= max_indices && parts <= max_parts) return {};
  return fail(codes::scene_limit,
              fmt::format("a mesh may have {} vertices, {} indices and {} primitives, counting each instance",
                          max_vertices, max_indices, max_parts));
}

void note_omission(Model& model, std::string message) {
  constexpr std::size_t most = 20;
  if (model.omissions.size() < most)
    add_once(model.omissions, {{Severity::warning, codes::mesh_unsupported, std::move(message)}});
}

Result<Model> load_model(const std::filesystem::path& file, const FileReader& read) {
  Result<Model> model = read_any_model(file, read);
  blame(model ? model->omissions : model.error(), to_utf8(file));
  if (!model) return model;
  for (ModelImage& image : model->images) {
    if (image.file.empty()) image.file = to_utf8(file);
  }
  return model;
}

Model shape_model(std::string_view name) {
  Model model{.geometry = make_shape(name), .materials = {plain_material}};
  model.parts = {{.index_count = static_cast<std::uint32_t>(model.geometry.indices.size())}};
  return completed(std::move(model));
}

}  // namespace kiln::media
