#include "shadergen/frontends/dialects/opengl_signs.hpp"

#include <set>

#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

constexpr WordSet vulkan_layouts("set", "push_constant", "constant_id", "input_attachment_index",
                                 "local_size_x_id", "local_size_y_id", "local_size_z_id", "buffer_reference",
                                 "descriptor_heap");
constexpr WordSet vulkan_builtins("gl_VertexIndex", "gl_InstanceIndex", "gl_ViewIndex");
constexpr WordSet removed_builtins("gl_VertexID", "gl_InstanceID", "gl_Vertex", "gl_TexCoord", "gl_Color",
                                   "gl_ModelViewProjectionMatrix", "gl_ModelViewMatrix");

/// A texture without a sampler, a sampler without a texture, or another type that OpenGL lacks.
bool is_vulkan_type(std::string_view word) {
  if (word == "sampler" || word == "samplerShadow" || word.find("subpassInput") <= 1) return true;
  if (word.starts_with("accelerationStructure") || word.starts_with("tensorARM")) return true;
  const std::size_t texture = word.find("texture");
  return texture <= 3 && is_opaque_type("sampler" + std::string(word.substr(texture + 7)));
}

class SignFinder {
 public:
  SignFinder(std::span<const Token> tokens, Stage stage, std::optional<LanguageVersion> version)
      : tokens_(tokens), stage_(stage), signs_{.version = version} {}

  OpenGlSigns run() {
    for (std::size_t at = 0; at < tokens_.size() && !signs_.has_vulkan_word; ++at) {
      const Token& token = tokens_[at];
      if (token.kind == Token::Kind::symbol) follow_symbol(token);
      if (!token.is_word()) continue;
      note_builtin(at);
      if (braces_ == 0 || statement_.is_block) note_word(at);
    }
    signs_.forbidden += static_cast<int>(removed_.size());
    return signs_;
  }

 private:
  /// What has been read of a declaration at the top level.
  struct Statement {
    std::string_view storage;
    bool has_location = false;
    bool has_binding = false;
    bool is_opaque = false;
    bool is_block = false;
    bool is_builtin = false;
    /// Those outside brackets, after the storage qualifier.
    int words = 0;
  };

  void follow_symbol(const Token& token) {
    if (token.is('(') || token.is('[')) ++brackets_;
    if (token.is(')') || token.is(']')) --brackets_;
    if (brackets_ <= 0) in_layout_ = false;
    if (token.is('{') && braces_++ == 0) statement_.is_block = !statement_.storage.empty();
    if (token.is('}') && braces_ > 0) {
      --braces_;
      if (braces_ == 0 && !statement_.is_block) statement_ = {};
    }
    if (token.is('}') || token.is(';')) brackets_ = 0;
    if (token.is(';') && braces_ == 0) judge(std::exchange(statement_, {}));
  }

  void note_builtin(std::size_t at) {
    const std::string_view word = tokens_[at].text;
    if (word.starts_with("gl_")) {
      signs_.has_vulkan_word |= vulkan_builtins.contains(word);
      const bool is_output = word == "gl_FragColor" || word == "gl_FragData";
      signs_.has_old_word |= is_output;
      // glslang lets Vulkan have these two until 4.20.
      const bool is_allowed =
          signs_.version && signs_.version->profile != "es" && signs_.version->number < 420;
      if (is_output ? !is_allowed : removed_builtins.contains(word)) removed_.insert(word);
    } else if ((word == "texture2D" || word == "textureCube") && at + 1 < tokens_.size() &&
               tokens_[at + 1].is('(')) {
      removed_.insert(word);
    }
  }

  void note_word(std::size_t at) {
    const std::string_view word = tokens_[at].text;
    if (in_layout_) {
      const bool is_qualifier = !tokens_[at - 1].is('=');
      signs_.has_vulkan_word |= is_qualifier && vulkan_layouts.contains(word);
      statement_.has_location |= word == "location";
      statement_.has_binding |= word == "binding";
    } else if (word == "layout") {
      in_layout_ = true;
    } else if (brackets_ == 0 && braces_ == 0) {
      note_outer_word(word, at + 1 < tokens_.size() && tokens_[at + 1].is_word());
    }
  }

  void note_outer_word(std::string_view word, bool is_before_word) {
    if (statement_.storage.empty()) {
      const bool is_old = word == "varying" || word == "attribute";
      signs_.has_old_word |= is_old && is_before_word;
      if (is_before_word &&
          (is_old || word == "uniform" || word == "buffer" || word == "in" || word == "out"))
        statement_.storage = word;
      return;
    }
    ++statement_.words;
    statement_.is_builtin |= word.starts_with("gl_");
    statement_.is_opaque |= is_before_word && is_opaque_type(word);
    signs_.has_vulkan_word |= is_before_word && statement_.storage == "uniform" && is_vulkan_type(word);
  }

  void judge(const Statement& statement) {
    if (statement.is_builtin || statement.words < (statement.is_block ? 1 : 2)) return;
    if (statement.storage == "uniform" || statement.storage == "buffer") {
      if (!statement.has_binding || !(statement.is_block || statement.is_opaque)) ++signs_.forbidden;
      signs_.has_bound_block |= statement.storage == "uniform" && statement.is_block && statement.has_binding;
    } else if (!statement.has_location) {
      ++signs_.forbidden;
    } else if ((stage_ != Stage::vertex || statement.storage != "in") &&
               (stage_ != Stage::fragment || statement.storage != "out")) {
      ++signs_.located_varyings;
    }
  }

  std::span<const Token> tokens_;
  Stage stage_;
  OpenGlSigns signs_;
  Statement statement_;
  std::set<std::string_view> removed_;
  int braces_ = 0;
  int brackets_ = 0;
  bool in_layout_ = false;
};

}  // namespace

bool OpenGlSigns::has_old_version() const {
  if (!version) return false;
  const int number = version->number;
  return number == 100 || number == 110 || number == 120 || number == 130 ||
         (number == 300 && version->profile == "es") || version->profile == "compatibility";
}

bool OpenGlSigns::mean_opengl() const {
  int for_version = version ? 0 : 1;
  if (version && version->number < 450) for_version = lacks_stage ? 2 : 1;
  const int for_vulkan = located_varyings + (has_bound_block ? 1 : 0);
  return !has_vulkan_word && (has_old_version() || for_version + forbidden - for_vulkan >= 2);
}

OpenGlSigns find_opengl_signs(std::span<const Token> tokens, Stage stage,
                              std::optional<LanguageVersion> version) {
  // OpenGL's core has none of the later stages.
  if (stage > Stage::compute) return {.has_vulkan_word = true, .version = version};
  return SignFinder(tokens, stage, version).run();
}

Stage guess_stage(std::span<const Token> tokens) {
  const auto has = [&](std::string_view word) {
    return std::ranges::find(tokens, word, &Token::text) != tokens.end();
  };
  if (has("local_size_x")) return Stage::compute;
  if (has("EmitVertex")) return Stage::geometry;
  if (has("gl_TessCoord")) return Stage::tessellation_evaluation;
  if (has("gl_TessLevelOuter")) return Stage::tessellation_control;
  return has("gl_Position") ? Stage::vertex : Stage::fragment;
}

}  // namespace kiln::glsl
