// What the probe and the watches have in common: a buffer of words that they write, and places in the
// source.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include <kiln/reflection.hpp>

#include "shadergen/passes/instrument/block.hpp"
#include "shadergen/passes/instrument/source_lines.hpp"

namespace kiln::instrument {

/// The buffer's length.
inline constexpr std::uint32_t trace_words = 1U << 21;
/// Its first three words are the place to probe, and a LoopReport follows.
inline constexpr std::uint32_t trace_loop_report = 3;
inline constexpr std::uint32_t trace_start_words = 8;

/// Each fragment's tag has this bit, and others. Alone, it stands for any fragment that wrote a NaN.
inline constexpr std::uint32_t tag_bit = 1U << 31;
/// A float holds every whole number up to this.
inline constexpr std::uint32_t max_fragment_id = 1U << 24;

/// A place in a shader that reports a value.
struct Site {
  std::string file;
  std::uint32_t line = 0;
  std::string name;
  BaseType base = BaseType::floating;
  /// A 64-bit value has one component, in two words.
  bool is_wide = false;
  std::uint32_t components = 1;
  /// As in ValuePlace.
  std::uint32_t occurrence = 0;
  bool is_input = false;

  [[nodiscard]] std::uint32_t words() const { return is_wide ? 2 : components; }
};

/// The start of a pass over one vertex, fragment or compute entry point.
class EntryPass {
 protected:
  EntryPass(spirv::Module& module, const Reflection& entry)
      : index(module), rewriter(module, index), entry_(entry) {}

  /// Null if the module lacks the entry point.
  [[nodiscard]] const spirv::Function* entry_function() const;
  [[nodiscard]] spirv::Words entry_interface() const;
  [[nodiscard]] std::vector<spirv::Id> interface_variables(spirv::StorageClass storage) const;
  /// 0 if the entry point has none.
  [[nodiscard]] spirv::Id built_in_output(spirv::BuiltIn built_in) const;
  /// Those that any device can load, and that keep their values.
  [[nodiscard]] std::vector<spirv::Id> readable_inputs() const;

  /// As far as `lines` has followed.
  [[nodiscard]] Site site_here() const;

  struct Variable {
    spirv::Id id = 0;
    /// Of its scalars.
    spirv::Id scalar = 0;
    spirv::Id type = 0;
  };
  /// The built-ins that tell where an invocation runs. It declares any that the module lacks.
  const std::vector<Variable>& place_inputs();

  /// As three words: the pixel and its depth's bits, the vertex and its instance, or the global invocation.
  /// `code` is a FunctionWriter or a Rewriter::Place.
  std::array<spirv::Id, 3> load_place(auto& code) {
    using spirv::Op;
    std::array<spirv::Id, 3> place{};
    place.fill(rewriter.uint_constant(0));
    spirv::Word axis = 0;
    for (const Variable& input : place_inputs()) {
      const spirv::Id loaded = code.value(Op::Load, input.type, input.id);
      for (spirv::Word part = 0; part < (input.type == input.scalar ? 1 : place.size()); ++part, ++axis) {
        place[axis] = input.type == input.scalar
                          ? loaded
                          : code.value(Op::CompositeExtract, input.scalar, loaded, part);
        if (input.scalar != word_type)
          place[axis] =
              code.value(is_fragment() && axis < 2 ? Op::ConvertFToU : Op::Bitcast, word_type, place[axis]);
      }
    }
    return place;
  }

  /// A hash of a fragment's inputs, by which another copy of the shader knows it again.
  spirv::Id load_tag(FunctionWriter& function);
  /// Writes (id, depth, max_fragment_id - id, id) to a new output, as <kiln/debug.hpp> describes.
  void store_fragment_id(const spirv::Rewriter::Place& place, std::uint32_t location, spirv::Id id,
                         spirv::Id depth_bits);

  template <class... Arguments>
  void call(const spirv::Rewriter::Place& place, spirv::Id function, Arguments... arguments) {
    place.emit(spirv::Op::FunctionCall, void_type, rewriter.new_id(), function, arguments...);
  }

  /// The scope for an atomic operation on the buffer.
  [[nodiscard]] spirv::Scope atomic_scope() const;
  [[nodiscard]] std::uint32_t components_of(spirv::Id type) const;
  [[nodiscard]] bool is_fragment() const { return entry_.stage == Stage::fragment; }
  [[nodiscard]] bool is_vertex() const { return entry_.stage == Stage::vertex; }

  const spirv::Index index;
  spirv::Rewriter rewriter;
  const spirv::Id void_type = rewriter.type(spirv::Op::TypeVoid, {});
  const spirv::Id bool_type = rewriter.type(spirv::Op::TypeBool, {});
  const spirv::Id word_type = rewriter.type(spirv::Op::TypeInt, {32, 0});
  const spirv::Id float_type = rewriter.type(spirv::Op::TypeFloat, {32});
  SourceLines lines{index};

 private:
  [[nodiscard]] std::optional<spirv::EntryPoint> entry_point() const;
  Variable built_in_input(spirv::BuiltIn built_in, std::string_view name, spirv::Id scalar,
                          spirv::Word components);
  spirv::Id mix_into_tag(FunctionWriter& function, spirv::Id tag, spirv::Id value, spirv::Id type);

  const Reflection& entry_;
  std::vector<Variable> place_inputs_;
  spirv::Id id_output_ = 0;
};

/// One that writes to the buffer.
class Tracer : protected EntryPass {
 protected:
  Tracer(spirv::Module& module, const Reflection& entry, std::uint32_t set,
         std::uint32_t binding = report_binding)
      : EntryPass(module, entry), trace(index, rewriter, {set, trace_words, binding}) {}

  const WordBuffer trace;
};

}  // namespace kiln::instrument
