// Parses formulas: the language of the expression node, in which the standard nodes are written too.
#include <algorithm>
#include <numbers>

#include "shadergen/base/refusal.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/frontends/graph/definition.hpp"

namespace kiln::graph {
namespace {

constexpr std::size_t max_formula_bytes = 4096;
constexpr int max_formula_depth = 64;

struct Infix {
  std::string_view sign;
  int precedence;
};

/// As in GLSL. A sign stands before those that it starts with.
constexpr Infix infixes[]{{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<=", 7}, {">=", 7},
                          {"<<", 8}, {">>", 8}, {"|", 3},  {"^", 4},  {"&", 5},  {"<", 7},
                          {">", 7},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};

class FormulaParser {
 public:
  FormulaParser(std::string_view text, const Definitions& known, Author author, Definition& definition)
      : text_(text), known_(known), author_(author), definition_(definition) {
    for (std::uint32_t i = 0; i < definition.inputs.size(); ++i)
      names_.emplace_back(definition.inputs[i].name, add({.does = Does::input, .input = i}));
  }

  void run() {
    if (text_.size() > max_formula_bytes)
      refuse(codes::graph_limit, "a formula may have {} bytes", max_formula_bytes);
    do {
      statement();
    } while (accept(";") && !rest().empty());
    if (!rest().empty()) expected("an operator");
    if (definition_.outputs.empty())
      refuse(codes::graph_formula, "the formula has no result: end it with a value");
    // A link that names no port takes the first.
    std::ranges::stable_partition(definition_.outputs,
                                  [](const OutputPort& port) { return port.name == "out"; });
  }

 private:
  using Does = FormulaStep::Does;
  using Step = std::uint32_t;

  std::string_view rest() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    return text_.substr(at_);
  }

  bool accept(std::string_view sign) {
    const bool found = rest().starts_with(sign);
    if (found) at_ += sign.size();
    return found;
  }

  [[noreturn]] void expected(std::string_view what) {
    if (rest().empty()) refuse(codes::graph_formula, "the formula ends where {} should be", what);
    const bool is_ascii = static_cast<unsigned char>(rest().front()) < 128;
    refuse(codes::graph_formula, "the formula needs {} at column {}{}", what, at_ + 1,
           is_ascii ? "" : ", where it has a character that is not ASCII");
  }

  void require(std::string_view sign) {
    if (!accept(sign)) expected(fmt::format("'{}'", sign));
  }

  /// Empty if none comes next.
  std::string_view word() {
    const std::string_view ahead = rest();
    const std::string_view found(ahead.begin(), std::ranges::find_if_not(ahead, is_word_character));
    if (!is_identifier(found)) return {};
    at_ += found.size();
    return found;
  }

  Step add(FormulaStep instruction) {
    definition_.formula.push_back(std::move(instruction));
    return static_cast<Step>(definition_.formula.size() - 1);
  }

  Step add_number(double value, Scalar scalar) { return add({.literal = {{scalar}, {value}}}); }

  Step add_operator(std::string_view sign, std::vector<Step> operands) {
    const Intrinsic* function = find_function(sign, operands.size());
    return add({.does = Does::function, .operands = std::move(operands), .function = function});
  }

  void statement() {
    const std::size_t start = at_;
    std::string name(word());
    if (name.empty() || rest().starts_with("==") || !accept("=")) {
      name = "out";
      at_ = start;
    }
    const Step value = expression();
    names_.emplace_back(name, value);
    if (!name.starts_with("out")) return;
    std::erase_if(definition_.outputs, [&](const OutputPort& port) { return port.name == name; });
    if (definition_.outputs.size() == max_ports)
      refuse(codes::graph_limit, "a node may have {} outputs", max_ports);
    definition_.outputs.push_back({name, value});
  }

  void descend() {
    if (++depth_ > max_formula_depth)
      refuse(codes::graph_limit, "a formula may nest {} deep", max_formula_depth);
  }

  Step expression() {
    descend();
    Step value = binary(1);
    if (accept("?")) {
      const Step if_true = expression();
      require(":");
      value = add_operator("?:", {value, if_true, expression()});
    }
    --depth_;
    return value;
  }

  Step binary(int least_precedence) {
    for (Step left = unary();;) {
      const auto* infix =
          std::ranges::find_if(infixes, [&](const Infix& one) { return rest().starts_with(one.sign); });
      if (infix == std::end(infixes) || infix->precedence < least_precedence) return left;
      at_ += infix->sign.size();
      left = add_operator(infix->sign, {left, binary(infix->precedence + 1)});
    }
  }

  Step unary() {
    const std::string_view sign = accept("-") ? "-" : accept("!") ? "!" : "";
    if (sign.empty()) return with_swizzles(primary());
    descend();
    const Step operand = unary();
    --depth_;
    const LiteralValue literal = definition_.formula[operand].literal;
    if (sign == "-" && definition_.formula[operand].does == Does::number && literal.shape != bool_shape)
      return add_number(-literal.numbers[0], literal.shape.scalar);
    return add_operator(sign, {operand});
  }

  Step with_swizzles(Step value) {
    while (accept(".")) {
      const std::size_t start = at_;
      const std::string_view letters = word();
      if (letters.empty() || letters.size() > 4 ||
          letters.find_first_not_of("xyzwrgba") != std::string_view::npos) {
        at_ = start;
        expected("one to four of 'xyzw' or 'rgba'");
      }
      value = add({.does = Does::swizzle, .operands = {value}, .letters = std::string(letters)});
    }
    return value;
  }

  Step primary() {
    if (accept("(")) {
      const Step inner = expression();
      require(")");
      return inner;
    }
    if (const std::string_view name = word(); !name.empty()) return accept("(") ? call(name) : variable(name);
    double value = 0;
    const std::string_view digits = rest().substr(0, read_number(rest(), value));
    if (digits.empty()) expected("a value");
    at_ += digits.size();
    return add_number(value,
                      digits.find_first_of(".eE") == std::string_view::npos ? Scalar::none : Scalar::f32);
  }

  Step variable(std::string_view name) {
    for (std::size_t i = names_.size(); i-- > 0;) {
      if (names_[i].first == name) return names_[i].second;
    }
    if (name == "pi") return add_number(std::numbers::pi, Scalar::f32);
    if (name == "true" || name == "false") return add_number(name == "true" ? 1 : 0, Scalar::boolean);
    if (author_ != Author::user)
      refuse(codes::graph_formula, "the formula uses '{}', which is no input", name);
    const auto input = static_cast<std::uint32_t>(definition_.inputs.size());
    if (input == max_ports) refuse(codes::graph_limit, "a node may have {} inputs", max_ports);
    definition_.inputs.push_back(
        {.name = std::string(name), .takes = InputPort::Takes::anything, .fallback = {float_shape}});
    return names_.emplace_back(name, add({.does = Does::input, .input = input})).second;
  }

  /// _sum(i, count, value) and _least(i, count, value), which loop.
  Step fold(Does does) {
    const std::string name(word());
    require(",");
    const Step count = expression();
    require(",");
    const Step index = names_.emplace_back(name, add({.does = Does::index})).second;
    const Step value = expression();
    require(")");
    return add({.does = does, .operands = {index, count, value}});
  }

  Step call(std::string_view name) {
    const bool hidden = name.starts_with('_') && author_ != Author::kiln;
    if (!hidden && (name == "_sum" || name == "_least"))
      return fold(name == "_sum" ? Does::sum : Does::least);
    std::vector<Step> operands;
    while (!accept(")")) {
      if (!operands.empty() && !accept(",")) expected("',' or ')'");
      operands.push_back(expression());
    }
    const std::size_t count = operands.size();
    if (const Intrinsic* function = find_function(name, count); function != nullptr && !hidden) {
      if (function->rule == Intrinsic::Rule::construct ? count < 1 || count > 4 : count != function->arity)
        refuse(codes::graph_formula, "'{}' cannot take {} arguments", name, count);
      return add({.does = Does::function, .operands = std::move(operands), .function = function});
    }
    const Definition* node = hidden ? nullptr : find_definition(known_, name);
    if (node == nullptr) {
      std::vector<std::string> names = public_function_names();
      for (std::string& other : public_node_names(known_)) names.push_back(std::move(other));
      refuse(codes::graph_formula, "there is no function '{}'{}", name, suggest(name, names));
    }
    if (!is_callable(*node))
      refuse(codes::graph_formula, "a formula cannot call '{}': link such a node to it", name);
    if (count > node->inputs.size())
      refuse(codes::graph_formula, "'{}' has {} inputs", name, node->inputs.size());
    return add({.does = Does::node, .operands = std::move(operands), .node = node});
  }

  std::string_view text_;
  std::size_t at_ = 0;
  int depth_ = 0;
  const Definitions& known_;
  Author author_;
  Definition& definition_;
  /// A later one hides an earlier.
  std::vector<std::pair<std::string, Step>> names_;
};

}  // namespace

void parse_formula(std::string_view text, const Definitions& known, Author author, Definition& definition) {
  FormulaParser(text, known, author, definition).run();
}

}  // namespace kiln::graph
