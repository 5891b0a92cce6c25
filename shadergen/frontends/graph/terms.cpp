#include "shadergen/frontends/graph/terms.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "shadergen/base/refusal.hpp"

namespace kiln::graph {
namespace {

bool number_fits(double value, Scalar scalar) {
  if (scalar == Scalar::i32) return value >= -0x1p31 && value < 0x1p31;
  if (scalar == Scalar::u32) return value >= 0 && value < 0x1p32;
  return std::abs(value) <= std::numeric_limits<float>::max();
}

}  // namespace

std::string a_or_an(TermType shape) {
  const bool vector = shape.rows > 1;
  const char* name = shape.scalar == Scalar::boolean ? (vector ? "a bvec" : "a bool")
                     : shape.scalar == Scalar::i32   ? (vector ? "an ivec" : "an int")
                     : shape.scalar == Scalar::u32   ? (vector ? "a uvec" : "a uint")
                                                     : (vector ? "a vec" : "a float");
  return vector ? name + std::to_string(shape.rows) : name;
}

void check_fits(double value, Scalar scalar) {
  if (!number_fits(value, scalar))
    refuse(codes::graph_value, "{} does not fit in {}", value, a_or_an({scalar}));
}

Terms::Terms(std::size_t expected) : buckets_(std::bit_ceil(2 * expected + 32)) {
  terms_.reserve(expected + 16);
  terms_.emplace_back();
}

TermId Terms::append(const Term& term) {
  terms_.push_back(term);
  return static_cast<TermId>(terms_.size() - 1);
}

TermId& Terms::bucket_for(const Term& term) {
  constexpr std::uint64_t mixer = 0x9E37'79B9'7F4A'7C15;
  std::uint64_t hash = (term.detail ^ term.detail >> 32) * mixer + static_cast<std::uint64_t>(term.action);
  for (const TermId operand : term.operands) hash = (hash + operand) * mixer;
  for (std::size_t at = hash >> 40;; ++at) {
    TermId& bucket = buckets_[at & (buckets_.size() - 1)];
    if (bucket == 0 || terms_[bucket] == term) return bucket;
  }
}

TermId Terms::make(Action action, TermType shape, std::array<TermId, 4> operands, std::uint64_t detail) {
  Term term{action, shape, 0, detail, operands};
  // Loops are numbered as they open, so of those that are open the innermost has the highest number.
  for (const TermId operand : operands) term.loop = std::max(term.loop, terms_[operand].loop);
  if (2 * hashed_ >= buckets_.size()) {
    for (const TermId id : std::exchange(buckets_, std::vector<TermId>(2 * buckets_.size()))) {
      if (id != 0) bucket_for(terms_[id]) = id;
    }
  }
  TermId& bucket = bucket_for(term);
  if (bucket == 0) {
    bucket = append(term);
    ++hashed_;
  }
  return bucket;
}

TermId Terms::apply(Op op, TermType shape, std::array<TermId, 4> operands) {
  const bool commutes = op == Op::add || op == Op::multiply || op == Op::dot;
  if (commutes && operands[0] > operands[1]) std::swap(operands[0], operands[1]);
  return make(Action::apply, shape, operands, static_cast<std::uint64_t>(op));
}

TermId Terms::call(const Definition& callee, TermType shape, std::span<const TermId> operands) {
  TermId list = 0;
  for (std::size_t i = operands.size(); i-- > 0;) list = make(Action::list, {}, {operands[i], list});
  const auto known = static_cast<std::size_t>(std::ranges::find(callees_, &callee) - callees_.begin());
  if (known == callees_.size()) callees_.push_back(&callee);
  return make(Action::call, shape, {list}, known);
}

TermId Terms::number(double value, Scalar scalar) {
  check_fits(value, scalar);
  return make(Action::number, {scalar}, {}, std::bit_cast<std::uint64_t>(value));
}

TermId Terms::numbers(std::span<const double> values, Scalar scalar) {
  std::array<TermId, 4> parts{};
  for (std::size_t i = 0; i < values.size(); ++i) parts[i] = number(values[i], scalar);
  if (values.size() == 1) return parts[0];
  return make(Action::construct, {scalar, static_cast<std::uint8_t>(values.size())}, parts);
}

TermId Terms::swizzle(TermId vector, std::string_view letters) {
  if (shape(vector).scalar == Scalar::none) vector = convert(vector, Scalar::f32);
  const TermType whole = shape(vector);
  std::uint64_t picks = 0;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const std::size_t pick = std::string_view("xyzwrgba").find(letters[i]) % 4;
    if (pick >= whole.rows) refuse(codes::graph_type, "{} has no component '{}'", a_or_an(whole), letters[i]);
    picks |= pick << (2 * i);
  }
  const TermType part{whole.scalar, static_cast<std::uint8_t>(letters.size())};
  constexpr std::uint64_t in_order = 0b11'10'01'00;
  if (part == whole && picks == in_order % (1U << (2 * part.rows))) return vector;
  return make(Action::swizzle, part, {vector}, picks);
}

TermId Terms::convert(TermId value, Scalar to) {
  const Term& term = terms_[value];
  if (term.shape.scalar == to) return value;
  if (term.action != Action::number) return make(Action::convert, {to, term.shape.rows}, {value});
  if (to == Scalar::boolean) return number(term.number() != 0 ? 1 : 0, to);
  return number(to == Scalar::f32 ? term.number() : std::trunc(term.number()), to);
}

TermId Terms::coerce(TermId value, TermType to) {
  const TermType from = shape(value);
  if (from == to) return value;
  if ((from.scalar == Scalar::boolean) != (to.scalar == Scalar::boolean)) return 0;
  if (from.rows != 1 && from.rows != to.rows) return 0;
  if (from.scalar == Scalar::f32 && to.scalar == Scalar::i32) value = apply(Op::floor, from, {value});
  return resize(convert(value, to.scalar), to.rows);
}

TermId Terms::resize(TermId value, std::uint8_t rows) {
  const TermType from = shape(value);
  if (from.rows >= rows) return swizzle(value, std::string_view("xyzw", rows));
  std::array<TermId, 4> parts{value};
  for (int row = from.rows; from.rows > 1 && row < rows; ++row)
    parts[row - from.rows + 1] = number(row == 3 ? 1 : 0, from.scalar);
  return make(Action::construct, {from.scalar, rows}, parts);
}

TermId Terms::as_rgba(TermId value) {
  value = convert(value, Scalar::f32);
  return resize(shape(value).rows == 1 ? resize(value, 3) : value, 4);
}

TermId Terms::begin_loop() {
  open_.push_back(++loop_count_);
  return append({Action::index, int_shape, open_loop()});
}

TermId Terms::carry(TermId first) { return append({Action::carried, shape(first), open_loop(), 0, {first}}); }

TermId Terms::end_loop(TermId count, TermId stop) {
  if (terms_[count].action != Action::number || terms_[count].number() > max_iterations)
    count = apply(Op::min, int_shape, {count, number(max_iterations, Scalar::i32)});
  const std::uint32_t ended = open_loop();
  open_.pop_back();
  return append({Action::loop, {}, open_loop(), ended, {count, stop}});
}

TermId Terms::result(TermId loop, TermId carried) {
  return append({Action::result, shape(carried), terms_[loop].loop, 0, {loop, carried}});
}

}  // namespace kiln::graph
