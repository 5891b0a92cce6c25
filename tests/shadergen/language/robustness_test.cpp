#include <future>

#include "tests/shadergen/language/marked_files.hpp"

namespace kiln::language {
namespace {

TEST(AnyText, MayNestOrChainWithoutEnd) {
  for (const std::string piece : {"(", "{", "a[", "f(", "-", "a?a:", "a=", "struct{", "if(a)", "if(a){}else ",
                                  "void f(){", "for(;;)", "int a={{", "M(", "\n#if A\n"}) {
    std::string code = "#define M(x) x\nint `a; int b = $a;\nvoid main() {\n";
    // Looking ahead for the end of each call spends the preprocessor's whole budget.
    for (int count = piece == "M(" ? 300 : 5000; count != 0; --count) code += piece;
    const MarkedFiles marked(code);
    const std::shared_ptr<const Analysis> analysis = marked.analysed();
    EXPECT_EQ(marks_of(find_definition(*analysis, marked.cursor)), marked.marks) << piece;
    const std::string& text = marked.files.at("a.frag");
    EXPECT_LE(complete(*analysis, {"a.frag", text, text.size()}, 1).items.size(), 1U) << piece;
  }
}

TEST(AnyText, MayIncludeItself) {
  const MarkedFiles marked("#include \"a.frag\"\n#include \"a.frag\"\nint `a; int b = $a;");
  EXPECT_EQ(marks_of(find_definition(*marked.analysed(), marked.cursor)), marked.marks);
}

TEST(AnyText, ThatCannotBeReadHasEmptyAnswers) {
  const MarkedFiles marked(test::MemoryFiles{{"a.frag", std::string("int $a;\0", 8)}});
  for (const char* shader : {"a.frag", "missing.frag"}) {
    const std::shared_ptr<const Analysis> analysis = marked.analysed(shader);
    EXPECT_TRUE(document_symbols(*analysis, shader).empty());
    EXPECT_FALSE(hover(*analysis, marked.cursor));
    EXPECT_TRUE(complete(*analysis, marked.typing()).items.empty());
    EXPECT_FALSE(rename({{analysis}}, marked.cursor, "b"));
  }
}

TEST(Threads, ShareOneAnalysis) {
  const MarkedFiles marked(
      "layout(binding = 0) uniform U { vec2 a; float b; }; float c = atan(fwidth($b), 1.0);");
  const std::shared_ptr<const Analysis> analysis = marked.analysed();
  const auto ask = [&] {
    return hover(*analysis, marked.cursor).value().layouts.at(0) +
           complete(*analysis, marked.typing()).items.at(0).label;
  };
  std::vector<std::future<std::string>> answers(4);
  for (std::future<std::string>& answer : answers) answer = std::async(std::launch::async, ask);
  for (std::future<std::string>& answer : answers) EXPECT_EQ(answer.get(), ask());
}

}  // namespace
}  // namespace kiln::language
