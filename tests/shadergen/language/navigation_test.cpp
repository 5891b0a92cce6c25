#include "tests/shadergen/language/marked_files.hpp"

namespace kiln::language {
namespace {

using test::MemoryFiles;
using testing::ElementsAre;

void expect_definition(const MarkedFiles& marked, const CompileOptions& options = {}) {
  EXPECT_EQ(marks_of(find_definition(*marked.analysed("a.frag", options), marked.cursor)), marked.marks)
      << marked.files.at("a.frag");
}

void expect_definition(const std::string& code) { expect_definition(MarkedFiles(code)); }

TEST(Definition, CrossesIncludes) {
  expect_definition(
      MarkedFiles(MemoryFiles{{"a.frag", "#version 450\n#include \"lib/b.h\"\nfloat x = $noise(1.0);"},
                              {"lib/b.h", "#include \"c.h\"\n"},
                              {"lib/c.h", "float `noise(float p) { return p; }"}}));
}

TEST(Definition, OfAnIncludeIsItsFile) {
  expect_definition(
      MarkedFiles(MemoryFiles{{"a.frag", "#version 450\n#include \"b$.h\"\n"}, {"b.h", "`float x;"}}));
  expect_definition(MarkedFiles(
      MemoryFiles{{"a.frag", "#version 450\n#if 0\n#include \"b$.h\"\n#endif"}, {"b.h", "`int x;"}}));
}

TEST(Definition, OfAMacroIsTheOneInForce) {
  expect_definition("#define A 1\n#undef A\n#define `A 2\nint x = $A;\n#undef A\n#define A 3");
}

TEST(Definition, OfAMacroThatIsLeftOutIsItsDefine) {
  expect_definition("#if 0\n#define `A\n#endif\n#ifdef $A\n#endif");
}

TEST(Definition, FollowsScopes) {
  expect_definition("float x; void f(float x) { { float x; } for (int `x;;) { $x; } }");
  expect_definition("float x; void f(float `x) { { float x; } for (int x;;) x; if (true) int x; $x; }");
  expect_definition("float `x; void f() { float x = $x; }");
}

TEST(Definition, PrefersABodyToAPrototype) {
  expect_definition("int f(int); int x = $f(1); int `f(int a) { return a; }");
}

TEST(Definition, ChoosesTheOverloadByTheTypesOfExpressions) {
  const std::string head = "struct S { vec4 v[2]; }; S g(); mat2x3 m; uniform sampler2D t; vec2 p; int i;\n";
  const std::vector<std::pair<std::string, std::string>> cases{{"m * p", "vec3"},
                                                               {"vec3(1) * m", "vec2"},
                                                               {"g().v[1].xy", "vec2"},
                                                               {"texture(t, p).rgb", "vec3"},
                                                               {"dot(p, p)", "float"},
                                                               {"i << 1u", "int"},
                                                               {"i > 0 ? 1 : 2.0", "float"},
                                                               {"m[0]", "vec3"},
                                                               {"max(i, 2)", "int"},
                                                               {"max(i, 2.0)", "float"},
                                                               {"g().v.length()", "int"},
                                                               {"p.x < 1.0", "bool"},
                                                               {"sqrt(2) * p", "vec2"},
                                                               {"-i++", "int"},
                                                               {"(1, p = p)", "vec2"},
                                                               {"vec3[](m[0])[0]", "vec3"}};
  for (const auto& [argument, type] : cases) {
    std::string code = head;
    for (const char* other : {"float", "int", "bool", "vec2", "vec3"})
      code.append("void ").append(other == type ? "`" : "").append("f(").append(other).append(" a) {}\n");
    expect_definition(code.append("void main() { $f(").append(argument).append("); }"));
  }
}

TEST(Definition, OfAMemberGoesByItsStruct) {
  expect_definition("struct A { float `r; }; struct B { float r; A a[2]; }; B b; float x = b.a[0].$r;");
  expect_definition("layout(binding = 0) uniform U { float `gain; }; float x = $gain;");
  expect_definition(
      "layout(buffer_reference) buffer N; struct S { N n; }; layout(buffer_reference) buffer N { int `k; };"
      "S s; int x = s.n.$k;");
  expect_definition("struct A { float r; }; vec3 v; float x = v.$r;");
}

TEST(Definition, ReachesIntoMacros) {
  expect_definition("#define TWICE(x) (x + x)\nvoid f(int `a) { TWICE($a); }");
  expect_definition("#define TWICE(`x) (x + $x)\nint x;");
  expect_definition("#define NEVER_USED $gain\nfloat `gain;");
  expect_definition("#define T $t\nvoid f(int `t) { T; } void g(int `t) { T; }");
}

TEST(Definition, WorksInCodeThatIsLeftOut) {
  expect_definition("float x;\n#ifdef A\n#if B\nvoid f(float `x) { $x; }\n#endif\n#endif");
}

TEST(Definition, OutlivesFaults) {
  for (const std::string fault :
       {"#include \"missing.h\"", "#error stop", "#if\n#endif", "#endif",
        "#define M(a) a\nvoid g() { M(1, ; }", "}", "vec3", "void g() { if (true) {\n}", "void g( {}",
        "struct S { float\n};", "void g() { vec3 v = max(v.\n}", "\"", "é"})
    expect_definition(fault + "\nfloat `x;\nvoid main() { $x; }");
}

TEST(Definition, SeesALocalAfterAHalfTypedLine) {
  for (const std::string line : {"v.", "vec3 w =", "foo", "vec3", "max(v,", "v[", "if (v.x >", "v +"})
    expect_definition("void f(vec3 v) {\n" + line + "\nfloat `x = 1.0;\n$x; }");
}

TEST(Definition, CountsAByteOrderMarkAndCarriageReturns) {
  expect_definition(
      MarkedFiles(MemoryFiles{{"a.frag", "\xEF\xBB\xBF#version 450\r\n// é\r\nfloat `x;\r\nfloat y = x$;"}}));
}

TEST(Definition, ReachesThePreamble) {
  expect_definition(MarkedFiles(MemoryFiles{{"a.frag", "void mainImage(out vec4 c, vec2 p) { c = $sky(p); }"},
                                            {"common.glsl", "vec4 `sky(vec2 p) { return vec4(iTime); }"}}),
                    {.preamble_file = "common.glsl"});
}

TEST(Definition, TakesOpenGlsNamesThatLaterVersionsReserve) {
  expect_definition(MarkedFiles(MemoryFiles{{"a.frag",
                                             "uniform sampler2D sampler; void main() { vec4 `sample = "
                                             "texture2D(sampler, vec2(0)); gl_FragColor = $sample; }"}}));
}

TEST(DocumentSymbols, AreTheFilesGlobalsWithMembersAsChildren) {
  const MarkedFiles marked(MemoryFiles{
      {"a.frag",
       "#version 450\n#include \"b.h\"\n#define N 2\nstruct S { float a[N]; };\nvoid main() { int local; }"},
      {"b.h", "float other;"}});
  const std::vector<DocumentSymbol> symbols = document_symbols(*marked.analysed(), "a.frag");
  ASSERT_EQ(symbols.size(), 3U);
  const std::string& text = marked.files.at("a.frag");
  EXPECT_EQ(text_of(text, symbols[0].range), "#define N 2");
  EXPECT_EQ(symbols[1].children.at(0).detail, "float[2]");
  EXPECT_EQ(text_of(text, symbols[2].range), "void main() { int local; }");
  EXPECT_EQ(text_of(text, symbols[2].name_range), "main");
}

std::vector<std::string> inactive_texts(const MarkedFiles& marked, const std::string& file,
                                        const CompileOptions& options = {}) {
  std::vector<std::string> texts;
  for (const Range& range : inactive_ranges(*marked.analysed("a.frag", options), file))
    texts.push_back(text_of(marked.files.at(file), range));
  return texts;
}

TEST(InactiveRanges, FollowTheDefines) {
  const MarkedFiles marked(
      "#if Q == 1\nint a;\n#ifdef B\nint b;\n#endif\n#elif Q == 2\r\nint c;\r\n  #else\nint d;\n#endif\n");
  EXPECT_THAT(inactive_texts(marked, "a.frag", {.defines = {{"Q", "1"}}}),
              ElementsAre("int b;\n", "int c;\r\n", "int d;\n"));
  EXPECT_THAT(inactive_texts(marked, "a.frag"),
              ElementsAre("int a;\n#ifdef B\nint b;\n#endif\n", "int c;\r\n"));
}

TEST(InactiveRanges, LeaveAGuardedFileThatIsIncludedTwice) {
  const MarkedFiles marked(MemoryFiles{{"a.frag", "#version 450\n#include \"b.h\"\n#include \"b.h\"\n"},
                                       {"b.h", "#ifndef B\n#define B\nint b;\n#endif\n"}});
  EXPECT_THAT(inactive_texts(marked, "b.h"), ElementsAre());
}

TEST(InactiveRanges, KnowTheDialectsOwnMacros) {
  const std::string branches = "#ifdef GL_ES\nint es;\n#else\nint desktop;\n#endif\n";
  EXPECT_THAT(inactive_texts(MarkedFiles(branches), "a.frag"), ElementsAre("int es;\n"));
  const MarkedFiles book(
      MemoryFiles{{"a.frag", branches + "#include \"gone.h\"\nuniform float u_time;\nvoid main() {}"}});
  EXPECT_THAT(inactive_texts(book, "a.frag"), ElementsAre("int desktop;\n"));
}

}  // namespace
}  // namespace kiln::language
