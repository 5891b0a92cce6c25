// The typed operations that nodes come down to. Equal terms are one term, so repeated work is done once, and
// only those that an effect needs are ever written out.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <kiln/emit/operations.hpp>

namespace kiln::graph {

using emit::Op;
using emit::Scalar;

/// A whole number in a formula has Scalar::none until it meets another operand.
struct TermType {
  Scalar scalar = Scalar::none;
  std::uint8_t rows = 1;

  bool operator==(const TermType&) const = default;
};

inline constexpr TermType bool_shape{Scalar::boolean};
inline constexpr TermType int_shape{Scalar::i32};
inline constexpr TermType float_shape{Scalar::f32};
inline constexpr TermType vec2_shape{Scalar::f32, 2};
inline constexpr TermType vec3_shape{Scalar::f32, 3};
inline constexpr TermType vec4_shape{Scalar::f32, 4};

/// As GLSL spells it, after "a" or "an".
[[nodiscard]] std::string a_or_an(TermType shape);

/// Throws a Refusal unless the type can hold the number.
void check_fits(double value, Scalar scalar);

/// 0 is no term: an input that was left out, or the output of a node with a fault.
using TermId = std::uint32_t;

inline constexpr int max_iterations = 1024;

// clang-format off
/// The first four are varyings, at their locations, and the last six are uniforms.
enum class ShaderInput : std::uint8_t {
  position, normal, uv, colour, screen_uv, frag_coord, invocation, groups,
  time, time_delta, frame, resolution, mouse, camera_position,
};
// clang-format on

/// The comments say what a term's `detail` holds.
enum class Action : std::uint8_t {
  number,  // A double's bits.
  apply,   // An Op.
  construct,
  swizzle,  // Two bits for each component.
  convert,
  bit_cast,
  shader_input,  // A ShaderInput.
  uniform,       // An index among the uniforms.
  argument,      // An index among a helper's inputs.
  list,          // Holds an operand of a call, and the list of those after it.
  call,          // An index among the `callees()`.
  // An index among the resources.
  sample,
  texture_size,
  image_read,
  image_size,
  buffer_read,
  buffer_length,
  // A carried value's operands are its first value and its next. A loop's are its count and a reason to stop,
  // and its detail is its number.
  index,
  carried,
  loop,
  result,
  // Effects, whose first operand is the value. An output's detail is its location.
  output,
  discard,
  image_write,
  buffer_write,
};

struct Term {
  Action action = Action::number;
  TermType shape;
  /// The innermost loop that it varies in, or 0. Whatever does not vary in a loop is thus done before it.
  std::uint32_t loop = 0;
  std::uint64_t detail = 0;
  std::array<TermId, 4> operands{};

  [[nodiscard]] double number() const { return std::bit_cast<double>(detail); }
  bool operator==(const Term&) const = default;
};

struct Definition;

/// A term comes after its operands, but for a carried value's next.
class Terms {
 public:
  explicit Terms(std::size_t expected = 0);

  [[nodiscard]] const Term& operator[](TermId id) const { return terms_[id]; }
  [[nodiscard]] TermType shape(TermId id) const { return terms_[id].shape; }
  [[nodiscard]] std::size_t size() const { return terms_.size(); }
  [[nodiscard]] std::uint32_t loop_count() const { return loop_count_; }
  [[nodiscard]] std::uint32_t open_loop() const { return open_.empty() ? 0 : open_.back(); }
  [[nodiscard]] const std::vector<const Definition*>& callees() const { return callees_; }

  /// These three check no types.
  TermId make(Action action, TermType shape, std::array<TermId, 4> operands = {}, std::uint64_t detail = 0);
  TermId apply(Op op, TermType shape, std::array<TermId, 4> operands);
  TermId call(const Definition& callee, TermType shape, std::span<const TermId> operands);

  TermId number(double value, Scalar scalar);
  TermId numbers(std::span<const double> values, Scalar scalar);
  TermId swizzle(TermId vector, std::string_view letters);
  TermId convert(TermId value, Scalar to);
  /// Widens a scalar, and turns an int into a float or, rounding down, a float into an int. Else returns 0.
  TermId coerce(TermId value, TermType to);
  /// Drops components, or adds those of (0, 0, 0, 1). A scalar fills them all.
  TermId resize(TermId value, std::uint8_t rows);
  /// The vec4 that shows any value. A scalar is a grey.
  TermId as_rgba(TermId value);

  /// Returns the index.
  TermId begin_loop();
  TermId carry(TermId first);
  void set_next(TermId carried, TermId next) { terms_[carried].operands[1] = next; }
  TermId end_loop(TermId count, TermId stop = 0);
  TermId result(TermId loop, TermId carried);
  /// After a fault has left some open.
  void abandon_loops() { open_.clear(); }

 private:
  TermId append(const Term& term);
  TermId& bucket_for(const Term& term);

  std::vector<Term> terms_;
  /// Open addressing, at most half full.
  std::vector<TermId> buckets_;
  std::size_t hashed_ = 0;
  std::vector<const Definition*> callees_;
  std::vector<std::uint32_t> open_;
  std::uint32_t loop_count_ = 0;
};

}  // namespace kiln::graph
