// Wavefront OBJ and MTL. tinyobjloader parses them, but it takes a damaged line for zeros and trusts indices,
// so both are checked here.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <deque>
#include <map>
#include <set>
#include <sstream>
#include <unordered_map>

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <tiny_obj_loader.h>

#include <kiln/utf8_path.hpp>

#include "engine/media/model_formats.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::media {
namespace {

/// Cutting a polygon into triangles takes time by the square of its corners.
constexpr std::size_t max_polygon_corners = 4096;
constexpr std::size_t max_material_libraries = 256;
constexpr std::size_t max_quoted_bytes = 40;
/// Stands for a blank inside a material's name.
constexpr char joined_blank = '\x1F';
constexpr std::string_view obj_blanks = " \t";

std::string_view take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(obj_blanks), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(obj_blanks));
  text.remove_prefix(word.size());
  return word;
}

/// Drops a byte order mark, ends every line with '\n' alone, and joins a line that ends in '\' to the next.
void normalize_lines(std::string& text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.replace(0, 3, "   ");
  for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at)) {
    const bool is_pair = text[at + 1] == '\n';
    text[at] = '\n';
    if (is_pair) text[at + 1] = ' ';
  }
  for (std::size_t at = text.find(" \\\n"); at != std::string::npos; at = text.find(" \\\n", at))
    text.replace(at, 3, "   ");
}

/// tinyobjloader ends the name after `usemtl` at a blank, but not the one after `newmtl`.
void join_name(std::string& text, std::string_view name) {
  const auto start = text.begin() + (name.data() - text.data());
  std::replace_if(
      start, start + std::ssize(name), [](char c) { return c == ' ' || c == '\t'; }, joined_blank);
}

/// Returns the number of words after the keyword.
Result<std::size_t> check_statement(std::string_view keyword, std::string_view rest, bool ends_file) {
  std::size_t count = 0;
  std::string_view first;
  std::string_view last;
  for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
    if (count++ == 0) first = word;
    last = word;
  }
  if (count > max_polygon_corners)
    return fail(codes::scene_limit, fmt::format("a face may have {} corners", max_polygon_corners));
  if (keyword == "vt") return count;
  if (keyword != "f" && count < 3) return bad_model(fmt::format("'{}' needs three numbers", keyword));
  const bool is_whole = count >= 3 && std::ranges::count(first, '/') == std::ranges::count(last, '/') &&
                        first.ends_with('/') == last.ends_with('/');
  if (ends_file && !is_whole) return bad_model("the file is cut short, in the middle of a face");
  return count;
}

/// tinyobjloader would take a comment after a face for one more corner.
void blank_comment(std::string& text, std::string_view line) {
  std::size_t start = line.find('#');
  // Older Windows programs write a NaN as "-1.#IND".
  while (start != std::string_view::npos && line.substr(0, start).ends_with("1."))
    start = line.find('#', start + 1);
  if (start != std::string_view::npos)
    std::fill_n(text.begin() + (line.data() + start - text.data()), line.size() - start, ' ');
}

/// tinyobjloader reads a word as far as it is a number. Empty if every word is one.
std::string_view first_bad_number(std::string_view words) {
  for (std::string_view word = take_word(words); !word.empty(); word = take_word(words)) {
    const char* end = word.data() + word.size();
    double number = 0;
    if (std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, number).ptr != end) return word;
  }
  return {};
}

struct ObjOutline {
  /// What each `usemtl` names.
  std::set<std::string> materials;
  /// A warning of the first word that should be a number and is none.
  Diagnostics bad_number;
  /// What each `mtllib` names.
  std::vector<std::string> libraries;
  /// The number of each face's corners, of which tinyobjloader keeps only 8 bits.
  std::deque<std::uint16_t> faces;
};

/// Decimal commas would cut every number short, so they are refused. A stray word only gets a warning.
Result<void> check_numbers(std::string_view words, std::uint32_t line, ObjOutline& outline) {
  const std::string_view word = first_bad_number(words).substr(0, max_quoted_bytes);
  if (word.find(',') != std::string_view::npos && !word.ends_with(',')) {
    return fail(codes::mesh_unreadable,
                fmt::format("'{}' is not a number: export the model with decimal points", word), "", line);
  }
  if (!word.empty() && outline.bad_number.empty()) {
    outline.bad_number = {{Severity::warning, codes::mesh_unreadable,
                           fmt::format("'{}' is not a number, so only its start is read", word), "", line}};
  }
  return {};
}

/// Checks the lines, and mends those that tinyobjloader would misread.
Result<ObjOutline> prepare_obj(std::string& text) {
  normalize_lines(text);
  ObjOutline outline;
  std::size_t points = 0;
  std::size_t triangles = 0;
  std::string_view rest = text;
  for (std::uint32_t number = 1; !rest.empty(); ++number) {
    std::string_view line = take_line(rest);
    const std::string_view keyword = take_word(line);
    if (keyword == "usemtl") {
      join_name(text, trimmed(line));
      outline.materials.emplace(trimmed(line));
    }
    if (keyword == "mtllib" && outline.libraries.size() < max_material_libraries &&
        std::ranges::count(outline.libraries, trimmed(line)) == 0)
      outline.libraries.emplace_back(trimmed(line));
    if (keyword != "v" && keyword != "vn" && keyword != "vt" && keyword != "f") continue;
    blank_comment(text, line);
    if (keyword != "f") KILN_CHECK(check_numbers(line, number, outline));
    Result<std::size_t> words = check_statement(keyword, line, rest.empty() && !text.ends_with('\n'));
    if (!words) {
      words.error().front().line = number;
      return errors_of(words);
    }
    if (keyword == "v") ++points;
    if (keyword != "f" || *words < 3) continue;
    outline.faces.push_back(static_cast<std::uint16_t>(*words));
    triangles += *words - 2;
  }
  KILN_CHECK(check_mesh_size(points, 3 * triangles));
  return outline;
}

std::filesystem::path named_in(const std::filesystem::path& folder, std::string name) {
  std::ranges::replace(name, '\\', '/');
  return platform::normal_path(platform::joined(folder, utf8_path(name)));
}

/// Reads the material libraries into the model, and then tells tinyobjloader the materials' names.
class Libraries : public tinyobj::MaterialReader {
 public:
  Libraries(const FileReader& read, Model& model) : read_(read), model_(model) {}

  /// `names` is one file's name, which may have blanks, or several.
  void add(const std::filesystem::path& folder, std::string_view names) {
    if (add_file(named_in(folder, std::string(names)))) return;
    const std::string_view all = names;
    bool found = false;
    for (std::string_view name = take_word(names); !name.empty() && name != all; name = take_word(names))
      found |= add_file(named_in(folder, std::string(name)));
    if (!found) note_omission(model_, fmt::format("it is drawn without '{}', which cannot be read", all));
  }

  /// Call it after the last `add`.
  void note_if_undefined(std::string material) {
    if (!has_library_ || indices_.contains(material)) return;
    std::ranges::replace(material, joined_blank, ' ');
    note_omission(model_,
                  fmt::format("its MTL files have no material '{}', so that is drawn grey", material));
  }

  bool operator()(const std::string& /*name*/, std::vector<tinyobj::material_t>* /*materials*/,
                  std::map<std::string, int>* indices, std::string* /*warning*/,
                  std::string* /*error*/) override {
    indices->merge(indices_);
    return true;
  }

 private:
  bool add_file(const std::filesystem::path& file) {
    Result<std::string> text = read_(file);
    if (!text) return false;
    if (const Result<void> encoded = refuse_utf16(*text); !encoded) {
      note_omission(model_, fmt::format("it is drawn without '{}': {}", to_utf8(file.filename()),
                                        encoded.error().front().message));
      return true;
    }
    has_library_ = true;
    normalize_lines(*text);
    for (std::string_view rest = *text; !rest.empty();) {
      std::string_view line = take_line(rest);
      if (take_word(line) == "newmtl") join_name(*text, trimmed(line));
    }
    std::istringstream stream(std::move(*text));
    std::map<std::string, int> indices;
    std::vector<tinyobj::material_t> materials;
    std::string unused;
    tinyobj::LoadMtl(&indices, &materials, &stream, &unused, &unused);
    for (const tinyobj::material_t& given : materials) {
      indices_.emplace(trimmed(given.name), static_cast<int>(model_.materials.size()));
      model_.materials.push_back(convert(given, file.parent_path()));
    }
    return true;
  }

  MaterialTexture texture_of(const std::filesystem::path& folder, const std::string& name,
                             const tinyobj::texture_option_t& options) {
    if (name.empty()) return {};
    const std::filesystem::path file = named_in(folder, name);
    const auto [entry, is_new] = images_.try_emplace(file, static_cast<std::uint32_t>(model_.images.size()));
    if (is_new) model_.images.push_back({.file = to_utf8(file), .bytes = read_(file)});
    const Sampler::Wrap wrap = options.clamp ? Sampler::Wrap::clamp : Sampler::Wrap::repeat;
    const double height = options.scale[1];
    // The options are for a v that runs up.
    return {.image = entry->second,
            .sampler = {.wrap_u = wrap, .wrap_v = wrap},
            .transform = {options.scale[0], 0, 0, 0, height, 0, options.origin_offset[0],
                          1 - height - options.origin_offset[1], 1}};
  }

  Material convert(const tinyobj::material_t& given, const std::filesystem::path& folder) {
    // A map that has no colour beside it is meant as it is.
    const auto factor = [](const tinyobj::real_t* colour, const std::string& map) {
      const bool is_black = colour[0] == 0 && colour[1] == 0 && colour[2] == 0;
      return is_black && !map.empty() ? glm::dvec3(1) : glm::dvec3(glm::make_vec3(colour));
    };
    const glm::dvec3 diffuse = factor(given.diffuse, given.diffuse_texname);
    const glm::dvec3 emission = factor(given.emission, given.emissive_texname);
    // The roughness whose highlight is as wide as that of Phong's exponent.
    const double from_shininess = std::pow(2 / (std::max<double>(given.shininess, 0) + 2), 0.25);
    const bool has_alpha_in_map =
        !given.alpha_texname.empty() && given.alpha_texname == given.diffuse_texname;
    Material material{.base_colour = {diffuse.r, diffuse.g, diffuse.b, given.dissolve},
                      .metallic = given.metallic,
                      .roughness = given.roughness > 0 ? given.roughness : from_shininess,
                      .emissive = {emission.r, emission.g, emission.b},
                      .double_sided = true};
    if (has_alpha_in_map) material.alpha_mode = AlphaMode::mask;
    if (given.dissolve < 1) material.alpha_mode = AlphaMode::blend;
    material.texture(TextureRole::base_colour) =
        texture_of(folder, given.diffuse_texname, given.diffuse_texopt);
    material.texture(TextureRole::normal) = texture_of(folder, given.normal_texname, given.normal_texopt);
    material.texture(TextureRole::emissive) =
        texture_of(folder, given.emissive_texname, given.emissive_texopt);
    const std::array<std::pair<const char*, bool>, 5> others{
        {{"bump", !given.bump_texname.empty()},
         {"map_d", !given.alpha_texname.empty() && !has_alpha_in_map},
         {"map_Ks", !given.specular_texname.empty()},
         {"map_Pm", !given.metallic_texname.empty()},
         {"map_Pr", !given.roughness_texname.empty()}}};
    for (const auto& [statement, is_given] : others) {
      if (is_given) note_omission(model_, fmt::format("it is drawn without its '{}' textures", statement));
    }
    return material;
  }

  const FileReader& read_;
  Model& model_;
  bool has_library_ = false;
  std::map<std::string, int> indices_;
  std::map<std::filesystem::path, std::uint32_t> images_;
};

/// Makes one vertex of the corners that have the same position, uv and normal. Without a normal, they must
/// be in the same smoothing group.
class ObjWelder {
 public:
  ObjWelder(const tinyobj::attrib_t& attributes, Model& model) : attributes_(attributes), model_(model) {}

  /// Takes the shape's own from the front of `faces`.
  Result<void> add_faces(const tinyobj::mesh_t& mesh, std::deque<std::uint16_t>& faces) {
    std::span corners(mesh.indices);
    for (std::size_t face = 0; face < mesh.material_ids.size(); ++face, faces.pop_front()) {
      if (faces.empty() || faces.front() > corners.size())
        return bad_model("a face is not a list of indices");
      const int given = mesh.material_ids[face];
      const std::uint32_t material = given >= 0 ? static_cast<std::uint32_t>(given) : default_material_;
      if (face == 0 || material != model_.parts.back().material) begin_part({.material = material});
      KILN_CHECK(add_polygon(corners.first(faces.front()), mesh.smoothing_group_ids[face]));
      corners = corners.subspan(faces.front());
    }
    return {};
  }

  Result<void> add_lines(const tinyobj::lines_t& lines) {
    std::vector<tinyobj::index_t> ends;
    auto start = lines.indices.begin();
    for (const int count : lines.num_line_vertices) {
      for (int at = 1; at < count; ++at) ends.insert(ends.end(), {start[at - 1], start[at]});
      start += count;
    }
    return add_unlit(PartKind::lines, ends);
  }

  Result<void> add_unlit(PartKind kind, const std::vector<tinyobj::index_t>& corners) {
    if (corners.empty()) return {};
    begin_part({.material = default_material_, .kind = kind, .is_lit = false});
    for (const tinyobj::index_t& corner : corners) {
      KILN_CHECK(check_corner(corner));
      add_corner(corner, 0, {0, 0, 1});
    }
    return {};
  }

  void finish() {
    for (const auto& [key, index] : smoothed_) {
      const glm::dvec3 sum = sums_[{key.position, -1, key.normal}];
      set_normal(geometry_.vertices[index], sum);
    }
  }

 private:
  struct Key {
    int position = 0;
    int uv = 0;
    /// An index, or for a smoothing group its negated number.
    std::int64_t normal = 0;
    std::uint32_t material = 0;

    bool operator==(const Key&) const = default;
  };
  struct KeyHash {
    std::size_t operator()(const Key& key) const {
      std::uint64_t hash = 0;
      for (const std::int64_t part :
           {std::int64_t{key.position}, std::int64_t{key.uv}, key.normal, std::int64_t{key.material}})
        hash = (hash + static_cast<std::uint64_t>(part)) * 0x9E3779B97F4A7C15;
      return static_cast<std::size_t>(hash ^ hash >> 32);
    }
  };

  static void set_normal(Vertex& vertex, const glm::dvec3& direction) {
    const glm::vec3 unit =
        std::isnormal(glm::dot(direction, direction)) ? glm::normalize(direction) : glm::dvec3(0, 1, 0);
    vertex.normal = {unit.x, unit.y, unit.z};
  }

  static glm::dvec3 triple(const std::vector<tinyobj::real_t>& numbers, int index) {
    return glm::make_vec3(&numbers[std::size_t{3} * index]);
  }

  Result<void> check_corner(const tinyobj::index_t& corner) const {
    const auto check = [](std::string_view kind, int index, int lowest, std::size_t count) -> Result<void> {
      if (index >= lowest && index < static_cast<std::int64_t>(count)) return {};
      return bad_model(fmt::format("a face uses {} {} of {}", kind, std::int64_t{index} + 1, count));
    };
    KILN_CHECK(check_mesh_size(geometry_.vertices.size(), geometry_.indices.size(), model_.parts.size()));
    KILN_CHECK(check("vertex", corner.vertex_index, 0, attributes_.vertices.size() / 3));
    KILN_CHECK(check("texture coordinate", corner.texcoord_index, -1, attributes_.texcoords.size() / 2));
    return check("normal", corner.normal_index, -1, attributes_.normals.size() / 3);
  }

  void begin_part(Part part) {
    part.first_index = static_cast<std::uint32_t>(geometry_.indices.size());
    model_.parts.push_back(part);
  }

  Result<void> add_polygon(std::span<const tinyobj::index_t> corners, unsigned group) {
    std::vector<std::array<float, 3>> points(corners.size());
    for (std::size_t at = 0; at < points.size(); ++at) {
      KILN_CHECK(check_corner(corners[at]));
      std::copy_n(&attributes_.vertices[std::size_t{3} * corners[at].vertex_index], 3, points[at].begin());
    }
    for (const std::array<std::uint32_t, 3>& triangle : triangulate(points)) {
      const auto point = [&](std::size_t at) {
        return glm::dvec3(glm::make_vec3(points[triangle[at]].data()));
      };
      const glm::dvec3 facing = glm::cross(point(1) - point(0), point(2) - point(0));
      for (const std::uint32_t at : triangle) add_corner(corners[at], group, facing);
    }
    return {};
  }

  void add_corner(const tinyobj::index_t& corner, unsigned group, const glm::dvec3& facing) {
    const bool has_normal = corner.normal_index >= 0;
    const Key key{corner.vertex_index, corner.texcoord_index,
                  has_normal ? corner.normal_index : -std::int64_t{group}, model_.parts.back().material};
    const auto next = static_cast<std::uint32_t>(geometry_.vertices.size());
    std::uint32_t index = next;
    if (has_normal) {
      index = welded_.try_emplace(key, next).first->second;
    } else if (group != 0) {
      index = smoothed_.try_emplace(key, next).first->second;
      sums_.try_emplace({key.position, -1, key.normal}, 0).first->second += facing;
    }
    geometry_.indices.push_back(index);
    ++model_.parts.back().index_count;
    if (index != next) return;

    Vertex& vertex = geometry_.vertices.emplace_back();
    const std::size_t first = std::size_t{3} * corner.vertex_index;
    std::copy_n(&attributes_.vertices[first], 3, vertex.position.begin());
    if (first < attributes_.colors.size())
      std::copy_n(&attributes_.colors[first], 3, vertex.own_colour.begin());
    for (std::size_t at = 0; at < vertex.colour.size(); ++at)
      vertex.colour[at] =
          vertex.own_colour[at] * static_cast<float>(model_.materials[key.material].base_colour[at]);
    if (corner.texcoord_index >= 0) {
      const tinyobj::real_t* uv = &attributes_.texcoords[std::size_t{2} * corner.texcoord_index];
      vertex.uv = {uv[0], 1 - uv[1]};
    }
    set_normal(vertex, has_normal ? triple(attributes_.normals, corner.normal_index) : facing);
  }

  const tinyobj::attrib_t& attributes_;
  Model& model_;
  Geometry& geometry_ = model_.geometry;
  std::uint32_t default_material_ = static_cast<std::uint32_t>(model_.materials.size() - 1);
  /// The vertices whose normals the file gives, and those whose normals are the sums of their faces'.
  std::unordered_map<Key, std::uint32_t, KeyHash> welded_;
  std::unordered_map<Key, std::uint32_t, KeyHash> smoothed_;
  /// By position and smoothing group.
  std::unordered_map<Key, glm::dvec3, KeyHash> sums_;
};

}  // namespace

Result<Model> read_obj(std::string text, const std::filesystem::path& folder, const FileReader& read) {
  KILN_TRY(ObjOutline outline, prepare_obj(text));
  Model model{.omissions = std::move(outline.bad_number)};
  Libraries libraries(read, model);
  for (const std::string& name : outline.libraries) libraries.add(folder, name);
  for (const std::string& name : outline.materials) libraries.note_if_undefined(name);
  model.materials.push_back(plain_material);

  // With this first line, a material may be used ahead of the `mtllib` that brings it.
  std::istringstream stream(std::move(text.insert(0, "mtllib all\n")));
  tinyobj::attrib_t attributes;
  std::vector<tinyobj::shape_t> shapes;
  std::vector<tinyobj::material_t> unused;
  std::string warning;
  std::string error;
  if (!tinyobj::LoadObj(&attributes, &shapes, &unused, &warning, &error, &stream, &libraries,
                        /*triangulate=*/false))
    return bad_model("it cannot be read as OBJ: an index is 0, or is no number");

  ObjWelder welder(attributes, model);
  for (const tinyobj::shape_t& shape : shapes) {
    KILN_CHECK(welder.add_faces(shape.mesh, outline.faces));
    KILN_CHECK(welder.add_lines(shape.lines));
    KILN_CHECK(welder.add_unlit(PartKind::points, shape.points.indices));
  }
  welder.finish();
  return model;
}

}  // namespace kiln::media
