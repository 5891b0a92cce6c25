#include "shadergen/language/built_in_scope.hpp"

#include <ranges>

#include <fmt/core.h>

#include "shadergen/language/built_in_docs.hpp"

namespace kiln::language {
namespace {

constexpr std::string_view toy_declarations = R"(
uniform vec3 iResolution;
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform float iGlobalTime, iGlobalDelta;
uniform int iFrame, iGlobalFrame;
uniform vec3 iChannelResolution[4];
uniform vec4 iMouse, iDate;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
uniform Channel { sampler2D sampler; vec3 size; float time; int loaded; } iCh0, iCh1, iCh2, iCh3;
void st_assert(bool holds, int number);
void st_assert(bool holds);
)";

constexpr std::string_view opengl_declarations = R"(
uniform mat4 gl_ModelViewMatrix, gl_ProjectionMatrix, gl_ModelViewProjectionMatrix, gl_TextureMatrix[2];
uniform mat3 gl_NormalMatrix;
in vec4 gl_Color, gl_TexCoord[];
vec4 texture2D(sampler2D sampler, vec2 P, float bias);
vec4 texture2D(sampler2D sampler, vec2 P);
vec4 texture2DLod(sampler2D sampler, vec2 P, float lod);
vec4 texture2DLodEXT(sampler2D sampler, vec2 P, float lod);
vec4 texture2DGradEXT(sampler2D sampler, vec2 P, vec2 dPdx, vec2 dPdy);
vec4 texture2DProj(sampler2D sampler, vec4 P);
vec4 texture2DProj(sampler2D sampler, vec3 P);
vec4 texture3D(sampler3D sampler, vec3 P);
vec4 textureCube(samplerCube sampler, vec3 P, float bias);
vec4 textureCube(samplerCube sampler, vec3 P);
vec4 textureCubeLod(samplerCube sampler, vec3 P, float lod);
vec4 textureCubeLodEXT(samplerCube sampler, vec3 P, float lod);
vec4 shadow2D(sampler2DShadow sampler, vec3 P);
vec4 shadow2DProj(sampler2DShadow sampler, vec4 P);
)";

constexpr std::string_view opengl_fragment_declarations = "out vec4 gl_FragColor, gl_FragData[];";

constexpr std::string_view opengl_vertex_declarations = R"(
in vec4 gl_Vertex, gl_MultiTexCoord0;
in vec3 gl_Normal;
in int gl_VertexID, gl_InstanceID;
out vec4 gl_FrontColor;
vec4 ftransform();
)";

/// Glslang's list names such arrays, but not their members.
std::string per_vertex_array(std::string_view storage, std::string_view name) {
  return fmt::format(
      "{} gl_PerVertex {{ vec4 gl_Position; float gl_PointSize, gl_ClipDistance[], gl_CullDistance[]; }} "
      "{}[];",
      storage, name);
}

std::string declarations_beyond_glslang(glsl::Dialect dialect, Stage stage) {
  if (dialect == glsl::Dialect::webgl2) return std::string(toy_declarations);
  std::string code;
  if (dialect == glsl::Dialect::opengl) {
    code += opengl_declarations;
    if (stage == Stage::fragment) code += opengl_fragment_declarations;
    if (stage == Stage::vertex) code += opengl_vertex_declarations;
  }
  if (stage >= Stage::tessellation_control && stage <= Stage::geometry)
    code += per_vertex_array("in", "gl_in");
  if (stage == Stage::tessellation_control) code += per_vertex_array("out", "gl_out");
  if (stage == Stage::mesh) code += per_vertex_array("out", "gl_MeshVerticesEXT");
  return code;
}

std::string declarations_from_glslang(const glsl::BuiltIn& built_in, const glsl::BuiltIns& listed) {
  if (!built_in.type.empty()) return fmt::format("{} {};", built_in.type, built_in.name);
  std::string code;
  std::vector<glsl::Signature> signatures = listed.overloads(built_in.name);
  for (glsl::Signature& signature : signatures | std::views::reverse) {
    const std::vector<std::string_view> names = parameter_names(built_in.name, signature.parameters.size());
    for (std::size_t index = 0; index < names.size(); ++index)
      signature.parameters[index].name = names[index];
    code += glsl::to_string(signature) + ';';
  }
  return code;
}

}  // namespace

const BuiltInScope& BuiltInScope::of(glsl::Dialect dialect, glsl::LanguageVersion version,
                                     const glsl::GlslangSettings& settings) {
  static std::mutex mutex;
  static std::map<std::pair<const glsl::BuiltIns*, glsl::Dialect>, BuiltInScope> scopes;
  const glsl::BuiltIns& listed = glsl::built_ins(version, settings);
  const std::scoped_lock lock(mutex);
  return scopes.try_emplace({&listed, dialect}, listed, dialect, settings.stage).first->second;
}

BuiltInScope::Declarations::Declarations(std::string code) : text(std::move(code)) {
  glsl::Lexer lexer(text);
  while (const Token token = lexer.next()) tokens.push_back(token);
  bindings = bind_names(tokens, {});
}

BuiltInScope::BuiltInScope(const glsl::BuiltIns& listed, glsl::Dialect dialect, Stage stage)
    : listed_(listed), dialect_(declarations_beyond_glslang(dialect, stage)) {}

const Symbol* BuiltInScope::find(std::string_view name) const {
  if (const Symbol* own = find_visible(from_dialect(), name)) return own;
  const glsl::BuiltIn* built_in = listed_.find(name);
  if (built_in == nullptr) return nullptr;
  const std::scoped_lock lock(mutex_);
  auto found = bound_.find(name);
  if (found == bound_.end())
    found = bound_.try_emplace(built_in->name, declarations_from_glslang(*built_in, listed_)).first;
  return find_visible(found->second.bindings.globals, name);
}

}  // namespace kiln::language
