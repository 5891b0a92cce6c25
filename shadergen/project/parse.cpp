// From the tables of a kiln.toml to a Description whose names are still unchecked.
#include "shadergen/project/parse.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/project/formats.hpp"
#include "shadergen/project/staging.hpp"

namespace kiln::project {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t manifest_version = 1;
constexpr std::uint32_t max_repeat = 1024;
constexpr std::uint32_t max_samples = 64;

bool read_triple(Table& table, std::string_view key, std::array<std::uint32_t, 3>& result, std::size_t fewest,
                 std::size_t most, double largest) {
  std::array<double, 3> numbers{1, 1, 1};
  if (!table.read(key, std::span(numbers).first(most), fewest, {1, largest, true})) return false;
  std::ranges::copy(numbers, result.begin());
  return true;
}

std::optional<CountSpec> read_count(Table& table, std::string_view key, std::size_t dimensions = 1) {
  const toml::node* node = table.find(key);
  CountSpec count;
  const bool given = node != nullptr && node->is_string()
                         ? table.read(key, count.of)
                         : read_triple(table, key, count.numbers, 1, dimensions, max_count);
  return given ? std::optional(count) : std::nullopt;
}

void read_sampling(Table& table, SamplerSpec& sampling) {
  table.choose("filter", sampling.filter, filter_names);
  table.choose("wrap", sampling.wrap, wrap_names);
}

void read_defines(Table& table, std::vector<Define>& defines) {
  table.for_each("defines", [&](const std::string& name, const toml::node& node) {
    defines.push_back({name, table.define_value(name, node)});
  });
}

void read_camera(Table& table, CameraSpec& camera) {
  if (bool frames = false; table.read("frame", frames)) {
    camera = {};
    if (frames) camera.frame();
  }
  camera.frames_target &= !table.has("target");
  camera.frames_distance &= !table.has("distance");
  read_camera_pose(table, camera.pose);
  table.read("fov", camera.fov, {1, 179});
  table.read("spin", camera.spin, any_float);
}

void read_shader(Table& table, const Description& scene, ShaderSpec& shader) {
  if (Mention file; table.read_path("file", file)) shader.file = utf8_path(file.name);
  if (!table.has("file")) table.fault(fmt::format("the shader '{}' needs a 'file'", shader.name));
  read_defines(table, shader.defines);
  read_shader_build(table, scene, shader);
}

void read_image_files(Table& table, ImageSpec& image) {
  std::vector<Mention> files;
  if (!table.read_path("file", files)) return;
  table.forbid({"format", "size", "scale", "cube"}, "to an image from a file");
  if (files.size() != 1 && files.size() != 6)
    return table.fault("file", "'file' must be one picture, or the six faces of a cube");
  for (const Mention& file : files) image.files.emplace_back(utf8_path(file.name));
  image.line = files[0].line;
  image.kind = kind_of_texture(image.files);
  image.sampling = {Filter::mipmap, Wrap::repeat};
}

void read_cube(Table& table, ImageSpec& image) {
  if (bool cube = false; !table.read("cube", cube) || !cube || table.has("file")) return;
  const auto [width, height, depth] = image.size.texels;
  if (width == 0 || width != height || image.kind != ImageKind::flat)
    table.fault("cube", "a cube needs the 'size' of a square, such as [256, 256]");
  image.kind = ImageKind::cube;
}

void read_image(Table& table, ImageSpec& image) {
  image.format = image.name == picture_name ? "rgba8" : "rgba16f";
  if (const auto chosen = table.choice("format", names_of(formats))) image.format = formats[*chosen].name;
  if (image.name == picture_name) {
    table.forbid({"file", "size", "scale", "cube"}, "to the picture, which has the size of the window");
  } else {
    if (read_triple(table, "size", image.size.texels, 2, 3, max_image_side)) {
      table.forbid({"scale"}, "to an image with a 'size'");
      if (table.find("size")->as_array()->size() == 3) image.kind = ImageKind::volume;
    }
    table.read("scale", image.size.scale, {1e-4, 4});
    read_image_files(table, image);
    read_cube(table, image);
  }
  if (table.has("file")) {
    image.linear = table.read("srgb", image.srgb) && !image.srgb;
    table.read("flip", image.flip);
    table.read("optional", image.optional);
  } else {
    table.forbid({"srgb", "flip", "optional"}, "to an image without a 'file'");
  }
  read_sampling(table, image.sampling);
}

void read_named_mesh(Table& table, MeshSpec& mesh) {
  if (const auto shape = table.choice("shape", {shape_names.begin(), shape_names.end()}))
    mesh.source = {std::string(shape_names[*shape]), table.line()};
  if (table.read_path("file", mesh.source)) table.forbid({"shape"}, "to a mesh from a file");
  if (!table.has("file") && !table.has("shape"))
    table.fault(fmt::format("the mesh '{}' needs a 'file' or a 'shape'", mesh.name));
}

Link read_link(Table& table, std::string name, const toml::node& node) {
  Link link{std::move(name), {node.value_or(std::string()), line_of(node)}};
  if (node.is_table()) {
    table.enter(node, "a binding", [&](Table& inner) {
      inner.read("image", link.resource);
      read_sampling(inner, link.sampling.emplace());
    });
  }
  if (link.resource.name.empty()) {
    table.fault(node,
                fmt::format("'{}' must be bound to a name in quotes, to a table with an 'image', or to a "
                            "list of those",
                            link.name));
  }
  return link;
}

void read_links(Table& table, std::vector<Link>& links) {
  table.for_each("bind", [&](const std::string& name, const toml::node& node) {
    const toml::array* list = node.as_array();
    if (list == nullptr || list->empty()) return links.push_back(read_link(table, name, node));
    for (std::size_t at = 0; at < list->size(); ++at)
      links.emplace_back(read_link(table, fmt::format("{}[{}]", name, at), (*list)[at])).is_listed = true;
  });
}

void read_threads(Table& table, PassSpec& pass) {
  pass.counts_groups = table.has("groups");
  if (pass.counts_groups) table.forbid({"threads"}, "to a pass with 'groups'");
  pass.threads = read_count(table, pass.counts_groups ? "groups" : "threads", 3);
}

/// The key `mesh` takes a mesh shader as well as a mesh.
bool has_mesh_shader(Table& table, const Description& scene) {
  const toml::node* node = table.find("mesh");
  const std::string name = node != nullptr ? node->value_or(std::string()) : "";
  constexpr std::array<std::string_view, 5> extensions{".mesh", ".glsl", ".hlsl", ".slang", ".spv"};
  return table.has("task") || std::ranges::count(extensions, lower_case_extension(utf8_path(name))) != 0 ||
         (has_named(scene.shaders, name) && !has_named(scene.meshes, name) &&
          std::ranges::count(shape_names, name) == 0);
}

void read_clear(Table& table, PassSpec& pass) {
  const toml::node* node = table.find("clear");
  if (node != nullptr && node->is_boolean()) {
    pass.clear = node->as_boolean()->get();
  } else if (std::array<double, 4> colour{0, 0, 0, 1}; table.read("clear", colour, 3, any_float)) {
    pass.clear = true;
    std::ranges::copy(colour, pass.clear_colour.emplace().begin());
  }
}

void read_attachments(Table& table, PassSpec& pass) {
  pass.targets = {{std::string(picture_name), pass.line}};
  table.read("targets", pass.targets);
  if (pass.shaders.empty()) present_model(pass);
  table.read("samples", pass.state.samples, max_samples);
  if (!std::has_single_bit(pass.state.samples))
    table.fault("samples", "'samples' must be a power of two, such as 4");
  read_clear(table, pass);
  table.choose("blend", pass.state.blend, {"none", "alpha", "premultiplied", "add"});
  table.read("depth_write", pass.state.depth_write);
  const toml::node* depth = table.find("depth");
  if (depth == nullptr || !depth->is_boolean()) {
    table.read("depth", pass.depth);
  } else if (depth->as_boolean()->get() && !pass.targets.empty()) {
    pass.depth = {pass.targets[0].name + std::string(depth_suffix), line_of(*depth)};
  } else {
    pass.depth = {};
  }
}

void read_mesh(Table& table, PassSpec& pass) {
  if (!table.read_path("mesh", pass.mesh)) return table.forbid({"materials"}, "to a draw without a 'mesh'");
  table.forbid({"vertices"}, "to a draw with a 'mesh'");
  if (pass.shaders.empty()) table.forbid({"materials"}, "to the built-in material, which always uses them");
  if (bool materials = false; table.read("materials", materials)) pass.materials = materials;
  pass.state.materials_cull = !table.has("cull");
  pass.state.materials_blend = !table.has("blend");
}

void read_geometry(Table& table, PassSpec& pass, bool is_first) {
  read_mesh(table, pass);
  pass.skybox = is_first && pass.shaders.empty() && !table.has("clear");
  if (table.read("skybox", pass.skybox) && pass.skybox) table.forbid({"clear"}, "to a pass with a 'skybox'");
  pass.vertices = read_count(table, "vertices").value_or(CountSpec{});
  pass.instances = read_count(table, "instances").value_or(CountSpec{});
  table.choose("topology", pass.state.topology,
               {"triangles", "triangle-strip", "lines", "line-strip", "points"});
  table.choose("cull", pass.state.cull, {"none", "back", "front"});
  if (!table.has("mesh") && !table.has("vertices") && pass.state.topology != Topology::points)
    table.fault("a pass with a 'vertex' shader needs a 'mesh', or a number of 'vertices'");
}

void read_mesh_pass(Table& table, PassSpec& pass) {
  pass.kind = PassKind::mesh;
  pass.has_task = table.has("task");
  read_threads(table, pass);
  table.choose("cull", pass.state.cull, {"none", "back", "front"});
  table.forbid({"vertex", "vertices", "instances", "topology", "materials", "skybox"},
               "to a pass with a mesh shader");
  if (!table.has("mesh")) table.fault("a pass with a 'task' shader needs a 'mesh' shader");
}

void read_pass(Table& table, Description& scene) {
  const bool is_first = scene.passes.empty();
  const bool is_mesh_pass = has_mesh_shader(table, scene);
  PassSpec& pass = scene.passes.emplace_back();
  pass.line = table.line();
  if (Mention name; table.read("name", name)) pass.name = name.name;
  for (const std::string_view stage : {"compute", "task", "mesh", "vertex", "fragment"}) {
    if (stage == "mesh" && !is_mesh_pass) continue;
    if (Mention shader; table.read_path(stage, shader)) pass.shaders.push_back({shader.name, shader.line});
  }
  read_defines(table, pass.defines);
  read_links(table, pass.links);
  table.read("parameters", pass.parameters);
  table.choose("run", pass.schedule, {"always", "once", "on-reload"});
  table.read("repeat", pass.repeat, max_repeat);

  if (table.has("compute")) {
    pass.kind = PassKind::compute;
    read_threads(table, pass);
    table.forbid({"task", "vertex", "fragment", "targets", "clear", "blend", "depth", "depth_write", "mesh",
                  "vertices", "instances", "topology", "cull", "samples", "materials", "skybox"},
                 "to a compute pass");
    return;
  }
  read_attachments(table, pass);
  if (is_mesh_pass) return read_mesh_pass(table, pass);
  table.forbid({"threads", "groups"}, "to a pass without a 'compute' or a mesh shader");
  pass.has_surface_vertices = table.has("mesh") && !table.has("vertex");
  if (table.has("vertex") || pass.has_surface_vertices) {
    pass.kind = PassKind::draw;
    read_geometry(table, pass, is_first);
  } else {
    table.forbid({"mesh", "vertices", "instances", "topology", "cull", "materials", "skybox"},
                 "to a pass without a 'vertex' shader");
    if (!table.has("fragment"))
      table.fault("the pass needs a 'fragment', 'vertex' or 'compute' shader, or a 'mesh'");
  }
}

void read_root(Table& root, Description& scene) {
  root.read_path("environment", scene.environment);
  root.read("parameters", scene.parameters);
  read_build_settings(root, scene);
  root.enter_each("shaders", [&](const std::string& name, Table& table) {
    read_shader(table, scene, scene.shaders.emplace_back(ShaderSpec{name, table.line()}));
  });
  root.enter_each("images", [&](const std::string& name, Table& table) {
    read_image(table, scene.images.emplace_back(ImageSpec{name, table.line()}));
  });
  root.enter_each("buffers", [&](const std::string& name, Table& table) {
    scene.buffers.push_back({name, table.line(), read_count(table, "count")});
  });
  root.enter_each("meshes", [&](const std::string& name, Table& table) {
    read_named_mesh(table, scene.meshes.emplace_back(MeshSpec{name}));
  });
  root.enter_list("passes", "pass", [&](Table& table) { read_pass(table, scene); });
  if (std::ranges::any_of(scene.passes, [](const PassSpec& pass) { return pass.shaders.empty(); }))
    scene.camera.frame();
  root.enter("camera", "[camera]", [&](Table& table) { read_camera(table, scene.camera); });
}

Result<Manifest> parse(std::string_view text, const fs::path& file, bool with_tests) {
  Faults faults{to_utf8(file)};
  Manifest manifest{.scene = {.file = file}};
  Table::read_document(text, manifest_version, faults, [&](Table& root) {
    read_root(root, manifest.scene);
    if (root.find("tests") != nullptr && with_tests)
      root.enter_list("tests", "test", [&](Table& table) { read_test(table, manifest); });
  });
  if (faults.found.empty()) resolve(manifest.scene, faults);
  return faults.unless_any(std::move(manifest));
}

}  // namespace

void read_camera_pose(Table& table, CameraPose& pose) {
  table.read("target", pose.target, 3, any_float);
  table.read("distance", pose.distance, {1e-12, 1e12});
  table.read("yaw", pose.yaw, any_float);
  table.read("pitch", pose.pitch, {-90, 90});
}

Result<Manifest> parse_manifest(std::string_view text, const fs::path& file) {
  return parse(text, file, true);
}

Result<Description> parse_description(std::string_view text, const fs::path& file) {
  return parse(text, file, false).map([](Manifest&& manifest) { return std::move(manifest.scene); });
}

bool is_volume_file(const fs::path& file) { return lower_case_extension(file) == ".bin"; }

ImageKind kind_of_texture(std::span<const fs::path> files) {
  if (files.size() == 6) return ImageKind::cube;
  return is_volume_file(files[0]) ? ImageKind::volume : ImageKind::flat;
}

Description lone_description(const fs::path& shader, PassKind kind) {
  Description scene{.file = shader, .lone = true};
  PassSpec pass{.name = "main", .kind = kind, .shaders = {{.file = shader}}};
  // A compute shader's picture is one of its stand-ins, since the shader decides the format.
  if (kind != PassKind::compute) {
    scene.images.push_back({.name = std::string(picture_name), .format = "rgba8"});
    pass.targets.push_back({std::string(picture_name)});
  }
  if (kind == PassKind::draw) {
    // A sphere is convex, so culling does a depth test's work.
    pass.mesh = {"sphere"};
    pass.state.cull = Cull::back;
    pass.has_surface_vertices = true;
    pass.clear_colour = {0.06F, 0.06F, 0.08F, 1};
  }
  scene.passes.push_back(std::move(pass));
  return scene;
}

}  // namespace kiln::project
