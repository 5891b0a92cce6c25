#include "shadergen/language/block_layouts.hpp"

#include <set>

#include <fmt/core.h>

#include "shadergen/frontends/glsl/glslang.hpp"
#include "shadergen/platform/stack.hpp"

namespace kiln::language {
namespace {

/// Of the blocks that hold a struct.
constexpr std::size_t most_blocks_described = 4;

bool is_in_memory(const Symbol& symbol) {
  return symbol.kind == SymbolKind::block && symbol.has_body &&
         (symbol.has_qualifier("uniform") || symbol.has_qualifier("buffer"));
}

/// Makes a compute shader in which one block is the only resource. It is always a storage buffer there, since
/// reflection then lists it whatever its packing, and even if it was a buffer reference.
class LoneBlock {
 public:
  LoneBlock(const Analysis& analysis, const Symbol& block)
      : analysis_(analysis), block_(block), stream_(analysis.stream.with_tokens({})) {
    const bool is_uniform_buffer = block.has_qualifier("uniform") && !block.has_qualifier("push_constant");
    packing_ = is_uniform_buffer ? "std140" : "std430";
    for (const TokenSpan qualifiers : analysis.bindings.defaults) {
      if (qualifiers.data() < block.whole.data() && block.has_qualifier(qualifiers.back().text))
        take_layout(qualifiers);
    }
    states_packing_ = block.has_qualifier("push_constant");
    if (states_packing_) packing_ = "std430";
    take_layout(block.qualifiers);
  }

  [[nodiscard]] std::string_view packing() const { return packing_; }

  std::optional<Binding> lay_out() {
    stream_.settings = {Stage::compute, {1, 2}, {1, 5}};
    stream_.append("#version 460\n", {});
    for (const char* extension :
         {"scalar_block_layout", "buffer_reference", "shader_explicit_arithmetic_types",
          "shader_16bit_storage", "shader_8bit_storage"})
      stream_.append(fmt::format("#extension GL_EXT_{} : enable\n", extension), {});
    const TokenSpan members(block_.declarator.data() + block_.declarator.size(),
                            block_.whole.data() + block_.whole.size());
    add_what_is_named({members, alignment_});
    // Glslang heeds `align` only in a block that states its own packing.
    stream_.append(fmt::format("layout({}) {}", packing_, states_packing_ ? "" : "buffer;"), {});
    stream_.append(fmt::format("layout(binding = 0, {}", matrix_order_), {});
    if (!alignment_.empty()) stream_.append(",", {});
    add(alignment_);
    stream_.append(") buffer KilnBlock", {});
    add(members);
    stream_.append("kiln_block; void main() {}", {});

    const Result<Draft> draft = glsl::translate(stream_);
    if (!draft) return std::nullopt;
    Result<Reflection> reflection = reflect(draft->words);
    if (!reflection || reflection->bindings.size() != 1) return std::nullopt;
    return std::move(reflection->bindings[0]);
  }

 private:
  void take_layout(TokenSpan qualifiers) {
    for (auto token = qualifiers.begin(); token != qualifiers.end(); ++token) {
      const std::string_view word = token->text;
      if (word == "std140" || word == "std430" || word == "scalar") {
        packing_ = word;
        states_packing_ = true;
      }
      if (word == "row_major" || word == "column_major") matrix_order_ = word;
      if (word == "align") {
        alignment_ = {token, std::find_if(token, qualifiers.end(),
                                          [](const Token& next) { return next.is(',') || next.is(')'); })};
      }
    }
  }

  void add(TokenSpan tokens) { stream_.tokens.insert(stream_.tokens.end(), tokens.begin(), tokens.end()); }

  /// The structs and constants that the tokens need, and those that these need.
  void add_what_is_named(std::vector<TokenSpan> unread) {
    std::set<const Symbol*> seen;
    // By their first tokens, which several names may share.
    std::map<const Token*, std::size_t> declarations;
    while (!unread.empty()) {
      const TokenSpan tokens = unread.back();
      unread.pop_back();
      for (const Token& token : tokens) {
        const Symbol* symbol = analysis_.bindings.meanings[&token - analysis_.stream.tokens.data()].symbol;
        if (symbol == nullptr || symbol->is_built_in || symbol->kind == SymbolKind::member ||
            !seen.insert(symbol->identity()).second)
          continue;
        if (symbol->kind == SymbolKind::block) {
          // A reference has the same size whatever it refers to.
          stream_.append(fmt::format("layout(buffer_reference) buffer {} {{ int first; }};", symbol->name),
                         {});
          continue;
        }
        std::size_t& size = declarations[symbol->whole.data()];
        if (symbol->whole.size() > size)
          unread.push_back(symbol->whole.subspan(std::exchange(size, symbol->whole.size())));
      }
    }
    for (const auto& [first, size] : declarations) {
      // What is declared with a struct, as in `uniform struct S {...} s`, is not wanted.
      const TokenSpan whole(first, size);
      const auto keyword =
          whole.back().is('}') ? std::ranges::find(whole, "struct", &Token::text) : whole.end();
      add(keyword != whole.end() ? TokenSpan(keyword, whole.end()) : whole);
      stream_.append(";", {});
    }
  }

  const Analysis& analysis_;
  const Symbol& block_;
  glsl::TokenStream stream_;
  std::string_view packing_;
  bool states_packing_ = false;
  std::string_view matrix_order_ = "column_major";
  TokenSpan alignment_;
};

/// The indices of the members that lead from the block to the nearest place that holds `member`.
std::vector<std::size_t> find_way(const Symbol& block, const Symbol& member) {
  // Reflection refuses deeper types.
  constexpr std::size_t most_steps = 64;
  std::deque<std::pair<const Symbol*, std::vector<std::size_t>>> unvisited{{&block, {}}};
  std::set<const Symbol*> seen;
  for (; !unvisited.empty(); unvisited.pop_front()) {
    const auto& [holder, way] = unvisited.front();
    for (std::size_t index = 0; index < holder->parts.size() && way.size() < most_steps; ++index) {
      const Symbol* inner = holder->parts[index]->type.structure;
      std::vector<std::size_t> longer = way;
      longer.push_back(index);
      if (holder->parts[index] == &member) return longer;
      if (inner != nullptr && inner->kind == SymbolKind::structure && seen.insert(inner).second)
        unvisited.emplace_back(inner, std::move(longer));
    }
  }
  return {};
}

/// An empty way stands for the block itself. Returns nothing if the block does not compile.
std::string describe_layout(const Analysis& analysis, const Symbol& block, std::span<const std::size_t> way) {
  LoneBlock lone(analysis, block);
  std::optional<Binding> binding;
  platform::with_deep_stack([&] { binding = lone.lay_out(); });
  if (!binding) return {};
  if (way.empty()) return fmt::format("size {} ({})", binding->size, lone.packing());

  std::string holder(block.name);
  std::uint64_t offset = 0;
  const Member* member = nullptr;
  for (const std::size_t index : way) {
    const std::vector<Member>& members = member != nullptr ? member->members : binding->members;
    if (index >= members.size()) return {};
    if (member != nullptr) {
      holder += '.' + member->name;
      for (std::size_t count = member->array.size(); count != 0; --count) holder += "[0]";
    }
    member = &members[index];
    offset += member->offset;
  }
  std::string text = fmt::format("offset {}", offset);
  if (member->size != 0) text += fmt::format(", size {}", member->size);
  if (!member->array.empty()) text += fmt::format(", array stride {}", member->array[0].stride);
  if (member->matrix_stride != 0) text += fmt::format(", matrix stride {}", member->matrix_stride);
  return fmt::format("{} in {} ({})", text, holder, lone.packing());
}

}  // namespace

std::vector<std::string> describe_layouts(const Analysis& analysis, const Symbol& symbol) {
  std::vector<std::string> layouts;
  if (symbol.kind == SymbolKind::member) {
    for (const Symbol& block : analysis.bindings.symbols) {
      if (!is_in_memory(block) || layouts.size() == most_blocks_described) continue;
      if (const std::vector<std::size_t> way = find_way(block, symbol); !way.empty())
        layouts.push_back(describe_layout(analysis, block, way));
    }
  } else if (const Symbol* block = symbol.is_type() ? &symbol : symbol.type.structure) {
    if (is_in_memory(*block)) layouts.push_back(describe_layout(analysis, *block, {}));
  }
  std::erase(layouts, "");
  return layouts;
}

}  // namespace kiln::language
