#include "tests/shadergen/language/marked_files.hpp"

namespace kiln::language {
namespace {

using testing::HasSubstr;

Search search_in(const MarkedFiles& marked) {
  Search search;
  for (const auto& [name, text] : marked.files) {
    if (name.ends_with(".frag")) search.shaders.push_back(marked.analysed(name));
  }
  return search;
}

void expect_renamed(const MarkedFiles& marked) {
  SCOPED_TRACE(marked.files.at("a.frag"));
  EXPECT_EQ(marks_of(test::must(rename(search_in(marked), marked.cursor, "fresh")).places), marked.marks);
}

void expect_renamed(const std::string& code) { expect_renamed(MarkedFiles(code)); }

std::string refusal_of(const std::string& code, std::string_view new_name,
                       const CompileOptions& options = {}) {
  const MarkedFiles marked(code);
  return test::error_of(rename({{marked.analysed("a.frag", options)}}, marked.cursor, new_name)).message;
}

TEST(References, TellDeclarationsFromUses) {
  const MarkedFiles marked("int f(); int x = $f(); int f() { return 1; }");
  std::vector<bool> declarations;
  for (const Reference& reference : find_references(search_in(marked), marked.cursor))
    declarations.push_back(reference.is_declaration);
  EXPECT_EQ(declarations, (std::vector{true, false, true}));
}

TEST(References, EndWhenCancelled) {
  const MarkedFiles marked("int $x;");
  EXPECT_TRUE(find_references({{marked.analysed()}, [] { return true; }}, marked.cursor).empty());
}

TEST(Rename, LeavesOthersOfTheSameName) {
  expect_renamed(
      "struct S { int x; }; int `$x; // x\nvoid f(int x) { x; } void g(S s, vec2 v) { s.x + v.x + `x; }");
  expect_renamed("layout(location = 0) in float `$location; float y = `location;");
  expect_renamed("void `f(int a); void f(vec2 a) {} void `f(int a) { f(vec2(a)); `$f(a); }");
}

TEST(Rename, TakesMacrosBodiesAndArguments) {
  expect_renamed("#define GET(m) s.m\n#define R s.`r\nstruct S { int `$r; } s; int r = GET(`r) + R;");
  expect_renamed("#define UNUSED (`gain * 2.0)\n#define OWN(gain) gain\nfloat `$gain;");
  expect_renamed("#define DROP(x)\nvoid f(int `$a) { DROP(`a); } void g(int a) { DROP(a); }");
}

TEST(Rename, JoinsLocalsThatOneMacroNames) {
  expect_renamed("#define T `t\nvoid f(int `$t) { T; } void g(int `t) { T; } void h(int t) { t; }");
}

TEST(Rename, TakesAMacroWhereverItIsNamed) {
  expect_renamed(
      "#ifndef `N\n#define `$N 1\n#elif defined(`N)\n#undef `N\n#define `N 2\n#endif\n#define M `N\nint "
      "x[`N];");
}

TEST(Rename, TakesBranchesThatAreLeftOut) {
  expect_renamed(
      "float `$x;\n#if A\nvoid f(float x) { x; }\n#elif B\n#ifdef C\nfloat y = `x;\n#endif\n#else\nfloat z = "
      "`x;\n#endif");
  expect_renamed(
      "#ifdef A\nfloat `f() { return 1.0; }\n#else\nfloat `$f() { return 2.0; }\n#endif\nfloat x = `f();");
  expect_renamed("struct A { int `$m; } a; struct B { int m; } b;\n#ifdef X\nint x = a.`m + b.m;\n#endif");
}

TEST(Rename, TakesAStructThatSeparateConditionsDeclare) {
  expect_renamed(
      "#ifdef A\nstruct S { vec3 `m; };\n#endif\n#ifndef A\nstruct S { vec4 `$m; };\n#endif\nS s; float x = "
      "s.`m.x;");
}

TEST(Rename, JoinsAlternativesWhoseUseIsUnderAnotherCondition) {
  const auto choice = [](const std::string& one, const std::string& other) {
    return "\n#ifdef A\n" + one + "\n#else\n" + other + "\n#endif\n";
  };
  const auto unless_b = [](const std::string& use) { return "#ifdef B\n#else\n" + use + "\n#endif\n"; };
  expect_renamed(choice("int `f(float a);", "int `$f(int a);") + unless_b("int y = `f(1);"));
  expect_renamed(choice("int `x;", "int `$x;") + unless_b("int y = `x;"));
  expect_renamed(choice("struct S { int `m; };", "struct S { int `$m; };") + unless_b("S s; int y = s.`m;"));
  expect_renamed(choice("void f(int `x) {", "void f(uint `$x) {") + unless_b("`x;") + "} int x;");
  expect_renamed("int `$x; void f() {" + choice("int `x;", "") + unless_b("`x;") + "} void g(int x) {}");
}

TEST(Rename, TakesAnIncludeThatIsLeftOut) {
  expect_renamed(MarkedFiles(test::MemoryFiles{
      {"a.frag", "#version 450\nfloat `$x;\n#ifdef A\n#include \"b.h\"\n#endif"}, {"b.h", "float y = `x;"}}));
}

TEST(Rename, SpreadsToShadersThatShareTheInclude) {
  expect_renamed(
      MarkedFiles(test::MemoryFiles{{"a.frag", "#version 450\n#define `$N 1\n#include \"lib.h\""},
                                    {"b.frag", "#version 450\n#define `N 2\n#include \"lib.h\""},
                                    {"c.frag", "#version 450\n#define N 3\n#if 0\n#include \"no.h\"\n#endif"},
                                    {"lib.h", "int x[`N];"}}));
}

TEST(Rename, RefusesWhatIsNotTheShadersOwn) {
  EXPECT_THAT(refusal_of("float x = $sin(1.0);", "y"), HasSubstr("built in"));
  EXPECT_THAT(refusal_of("vec4 x = $gl_FragCoord;", "y"), HasSubstr("built in"));
  EXPECT_THAT(refusal_of("void $main() {}", "y"), HasSubstr("entry point"));
  EXPECT_THAT(refusal_of("#ifdef $FOG\n#endif", "y"), HasSubstr("outside the source"));
  EXPECT_THAT(refusal_of("#ifndef $Q\n#define Q 1\n#endif", "y", {.defines = {{"Q", "2"}}}),
              HasSubstr("outside the source"));
  EXPECT_THAT(refusal_of("int $a; int b = V;", "y", {.defines = {{"V", "a"}}}), HasSubstr("a define"));
  EXPECT_THAT(refusal_of("#define J(a, b) a##b\nint $xy; int z = J(x, y);", "y"), HasSubstr("##"));
  EXPECT_THAT(refusal_of("#define X(v) v.x\nstruct S { int $x; } s; int a = X(s) + X(ivec2(1));", "w"),
              HasSubstr("swizzle"));
}

TEST(Rename, RefusesANameThatAMacroAlsoUsesForSomethingUnknown) {
  EXPECT_THAT(refusal_of("#include \"gone.h\"\n#define T t\nvoid f(int $t) { T; } void g() { T; }", "u"),
              HasSubstr("not declared"));
}

TEST(Rename, RefusesANameThatIsTaken) {
  EXPECT_THAT(refusal_of("int $a;\nint b;", "b"), HasSubstr("already declared, at a.frag:3"));
  EXPECT_THAT(refusal_of("void f(int p) { int $a; }", "p"), HasSubstr("already declared"));
  EXPECT_THAT(refusal_of("int $a;\n#ifdef X\nint b;\n#endif", "b"), HasSubstr("already declared"));
  EXPECT_THAT(refusal_of("int $a;\n#define M 1", "M"), HasSubstr("is a macro"));
  EXPECT_THAT(refusal_of("int $a;", "mix"), HasSubstr("built in"));
  for (const char* name : {"vec3", "input", "for"})
    EXPECT_THAT(refusal_of("int $a;", name), HasSubstr("keyword"));
  for (const char* name : {"", "1a", "a b", "é"})
    EXPECT_THAT(refusal_of("int $a;", name), HasSubstr("not an identifier"));
}

TEST(Rename, RefusesToChangeWhatANameMeans) {
  for (const char* code :
       {"int b; void f(int $a) { b; }", "int $a; void f(int b) { a; }",
        "int b; void f(int $a) {\n#ifdef X\nb;\n#endif\n}", "int $a;\n#define M(b) (a + b)"})
    EXPECT_THAT(refusal_of(code, "b"), HasSubstr("change the meaning")) << code;
  EXPECT_THAT(refusal_of("void f(float $a) { step(a, a); }", "step"), HasSubstr("change the meaning"));
}

TEST(Rename, CautionsOnlyForTheInterface) {
  const auto caution = [](const MarkedFiles& marked) {
    return test::must(rename(search_in(marked), marked.cursor, "y")).caution;
  };
  EXPECT_THAT(caution(MarkedFiles("layout(binding = 0) uniform U { float $gain; };")),
              HasSubstr("interface"));
  EXPECT_EQ(caution(MarkedFiles("void f(in float $gain) {}")), "");
}

TEST(PrepareRename, GivesTheNameOrARefusal) {
  const MarkedFiles marked("float ga$in = sin(1.0);");
  const std::string& text = marked.files.at("a.frag");
  EXPECT_EQ(text_of(text, test::must(prepare_rename(*marked.analysed(), marked.cursor))), "gain");
  EXPECT_FALSE(prepare_rename(*marked.analysed(), {"a.frag", text.find("sin")}));
}

}  // namespace
}  // namespace kiln::language
