#include "shadergen/frontends/hlsl/entry_points.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <span>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/try.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"
#include "shadergen/frontends/hlsl/names.hpp"

namespace kiln::hlsl {
namespace {

using TokenRun = std::span<const glsl::Token>;

/// Removes the bracketed group that `tokens` starts with, and returns what is inside it.
TokenRun take_group(TokenRun& tokens, char open, char close) {
  std::size_t end = 1;
  for (int depth = 1; end < tokens.size(); ++end) {
    depth += tokens[end].is(open) ? 1 : tokens[end].is(close) ? -1 : 0;
    if (depth == 0) break;
  }
  const TokenRun inside = tokens.subspan(1, end - 1);
  tokens = tokens.subspan(std::min(end + 1, tokens.size()));
  return inside;
}

bool has_word(TokenRun tokens, std::string_view word) {
  return std::ranges::find(tokens, word, &glsl::Token::text) != tokens.end();
}

/// Attributes and semantics are in any letter case.
std::optional<Stage> stage_of_attribute(TokenRun attribute) {
  if (attribute.empty()) return std::nullopt;
  const std::string name = lower_case(attribute[0].text);
  if (name == "maxvertexcount") return Stage::geometry;
  if (name == "patchconstantfunc") return Stage::tessellation_control;
  if (name == "domain") return Stage::tessellation_evaluation;
  if (name == "outputtopology") return Stage::mesh;
  if (name == "earlydepthstencil") return Stage::fragment;
  return name == "numthreads" ? std::optional(Stage::compute) : std::nullopt;
}

/// What the semantics of a parameter, a result or a struct say.
struct Semantics {
  bool any = false;
  /// Of a shader that has this as an output.
  std::optional<Stage> writer;
};

struct Candidate {
  /// From the weakest.
  enum class Evidence : std::uint8_t { signature, name, attribute };

  std::string name;
  std::optional<Stage> stage;
  Evidence evidence = Evidence::signature;
  bool is_exported = false;
  bool is_in_main_file = false;
};

struct Candidates {
  std::vector<Candidate> found;
  /// A brace is never closed, which may hide more.
  bool is_cut_short = false;
};

class DeclarationReader {
 public:
  explicit DeclarationReader(const glsl::TokenStream& stream) : stream_(stream) {}

  Candidates read() {
    TokenRun code = stream_.tokens;
    Candidates result;
    result.is_cut_short =
        std::ranges::count(code, "{", &glsl::Token::text) > std::ranges::count(code, "}", &glsl::Token::text);
    while (!code.empty()) {
      const auto end = std::ranges::find_if(code, [](const auto& t) { return t.is(';') || t.is('{'); });
      const TokenRun head(code.begin(), end);
      code = code.subspan(head.size());
      if (code.empty()) break;
      if (code[0].is(';')) {
        code = code.subspan(1);
      } else {
        read_definition(head, take_group(code, '{', '}'));
      }
    }
    for (Candidate& function : functions_) {
      const bool is_helper = called_.contains(function.name) && function.name != "main";
      if (function.is_exported || !is_helper) result.found.push_back(std::move(function));
    }
    return result;
  }

 private:
  void read_definition(TokenRun head, TokenRun body) {
    for (std::size_t at = 0; at + 1 < body.size(); ++at) {
      if (body[at + 1].is('(') && (at == 0 || !body[at - 1].is('.'))) called_.insert(body[at].text);
    }
    std::vector<TokenRun> attributes;
    while (!head.empty() && head[0].is('[')) attributes.push_back(take_group(head, '[', ']'));
    if (const auto keyword = std::ranges::find(head, "struct", &glsl::Token::text);
        head.end() - keyword > 1) {
      Semantics& semantics = structs_[keyword[1].text];
      // What follows the name may be a base.
      add_semantics({keyword + 2, head.end()}, semantics);
      return add_semantics(body, semantics);
    }
    const auto open = std::ranges::find(head, "(", &glsl::Token::text);
    if (open == head.end() || open - head.begin() < 2 || has_word({head.begin(), open}, ":") ||
        has_word({head.begin(), open}, "="))
      return;
    Candidate function{.name = std::string(open[-1].text),
                       .is_in_main_file = stream_.sections[open[-1].place.section].file == 0};
    if (read_attributes(attributes, body, function) ||
        read_signature({head.begin(), open - 1}, {open, head.end()}, function))
      functions_.push_back(std::move(function));
  }

  static bool read_attributes(std::span<const TokenRun> attributes, TokenRun body, Candidate& function) {
    for (const TokenRun attribute : attributes) {
      if (attribute.size() > 2 && lower_case(attribute[0].text) == "shader") {
        const std::string_view quoted = attribute[2].text;
        function.stage = stage_of_word(quoted.substr(1, quoted.size() - 2));
        function.is_exported = true;
        break;
      }
      // A hull shader has a domain's and a mesh shader's attributes too, and a mesh shader a compute
      // shader's.
      const std::optional<Stage> stage = stage_of_attribute(attribute);
      if (stage && (!function.stage || function.stage == Stage::compute || stage < Stage::geometry))
        function.stage = function.stage == Stage::tessellation_control ? function.stage : stage;
    }
    if (!function.stage) return false;
    if (function.stage == Stage::compute && !function.is_exported && has_word(body, "DispatchMesh"))
      function.stage = Stage::task;
    function.evidence = Candidate::Evidence::attribute;
    return true;
  }

  /// `rest` starts at the parameters' parenthesis.
  bool read_signature(TokenRun result_type, TokenRun rest, Candidate& function) const {
    TokenRun parameters = take_group(rest, '(', ')');
    Semantics outputs;
    add_semantics(result_type, outputs);
    add_semantics(rest, outputs);
    bool is_callable_by_pipeline = outputs.any || has_word(result_type, "void");
    while (!parameters.empty()) {
      const TokenRun parameter = take_parameter(parameters);
      Semantics own;
      add_semantics(parameter, own);
      is_callable_by_pipeline &= own.any || has_word(parameter, "uniform");
      if (own.writer && (has_word(parameter, "out") || has_word(parameter, "inout")))
        outputs.writer = own.writer;
    }
    const std::optional<Stage> named = stage_of_function_name(function.name);
    function.stage = outputs.writer ? outputs.writer : named;
    // Slang asks for no semantics on what passes between stages.
    const bool has_entry_name =
        function.name == "main" || (named && (is_callable_by_pipeline || outputs.any));
    if (has_entry_name) function.evidence = Candidate::Evidence::name;
    return has_entry_name || (outputs.writer && is_callable_by_pipeline);
  }

  static TokenRun take_parameter(TokenRun& parameters) {
    std::size_t end = 0;
    for (int depth = 0; end < parameters.size() && (depth != 0 || !parameters[end].is(',')); ++end) {
      const glsl::Token& token = parameters[end];
      depth += token.is('(') || token.is('<') ? 1 : token.is(')') || token.is('>') ? -1 : 0;
      if (token.text == ">>") depth -= 2;
    }
    const TokenRun parameter = parameters.first(end);
    parameters = parameters.subspan(std::min(end + 1, parameters.size()));
    return parameter;
  }

  void add_semantics(TokenRun tokens, Semantics& semantics) const {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (const auto type = structs_.find(tokens[at].text); type != structs_.end()) {
        semantics.any |= type->second.any;
        if (type->second.writer) semantics.writer = type->second.writer;
      }
      if (at == 0 || !tokens[at - 1].is(':') || !tokens[at].is_word()) continue;
      const std::string name = lower_case(tokens[at].text);
      semantics.any = true;
      if (name.starts_with("sv_target") || name.starts_with("sv_depth")) semantics.writer = Stage::fragment;
      if (name == "sv_position") semantics.writer = Stage::vertex;
    }
  }

  const glsl::TokenStream& stream_;
  std::map<std::string_view, Semantics> structs_;
  std::set<std::string_view> called_;
  std::vector<Candidate> functions_;
};

/// Those of the compilers' own macros by which shaders tell where they are compiled.
std::string_view predefined_macros(SourceLanguage language) {
  return language == SourceLanguage::slang
             ? "#define __SLANG__ 1\n#define __SLANG_COMPILER__ 1\n"
             : "#define __hlsl_dx_compiler 1\n#define __spirv__ 1\n#define __HLSL_VERSION 2021\n"
               "#define __SHADER_TARGET_MAJOR 6\n#define __SHADER_TARGET_MINOR 6\n";
}

Result<Candidates> read_candidates(const std::filesystem::path& file, std::string bytes,
                                   const CompileOptions& options) {
  Compilation unrecorded;
  glsl::Sources sources(options, unrecorded);
  KILN_CHECK(sources.set_main(file, std::move(bytes)));
  if (sources.outline().version) {
    return fail(codes::entry_point_missing,
                "the file has a #version line, so it is GLSL: say so with -x glsl", to_utf8(file),
                sources.outline().version.line);
  }
  KILN_CHECK(sources.add_preamble());
  KILN_TRY(std::string defines, glsl::define_directives(options.defines));
  defines += predefined_macros(language_of(file, options.language));
  KILN_TRY(const glsl::TokenStream stream,
           glsl::preprocess({sources, std::move(defines)}, glsl::Dialect::hlsl));
  return DeclarationReader(stream).read();
}

/// Narrows the list, unless that would leave nothing.
void prefer_candidates(std::vector<Candidate>& candidates, const auto& is_wanted) {
  if (std::ranges::any_of(candidates, is_wanted)) std::erase_if(candidates, std::not_fn(is_wanted));
}

/// Leaves the main file's if it has any, and for each stage those with the best evidence.
void drop_unlikely(std::vector<Candidate>& candidates) {
  prefer_candidates(candidates, [](const Candidate& candidate) { return candidate.is_in_main_file; });
  std::set<std::optional<Stage>> plainly_given;
  for (const Candidate& candidate : candidates) {
    if (candidate.evidence != Candidate::Evidence::signature) plainly_given.insert(candidate.stage);
  }
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return candidate.evidence == Candidate::Evidence::signature && plainly_given.contains(candidate.stage);
  });
}

tl::unexpected<Diagnostics> no_entry_point(const Candidates& all, const CompileOptions& options) {
  if (all.found.empty() && options.entry_point.empty() && !all.is_cut_short) {
    return fail(codes::entry_point_missing,
                "no entry point was found: mark one with [shader(\"...\")], or name it and its stage");
  }
  if (all.is_cut_short)
    return fail(codes::entry_point_unknown, "a brace is never closed, which hides the entry point");
  std::string list;
  for (const Candidate& candidate : all.found) {
    list += fmt::format("{}'{}' ({})", list.empty() ? ", only " : ", ", candidate.name,
                        candidate.stage ? to_string(*candidate.stage) : "no known stage");
  }
  if (options.stage && options.entry_point.empty())
    return fail(codes::entry_point_unknown,
                fmt::format("found no {} entry point{}", to_string(*options.stage), list));
  return fail(codes::entry_point_unknown,
              fmt::format("found no entry point '{}'{}; if it is one, give its stage too",
                          options.entry_point, list));
}

}  // namespace

Result<std::vector<EntryPoint>> find_entry_points(const std::filesystem::path& file, std::string bytes,
                                                  const CompileOptions& options) {
  KILN_TRY(const Candidates all, read_candidates(file, std::move(bytes), options));
  const std::optional<Stage> fallback = options.stage ? options.stage : stage_of_file_name(file);
  std::vector<Candidate> chosen = all.found;
  if (!options.entry_point.empty()) {
    std::erase_if(chosen, [&](const Candidate& candidate) { return candidate.name != options.entry_point; });
    if (chosen.empty() && fallback) chosen.push_back({.name = options.entry_point});
  } else if (options.stage) {
    std::erase_if(chosen, [&](const Candidate& candidate) {
      return candidate.stage && candidate.stage != options.stage;
    });
  }
  drop_unlikely(chosen);
  if (chosen.empty()) return no_entry_point(all, options);

  std::vector<EntryPoint> entry_points;
  for (Candidate& candidate : chosen) {
    const std::optional<Stage> stage = candidate.stage && !options.stage ? candidate.stage : fallback;
    if (!stage) {
      return fail(
          codes::unknown_stage,
          fmt::format("cannot tell the stage of '{}': mark it with [shader(\"...\")], name the file as "
                      "a.frag.hlsl or a_ps.hlsl, or state the stage",
                      candidate.name));
    }
    entry_points.push_back({std::move(candidate.name), *stage, candidate.is_exported});
  }
  return entry_points;
}

bool looks_like_hlsl(std::string_view text) {
  glsl::Lexer lexer(text);
  glsl::Token previous;
  while (const glsl::Token token = lexer.next()) {
    const bool is_semantic = previous.is(':') && lower_case(token.text).starts_with("sv_");
    const bool is_attribute =
        previous.is('[') && (token.text == "numthreads" || token.text == "shader" || token.text == "vk");
    const bool main_has_result =
        token.text == "main" && previous.is_word() && previous.text != "void" && previous.text != "int";
    if (is_semantic || is_attribute || main_has_result || token.text == "cbuffer") return true;
    previous = token;
  }
  return false;
}

}  // namespace kiln::hlsl
