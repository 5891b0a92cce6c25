#include "shadergen/frontends/builder/codegen.hpp"

#include "shadergen/passes/legalize/legalize.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln::emit {

void check_name(std::string_view name) {
  check_limit(name.size(), max_name_bytes, "bytes in a name");
  if (name.find('\0') != std::string_view::npos)
    refuse(codes::builder_declaration, "a name cannot hold a null byte");
}

void check_limit(std::size_t count, std::size_t limit, const char* what) {
  if (count > limit) refuse(codes::builder_limit, "more than {} {}", limit, what);
}

Codegen::Codegen(Emitter* emitter, const Target& for_target, Options with_options)
    : owner(emitter),
      target(for_target),
      options(with_options),
      types(emitter),
      declare(module, layouts, options.names) {
  module.version = generated_version(target);
  // Enough for a small shader, whose time would otherwise go on growing these.
  module[Section::globals].reserve(256);
  module[Section::names].reserve(64);
  module[Section::annotations].reserve(64);
  values.reserve(64);
  places.reserve(16);
  roots.reserve(8);
  scratch.reserve(16);
  scope_owners.reserve(16);
  scope_owners.push_back(0);
}

void Codegen::keep_error(Diagnostic diagnostic) {
  error = std::move(diagnostic);
  error_awaits_line = open.record != 0;
}

void Codegen::refuse_handle(const Emitter* other) const {
  refuse(codes::builder_foreign, "{}",
         other != nullptr && other != owner ? "something from another module is used in this one"
                                            : "something is used that this module never made");
}

void Codegen::refuse_code() const {
  if (open.record == 0) refuse(codes::builder_control_flow, "code must be inside a function");
  if (open.constructs.back().part == Construct::Part::before_cases) {
    refuse(codes::builder_control_flow, "code in a switch must be inside a case");
  }
  refuse(codes::builder_unreachable, "code in '{}' can never run: every path has left before it",
         functions[open.record].name);
}

PlaceRecord Codegen::place(Place handle) {
  const PlaceRecord& record = look_up(places, handle);
  if (!in_scope(record.scope)) {
    refuse(codes::builder_scope, "'{}', or an index into it, is used outside the scope that made it",
           roots[record.root].name);
  }
  return record;
}

std::uint32_t Codegen::add_root(Root root) {
  check_name(root.name);
  return roots.add(std::move(root));
}

std::uint32_t Codegen::add_global(Root root, Id pointee, Id initializer) {
  check_limit(++global_count, max_variables, "global variables");
  const Id pointer = declare.pointer(root.storage, pointee);
  root.id = module.new_id();
  module[Section::globals].emit(Spv::Variable, pointer, root.id, root.storage,
                                spirv::Words(&initializer, initializer != 0 ? 1 : 0));
  const std::uint32_t index = add_root(std::move(root));
  declare.name(roots[index].id, roots[index].name);
  return index;
}

Computed Codegen::resolve(const Operand& operand, Scalar scalar) {
  const auto index = static_cast<std::uint32_t>(operand.bits);
  if (operand.kind == Operand::Kind::value) [[likely]] {
    const Computed& value = look_up(values, Value{operand.owner, index});
    if (!in_scope(value.scope)) {
      refuse(codes::builder_scope,
             "a {} value is used outside the branch, loop or function that made it; pass it on in a variable",
             name(value.type));
    }
    return value;
  }
  if (operand.kind == Operand::Kind::place) return load(place({operand.owner, index}));
  if (!operand) refuse(codes::builder_type, "an operand is missing");
  return literal(operand, scalar);
}

Computed Codegen::resolve_as(const Operand& operand, Type type, std::string_view what) {
  if (!operand) refuse(codes::builder_type, "{} is missing", what);
  const Computed value = resolve(operand, is_scalar_or_vector(type) ? type.scalar : Scalar::none);
  if (value.type == type) return value;
  if (is_literal(operand) && is_vector(type)) return splat(value, type.rows);
  refuse(codes::builder_type, "{} must be {}, not {}", what, name(type), name(value.type));
}

Computed Codegen::resolve_integer(const Operand& operand, std::uint8_t rows, std::string_view what) {
  return resolve_as(operand, {peek_type(operand).scalar == Scalar::u32 ? Scalar::u32 : Scalar::i32, rows},
                    what);
}

Type Codegen::peek_type(const Operand& operand) {
  const auto index = static_cast<std::uint32_t>(operand.bits);
  if (operand.kind == Operand::Kind::value) return look_up(values, Value{operand.owner, index}).type;
  if (operand.kind == Operand::Kind::place) return look_up(places, Place{operand.owner, index}).type;
  return {};
}

void Codegen::check_known(Type type) const {
  if (types.knows(type)) return;
  if (type.owner != nullptr && type.owner != owner) refuse_handle(type.owner);
  refuse(codes::builder_type, "nothing can be of this type: it is {}", type == Type{} ? "void" : "malformed");
}

void Codegen::check_sized(Type type) const {
  check_known(type);
  if (type.composite != 0 && types[type].unsized) {
    refuse(codes::builder_type,
           "{} has no fixed size, so it can only end a storage block or lie behind an address", name(type));
  }
}

Id Codegen::glsl_set() {
  if (glsl_import == 0) {
    glsl_import = module.new_id();
    module[Section::imports].emit(Spv::ExtInstImport, glsl_import, std::string_view("GLSL.std.450"));
  }
  return glsl_import;
}

ScopeId Codegen::open_scope() {
  scope_owners.push_back(open.record);
  return open.scope = static_cast<ScopeId>(scope_owners.size() - 1);
}

void Codegen::require_stage(Stages allowed, const char* what) {
  Demands more;
  for (std::size_t i = 0; i < more.forbidden_by.size(); ++i) {
    if ((allowed >> i & 1) == 0) more.forbidden_by[i] = what;
  }
  demand(more);
}

void Codegen::demand(const Demands& more) {
  if (open.record == 0) refuse_code();
  FunctionRecord& function = functions[open.record];
  Demands& all = function.demands;
  const auto agree = [](std::uint32_t& known, std::uint32_t added) {
    if (known == 0) known = added;
    return added == 0 || added == known;
  };
  if (!agree(all.entry, more.entry)) {
    refuse(codes::builder_stage, "'{}' reaches the inputs or outputs of another entry point", function.name);
  }
  if (!agree(all.push_block, more.push_block)) {
    refuse(codes::builder_binding_clash, "'{}' reaches two blocks of push constants, '{}' and '{}'",
           function.name, roots[blocks[all.push_block].root].name, roots[blocks[more.push_block].root].name);
  }
  for (std::size_t i = 0; i < all.forbidden_by.size(); ++i) {
    if (all.forbidden_by[i] == nullptr) all.forbidden_by[i] = more.forbidden_by[i];
  }
  if (all.entry == 0) return;

  const Stage stage = entries[all.entry].stage;
  if (const char* what = all.forbidden_by[stage_slot(stage)]) {
    refuse(codes::builder_stage, "'{}' reaches {}, which a {} shader cannot use", function.name, what,
           to_string(stage));
  }
}

void Codegen::require_feature(std::string_view feature, std::string_view what) const {
  if (target.device && !device_has(target, feature)) {
    refuse(codes::builder_feature, "{} needs {}, which the device lacks", what, feature);
  }
}

}  // namespace kiln::emit
