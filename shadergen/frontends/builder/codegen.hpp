// The code generator behind an Emitter: the module so far, the records that handles stand for, and the steps
// that its calls share.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shadergen/base/refusal.hpp"
#include "shadergen/frontends/builder/operation_table.hpp"
#include "shadergen/frontends/builder/records.hpp"

namespace kiln::emit {

/// Each is within SPIR-V's universal limits.
inline constexpr std::size_t max_name_bytes = 1024;
inline constexpr std::size_t max_type_depth = 64;
inline constexpr std::size_t max_nesting = 1000;
inline constexpr std::size_t max_parameters = 255;
/// Members of a struct, cases of a switch, and parts of a value that is built or copied one by one.
inline constexpr std::size_t max_parts = 16383;
inline constexpr std::size_t max_variables = 65535;

/// The entry of a table that an enumerator indexes, refusing a value that was cast from outside the
/// enumeration.
template <class Entry, std::size_t Size>
const Entry& entry_for(const Entry (&table)[Size], spirv::WordLike auto enumerator) {
  if (spirv::word(enumerator) >= Size)
    refuse(codes::builder_range, "{} is no enumerator", spirv::word(enumerator));
  return table[spirv::word(enumerator)];
}

void check_name(std::string_view name);
void check_limit(std::size_t count, std::size_t limit, const char* what);

constexpr bool is_literal(const Operand& operand) { return operand.kind >= Operand::Kind::boolean; }

/// Of an operand whose kind is `place`.
constexpr Place as_place(const Operand& operand) {
  return {operand.owner, static_cast<std::uint32_t>(operand.bits)};
}

/// Records behind one kind of handle. They count from 1, so that index 0 is what a failed call returns.
template <class Record>
struct HandleTable : std::vector<Record> {
  Record& operator[](std::uint32_t index) { return this->data()[index - 1]; }
  const Record& operator[](std::uint32_t index) const { return this->data()[index - 1]; }
  std::uint32_t add(Record record) {
    this->push_back(std::move(record));
    return static_cast<std::uint32_t>(this->size());
  }
};

struct Codegen {
  Codegen(Emitter* emitter, const Target& for_target, Options with_options);

  /// Runs one public call. After the first error, which it keeps, all calls do nothing and return null
  /// handles.
  template <class Call>
  auto run(const Call& call) {
    using Made = decltype(call(*this));
    if (!error) [[likely]] {
      try {
        if (finished) refuse(codes::builder_finished, "the module has been finished");
        return call(*this);
      } catch (Refusal& refusal) {
        keep_error(std::move(refusal.diagnostic));
      }
    }
    if constexpr (requires { Made{owner, 0U}; }) {
      return Made{owner, 0U};
    } else {
      return Made();
    }
  }
  void keep_error(Diagnostic diagnostic);

  // Handles.

  template <class Record, class Tag>
  Record& look_up(HandleTable<Record>& table, Handle<Tag> handle) {
    if (handle.owner != owner || handle.index - 1 >= table.size()) refuse_handle(handle.owner);
    return table[handle.index];
  }
  [[noreturn]] void refuse_handle(const Emitter* other) const;
  Value publish(const Computed& value) { return {owner, values.add(value)}; }
  Place publish(const PlaceRecord& record) { return {owner, places.add(record)}; }
  /// Also checks that it is in scope.
  PlaceRecord place(Place handle);
  std::uint32_t add_root(Root root);
  /// Declares a variable outside functions.
  std::uint32_t add_global(Root root, Id pointee, Id initializer = 0);

  // Operands.

  /// A bare number becomes a `scalar`, or takes its natural type if that is `none`.
  Computed resolve(const Operand& operand, Scalar scalar = Scalar::none);
  /// Refuses any other type, naming `what`.
  Computed resolve_as(const Operand& operand, Type type, std::string_view what);
  /// An integer scalar or vector of either signedness, of 32 bits.
  Computed resolve_integer(const Operand& operand, std::uint8_t rows, std::string_view what);
  /// The type that an operand already has. Void for a bare number.
  Type peek_type(const Operand& operand);
  Computed literal(const Operand& number, Scalar scalar);
  Computed zero(Type type);
  Computed splat(const Computed& scalar, std::uint8_t rows);
  Computed compose(Type type, std::span<const Computed> parts);
  Computed part_of(const Computed& whole, Type part, std::uint32_t index) {
    return compute(Spv::CompositeExtract, part, whole.id, index);
  }

  // Types.

  [[nodiscard]] std::string name(Type type) const { return types.name_of(type); }
  /// Refuses what no value can have as its type: void, a malformed or foreign type, a runtime array.
  void check_sized(Type type) const;
  void check_known(Type type) const;
  /// The type of what an index picks from a composite, matrix or vector, once the index has been checked.
  [[nodiscard]] Type indexed_type(Type whole, const Computed& index) const;

  // Memory.

  Id pointer_to(const PlaceRecord& record);
  Computed load(const PlaceRecord& record);
  void store(const PlaceRecord& record, const Computed& value);
  PlaceRecord add_local(std::string_view variable_name, Type type);
  /// Checks that the place may be read or written here, and notes what that demands of the entry point.
  void touch(const PlaceRecord& record, bool reads, bool writes);

  // Code.

  /// Where the next instruction goes. Refuses outside functions and in unreachable code.
  spirv::Code& code() {
    if (!open.reachable) refuse_code();
    return open.body;
  }
  [[noreturn]] void refuse_code() const;
  Id instruction(Spv op, Id type, const auto&... operands) {
    const Id id = module.new_id();
    code().emit(op, type, id, operands...);
    return id;
  }
  Computed compute(Spv op, Type type, const auto&... operands) {
    return {instruction(op, declare.type(type), operands...), open.scope, type};
  }
  Id glsl_set();
  Computed subgroup_operation(const Operation& operation, std::span<const Operand> operands);
  [[nodiscard]] bool in_scope(ScopeId scope) const {
    return scope == 0 || scope_owners[scope] == open.record;
  }
  ScopeId open_scope();
  void start_block(Id label);
  void end_function();

  // What a function demands of the entry points that reach it.

  void require_stage(Stages allowed, const char* what);
  void demand(const Demands& more);
  /// For the few features that legalizing cannot see. Refuses if the target is a device without the feature.
  void require_feature(std::string_view feature, std::string_view what) const;

  // Finishing.

  void declare_blocks();
  void declare_entry_points();

  Emitter* owner;
  Target target;
  Options options;
  std::optional<Diagnostic> error;
  /// The error came from code that mark_line() has yet to mark.
  bool error_awaits_line = false;
  bool finished = false;

  spirv::Module module;
  TypeTable types;
  LayoutTable layouts{types};
  Declarations declare;
  Id glsl_import = 0;
  std::map<std::string, Id, std::less<>> source_files;
  std::map<std::uint32_t, std::string> spec_constant_names;
  /// The pointer type through which an address reaches each layout.
  std::map<LayoutId, Id> address_pointers;
  std::size_t global_count = 0;

  HandleTable<Computed> values;
  HandleTable<PlaceRecord> places;
  HandleTable<Root> roots;
  HandleTable<BlockRecord> blocks;
  HandleTable<DescriptorRecord> descriptors;
  HandleTable<EntryRecord> entries;
  HandleTable<FunctionRecord> functions;
  std::vector<BindingRecord> bindings;

  /// For each scope, the function that it is open in, or `closed`.
  static constexpr std::uint32_t closed = 0xFFFF'FFFF;
  std::vector<std::uint32_t> scope_owners;
  OpenFunction open;
  /// Functions that were open when another began.
  std::vector<OpenFunction> suspended;
  /// The buffers of the last such function to end, for the next to reuse.
  OpenFunction spare;
  /// Operands of the instruction in hand.
  std::vector<Word> scratch;
};

}  // namespace kiln::emit
