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

/// A place in a shader that reports a value.
struct Site {
  std::string file;
  std::uint32_t line = 0;
  std::string name;
  BaseType base = BaseType::floating;
  /// A 64-bit value has one component, in two words.
  bool is_wide = false;
  std::uint32_t components = 1;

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

  /// As far as `lines` has followed.
  [[nodiscard]] Site site_here() const;

  /// The pixel and its depth's bits, or the global invocation, as three words.
  std::array<spirv::Id, 3> load_place(FunctionWriter& function);

  template <class... Arguments>
  void call(const spirv::Rewriter::Place& place, spirv::Id function, Arguments... arguments) {
    place.emit(spirv::Op::FunctionCall, void_type, rewriter.new_id(), function, arguments...);
  }

  /// The scope for an atomic operation on the buffer.
  [[nodiscard]] spirv::Scope atomic_scope() const;
  [[nodiscard]] std::uint32_t components_of(spirv::Id type) const;
  [[nodiscard]] bool is_fragment() const { return entry_.stage == Stage::fragment; }

  const spirv::Index index;
  spirv::Rewriter rewriter;
  const spirv::Id void_type = rewriter.type(spirv::Op::TypeVoid, {});
  const spirv::Id bool_type = rewriter.type(spirv::Op::TypeBool, {});
  const spirv::Id word_type = rewriter.type(spirv::Op::TypeInt, {32, 0});
  const spirv::Id float_type = rewriter.type(spirv::Op::TypeFloat, {32});
  SourceLines lines{index};

 private:
  [[nodiscard]] std::optional<spirv::EntryPoint> entry_point() const;

  const Reflection& entry_;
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
