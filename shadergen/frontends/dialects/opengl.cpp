#include "shadergen/frontends/dialects/opengl.hpp"

#include <array>

#include <fmt/core.h>

#include "shadergen/base/try.hpp"
#include "shadergen/frontends/dialects/numbering.hpp"
#include "shadergen/frontends/dialects/opengl_words.hpp"
#include "shadergen/frontends/dialects/overloads.hpp"
#include "shadergen/frontends/dialects/plain_uniforms.hpp"
#include "shadergen/frontends/dialects/struct_samplers.hpp"
#include "shadergen/frontends/dialects/subroutines.hpp"
#include "shadergen/frontends/dialects/zeroing.hpp"
#include "shadergen/frontends/glsl/glslang.hpp"
#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

/// Stages are compiled apart, so each has a block and a range of bindings of its own.
struct StageResources {
  std::string_view block;
  std::uint32_t first_binding;
};

constexpr std::array<StageResources, 6> stage_resources{{{"VertexUniforms", 64},
                                                         {"ControlUniforms", 128},
                                                         {"EvaluationUniforms", 192},
                                                         {"GeometryUniforms", 256},
                                                         {"Uniforms", 0},
                                                         {"Uniforms", 0}}};

/// Takes the directives out of the stream, and returns those that the shader must start with. The extensions
/// that glslang does not know for Vulkan are part of 4.60, or are of no use.
Tokens take_head(TokenStream& stream) {
  const Tokens given = std::exchange(stream.tokens, {});
  stream.append("#version 460\n#extension GL_EXT_null_initializer : require\n", {});
  Tokens head = std::exchange(stream.tokens, {});
  for (const Token& token : given) {
    if (token.kind != Token::Kind::directive) {
      stream.tokens.push_back(token);
      continue;
    }
    Lexer words(token.text.substr(1));
    if (words.next().text == "extension" && predefined_macro(words.next().text, {460}, &stream.settings))
      head.push_back(token);
  }
  return head;
}

class OpenGlRewriter {
 public:
  OpenGlRewriter(TokenStream& stream, int version, const NameSet& builtins)
      : stream_(stream), version_(version), source_(stream.tokens), declared_(find_declared_names(source_)) {
    declared_.all.insert(builtins.begin(), builtins.end());
    mark_keywords(source_, declared_.all);
    globals_ = read_globals(source_);
  }

  Result<void> run(const Tokens& head) {
    const std::string forwarders = settle_overloads(source_, globals_, declared_.callables);
    mark_users_names();
    KILN_TRY(const std::string functions, replace_opengl_words(source_, stream_));
    PlainUniforms uniforms(source_, globals_);
    for (const Global& global : globals_) sort(global, uniforms);
    zero_variables(source_, globals_);
    if (version_ == 100) nest_bodies();
    KILN_CHECK(uniforms.add_hints(stream_, head));

    stream_.tokens = head;
    EditWriter out(source_, stream_);
    out.add(forwarders + functions);
    if (!uniforms.empty()) write_block(uniforms, out);
    out.write_rest();
    write_main(out);

    stream_.settings.options.auto_bind_uniforms = stream_.settings.options.auto_map_locations = true;
    stream_.restore_dialect = [numbering = std::move(numbering_)](Result<Draft>& draft) {
      restore_names(draft);
      if (!draft) return;
      if (!draft->words.empty()) apply_numbering(numbering, *draft);
      draft->upside_down = true;
      draft->opengl = OpenGlStyle{numbering.unlocated};
    };
    return {};
  }

 private:
  void mark_users_names() {
    // From 1.30 on it is built in, and a function of that name overloads it.
    if (version_ >= 130) declared_.callables.erase("texture");
    for (std::size_t at = 0; at < source_.size(); ++at) {
      EditedToken& token = source_[at];
      if (!source_.is_name(at) || !may_take_prefix(source_, at)) continue;
      const bool is_method = token.text == "length" && source_[at - 1].is('.');
      token.is_users = !source_[at + 1].is('(') || (declared_.callables.contains(token.text) && !is_method);
    }
  }

  void list_names(const Global& global, std::vector<std::string>& names) const {
    if (global.kind == Global::Kind::block && global.declarators.empty())
      names.emplace_back(source_[global.type.begin].text);
    for (const Declarator& declarator : global.declarators)
      names.push_back(restore_names(source_[declarator.name].text));
  }

  void sort(const Global& global, PlainUniforms& uniforms) {
    const auto is = [&](std::string_view qualifier) { return source_.has(global.qualifiers, qualifier); };
    // Only an output can be invariant today.
    if (const std::size_t at = source_.find(global.qualifiers, "invariant");
        at != global.qualifiers.end && stage_ == Stage::fragment)
      source_.drop(global.declarators.empty() ? global.whole : TokenRange{at, at + 1});
    const bool is_block = global.kind == Global::Kind::block;
    if (global.kind == Global::Kind::function) {
      if (source_[global.declarators[0].name].text == "main") main_ = global.declarators[0].name;
    } else if (is("buffer") ||
               (is("uniform") && (is_block || is_opaque_type(source_[global.type.begin].text)))) {
      // OpenGL counts the bindings of each kind of resource apart, so those that are stated cannot be kept.
      list_names(global, numbering_.resources);
    } else if (is("uniform") && !global.type.empty()) {
      uniforms.take(global);
    } else if (is("in") || is("out")) {
      if (!has_location(global)) list_names(global, numbering_.unlocated);
      if (is("out") && !is_block)
        outputs_.insert(outputs_.end(), global.declarators.begin(), global.declarators.end());
    }
  }

  [[nodiscard]] bool has_location(const Global& global) const {
    for (std::size_t at = global.whole.begin; at < global.type.end; ++at) {
      if (source_[at].text == "location" && source_[at + 1].is('=')) return true;
    }
    return false;
  }

  /// In GLSL ES 1.00, a function's body may declare a parameter's name again.
  void nest_bodies() {
    for (const Global& global : globals_) {
      const TokenRange body = global.kind == Global::Kind::function ? body_of(source_, global) : TokenRange();
      if (body.empty() || !source_[body.end - 1].is('}')) continue;
      source_.insert(body.begin + 1, "{");
      source_.insert(body.end - 1, "}");
    }
  }

  void write_block(const PlainUniforms& uniforms, EditWriter& out) {
    uniforms.write_needs(out);
    out.add(fmt::format("layout(std140) uniform {} {{", resources_.block));
    uniforms.write_members(out);
    out.add("};");
    numbering_.resources.emplace(numbering_.resources.begin(), resources_.block);
  }

  void write_main(EditWriter& out) const {
    if (!main_) return;
    out.go_to(*main_);
    out.add("void main(){");
    if (stage_ == Stage::vertex || stage_ == Stage::fragment) zero_outputs(out);
    out.go_to(*main_);
    // OpenGL has a size for points that a shader gives none.
    if (stage_ == Stage::vertex && !source_.mentions("gl_PerVertex")) out.add("gl_PointSize=1;");
    out.add(fmt::format("{}main();", users_prefix));
    if ((stage_ == Stage::vertex || stage_ == Stage::tessellation_evaluation) &&
        source_.mentions("gl_Position"))
      out.add(fmt::format("{};", to_vulkan_clip));
    out.add("}");
  }

  void zero_outputs(EditWriter& out) const {
    for (const Declarator& output : outputs_) {
      if (source_[output.type.begin].text == "struct") continue;
      out.add("{");
      out.copy(output.type);
      out.add("kiln_zero");
      out.copy(output.dimensions);
      out.add("={};");
      out.copy(output.name);
      out.add("=kiln_zero;}");
    }
  }

  TokenStream& stream_;
  int version_;
  Stage stage_ = stream_.settings.stage;
  StageResources resources_ = stage_resources.at(static_cast<std::size_t>(stage_));
  EditedSource source_;
  DeclaredNames declared_;
  std::vector<Global> globals_;
  Numbering numbering_{.stage = stage_, .first_binding = resources_.first_binding};
  std::vector<Declarator> outputs_;
  std::optional<std::size_t> main_;
};

}  // namespace

Result<TokenStream> rewrite_opengl(TokenStream stream, int version) {
  if (stream.settings.stage > Stage::compute)
    return refuse_opengl(fmt::format("OpenGL has no {} stage", to_string(stream.settings.stage)), {}, stream);
  const Tokens head = take_head(stream);
  lower_subroutines(stream);
  KILN_CHECK(split_struct_samplers(stream));
  const NameSet builtins = declare_removed_builtins(stream);
  KILN_CHECK(OpenGlRewriter(stream, version, builtins).run(head));
  return stream;
}

}  // namespace kiln::glsl
