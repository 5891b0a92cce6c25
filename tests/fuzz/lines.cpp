// What is read a line at a time: other compilers' messages, code in the inspector, and paths to members.
#include <array>

#include <kiln/compile.hpp>
#include <kiln/member_values.hpp>

#include "engine/ui/inspector/syntax.hpp"
#include "shadergen/frontends/external/compiler_output.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::fuzz {
namespace {

Seeds message_seeds() {
  return {"show.frag:3:7: error: oops\r\nshow.frag(4): warning 15: hm\n",
          "WARNING: show.frag:1: note: x\nERROR: squares.comp:99999999999: fatal error: y"};
}

bool read_messages(const std::string& bytes) {
  return !placed_messages(bytes, test::source_path("tests/formats/1")).empty();
}

Seeds code_seeds() { return {"x = a - -1.5e-3f * .25; /* 1. */ 0x1Fu // 2.0", "#define A 10.00 /* open"}; }

bool read_code(const std::string& line) {
  bool in_comment = line.size() % 8 == 0;
  bool can_drag = false;
  std::string joined;
  for (const inspector::Lexeme& lexeme : inspector::split_line(line, in_comment)) {
    joined += lexeme.text;
    const std::optional<inspector::Literal> literal = inspector::float_literal(line, lexeme);
    if (!literal) continue;
    require(literal->start + literal->length <= line.size(), "a literal leaves its line");
    require(!literal->moved(-1000).empty(), "a literal vanishes");
    can_drag = true;
  }
  require(joined == line, "the lexemes do not cover the line");

  joined.clear();
  char open_quote = "\0\"'"[line.size() % 3];
  for (const inspector::Lexeme& lexeme : detail::split_toml_line(line, open_quote)) joined += lexeme.text;
  require(joined == line, "the lexemes of TOML do not cover the line");
  return can_drag;
}

bool read_member_path(const std::string& path) {
  static const Shader shader = test::must(
      compile("a.comp",
              {.read_file =
                   [](const auto&) {
                     return std::string(
                         "#version 450\nstruct Light { vec3 colour; mat2 turns[2][3]; };\n"
                         "layout(binding = 0, row_major) buffer B { float gain; Light lights[]; };\n"
                         "void main() { gain = 1; }");
                   }})
          .shader);
  const std::optional<MemberPlace> place = find_member(shader.reflection.bindings[0].members, path);
  if (!place) return false;
  std::array<std::byte, 300> block{};
  write_member(*place, std::array{1.0, 2.0, 3.0, 4.0}, block);
  const std::vector<double> values = read_member(*place, block);
  require(values.empty() || values[0] == 1, "a member does not read back");
  return true;
}

}  // namespace

std::vector<Parser> line_parsers() {
  return {{"messages", message_seeds, read_messages},
          {"line", code_seeds, read_code},
          {"member", [] { return Seeds{"gain", "lights[1].colour", "lights[0].turns[1][2]"}; },
           read_member_path}};
}

}  // namespace kiln::fuzz
