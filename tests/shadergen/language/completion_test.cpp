#include "tests/shadergen/language/marked_files.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::language {
namespace {

using Labels = std::vector<std::string>;
using testing::AllOf;
using testing::Contains;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

Labels labels_of(const Completions& completions) {
  Labels labels;
  for (const Completion& item : completions.items) labels.push_back(item.label);
  return labels;
}

Labels offered(const MarkedFiles& marked, const std::string& shader = "a.frag") {
  return labels_of(complete(*marked.analysed(shader), marked.typing(), SIZE_MAX));
}

Labels offered(const std::string& code) { return offered(MarkedFiles(code)); }

Labels offered_in(const std::string& name, const std::string& text) {
  return offered(MarkedFiles(test::MemoryFiles{{name, text}}), name);
}

TEST(Completion, PutsTheInnermostNamesFirstAndLeavesOutThoseOutOfScope) {
  const Labels labels = offered(
      "int zq_g;\n#define zq_m 1\nvoid f(int zq_p) { { int zq_gone; } int zq_l;\nzq$\nint zq_later; }");
  EXPECT_EQ(labels, (Labels{"zq_l", "zq_p", "zq_g", "zq_m"}));
}

TEST(Completion, OffersTheStagesBuiltIns) {
  EXPECT_THAT(offered("void main() { $"), AllOf(IsSupersetOf({"gl_FragCoord", "dFdx", "vec3", "return"}),
                                                Not(Contains("gl_Position")), Not(Contains("gl_FragColor"))));
  EXPECT_THAT(offered_in("a.vert", "#version 450\nvoid main() { gl_$"),
              AllOf(Contains("gl_Position"), Not(Contains("gl_FragCoord"))));
}

TEST(Completion, OffersAnExtensionsBuiltInsOnceItIsEnabled) {
  EXPECT_THAT(offered("void main() { subgroupA$"), Not(Contains("subgroupAdd")));
  EXPECT_THAT(offered("#extension GL_KHR_shader_subgroup_arithmetic : enable\nvoid main() { subgroupA$"),
              Contains("subgroupAdd"));
}

TEST(Completion, OffersEachDialectsNames) {
  EXPECT_THAT(offered_in("a.glsl", "void mainImage(out vec4 c, vec2 p) { i$"),
              IsSupersetOf({"iTime", "iChannel0"}));
  EXPECT_THAT(offered_in("common.glsl", "float f() { return iTime; }\nfloat g() { iResolution.$"),
              Contains("xyz"));
  EXPECT_THAT(offered_in("a.frag", "uniform float u_time;\nvoid main() { $"),
              IsSupersetOf({"u_time", "gl_FragColor", "texture2DLod"}));
}

TEST(Completion, OffersOnlyVariablesThatTheDialectCompiles) {
  const std::vector<std::array<std::string, 3>> shaders{
      {"a.glsl", "void mainImage(out vec4 c, vec2 p) { ", "i"},
      {"a.frag", "uniform float u; void main() { ", "gl_Frag"}};
  for (const auto& [name, head, prefix] : shaders) {
    const MarkedFiles marked(test::MemoryFiles{{name, head + prefix + "$"}});
    for (const Completion& item : complete(*marked.analysed(name), marked.typing(), SIZE_MAX).items) {
      if (item.kind != SymbolKind::variable || !item.label.starts_with(prefix) || item.comment.empty())
        continue;
      const std::string use = item.detail.starts_with("sampler") ? "textureSize(" + item.label + ", 0)"
                                                                 : item.detail + " copy = " + item.label;
      EXPECT_TRUE(test::compile_text(name, std::string(head).append(use).append("; }"))) << use;
    }
  }
}

TEST(Completion, OffersMembersThroughArraysCallsAndMacros) {
  const std::string head =
      "struct A { int z, y; }; struct B { A a[2]; }; B get(int i);\n#define FIRST get(0).a[0]\n#define ID(x) "
      "x\n";
  for (const char* object :
       {"get(1).a[i + 1]", "FIRST", "(true ? FIRST : FIRST)", "ID(max(1, FIRST", "A(1, 2)"})
    EXPECT_EQ(offered(head + "void f(int i) { " + object + ".$\n}"), (Labels{"z", "y"})) << object;
  EXPECT_EQ(offered(head + "void f(B b) { b.a.$"), Labels{"length"});
  EXPECT_THAT(offered_in("a.geom", "#version 450\nvoid main() { gl_in[0].$"), Contains("gl_Position"));
}

TEST(Completion, OffersSwizzlesThatFitTheVector) {
  EXPECT_EQ(offered("void f(vec2 v) { v.$"), (Labels{"x", "y", "xy", "r", "g", "rg", "s", "t", "st"}));
  EXPECT_EQ(offered("uniform sampler2D t; void f() { texture(t, vec2(0)).rgb.bg$"),
            (Labels{"bg", "bgr", "bgg", "bgb"}));
}

TEST(Completion, OffersNothingWhereNoNameCanStand) {
  for (const char* code :
       {"// a$", "/* a\nb$ */", "float x = 1.$", "float x = 1.0f$", "float ne$", "#define NE$", "#error a$"})
    EXPECT_THAT(offered(code), IsEmpty()) << code;
}

TEST(Completion, KnowsDirectivesAndLayouts) {
  EXPECT_EQ(offered("#incl$"), Labels{"include"});
  EXPECT_EQ(offered("#define ZQ 1\n#define ZQ_GONE\n#undef ZQ_GONE\n#ifdef ZQ$"), Labels{"ZQ"});
  EXPECT_EQ(offered("int zq_g;\n#define M(zq_p) (1 + zq$"), (Labels{"zq_p", "zq_g"}));
  EXPECT_EQ(offered("layout(set = 0, bindi$"), Labels{"binding"});
  EXPECT_THAT(offered("#extension GL_EXT_ray$"), Contains("GL_EXT_ray_query"));
}

TEST(Completion, WorksInABranchThatIsLeftOut) {
  EXPECT_EQ(offered("void f() {\n#ifndef A\nint zq_a;\n#else\nint zq_b;\nzq$\n#endif\n}"), Labels{"zq_b"});
}

TEST(Completion, KnowsTheMacrosThatAFunctionsConditionsTest) {
  EXPECT_EQ(offered("#define A 1\nvoid f() {\n#if A\nint zq_a;\n#else\nint zq_b;\n#endif\nzq$"),
            Labels{"zq_a"});
}

TEST(Completion, SaysWhenThereAreMore) {
  const MarkedFiles marked("void main() { $");
  const Completions completions = complete(*marked.analysed(), marked.typing(), 3);
  EXPECT_EQ(completions.items.size(), 3U);
  EXPECT_TRUE(completions.is_incomplete);
}

TEST(Completion, ListsIncludePathsFromDisk) {
  const test::TempDir dir;
  for (const char* name : {"a.frag", "near.glsl", "photo.png", "lib/noise-3d.h", "shared/far.glsl"})
    dir.write(name, "");
  const std::shared_ptr<const Analysis> analysis =
      analyse(dir / "a.frag", {.include_dirs = {dir / "shared"}});
  const auto paths = [&](std::string_view text) {
    return complete(*analysis, {dir / "a.frag", text, text.size()});
  };
  EXPECT_EQ(labels_of(paths("#include \"")), (Labels{"far.glsl", "lib", "near.glsl", "shared"}));
  EXPECT_EQ(labels_of(paths("#include <")), Labels{"far.glsl"});
  EXPECT_EQ(labels_of(paths("#include \"lib/noise-3")), Labels{"noise-3d.h"});
  EXPECT_EQ(paths("#include \"lib/noise-3").replaced, (Range{14, 21}));
}

TEST(Completion, FromAnOlderAnalysisEqualsThatFromAFreshOne) {
  const std::string text = R"(#version 450
#include "b.h"
#define zq_twice(zq_x) (zq_x + zq_x)
#if 1
struct zq_S { vec2 zq_m; };
#else
int zq_other;
#endif
zq_S zq_f(zq_S zq_a) { for (int zq_i;;) { zq_a.zq_m.x = zq_twice(zq_lib); } return zq_a; }
void main() { zq_S zq_s; zq_f(zq_s).zq_m; }
)";
  const auto analysis_of = [](const std::string& main) {
    return MarkedFiles(test::MemoryFiles{{"a.frag", main}, {"b.h", "float zq_lib;"}}).analysed();
  };
  const std::shared_ptr<const Analysis> fresh = analysis_of(text);
  for (std::size_t cut = 13; cut < text.size(); cut += 29) {
    const std::shared_ptr<const Analysis> older = analysis_of(text.substr(0, cut) + "\nint zq_deleted;");
    for (std::size_t at = text.find("zq_", cut); at != std::string::npos; at = text.find("zq_", at + 1)) {
      const Cursor cursor{"a.frag", text, at + 3};
      EXPECT_EQ(labels_of(complete(*older, cursor)), labels_of(complete(*fresh, cursor))) << cut << ' ' << at;
    }
  }
}

/// The active signature, with its active parameter in brackets.
std::string help_in(const std::string& code) {
  const MarkedFiles marked(code);
  const std::optional<SignatureHelp> help = signature_help(*marked.analysed(), marked.typing());
  if (!help) return "none";
  Signature signature = help->signatures.at(help->active_signature);
  const Range range = signature.parameters.at(help->active_parameter);
  return signature.label.insert(range.end, ">").insert(range.begin, "<");
}

TEST(SignatureHelp, FollowsTheArgumentsSoFar) {
  const std::string head =
      "void f(int a); void f(vec2 p, float k); void f(vec3 p, out int n);\nvoid main() { ";
  EXPECT_EQ(help_in(head + "f($"), "void f(<int a>)");
  EXPECT_EQ(help_in(head + "f(vec3(1, 2, 3), 1.$"), "void f(vec3 p, <out int n>)");
  EXPECT_EQ(help_in(head + "f(vec2(1, $"), "void f(<int a>)");
  EXPECT_EQ(help_in(head + "f(abs(vec2(1))$"), "void f(<int a>)");
  EXPECT_EQ(help_in(head + "f(1);$"), "none");
}

TEST(SignatureHelp, KnowsBuiltInsMacrosAndStructs) {
  EXPECT_EQ(help_in("vec2 v = smoothstep(vec2(0), $"), "vec2 smoothstep(vec2 edge0, <vec2 edge1>, vec2 x)");
  EXPECT_EQ(help_in("#define M(a, b) a\nint x = M(1, $);"), "M(a, <b>)");
  EXPECT_EQ(help_in("struct S { int a; vec2 b; }; S s = S(1, $"), "S(int a, <vec2 b>)");
}

}  // namespace
}  // namespace kiln::language
