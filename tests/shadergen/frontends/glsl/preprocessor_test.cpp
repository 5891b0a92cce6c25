#include <random>

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <gmock/gmock.h>

#include "shadergen/frontends/dialects/detect.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Result<glsl::TokenStream> tokens_of(const std::string& text) {
  Compilation record;
  return glsl::read_source("a.frag", text, {}, record);
}

std::string joined_code(std::span<const glsl::Token> tokens) {
  std::string text;
  for (const glsl::Token& token : tokens) {
    if (token.kind != glsl::Token::Kind::directive) text.append(text.empty() ? "" : " ").append(token.text);
  }
  return text;
}

/// The tokens, with one blank between each two. The text starts on line 2.
std::string expanded(const std::string& text, const std::string& number = "450") {
  return joined_code(must(tokens_of(fmt::format("#version {}\n{}", number, text))).tokens);
}

TEST(Macro, ThatNamesItselfIsExpandedOnce) {
  const std::string macros = "#define t (t*2)\n#define ID(x) x\n#define CALL(f, x) f(x)\n";
  for (const char* use : {"t", "ID(t)", "ID(ID(t))", "CALL(ID, t)", "#define U t\nID(U)"})
    EXPECT_EQ(expanded(macros + use), "( t * 2 )") << use;
  EXPECT_EQ(expanded(macros + "#define a b+1\n#define b a+2\nID(a) ID(b)"), "a + 2 + 1 b + 1 + 2");
  EXPECT_EQ(expanded(macros + "#define sin(x) sin(x*3)\nID(sin(y)) sin(sin(y))"),
            "sin ( y * 3 ) sin ( sin ( y * 3 ) * 3 )");
  EXPECT_EQ(expanded(macros + "#define open ID(open+\nopen 1)"), "open + 1");
}

TEST(Macro, IsNotExpandedAgainByGlslang) {
  const std::string source = R"(#version 450
const int n = 3;
#define n (n * 2)
#define ID(x) x
#undef VULKAN
const int VULKAN = 1;
layout(local_size_x = ID(ID(n)) + VULKAN) in;
void main() {})";
  EXPECT_EQ(must(compile_text("a.comp", source)).reflection.workgroup_size[0], 7);
}

// From "Macro replacement" in the C standard.
TEST(Macro, IsRescannedAsInC) {
  EXPECT_EQ(
      expanded(R"(#define x 2
#define f(a) f(x * (a))
#define g f
#define z z[0]
#define h g(~
#define m(a) a(w)
#define w 0,1
#define t(a) a
#define r(x,y) x ## y
f(y+1) + f(f(z)) % t(t(g)(0) + t)(1);
g(x+(3,4)-w) | h 5) & m
(f)^m(m); r(2,3) r(4,) r(,5) r(,))"),
      "f ( 2 * ( y + 1 ) ) + f ( 2 * ( f ( 2 * ( z [ 0 ] ) ) ) ) % f ( 2 * ( 0 ) ) + t ( 1 ) ; "
      "f ( 2 * ( 2 + ( 3 , 4 ) - 0 , 1 ) ) | f ( 2 * ( ~ 5 ) ) & f ( 2 * ( 0 , 1 ) ) ^ m ( 0 , 1 ) ; 23 4 5");
}

TEST(Macro, MakesAStringOfItsArgument) {
  EXPECT_EQ(expanded("#define S(x) #x\nS(a+1  < \"b\")"), R"("a+1 < \"b\"")");
}

TEST(Macro, MayTouchTheNumberBeforeIt) {
  EXPECT_EQ(expanded("#define PI *3\n#define F(x) 2x\n2PI 1.PI 1.5e2fPI 0x1FuPI F(+1)"),
            "2 * 3 1. * 3 1.5e2f * 3 0x1Fu * 3 2 + 1");
}

TEST(Macro, PastesAllOfANameThatStartsWithADigit) {
  const std::string macros = "#define J(a, b) a##b\n#define K(a, b) J(a, b)\n#define S(a) a##2DArray\n";
  EXPECT_EQ(expanded(macros + "J(sampler, 2D) K(image, 2DMS) S(texture) J(mat, 2x3 m) K(sampler, J(3, D))"),
            "sampler2D image2DMS texture2DArray mat2x3 m sampler3D");
}

TEST(Macro, KeepsTheOperatorsAroundItApart) {
  const std::string source = "#version 450\n#define M -\nlayout(local_size_x = 5-M 2) in;\nvoid main() {}";
  EXPECT_EQ(must(compile_text("a.comp", source)).reflection.workgroup_size[0], 7);
}

TEST(Preprocessor, JoinsTokensAcrossContinuations) {
  EXPECT_EQ(expanded("#def\\\nine A\\\r\nB\\\n(x) x\nA\\\nB(1.\\\n5e\\\n-3 <\\\n<\\\n= c)"), "1.5e-3 <<= c");
}

TEST(Preprocessor, ContinuesACommentOnlyWhereTheVersionDoes) {
  EXPECT_EQ(expanded("// note \\\na\nb"), "b");
  EXPECT_EQ(expanded("// note \\\na\nb", "330"), "a b");
  EXPECT_EQ(must(tokens_of("#version 450\n\n// note \\\na")).warnings.at(0).line, 3);
}

TEST(Preprocessor, KnowsGlslangsMacrosByVersionAndStage) {
  const std::string names = "__VERSION__ VULKAN GL_ES GL_core_profile GL_FRAGMENT_SHADER GL_VERTEX_SHADER";
  EXPECT_EQ(expanded(names), "450 100 GL_ES 1 1 GL_VERTEX_SHADER");
  EXPECT_EQ(expanded("#pragma shader_stage(vertex)\n" + names), "450 100 GL_ES 1 GL_FRAGMENT_SHADER 1");
  EXPECT_EQ(expanded("__VERSION__ GL_ES GL_core_profile", "310 es"), "310 1 GL_core_profile");
}

TEST(Preprocessor, NumbersLinesAndFilesAsTheVersionSays) {
  EXPECT_EQ(expanded("__LINE__ __FILE__\n#line 40 7\n__LINE__ __FILE__"), "2 0 40 7");
  EXPECT_EQ(expanded("#line 40\n__LINE__", "150"), "41");
}

TEST(Preprocessor, LetsANumberHaveAnySuffixInsideAConditionAsGlslangDoes) {
  const std::string rest = "\nvoid main() { float x = ONE; }";
  EXPECT_TRUE(compile_text("a.frag", "#version 450\n#ifndef ONE\n#define ONE 1f\n#endif" + rest));
  EXPECT_FALSE(compile_text("a.frag", "#version 450\n#define ONE 1f" + rest));
}

TEST(Preprocessor, EndsASkippedBranchAtADoubledSignAsGlslangDoes) {
  EXPECT_EQ(expanded("#if 0\na\n##else\nb\n#endif"), "b");
}

TEST(Preprocessor, PassesOverAnIncompletePragma) {
  for (const char* pragma : {"STDGL", "STDGL invariant("})
    EXPECT_TRUE(compile_text("a.vert", fmt::format("#version 450\n#pragma {}\nvoid main() {{}}", pragma)));
}

TEST(Preprocessor, NamesEachFaultAndItsLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"\n#if 1", "missing #endif"},
      {"\n#endif", "there is no #if"},
      {"#if 0\n#elif 1 +\n#endif", "bad expression"},
      {"#if 0 && 1 / 0\n#elif 1 / 0\n#endif", "division by 0"},
      {"\n#ifdef A B\n#endif", "unexpected tokens"},
      {"\n#if defined()\n#endif", "takes one name"},
      {"\n#error Too few  lights", "#error Too few  lights"},
      {"\n#defin A", "no such directive"},
      {"\n#define GL_A", "reserved"},
      {"\n#define F(a, a)", "two parameters named 'a'"},
      {"#define A 1\n#define A 2", "'A' is redefined"},
      {"#define F(a, b)\nF(1)", "takes 2 arguments, and has 1"},
      {"#define F(a)\nF(1\n#undef F\n)", "no ')' before the next directive"},
      {"#define F(a) a##+\nF(x)", "makes no single token"},
      {"#define F(a) 1##a\nF(f2)", "makes no single token"},
      {"\nint a; #define A", "first on its line"},
      {"\n#include a.h", "a file's name"},
      {"\n#version 450", "must occur first"}};
  for (const auto& [text, cause] : cases) {
    const Diagnostic error = error_of(tokens_of(fmt::format("#version 450\n{}", text)));
    EXPECT_THAT(error.message, HasSubstr(cause)) << text;
    EXPECT_EQ(error.line, 3) << text;
  }
}

TEST(Diagnostic, SaysThatAnUnknownExtensionMayBeNewer) {
  const Diagnostic error =
      error_of(compile_text("a.frag", "#version 450\n#extension GL_KILN_future : require\nvoid main() {}"));
  EXPECT_THAT(error.message, HasSubstr("newer than glslang " + glsl::glslang_version()));
}

TEST(Token, KnowsWhereItIsSpelt) {
  const std::string text =
      "\xEF\xBB\xBF#version 450\r\n#define GAIN 2.5\r\n#define J(a, b) a##b\r\nGAIN J(x, 7)";
  const glsl::TokenStream stream = must(tokens_of(text));
  EXPECT_EQ(stream.spelling_of(stream.tokens.at(1)), (glsl::Spelling{0, text.find("2.5"), 3}));
  EXPECT_EQ(stream.tokens.at(1).place.line, 4);
  EXPECT_EQ(stream.spelling_of(stream.tokens.at(2)), std::nullopt);
}

TEST(Token, IsListedIfThePreprocessorWentByIt) {
  const glsl::TokenStream stream = must(tokens_of(
      "#version 450\n#define A 1\n#define B 2\n#define J(a) x##a\n#if A > 3\n#endif\nB J(4) 5\n#line 6\n"
      "#define C 7\n#define C 7"));
  EXPECT_EQ(joined_code(stream.consumed_literals), "1 3 4 6 7 7");
}

TEST(EmbeddedSource, IsEachFileAsItWasWritten) {
  const MemoryFiles files{{"a.frag", "#version 450\n#include \"b.h\"\nvoid main() { f(); } // caf\xC3\xA9\n"},
                          {"b.h", "/*" + std::string(300'000, '.') + "*/\nvoid f() { discard; } // end\n"}};
  const Shader shader =
      must(compile_in_memory("a.frag", files, {.debug_lines = true, .glsl = {.embed_source = true}}).shader);
  const std::string text = must(disassemble(shader.words));
  EXPECT_THAT(text, HasSubstr("void main() { f(); } // caf\xC3\xA9\n"));
  EXPECT_THAT(text, HasSubstr("OpSourceContinued"));
  EXPECT_THAT(text, HasSubstr("{ discard; } // end\n"));
}

TEST(Tags, CountWithinAMacrosCall) {
  const Shader shader = must(compile_text("a.comp", R"(#version 450
#define BLOCK(members) layout(binding = 0) uniform Look { members };
BLOCK(float a; // @default(1)
      float b; /* @default(2) */)
void main() {})"));
  EXPECT_THAT(shader.hints, ElementsAre(ParameterHint{"Look.a", {1}}, ParameterHint{"Look.b", {2}}));
}

/// Writes sources on which glslang is right: a macro names only earlier ones, so none is recursive.
class SourceMaker {
 public:
  explicit SourceMaker(unsigned seed) : random_(seed) {}

  std::string source() {
    std::string text = "#version 450\n#define JOIN(a, b) a##b\n";
    for (std::size_t count = 0; count < 12; ++count) text += statement(2);
    return text;
  }

 private:
  static constexpr std::size_t macro_count = 6;

  std::size_t below(std::size_t count) { return random_() % count; }
  std::string one_of(std::initializer_list<const char*> texts) { return texts.begin()[below(texts.size())]; }
  std::string blank() { return one_of({" ", " ", "\t", " /* , ) */ ", " \\\n ", " /*\n#else\n*/ "}); }

  /// Macro number `n` has `n % 3` parameters.
  std::string use(std::size_t macros, std::size_t depth) {
    const std::size_t macro = below(macros);
    // An object-like macro would be replaced while JOIN is, and may name it.
    std::string text =
        macro % 3 != 0 && below(3) == 0 ? fmt::format("JOIN(M, {})", macro) : fmt::format("M{}", macro);
    for (std::size_t at = 0; at < macro % 3; ++at) text += (at == 0 ? "(" : ",") + code(macros, depth - 1);
    return macro % 3 == 0 ? text : text + ')';
  }

  std::string code(std::size_t macros, std::size_t depth) {
    std::string text;
    for (std::size_t count = below(3) + 1; count > 0; --count) {
      const std::size_t choice = depth == 0 ? 0 : below(4);
      if (choice == 1) {
        text += '(' + code(macros, depth - 1) + ", c)";
      } else if (choice > 1 && macros > 0) {
        text += use(macros, depth);
      } else {
        text += one_of({"a", "b", "c.x", "1", "0x1Fu", "1.e-3", ".5f", "2.0.xx", "-", "a+++b", "<<=", "^^",
                        ";", "a[0]", "__VERSION__", "GL_core_profile"});
      }
      text += blank();
    }
    return text;
  }

  std::string condition(std::size_t depth) {
    if (depth == 0)
      return one_of({"0", "1", "7", "0x10", "011", "other", "defined M1", "defined(M3)", "VULKAN", "GL_ES"});
    std::string text = one_of({"", "", "!", "-", "~"});
    text += '(' + condition(depth - 1) + ')';
    text += one_of({"", "", " / 3", " % 5", " * 2"});
    text += one_of(
        {" + ", " - ", " < ", " >= ", " == ", " != ", " & ", " | ", " ^ ", " && ", " || ", " >> 1 | "});
    return text + condition(below(depth));
  }

  std::string definition() {
    const std::size_t macro = below(macro_count);
    const char* parameters = macro % 3 == 0 ? "" : macro % 3 == 1 ? "(a)" : "(a, b)";
    return fmt::format("#undef M{0}\n # define M{0}{1} {2}\n", macro, parameters, code(macro, 2));
  }

  std::string statement(std::size_t depth) {
    const std::size_t choice = below(depth == 0 ? 4 : 6);
    if (choice < 2) return definition();
    if (choice < 4)
      return code(macro_count, 3) + one_of({"\n", "\r\n", "// #endif\n", "\n__LINE__\n", "\n#line 90\n"});
    std::string text = choice == 4 ? "#if " + condition(3) : one_of({"#ifdef M0", "#ifndef M2"});
    for (const std::string& next : {"#elif " + condition(2), std::string("#else"), std::string("#endif\n")}) {
      text += '\n' + statement(depth - 1);
      text += next;
    }
    return text;
  }

  std::mt19937 random_;
};

std::string expanded_by_glslang(const std::string& source) {
  glslang::TShader shader(EShLangFragment);
  const char* text = source.c_str();
  shader.setStrings(&text, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangFragment, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  std::string output;
  glslang::TShader::ForbidIncluder includer;
  EXPECT_TRUE(shader.preprocess(GetDefaultResources(), 450, ENoProfile, false, false,
                                static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules), &output,
                                includer))
      << shader.getInfoLog();
  glsl::Tokens tokens;
  glsl::Lexer lexer(output);
  while (const glsl::Token token = lexer.next()) tokens.push_back(token);
  return joined_code(tokens);
}

TEST(Preprocessor, AgreesWithGlslangsOnRandomSources) {
  glslang::InitializeProcess();
  for (unsigned seed = 0; seed < 500; ++seed) {
    const std::string source = SourceMaker(seed).source();
    ASSERT_EQ(joined_code(must(tokens_of(source)).tokens), expanded_by_glslang(source)) << source;
  }
}

}  // namespace
}  // namespace kiln::test
