#include "tests/shadergen/passes/optimize/random_shader.hpp"

#include <random>
#include <span>
#include <string_view>

namespace kiln::test {
namespace {

// A grammar. In a rule, @U is an unsigned expression, @V a vector, @B a condition, @L something to assign to,
// @S some statements, @O those of a loop, @C those of a case, @R a return, @N a digit, @I an index below 4,
// @F an earlier function, and @# a number of the rule's own.
using Rules = std::span<const std::string_view>;

constexpr std::string_view leaves[] = {
    "a",   "b",   "c",   "@Nu",   "@Nu",       "me",      "g",       "setting",          "v.x",
    "v.w", "w.y", "s.n", "s.v.z", "t.list[1]", "list[2]", "kept[0]", "words[base + @Nu]"};
constexpr std::string_view numbers[] = {"(@U + @U)",
                                        "(@U - @U)",
                                        "(@U * @U)",
                                        "(@U ^ @U)",
                                        "(@U & @U)",
                                        "(@U | @U)",
                                        "(@U >> @Nu)",
                                        "(@U << @Nu)",
                                        "(@U / (@U | 1u))",
                                        "(@U % (@Nu + 1u))",
                                        "(@B ? @U : @U)",
                                        "min(@U, @U)",
                                        "uint(max(int(@U), -@N))",
                                        "uint(abs(int(@U & 255u) - 99) / 7)",
                                        "list[@I]",
                                        "t.list[@I]",
                                        "kept[@I]",
                                        "table[@I]",
                                        "@V[@I]",
                                        "@V.y",
                                        "uint(float(@U & 255u) * 3.0 + m[1][0])",
                                        "uint(m[@I & 1u].y)",
                                        "uint(@B)",
                                        "(@B ? s : t.inner).n"};
constexpr std::string_view vector_leaves[] = {"v", "w", "s.v", "t.inner.v", "uvec4(@Nu, 1u, @Nu, 0u)"};
constexpr std::string_view vectors[] = {"uvec4(@U)",
                                        "uvec4(@U, @U, @V.zx)",
                                        "uvec4(@V.xyz, @U)",
                                        "uvec4(v.x, v.y, w.z, @U)",
                                        "@V.wzyx",
                                        "@V.xxzw",
                                        "(@V + @V)",
                                        "(@V * @U)",
                                        "(@B ? @V : @V)",
                                        "mix(@V, @V, lessThan(@V, @V))",
                                        "uvec4(@V.xy, @V.zw)"};
constexpr std::string_view condition_leaves[] = {"true",           "false",        "flag",
                                                 "(a & 1u) == 0u", "setting > 2u", "me < @Nu"};
constexpr std::string_view conditions[] = {
    "(@U < @U)", "((@U & 3u) == 1u)",  "(@B && @B)",          "(@B || @B)",
    "!(@B)",     "any(equal(@V, @V))", "(int(@U) >= int(@U))"};
constexpr std::string_view places[] = {"a",
                                       "b",
                                       "c",
                                       "g",
                                       "v.x",
                                       "v.z",
                                       "w.y",
                                       "w[@I]",
                                       "s.n",
                                       "s.v.y",
                                       "t.inner.n",
                                       "t.list[2]",
                                       "t.list[@I]",
                                       "list[1]",
                                       "list[2]",
                                       "kept[@I]",
                                       "words[base + @Nu]"};
constexpr std::string_view simple_statements[] = {"@L = @U;",
                                                  "@L += @U;",
                                                  "@L ^= @U;",
                                                  "a = a * 31u + @U;",
                                                  "v = @V;",
                                                  "w.zx = @V.xy;",
                                                  "s.v.yzw = @V.xyz;",
                                                  "flag = @B;",
                                                  "s = Pair(@U, @V);",
                                                  "t.inner = s;",
                                                  "s = t.inner;",
                                                  "list = t.list;",
                                                  "t = Nest(s, list);",
                                                  "m[1] = vec2(@U & 7u, 2.0);",
                                                  "m[0].y = float(@U & 7u);",
                                                  "m = transpose(m);",
                                                  "{ uint old = a; a = b; b = old; }"};
constexpr std::string_view compound_statements[] = {
    "if (@B) { @S }",
    "if (@B) { @S } else { @S }",
    "if (@B) { @S @R }",
    "if (@B) { @S @R } else if (@B) { @R } else { @S }",
    "for (uint i@# = 0u; i@# < (@U & 3u) && i@# < 3u; ++i@#) { c += i@#; @O }",
    "[[unroll]] for (int i@# = 0; i@# < @N % 4; ++i@#) { list[i@#] += c; @O }",
    "{ uint n@# = 0u; do { @O } while (++n@# < 3u && @B); }",
    "{ uint n@# = 0u; while (true) { if (++n@# > 2u) break; @O } }",
    "do { @O } while (false);",
    "switch (@U & 3u) { case 0u: @C case 1u: @C break; default: @C }",
    "switch (@Nu) { case 1u: case 2u: @C break; case 5u: @C }"};
constexpr std::string_view calls[] = {"c += @F(@U, b, s, w);",
                                      "{ uint got = @F(@Nu, a, t.inner, v); @L += got; }",
                                      "if (@B && @F(@U, c, s, v) > @Nu) { @S }",
                                      "for (uint i@# = 0u; i@# < 2u; c += @F(i@#++, b, s, w)) { @O }"};

constexpr std::string_view head = R"(#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Words { uint words[]; };
struct Pair { uint n; uvec4 v; };
struct Nest { Pair inner; uint list[4]; };
const uint table[4] = uint[](7u, 11u, 13u, 17u);
uint me = gl_LocalInvocationIndex, base = 16u * me, g = words[base], setting = @Nu;
uint kept[4] = uint[](1u, 2u, 3u, 4u);
)";
constexpr std::string_view locals = R"(
  uint c = a ^ b, list[4] = uint[](a, 2u, b, 4u);
  bool flag = (b & 2u) != 0u;
  uvec4 w = uvec4(a, b, 3u, me);
  Nest t = Nest(s, table);
  mat2 m = mat2(1.0, 2.0, 3.0, 4.0);
)";

class ShaderWriter {
 public:
  explicit ShaderWriter(std::uint32_t seed) : random_(seed + 1) { random_.discard(4); }

  std::string write() {
    expand(head, {});
    for (const std::size_t count = 1 + random_() % 3; functions_ < count; ++functions_) {
      text_ += "uint f" + std::to_string(functions_) + "(uint a, inout uint b, Pair s, out uvec4 v) {";
      expand(std::string(locals) + "v = w.yzwx;\n@S @S return @U; }\n", {});
    }
    text_ +=
        "void main() { uint a = words[base + 1u], b = words[base + 2u]; uvec4 v = uvec4(b); Pair s = Pair(a, "
        "v);";
    is_in_main_ = true;
    expand(std::string(locals) + "@S c += @F(a, b, s, v); @S\n", {});
    for (const char* result : {"a", "b + c", "g", "@U", "@U", "@U", "v.y + w.z"})
      expand("words[base + " + std::to_string(9 + results_++) + "u] = " + result + ";\n", {});
    return text_ + "}\n";
  }

 private:
  struct Context {
    int expression_depth = 0;
    int statement_depth = 0;
    bool can_break = false;
    bool can_continue = false;
  };

  void expand_one_of(Rules rules, Context context) { expand(rules[random_() % rules.size()], context); }

  void expression(Rules inner, Rules last, Context context) {
    const bool ends = ++context.expression_depth > 2 || random_() % 3 == 0;
    expand_one_of(ends ? last : inner, context);
  }

  void statements(Context context) {
    ++context.statement_depth;
    for (std::size_t count = 1 + random_() % 3; count > 0; --count) {
      const std::size_t kind = random_() % 10;
      if (kind < 4 && context.statement_depth < 4) {
        expand_one_of(compound_statements, context);
      } else if (kind == 4 && functions_ > 0 && context.statement_depth < 3) {
        expand_one_of(calls, context);
      } else if (kind == 5 && context.can_break) {
        expand(
            context.can_continue && random_() % 2 == 0 ? "if (@B) { a += 5u; continue; }" : "if (@B) break;",
            context);
      } else {
        expand_one_of(simple_statements, context);
      }
      text_ += '\n';
    }
  }

  void expand_symbol(char symbol, Context context) {
    switch (symbol) {
      case 'U':
        return expression(numbers, leaves, context);
      case 'V':
        return expression(vectors, vector_leaves, context);
      case 'B':
        return expression(conditions, condition_leaves, context);
      case 'L':
        return expand_one_of(places, context);
      case 'I':
        return expand(random_() % 2 == 0 ? "(@Nu & 3u)" : "(@U & 3u)", context);
      case 'R':
        return expand(is_in_main_ ? "if (me == @Nu) { words[base] = a; return; }" : "return @U;", context);
      case 'N':
        text_ += std::to_string(random_() % 9);
        return;
      case 'F':
        text_ += "f" + std::to_string(random_() % functions_);
        return;
      default:
        context.can_break |= symbol != 'S';
        context.can_continue |= symbol == 'O';
        return statements(context);
    }
  }

  void expand(std::string_view rule, Context context) {
    const std::string own_number = std::to_string(rules_++);
    for (std::size_t at = 0; at < rule.size(); ++at) {
      if (rule[at] != '@') {
        text_ += rule[at];
      } else if (rule[++at] == '#') {
        text_ += own_number;
      } else {
        expand_symbol(rule[at], context);
      }
    }
  }

  std::minstd_rand random_;
  std::string text_;
  std::size_t functions_ = 0;
  int rules_ = 0;
  int results_ = 0;
  bool is_in_main_ = false;
};

}  // namespace

std::string random_shader(std::uint32_t seed) { return ShaderWriter(seed).write(); }

}  // namespace kiln::test
