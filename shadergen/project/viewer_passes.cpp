#include "shadergen/project/viewer_passes.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/compile/draft.hpp"
#include "shadergen/frontends/dialects/detect.hpp"
#include "shadergen/frontends/glsl/outline.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/project/viewer_source.hpp"

namespace kiln::project {
namespace {

namespace fs = std::filesystem;

/// The first four are where a Vulkan shader finds them. The last are LearnOpenGL's and three.js's names.
constexpr std::string_view model_vertices = R"(#version 450
uniform mat4 u_modelViewProjectionMatrix;
in vec4 a_position, a_color, a_tangent;
in vec3 a_normal;
in vec2 a_texcoord;
layout(location = 0) out vec4 v_position;
layout(location = 1) out vec3 v_normal;
layout(location = 2) out vec2 v_texcoord;
layout(location = 3) out vec4 v_color;
out vec4 v_tangent;
out mat3 v_tangentToWorld;
out vec3 FragPos, Normal, vPosition, vNormal;
out vec2 TexCoords, vUv;
void main() {
  v_position = a_position;
  v_color = a_color;
  v_tangent = a_tangent;
  v_tangentToWorld = mat3(a_tangent.xyz, cross(a_normal, a_tangent.xyz) * a_tangent.w, a_normal);
  FragPos = vPosition = a_position.xyz;
  v_normal = Normal = vNormal = a_normal;
  v_texcoord = TexCoords = vUv = a_texcoord;
  gl_Position = u_modelViewProjectionMatrix * a_position;
}
)";

/// GLSL Sandbox's surface is one unit high, around the origin.
constexpr std::string_view sandbox_vertices = R"(#version 450
uniform vec2 surfaceSize;
out vec2 surfacePosition;
void main() {
  gl_Position = vec4(gl_VertexID / 2 * 4 - 1, gl_VertexID % 2 * 4 - 1, 0, 1);
  surfacePosition = gl_Position.xy * surfaceSize / 2;
}
)";

constexpr std::string_view scene_normals =
    "varying vec3 v_normal;\n"
    "uniform mat3 u_normalMatrix;\n"
    "void main() { gl_FragColor = vec4(u_normalMatrix * normalize(v_normal), 1); }";
constexpr std::string_view scene_positions =
    "varying vec4 v_position;\n"
    "uniform mat4 u_viewMatrix;\n"
    "void main() { gl_FragColor = u_viewMatrix * v_position; }";

ShaderSpec built_in(std::string_view name, std::string_view text) {
  return {.file = utf8_path(fmt::format("built-in {}", name)),
          .build = {.source = {.language = SourceLanguage::opengl}},
          .text = text};
}

/// Empty unless Kiln compiles the file as GLSL.
std::string glsl_text_of(const ShaderSpec& shader) {
  std::string text =
      shader.text.empty() && shader.build.compiler.command.empty() ? read_file(shader.file).value_or("") : "";
  return kind_of_source(shader.file, text, shader.build.source.language) == SourceKind::glsl ? text : "";
}

bool is_opengl_fragment(const Description& scene, const ShaderSpec& shader, std::string text,
                        CompileOptions options) {
  shader.build.source.copy_to(options);
  options.include_dirs.insert(options.include_dirs.end(), scene.build.include_dirs.begin(),
                              scene.build.include_dirs.end());
  return !text.empty() && glsl::opengl_stage(shader.file, std::move(text), options) == Stage::fragment;
}

void define(PassSpec& pass, const Define& macro) {
  if (!has_named(pass.defines, macro.name)) pass.defines.push_back(macro);
}

void define_environment(const Description& scene, PassSpec& pass) {
  // Libraries go by it for the uniforms of a model's scene.
  if (!pass.mesh.name.empty()) define(pass, {"GLSLVIEWER", "300"});
  if (!scene.environment.name.empty()) define(pass, {"SCENE_CUBEMAP", "u_cubeMap"});
}

/// Whether `define_environment` gave these to a pass with a mesh.
bool are_for_a_model(const std::vector<Define>& defines) { return has_named(defines, "GLSLVIEWER"); }

std::vector<Define> model_defines() {
  return {{"MODEL_VERTEX_POSITION", "v_position"}, {"MODEL_VERTEX_NORMAL", "v_normal"},
          {"MODEL_VERTEX_TEXCOORD", "v_texcoord"}, {"MODEL_VERTEX_COLOR", "v_color"},
          {"MODEL_VERTEX_TANGENT", "v_tangent"},   {"MODEL_PRIMITIVE_TRIANGLES", ""}};
}

void define_model(PassSpec& pass) {
  if (pass.mesh.name.empty()) return;
  for (const Define& macro : model_defines()) define(pass, macro);
}

/// A comment such as "512x256" gives a buffer's size, and one such as "0.5" its scale.
ImageSize size_in(std::string_view comment) {
  comment = comment.substr(0, comment.find(' '));
  const std::size_t cross = comment.find('x');
  if (cross == std::string_view::npos) {
    constexpr double largest_scale = 4;
    const double scale = parse_number<double>(comment).value_or(1);
    return {.scale = scale > 0 && scale <= largest_scale ? scale : 1};
  }
  const auto width = parse_number<std::uint32_t>(comment.substr(0, cross)).value_or(0);
  const auto height = parse_number<std::uint32_t>(comment.substr(cross + 1)).value_or(0);
  const bool fits = std::min(width, height) != 0 && std::max(width, height) <= max_image_side;
  return fits ? ImageSize{{width, height, 1}} : ImageSize();
}

/// Makes the passes that stand for one.
class ViewerExpander {
 public:
  ViewerExpander(Description& scene, PassSpec pass, ViewerSource source)
      : scene_(scene), main_(std::move(pass)), source_(std::move(source)) {}

  std::vector<PassSpec> run() {
    define_environment(scene_, main_);
    const PassSpec flat = flat_copy();
    define_model(main_);
    add_textures();
    if (main_.has_surface_vertices) {
      main_.has_surface_vertices = false;
      main_.shaders.insert(main_.shaders.begin(), built_in("model.vert", model_vertices));
    }
    for (const ViewerBuffer& buffer : source_.buffers()) add_buffer(flat, buffer);
    const std::vector<Mention> targets = main_.targets;
    const bool postprocesses = asks_for("POSTPROCESSING", "u_scene") && targets.size() == 1;
    if (postprocesses) draw_scene_aside();
    if (has_mesh() && asks_for("BACKGROUND", "background") && !main_.targets.empty()) {
      main_.skybox = false;
      add_pass(flat, "background", "BACKGROUND", main_.targets);
    }
    passes_.push_back(main_);
    if (postprocesses) add_pass(flat, "postprocessing", "POSTPROCESSING", targets);
    for (PassSpec& pass : passes_) finish(pass);
    return std::move(passes_);
  }

 private:
  [[nodiscard]] bool has_mesh() const { return !main_.mesh.name.empty(); }

  /// A scene that defines the macro, or has a pass or draws an image of that name, has made the pass itself.
  [[nodiscard]] bool asks_for(std::string_view macro, std::string_view name) const {
    return source_.tested.contains(macro) && std::ranges::none_of(scene_.passes, [&](const PassSpec& pass) {
             return has_named(pass.defines, macro) || has_named(pass.targets, name) || pass.name == name;
           });
  }

  [[nodiscard]] PassSpec flat_copy() const {
    PassSpec pass{.line = main_.line,
                  .shaders = {main_.shaders.back()},
                  .defines = main_.defines,
                  .links = main_.links,
                  .parameters = main_.parameters};
    pass.shaders[0].built = nullptr;
    for (ParameterSpec& parameter : pass.parameters) parameter.may_be_unused = true;
    return pass;
  }

  Mention add_image(ImageSpec image) {
    Mention mention{image.name, main_.line};
    image.line = main_.line;
    if (!has_named(scene_.images, image.name)) scene_.images.push_back(std::move(image));
    return mention;
  }

  void add_pass(PassSpec pass, std::string name, std::string macro, std::vector<Mention> targets) {
    pass.name = std::move(name);
    pass.targets = std::move(targets);
    if (!macro.empty()) pass.defines.push_back({std::move(macro), ""});
    passes_.push_back(std::move(pass));
  }

  void add_buffer(const PassSpec& flat, const ViewerBuffer& buffer) {
    if (!asks_for(buffer.macro, buffer.image)) return;
    const auto declared = source_.samplers.find(buffer.image);
    const Mention image =
        add_image({.name = buffer.image,
                   .format = "rgba32f",
                   .size = size_in(declared != source_.samplers.end() ? declared->second : ""),
                   .sampling = {.wrap = Wrap::repeat}});
    add_pass(flat, buffer.image, buffer.macro, {image});
  }

  /// glslCanvas takes a comment that names a file for the sampler's texture.
  void add_textures() {
    for (const auto& [name, comment] : source_.samplers) {
      const fs::path file =
          platform::joined(main_.shaders.back().file.parent_path(), utf8_path(comment).relative_path());
      if (!file.has_extension() || has_named(main_.links, name) || !platform::is_plain_file(file)) continue;
      add_image({.name = name, .format = "rgba8", .sampling = {.wrap = Wrap::repeat}, .files = {file}});
    }
  }

  /// The main pass draws to u_scene, for the one that follows it to read.
  void draw_scene_aside() {
    const ImageSpec* shown = find_named(scene_.images, main_.targets[0].name);
    const ImageSize size = shown->size;
    main_.targets = {add_image({.name = "u_scene", .format = "rgba8", .size = size})};
    if (!has_mesh()) return;
    main_.depth =
        add_image({.name = "u_sceneDepth", .format = "depth", .size = size, .sampling = {Filter::nearest}});
    // One file declares it for all its passes, and a depth image with several samples cannot be read.
    if (source_.samplers.contains("u_sceneDepth")) main_.state.samples = 1;
    const auto add_model_pass = [&](const std::string& name, std::string macro,
                                    std::string_view own_fragment) {
      PassSpec pass = main_;
      pass.skybox = pass.state.materials_blend = false;
      pass.state.samples = 1;
      pass.clear_colour.reset();
      pass.shaders.back().built = nullptr;
      pass.depth = add_image({.name = name + std::string(depth_suffix), .format = "depth", .size = size});
      if (!own_fragment.empty()) {
        pass.shaders = {built_in("model.vert", model_vertices), built_in(name + ".frag", own_fragment)};
        pass.links.clear();
        pass.parameters.clear();
      }
      add_pass(std::move(pass), name, std::move(macro),
               {add_image({.name = name, .format = "rgba32f", .size = size})});
    };
    if (source_.samplers.contains("u_sceneNormal")) add_model_pass("u_sceneNormal", "", scene_normals);
    if (source_.samplers.contains("u_scenePosition")) add_model_pass("u_scenePosition", "", scene_positions);
    for (int number = 0; source_.tested.contains(fmt::format("SCENE_BUFFER_{}", number)); ++number)
      add_model_pass(fmt::format("u_sceneBuffer{}", number), fmt::format("SCENE_BUFFER_{}", number), {});
  }

  void finish(PassSpec& pass) const {
    if (!pass.shaders.back().text.empty()) return;
    for (const auto& [name, comment] : source_.samplers) {
      const bool is_backbuffer = (name == "backbuffer" || name == "u_backbuffer") &&
                                 !has_named(scene_.images, name) && !main_.targets.empty();
      const std::string& image = is_backbuffer ? main_.targets[0].name : name;
      if (has_named(scene_.images, image) && (is_backbuffer || name != picture_name) &&
          !has_named(pass.links, name))
        pass.links.push_back({name, {image, pass.line}});
    }
    if (source_.has_surface_position && pass.kind == PassKind::full_screen) {
      pass.kind = PassKind::draw;
      pass.vertices = {{3, 1, 1}};
      pass.shaders.insert(pass.shaders.begin(), built_in("surface.vert", sandbox_vertices));
    }
  }

  Description& scene_;
  PassSpec main_;
  ViewerSource source_;
  std::vector<PassSpec> passes_;
};

/// Whether a save of the file may change the scene. For any other, the runtime's reload of the shader is
/// enough.
bool may_become_opengl(const ShaderSpec& shader, std::string_view text) {
  if (text.empty()) return lower_case_extension(shader.file) == ".frag" && shader.text.empty();
  const glsl::Outline outline = glsl::outline_of(text);
  return (!outline.version && (outline.has_main || !outline.has_main_image)) ||
         text.find("BUFFER_0") != std::string_view::npos;
}

}  // namespace

void add_viewer_passes(Description& scene, const CompileOptions& options, const DependOn& depend_on) {
  for (std::size_t at = 0; at < scene.passes.size(); ++at) {
    const PassSpec pass = scene.passes[at];
    if (pass.kind == PassKind::compute || pass.shaders.empty()) continue;
    const ShaderSpec& shader = pass.shaders.back();
    const std::string text = glsl_text_of(shader);
    const bool is_opengl = is_opengl_fragment(scene, shader, text, options);
    if (is_opengl || may_become_opengl(shader, text)) depend_on(shader.file);
    if (!is_opengl) continue;
    // It is read again, since a save before the watch began would be missed.
    const std::vector<PassSpec> passes =
        ViewerExpander(scene, pass, read_viewer_source(glsl_text_of(shader))).run();
    scene.passes.insert(scene.passes.erase(scene.passes.begin() + static_cast<std::ptrdiff_t>(at)),
                        passes.begin(), passes.end());
    at += passes.size() - 1;
  }
}

void add_viewer_defines(Description& scene, const CompileOptions& options) {
  for (PassSpec& pass : scene.passes) {
    if (pass.shaders.empty() || (pass.mesh.name.empty() && scene.environment.name.empty())) continue;
    if (!is_opengl_fragment(scene, pass.shaders.back(), glsl_text_of(pass.shaders.back()), options)) continue;
    define_environment(scene, pass);
    define_model(pass);
  }
}

void remove_model_defines(std::vector<Define>& defines) {
  if (!are_for_a_model(defines)) return;
  for (const Define& macro : model_defines()) std::erase(defines, macro);
}

std::vector<BakeSource> viewer_pass_sources(const BakeSource& source) {
  const std::string text = read_file(source.file).value_or("");
  const auto mentions = [&](std::string_view word) { return text.find(word) != std::string::npos; };
  if (!mentions("BUFFER_") && !mentions("POSTPROCESSING") && !mentions("BACKGROUND")) return {};
  const PackedShader& record = source.record;
  const auto is_chosen = [&](const std::string& macro) {
    return has_named(record.defines, macro) || has_named(record.axes, macro);
  };
  const ViewerSource viewer = read_viewer_source(text);
  const std::vector<ViewerBuffer> buffers = viewer.buffers();
  // A source that defines a buffer's macro is that buffer's pass already.
  if (std::ranges::any_of(buffers, is_chosen, &ViewerBuffer::macro)) return {};

  std::vector<BakeSource> passes;
  const auto add = [&](const BakeSource& origin, const std::string& name, const std::string& macro) {
    const bool is_asked_for = viewer.tested.contains(macro) && !is_chosen(macro);
    if (is_asked_for) passes.push_back(pass_source(origin, name, {macro, ""}));
    return is_asked_for;
  };
  BakeSource flat = source;
  remove_model_defines(flat.record.defines);
  for (const ViewerBuffer& buffer : buffers) add(flat, buffer.image, buffer.macro);
  const bool postprocesses = add(flat, "postprocessing", "POSTPROCESSING");
  if (are_for_a_model(record.defines)) {
    add(flat, "background", "BACKGROUND");
    for (int number = 0; postprocesses; ++number) {
      if (!add(source, fmt::format("u_sceneBuffer{}", number), fmt::format("SCENE_BUFFER_{}", number))) break;
    }
  }
  if (passes.empty() ||
      glsl::opengl_stage(source.file, text, compile_options({}, source, record.defines)) != Stage::fragment)
    return {};
  return passes;
}

}  // namespace kiln::project
