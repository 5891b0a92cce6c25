// Each shader here has its mistake's range between ‹ and ›.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/memory_files.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

using testing::ElementsAre;

constexpr std::string_view range_start = "‹";
constexpr std::string_view range_end = "›";

std::string unmarked(std::string text) {
  for (const std::string_view mark : {range_start, range_end}) {
    if (const std::size_t at = text.find(mark); at != std::string::npos) text.erase(at, mark.size());
  }
  return text;
}

/// The message of the shader's only error, which must have the marked range. An empty range is one column.
std::string only_error(const std::string& marked, const std::string& name = "a.frag") {
  const Result<Shader> shader = compile_text(name, unmarked(marked));
  if (shader) return "it compiles";
  EXPECT_EQ(std::ranges::count(shader.error(), Severity::error, &Diagnostic::severity), 1)
      << to_string(shader.error());
  const std::size_t begin = marked.find(range_start);
  const std::size_t size = std::max<std::size_t>(marked.find(range_end) - begin - range_start.size(), 1);
  const std::size_t column = begin - marked.rfind('\n', begin);
  const Diagnostic error = error_of(shader);
  EXPECT_EQ(
      fmt::format("{}:{}-{}", error.line, error.column, error.end_column),
      fmt::format("{}:{}-{}", 1 + std::ranges::count(marked.substr(0, begin), '\n'), column, column + size))
      << marked;
  return error.message;
}

std::vector<std::string> notes_of(const std::string& marked, const std::string& name = "a.frag") {
  std::vector<std::string> notes;
  const Result<Shader> shader = compile_text(name, unmarked(marked));
  for (const Diagnostic& note : shader ? shader->warnings : shader.error()) {
    if (note.severity == Severity::note)
      notes.push_back(fmt::format("{}:{} {}", note.line, note.column, note.message));
  }
  return notes;
}

std::string global(std::string_view code) { return fmt::format("#version 450\n{}\nvoid main() {{}}", code); }

/// The code starts on line 10.
std::string in_main(std::string_view code) {
  return fmt::format(R"(#version 450
#define MAX_STEPS 8
struct Light {{ vec3 colour; float power; }};
layout(binding = 0) uniform Scene {{ mat4x3 view; Light lights[4]; }} scene;
layout(binding = 1) uniform sampler2D map;
layout(location = 0) in vec2 uv;
float shade(vec3 normal, out float shadow) {{ float hidden = 1; return shadow = hidden; }}
void main() {{
vec3 albedo = vec3(1), normal; float f;
{}
}})",
                     code);
}

using Cases = std::initializer_list<std::pair<std::string, std::string_view>>;

void expect_errors(Cases cases, const std::string& name = "a.frag") {
  for (const auto& [text, message] : cases) EXPECT_EQ(only_error(text, name), message);
}

TEST(UnknownName, GetsTheNearestOfItsKind) {
  expect_errors({
      {in_main("albedo = ‹albdeo› * 2;"), "undeclared identifier 'albdeo'; did you mean 'albedo'?"},
      {in_main("albedo = ‹Normal›;"), "undeclared identifier 'Normal'; did you mean 'normal'?"},
      {in_main("f = ‹MAX_STEP›;"), "undeclared identifier 'MAX_STEP'; did you mean 'MAX_STEPS'?"},
      {in_main("f = ‹gl_FragCord›.x;"), "undeclared identifier 'gl_FragCord'; did you mean 'gl_FragCoord'?"},
      {in_main("albedo = ‹normalise›(normal);"),
       "undeclared function 'normalise'; did you mean 'normalize'?"},
      {in_main("f = ‹shde›(normal, f);"), "undeclared function 'shde'; did you mean 'shade'?"},
      {in_main("albedo = ‹vce3›(1);"), "undeclared function 'vce3'; did you mean 'vec3'?"},
      {in_main("‹Ligth› sun;"), "unknown type 'Ligth'; did you mean 'Light'?"},
      {in_main("‹dicard›;"), "undeclared identifier 'dicard'; did you mean 'discard'?"},
      {in_main("‹fro› (int i = 0; i < 2; ++i) {}"), "unknown word 'fro'; did you mean 'for'?"},
      {global("float g(‹vce2› p) { return 1; }"), "unknown type 'vce2'; did you mean 'vec2'?"},
      {global("layout(binding = 0) uniform ‹sampler2d› s;"),
       "unknown type 'sampler2d'; did you mean 'sampler2D'?"},
      {global("layout(binding = 0) ‹unifrom› U { float a; };"),
       "unknown word 'unifrom'; did you mean 'uniform'?"},
      {global("layout(‹locaton› = 0) out vec4 c;"),
       "unknown layout qualifier 'locaton'; did you mean 'location'?"},
      {global("#‹defien› A"), "there is no such directive as '#defien'; did you mean 'define'?"},
  });
}

TEST(UnknownName, GetsNothingThatIsOutOfScopeOrFar) {
  expect_errors({
      {in_main("f = ‹hiden›;"), "undeclared identifier 'hiden'"},
      {in_main("for (int index = 0; index < 2; ++index) {} f = ‹indx›;"), "undeclared identifier 'indx'"},
      {in_main("float total = ‹totl›;"), "undeclared identifier 'totl'"},
      {in_main("f = ‹powr›;"), "undeclared identifier 'powr'"},
      {in_main("f = ‹g›;"), "undeclared identifier 'g'"},
  });
}

TEST(UnknownName, GetsGlslsWordForAnotherLanguages) {
  EXPECT_EQ(only_error(in_main("f = ‹lerp›(f, f, f);")),
            "undeclared function 'lerp'; Vulkan's GLSL has 'mix' for that");
}

TEST(UnknownName, PointsAtADeclarationThatComesTooLate) {
  EXPECT_THAT(notes_of(global("void a() { b(); }\nvoid b() {}")),
              ElementsAre("3:6 it is declared here, after that use"));
}

TEST(UnknownName, GetsTheDialectsNamesWithoutItsPrefixes) {
  const auto toy = [](std::string_view code) {
    return fmt::format("\nvoid mainImage(out vec4 colour, vec2 p) {{ {} }}", code);
  };
  expect_errors({{toy("colour.x = ‹iTiem›;"), "undeclared identifier 'iTiem'; did you mean 'iTime'?"},
                 {toy("‹color› = vec4(1);"), "undeclared identifier 'color'; did you mean 'colour'?"},
                 {"\nvoid mainImage(out ‹vce4› c, vec2 p) {}", "unknown type 'vce4'; did you mean 'vec4'?"},
                 {"\nvarying vec2 p; void main() { ‹gl_FragColr› = p.xyxy; }",
                  "undeclared identifier 'gl_FragColr'; did you mean 'gl_FragColor'?"}});
}

TEST(UnknownMember, GetsTheNearestOfItsOwnType) {
  expect_errors({
      {in_main("f = scene.lights[0].‹powr›;"), "'Light' has no member 'powr'; did you mean 'power'?"},
      {in_main("f = scene.‹veiw›[0].x;"), "'Scene' has no member 'veiw'; did you mean 'view'?"},
      {in_main("f = scene.lights.‹power›;"),
       "the array 'Light[4]' has no member 'power'; choose an element with []"},
      {in_main("f = uv.‹z›;"), "'vec2' has no component 'z'; it has x, y"},
      {in_main("albedo = texture(map, uv).‹rgv›;"), "'vec4' has no component 'v'; did you mean 'rgb'?"},
      {in_main("albedo = normal.‹xgz›;"),
       "the swizzle 'xgz' mixes the letters of xyzw, rgba and stpq; did you mean 'xyz'?"},
  });
}

TEST(TypeError, SpellsTypesAsGlslDoes) {
  expect_errors({
      {in_main("albedo = ‹uv * 2›;"), "cannot convert from 'vec2' to 'vec3'"},
      {in_main("float a[4] = ‹scene.view›;"), "cannot convert from 'mat4x3' to 'float[4]'"},
      {in_main("f = ‹scene.lights›;"), "cannot convert from 'Light[4]' to 'float'"},
      {in_main("f = ‹map›;"), "cannot convert from 'sampler2D' to 'float'"},
      {in_main("albedo = albedo * 2 + albedo ‹*› uv;"), "wrong operand types for '*': 'vec3' and 'vec2'"},
      {in_main("albedo ‹+=› uv;"), "wrong operand types for '+=': 'vec3' and 'vec2'"},
      {in_main("f = f ‹%› 2;"), "wrong operand types for '%': 'float' and 'int'; use mod() for floats"},
      {in_main("f = ‹!›ivec2(1);"), "wrong operand type for '!': 'ivec2'"},
      {in_main("if (‹f * 2›) {}"), "the condition must be a 'bool', not 'float'"},
      {in_main("albedo = ‹vec3(uv)›;"), "cannot construct 'vec3(vec2)': too few components"},
      {in_main("‹uv.x› = 1;"), "cannot modify 'uv', which is a shader input"},
      {global("float g() { return ‹dvec2(1)›; }"),
       "cannot convert from 'dvec2' to 'float', which 'g' returns"},
  });
}

TEST(TypeError, OfAConstantNamesBothTypes) {
  expect_errors({
      {global("const highp vec3 up = ‹vec2(0, 1)›;"), "cannot convert from 'vec2' to 'vec3'"},
      {in_main("const int steps[2] = ‹1.5›;"), "cannot convert from 'float' to 'int[2]'"},
  });
}

TEST(TypeError, InGlslangsWordsKeepsThemAll) {
  expect_errors({
      {global("‹const› int a = 1, b = 1.5;"),
       "'const': non-matching or non-convertible constant type for const initializer"},
      {in_main("ivec2 ‹v› = {1.5, 2.5};"), "'initializer list': type mismatch in initializer list 'ivec2'"},
  });
}

TEST(FailedCall, ListsTheShadersOwnFunctionWhereItIsDeclared) {
  const std::string text = in_main("f = ‹shade(uv, f)› + shade(normal, f);");
  EXPECT_EQ(only_error(text), "no matching function for the call 'shade(vec2, float)'");
  EXPECT_THAT(
      notes_of(text),
      ElementsAre("7:7 candidate: float shade(vec3 normal, out float shadow), but argument 1 is 'vec2'"));
}

TEST(FailedCall, ListsTheNearestOverloadsOfABuiltIn) {
  const std::string text = in_main("f = ‹texture(map, normal)›.x;");
  EXPECT_EQ(only_error(text), "no matching function for the call 'texture(sampler2D, vec3)'");
  EXPECT_EQ(notes_of(text).at(0), "10:0 candidate: vec4 texture(sampler2D, vec2), but argument 2 is 'vec3'");
}

TEST(FailedCall, IsPlacedAtItsNameOverSeveralLines) {
  EXPECT_EQ(only_error(in_main("albedo = ‹mix(uv,›\n  mix(normal, albedo, f), f);")),
            "no matching function for the call 'mix(vec2, vec3, float)'");
}

TEST(SyntaxError, SaysWhatIsMissingWhereItBelongs) {
  expect_errors({
      {in_main("f = 1.0‹› // one\n\nf = 2.0;"), "syntax error, expected ';' after '1.0'"},
      {in_main("f = MAX_STEPS‹›"), "syntax error, expected ';' after 'MAX_STEPS'"},
      {in_main("f = sin(cos(f)‹›;"), "syntax error, expected ')' after ')'"},
      {in_main("f = max(f‹› 1.0);"), "syntax error, expected ',' or an operator after 'f'"},
      {in_main("f = f *‹›;"), "syntax error, expected an expression after '*'"},
      {in_main("for (int i = 0‹› i < 2; ++i) {}"), "syntax error, expected ';' after '0'"},
      {in_main("f = sin(f)‹)›;"), "syntax error, unexpected ')', which closes nothing"},
      {in_main("float ‹sample› = 1;"), "syntax error, 'sample' is a keyword, and cannot be a name"},
      {in_main("float ‹input› = 1;"), "'input' is a reserved word"},
      {"\nprecision mediump float‹›\nvarying vec2 p; void main() {}",
       "syntax error, expected ';' after 'float'"},
      {global("struct S { float a; }‹›"), "syntax error, expected ';' after '}'"},
      {global("void g() { return;‹›"), "syntax error, expected '}' after ';'"},
      {"#version 450\nvoid main() { return;‹›\n\n", "syntax error, expected '}' after ';'"},
  });
}

TEST(SyntaxError, ShowsTheBracketThatIsOpen) {
  EXPECT_THAT(notes_of(in_main("f = sin(cos(f);")), ElementsAre("10:8 to match this '('"));
}

TEST(Cascade, OfAMisspeltDeclarationIsOneError) {
  EXPECT_EQ(
      only_error(in_main("vec3 tnt;\n‹tint› = albedo;\nalbedo = tint.rgb;\nalbedo = cross(tint, normal);")),
      "undeclared identifier 'tint'; did you mean 'tnt'?");
}

TEST(Cascade, OfAFaultyConstantIsOneError) {
  EXPECT_EQ(only_error(in_main("const int count = ‹oops›;\nfloat a[count];")),
            "undeclared identifier 'oops'");
}

TEST(Cascade, OfAConstantThatUsesItselfIsOneError) {
  EXPECT_EQ(only_error(global("const float turn = 2 * ‹turn›;")), "undeclared identifier 'turn'");
}

TEST(Cascade, OfAFaultyArraySizeIsOneError) {
  EXPECT_EQ(only_error(in_main("float a[‹oops›];\nf = a[3];")), "undeclared identifier 'oops'");
}

TEST(Cascade, OfAnUnknownConditionIsOneError) {
  for (const char* code :
       {"if (‹oops›) f = 1;", "while (‹oops›) f = 1;", "for (; ‹oops›;) f = 1;", "do f = 1; while (‹oops›);"})
    EXPECT_EQ(only_error(in_main(code)), "undeclared identifier 'oops'");
}

TEST(Cascade, OfASecondBodyIsOneError) {
  EXPECT_EQ(only_error(global("float g() { return 1; }\nfloat ‹g›() { return 2; }")),
            "'g': function already has a body");
}

TEST(Cascade, OfAnUnknownMemberIsOneError) {
  EXPECT_EQ(only_error(in_main("f = scene.‹gain›;\nalbedo = scene.gain;")),
            "'Scene' has no member 'gain'; the choices are 'view', 'lights'");
}

std::vector<std::uint32_t> lines_with_errors(const std::string& text) {
  std::vector<std::uint32_t> lines;
  const Result<Shader> shader = compile_text("a.frag", text);
  for (const Diagnostic& one : shader ? shader->warnings : shader.error()) {
    if (one.severity == Severity::error) lines.push_back(one.line);
  }
  return lines;
}

TEST(Cascade, EndsWithTheScopeOfAnUnknownName) {
  EXPECT_THAT(lines_with_errors(global("float g() { return t; }\n"
                                       "vec2 h() { return t.xy; }\n"
                                       "vec3 k(float t) { return vec2(t); }")),
              ElementsAre(2, 4));
}

TEST(Cascade, OfAnUnknownMemberSparesOtherUsesOfItsWord) {
  EXPECT_THAT(lines_with_errors(in_main("f = scene.x;\nalbedo = uv.x * uv;")), ElementsAre(10, 11));
}

TEST(Cascade, OfAConditionSparesItsBody) {
  EXPECT_THAT(lines_with_errors(in_main("if (oops)\n albedo = uv;")), ElementsAre(10, 11));
}

TEST(Cascade, KeepsMistakesOfTheirOwnOnOneLine) {
  EXPECT_EQ(to_string(compile_text("a.frag", global("float a = one + two; int b = a;")).error()),
            "a.frag:2: error: undeclared identifier 'one'\n"
            "a.frag:2: error: undeclared identifier 'two'\n"
            "a.frag:2: error: cannot convert from 'float' to 'int'\n");
}

TEST(Range, OfAMacrosBodyIsItsUseWithANoteInTheBody) {
  const std::string text =
      global("#define SCALE(x) \\\n  (x * gian)\nfloat gain, a = 1 + ‹SCALE(2.0)› + SCALE(3.0);");
  EXPECT_EQ(only_error(text), "undeclared identifier 'gian'; did you mean 'gain'?");
  EXPECT_THAT(notes_of(text), ElementsAre("3:8 in the macro 'SCALE'"));
}

TEST(Range, OfAMainImageThatIsAMacroIsInItsBody) {
  EXPECT_EQ(only_error("\n#define mainImage(O, U) O = vec4(‹iTiem›)"),
            "undeclared identifier 'iTiem'; did you mean 'iTime'?");
}

TEST(Range, OfAMacrosArgumentIsWhereItIsWritten) {
  EXPECT_EQ(only_error(global("#define ID(x) x\nfloat a = ID(1.0 +\n /**/ ‹oops›);")),
            "undeclared identifier 'oops'");
}

TEST(Range, OfThePreprocessorsErrorsIsTheirToken) {
  expect_errors({{global("  #include ‹\"no.h\"›"), "cannot find the include \"no.h\": tried no.h"},
                 {global("float a; ‹/*› open"), "the comment is never closed"},
                 {global("#define A 1\n# define \\\n ‹A› 2"),
                  "the macro 'A' is redefined as something else; #undef it first"},
                 {global(" ‹#error too few› // lights"), "#error too few // lights"},
                 {global("float a = 1 ‹−› 2;"),
                  "a character that is not ASCII stands outside a comment, perhaps an invisible one"}});
}

TEST(Range, IsInTheIncludesOwnLineWhateverItsEndsAndNumbers) {
  const MemoryFiles files{
      {"a.frag", global("#include \"b.h\"")},
      {"b.h", "\xEF\xBB\xBF/*é*/\tfloat a = one;\r\n#line 40 \"c.x\"\r\nfloat b = two;\r\n"}};
  EXPECT_THAT(compile_in_memory("a.frag", files).shader.error(),
              ElementsAre(Diagnostic{Severity::error, codes::glsl_error, "undeclared identifier 'one'", "b.h",
                                     1, 18, 21, "/*é*/\tfloat a = one;"},
                          Diagnostic{Severity::error, codes::glsl_error, "undeclared identifier 'two'", "c.x",
                                     40, 11, 14, "float b = two;"}));
}

TEST(Range, OfATagsWarningIsThatTag) {
  const std::string line = "layout(binding = 0) uniform U { float gain; /* @default(1) @range(4) */ };";
  const Diagnostic warning = must(compile_text("a.frag", global(line))).warnings.at(0);
  EXPECT_EQ(warning.source_line.substr(warning.column - 1, warning.end_column - warning.column), "@range(4)");
}

TEST(Range, OfALinkErrorIsTheFunction) {
  EXPECT_EQ(only_error("#version 450\nvoid ‹g›();\nvoid main() { g(); }"),
            "the function 'g' is called, but has no body");
}

}  // namespace
}  // namespace kiln::test
