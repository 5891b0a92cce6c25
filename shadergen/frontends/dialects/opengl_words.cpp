#include "shadergen/frontends/dialects/opengl_words.hpp"

#include <array>
#include <map>

#include <fmt/core.h>

#include "shadergen/frontends/glsl/places.hpp"
#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

struct RemovedBuiltin {
  std::string_view word;
  /// Absent for every stage.
  std::optional<Stage> stage;
  std::string_view declaration;
  /// The name by which a scene or the other stage knows it.
  std::string_view name;
};

constexpr std::array<RemovedBuiltin, 12> removed_variables{{
    {"gl_FragColor", Stage::fragment, "layout(location = 0) out vec4", "gl_FragColor"},
    {"gl_Color", Stage::fragment, "in vec4", "gl_Color"},
    {"gl_FrontColor", Stage::vertex, "out vec4", "gl_Color"},
    {"gl_Vertex", Stage::vertex, "in vec4", "a_position"},
    {"gl_Normal", Stage::vertex, "in vec3", "a_normal"},
    {"gl_Color", Stage::vertex, "in vec4", "a_color"},
    {"gl_MultiTexCoord0", Stage::vertex, "in vec4", "a_texcoord"},
    {"gl_ModelViewMatrix", {}, "uniform mat4", "u_modelViewMatrix"},
    {"gl_ProjectionMatrix", {}, "uniform mat4", "u_projectionMatrix"},
    {"gl_ModelViewProjectionMatrix", {}, "uniform mat4", "u_modelViewProjectionMatrix"},
    {"gl_NormalMatrix", {}, "uniform mat3", "u_normalMatrix"},
    {"gl_TextureMatrix", {}, "const mat4[2]", "gl_TextureMatrix"},
}};

constexpr std::array<std::array<std::string_view, 2>, 5> respellings{{
    {"gl_VertexID", "gl_VertexIndex"},
    {"gl_InstanceID", "gl_InstanceIndex"},
    {"gl_FragDepthEXT", "gl_FragDepth"},
    {"samplerExternalOES", "sampler2D"},
    {"packed", "std140"},
}};

constexpr std::array<std::array<std::string_view, 2>, 5> unsupported_words{{
    {"atomic_uint", "Vulkan has no atomic counters; use atomicAdd on a buffer's member"},
    {"sampler2DRect", "Vulkan has no rectangle textures; use a sampler2D, and divide by its textureSize"},
    {"origin_upper_left", "OpenGL-style GLSL is drawn from the bottom left; subtract y from the height"},
    {"pixel_center_integer", "Vulkan has pixels' centres at halves; subtract 0.5"},
    {"gl_DepthRange", "Vulkan does not tell a shader the depth range; use 0 and 1"},
}};

class BuiltinDeclarer {
 public:
  explicit BuiltinDeclarer(TokenStream& stream) : stream_(stream), given_(std::exchange(stream.tokens, {})) {}

  NameSet run() {
    for (std::size_t at = 0; at < given_.size(); ++at) {
      const Token& token = given_[at];
      if (token.text == "ftransform" && stage_ == Stage::vertex && at + 2 < given_.size() &&
          given_[at + 2].is(')')) {
        Lexer lexer("(gl_ModelViewProjectionMatrix * gl_Vertex)");
        while (const Token part = lexer.next())
          add({.text = part.text, .kind = part.kind, .place = token.place});
        at += 2;
      } else if (token.text == "gl_TexCoord" && subscript_after(at)) {
        add_texture_coordinate(token, *subscript_after(at));
        at += 3;
      } else {
        // OpenGL has at least four outputs.
        if (token.text == "gl_FragData") outputs_ = std::max(outputs_, subscript_after(at).value_or(3) + 1);
        add(token);
      }
    }
    if (outputs_ != 0 && stage_ == Stage::fragment)
      declare("gl_FragData", fmt::format("layout(location = 0) out vec4 gl_FragData[{}];", outputs_), {});
    stream_.tokens.insert(stream_.tokens.end(), code_.begin(), code_.end());
    return std::move(names_);
  }

 private:
  [[nodiscard]] std::optional<int> subscript_after(std::size_t at) const {
    if (at + 3 >= given_.size() || !given_[at + 1].is('[') || !given_[at + 3].is(']')) return std::nullopt;
    return parse_number<std::uint8_t>(given_[at + 2].text);
  }

  void declare(std::string_view name, std::string declaration, Place place) {
    if (names_.insert(name).second) stream_.append(std::move(declaration), place);
  }

  void add_texture_coordinate(Token token, int unit) {
    token.text = stream_.keep(fmt::format("gl_TexCoord{}", unit));
    declare(token.text, fmt::format("varying vec4 {};", token.text), token.place);
    code_.push_back(token);
  }

  void add(Token token) {
    const auto is_it = [&](const RemovedBuiltin& one) {
      return one.word == token.text && one.stage.value_or(stage_) == stage_;
    };
    const auto found = token.text.starts_with("gl_") ? std::ranges::find_if(removed_variables, is_it)
                                                     : removed_variables.end();
    if (found != removed_variables.end()) {
      const bool is_constant = found->declaration.starts_with("const");
      token.text = found->name;
      declare(
          found->name,
          fmt::format("{} {}{};", found->declaration, found->name, is_constant ? "={mat4(1),mat4(1)}" : ""),
          token.place);
    }
    code_.push_back(token);
  }

  TokenStream& stream_;
  Tokens given_;
  Stage stage_ = stream_.settings.stage;
  Tokens code_;
  NameSet names_;
  int outputs_ = 0;
};

class WordReplacer {
 public:
  WordReplacer(EditedSource& source, Stage stage) : source_(source), stage_(stage) {}

  void replace(std::size_t at) {
    EditedToken& token = source_[at];
    if (is_precision(token.text) && source_[at - 1].text != "precision") token.is_dropped = true;
    if (token.text == "precision" && source_[at + 3].is(';')) source_.drop({at, at + 4});
    if (token.text == "shared" && (source_[at - 1].is('(') || source_[at - 1].is(','))) token.text = "std140";
    if (token.text == "attribute") token.text = "in";
    if (token.text == "varying") token.text = stage_ == Stage::fragment ? "in" : "out";
    for (const auto& [old, modern] : respellings) {
      if (token.text == old) token.text = modern;
    }
    if (token.text == "shadow2D" || token.text == "shadow2DProj") look_up_shadow(token);
    // The picture is flipped after it is drawn, and so is each point.
    if (token.text == "gl_PointCoord") surround({at, at + 1}, "(vec2(0,1)+vec2(1,-1)*", ")");
    if (token.text == "EmitVertex" && source_[at + 2].is(')'))
      surround({at, at + 3}, fmt::format("({},", to_vulkan_clip), ")");
    // An evaluation shader gets its positions from a control shader, which leaves them as OpenGL has them.
    if (token.text == "gl_in" && stage_ != Stage::tessellation_evaluation) read_position(at);
  }

  [[nodiscard]] std::string functions() const {
    std::string code;
    for (const auto& [name, function] : functions_) code += function;
    return code;
  }

 private:
  void surround(TokenRange range, std::string before, std::string after) {
    source_.insert(range.begin, std::move(before));
    source_.insert(range.end, std::move(after));
  }

  void look_up_shadow(const Token& token) {
    const bool projects = token.text.ends_with("Proj");
    functions_[token.text] =
        fmt::format("vec4 {}(sampler2DShadow s,vec{} p){{return vec4(vec3(texture{}(s,p)),1);}}", token.text,
                    projects ? 4 : 3, projects ? "Proj" : "");
  }

  void read_position(std::size_t at) {
    const std::size_t dot = source_.after_dimensions(at + 1);
    if (source_[dot + 1].text != "gl_Position") return;
    surround({at, dot + 2}, "kiln_opengl_clip(", ")");
    functions_["gl_in"] = "vec4 kiln_opengl_clip(vec4 p){return vec4(p.xy,2*p.z-p.w,p.w);}";
  }

  EditedSource& source_;
  Stage stage_;
  std::map<std::string_view, std::string> functions_;
};

}  // namespace

NameSet declare_removed_builtins(TokenStream& stream) {
  std::vector<std::string_view>& names = stream.dialect_names.built_ins;
  names = {"gl_FragData",  "gl_TexCoord",    "gl_VertexID",   "gl_InstanceID", "texture2D", "textureCube",
           "texture2DLod", "textureCubeLod", "texture2DProj", "shadow2D",      "ftransform"};
  for (const RemovedBuiltin& removed : removed_variables) {
    if (removed.stage.value_or(stream.settings.stage) == stream.settings.stage) names.push_back(removed.word);
  }
  return BuiltinDeclarer(stream).run();
}

Result<std::string> replace_opengl_words(EditedSource& source, const TokenStream& stream) {
  WordReplacer replacer(source, stream.settings.stage);
  for (std::size_t at = 0; at < source.size(); ++at) {
    if (!source[at].is_keyword || source[at].is_dropped) continue;
    for (const auto& [word, cause] : unsupported_words) {
      if (source[at].text == word)
        return refuse_opengl(fmt::format("'{}': {}", word, cause), source[at].place, stream);
    }
    replacer.replace(at);
  }
  return replacer.functions();
}

void mark_keywords(EditedSource& source, const NameSet& declared) {
  for (std::size_t at = 0; at < source.size(); ++at)
    source[at].is_keyword = source[at].is_word() && !declared.contains(source[at].text);
}

tl::unexpected<Diagnostics> refuse_opengl(std::string message, Place place, const TokenStream& stream) {
  return tl::unexpected(
      Diagnostics{placed({.code = codes::opengl_unsupported, .message = std::move(message)}, place, stream)});
}

}  // namespace kiln::glsl
