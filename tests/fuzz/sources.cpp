// GLSL, Shadertoy's dialect, and the small languages of the command line.
#include "shadergen/frontends/glsl/sources.hpp"

#include "shadergen/base/error.hpp"
#include "shadergen/frontends/dialects/detect.hpp"
#include "shadergen/frontends/dialects/shadertoy.hpp"
#include "shadergen/frontends/external/depfile.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"
#include "shadergen/frontends/glsl/info_log.hpp"
#include "shadergen/frontends/glsl/unreachable.hpp"
#include "shadergen/project/variants.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/results.hpp"

namespace kiln::fuzz {
namespace {

/// A form feed parts the main file from the text of every include.
CompileOptions including_rest_of(const std::string& bytes) {
  return {.read_file = [&](const std::filesystem::path&) -> Result<std::string> {
    const std::size_t feed = bytes.find('\f');
    if (feed == std::string::npos) return fail("file-missing", "no such file");
    return bytes.substr(feed + 1);
  }};
}

std::string main_file_of(const std::string& bytes) { return bytes.substr(0, bytes.find('\f')); }

Seeds shader_seeds() {
  Seeds seeds = files_ending_in({".glsl", ".frag", ".vert", ".comp"});
  seeds.emplace_back(R"(#version 450
#pragma shader_stage(compute)
#include "../a.h"
#if defined(GL_ES) || (TWICE(0x2) << 1) % 3 >= -1 && !defined JOIN
#undef TWICE
#elif __VERSION__ > 400
#line 7
#endif
struct Pair { float a, b[2]; };
const Pair one = {1, {2, 3}};
const Pair both[] = {one, one};
float unused(float a) { return a * both[1].a; }  // @default(1)
void main() { int JOIN(x, 1)[TWICE(TWICE(2))]; }
)"
                     "\f#pragma once\n#define TWICE(x) (x + x)\n#define JOIN(a, b) a##b\n");
  return seeds;
}

Result<glsl::TokenStream> preprocessed(const std::string& bytes, glsl::Dialect dialect) {
  const CompileOptions options = including_rest_of(bytes);
  Compilation record;
  glsl::Sources sources(options, record);
  return sources.set_main("a.frag", main_file_of(bytes)).and_then([&] {
    return glsl::preprocess({sources}, dialect);
  });
}

/// The lexer, the preprocessor, tags, the printers and the choice of functions.
bool read_glsl(const std::string& bytes) {
  (void)preprocessed(bytes, glsl::Dialect::hlsl);
  const Result<glsl::TokenStream> stream = preprocessed(bytes, glsl::Dialect::vulkan);
  require(stream || has_errors(stream.error()), "a failure names no error");
  if (!stream) return false;
  (void)glsl::print_with_lines(*stream);
  (void)glsl::unchecked_tokens(*stream);

  const glsl::GlslangText printed = glsl::print_for_glslang(stream->tokens);
  glsl::Lexer lexer(printed.text);
  for (std::size_t line = 1; line <= printed.lines.size(); ++line) {
    if (printed.lines[line - 1].empty()) lexer.next();
    for (const glsl::Token& token : printed.lines[line - 1]) {
      const glsl::Token read = lexer.next();
      const bool may_differ = token.kind == glsl::Token::Kind::directive;
      require(read.place.line == line && read.kind == token.kind && (may_differ || read.text == token.text),
              "glslang would read other tokens than were printed");
    }
  }
  return true;
}

bool rewrite_toy(const std::string& bytes) {
  const CompileOptions options = including_rest_of(bytes);
  Compilation record;
  glsl::Sources sources(options, record);
  return sources.set_main("a.glsl", main_file_of(bytes)) && glsl::read_shadertoy({sources});
}

/// With glslang after our parts. Dropping functions must change neither the verdict nor the module.
bool compile_glsl(const std::string& bytes) {
  const CompileOptions options = including_rest_of(bytes);
  Compilation record;
  const Result<glsl::TokenStream> stream = glsl::read_source("a.frag", main_file_of(bytes), options, record);
  if (!stream) return false;
  const Result<Draft> whole = glsl::translate(*stream);
  require(whole || has_errors(whole.error()), "a failure names no error");
  const Result<Draft> pruned =
      glsl::translate_reachable(std::make_shared<const glsl::TokenStream>(*stream), Unreachable::checked_now);
  require(whole.has_value() == pruned.has_value() &&
              (!whole || (whole->words == pruned->words && whole->warnings == pruned->warnings)),
          "dropping functions has changed the result");
  return whole.has_value();
}

Seeds log_seeds() {
  return {
      "ERROR: @0:9: '' :  syntax error, unexpected END\nERROR: 1 compilation errors.  No code generated.\n",
      "WARNING: @0:1: '#extension' : extension not supported\nERROR: -2:1: '#define' : bad argument\n",
      "ERROR: Linking fragment stage: Missing entry point: Each stage requires one\n  more\n",
      "ERROR: @0:2: '#include' : Could not process include directive for header name: a.h\n",
      "ERROR: #version: versions before 150 do not allow a profile\nINTERNAL ERROR: b.h:3: oops\n"};
}

bool read_log(const std::string& bytes) {
  static const glsl::TokenStream stream =
      test::must(preprocessed("#version 450\n#define A \xC2\xA0\nvoid main() {\n", glsl::Dialect::vulkan));
  return !glsl::read_info_log(bytes, glsl::print_for_glslang(stream.tokens), stream).empty();
}

/// What follows -D, then on a second line what follows --exclude.
bool read_variants(const std::string& bytes) {
  const std::string flag = bytes.substr(0, bytes.find('\n'));
  const std::size_t equals = flag.find('=');
  const Define define{flag.substr(0, equals), equals == std::string::npos ? "" : flag.substr(equals + 1)};
  if (!project::declares_axis(define)) return glsl::define_directives({&define, 1}).has_value();
  const Result<VariantAxis> axis = project::parse_axis(define);
  const Result<project::Exclusion> rule = project::parse_exclusion(bytes.substr(bytes.find('\n') + 1));
  if (!axis || !rule || !project::check_exclusion(*rule, {&*axis, 1})) return false;
  require(project::included_variants({&*axis, 1}, {&*rule, 1}, SIZE_MAX).size() <= axis->values.size(),
          "too many variants");
  return true;
}

bool read_depfile(const std::string& bytes) {
  const std::vector<std::filesystem::path> paths = parse_depfile(bytes);
  const Result<std::string> rule = depfile_rule("a.spv", paths);
  // On Windows this stands for a path that the rule cannot name.
  if (rule && rule->ends_with("\nkiln-always-out-of-date:\n")) return true;
  // A rule may start with a prerequisite of its own.
  const std::vector<std::filesystem::path> read = parse_depfile(rule.value_or(""));
  require(!rule || (read.size() >= paths.size() && std::equal(paths.rbegin(), paths.rend(), read.rbegin())),
          "a depfile does not read back");
  return !paths.empty();
}

}  // namespace

std::vector<Parser> source_parsers() {
  return {{"glsl", shader_seeds, read_glsl},
          {"toy", [] { return files_ending_in({".glsl"}); }, rewrite_toy},
          {"compile", shader_seeds, compile_glsl},
          {"log", log_seeds, read_log},
          {"variants",
           [] {
             return Seeds{"A={0, 1, vec2(0, 1)}\nA={0,1}", "FOG?\n!FOG", "B?={x,y}\nB,B=x",
                          "F(a, b)=a /* */ + b"};
           },
           read_variants},
          {"depfile", [] { return Seeds{"a.spv: a\\ b.frag \\\r\n C:\\lib\\c.h d$$\\#.h\nc.h:\n"}; },
           read_depfile}};
}

}  // namespace kiln::fuzz
