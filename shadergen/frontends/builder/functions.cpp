// Defining and calling functions, and marking their source lines.
#include <algorithm>

#include "shadergen/frontends/builder/codegen.hpp"

namespace kiln::emit {
namespace {

Id parameter_type(Codegen& c, Type type, bool inout) {
  const Id id = c.declare.type(type);
  return inout ? c.declare.pointer(StorageClass::Function, id) : id;
}

ParameterRecord add_parameter(Codegen& c, const Parameter& parameter) {
  const Id id = c.module.new_id();
  c.open.head.emit(Spv::FunctionParameter, parameter_type(c, parameter.type, parameter.inout), id);
  c.declare.name(id, parameter.name);
  if (!parameter.inout) return {parameter.type, false, c.values.add({id, c.open.scope, parameter.type})};
  const std::uint32_t root = c.add_root({.id = id, .name = std::string(parameter.name)});
  return {parameter.type, true, c.places.add({.type = parameter.type, .root = root, .scope = c.open.scope})};
}

std::uint32_t open_function(Codegen& c, std::string_view name, Type result,
                            std::span<const Parameter> parameters) {
  check_name(name);
  check_limit(parameters.size(), max_parameters, "parameters");
  if (result != Type{}) c.check_sized(result);
  const Id result_id = c.declare.type(result);
  c.scratch.assign({result_id});
  for (const Parameter& parameter : parameters) {
    check_name(parameter.name);
    c.check_sized(parameter.type);
    c.scratch.push_back(parameter_type(c, parameter.type, parameter.inout));
  }
  const Id signature = c.declare.intern(Spv::TypeFunction, 0, c.scratch);

  if (c.open.record != 0) c.suspended.push_back(std::exchange(c.open, std::exchange(c.spare, {})));
  const Id id = c.module.new_id();
  c.declare.name(id, name);
  OpenFunction& open = c.open;
  open.record = c.functions.add({.id = id, .name = std::string(name), .result = result});
  open.head.reserve(64);
  open.body.reserve(512);
  open.constructs.reserve(4);
  open.constructs.push_back({.scope = c.open_scope()});
  open.head.emit(Spv::Function, result_id, id, spirv::FunctionControl::None, signature);
  c.functions[open.record].parameters.reserve(parameters.size());
  for (const Parameter& parameter : parameters)
    c.functions[open.record].parameters.push_back(add_parameter(c, parameter));
  open.head.emit(Spv::Label, c.module.new_id());
  open.reachable = true;
  if (c.options.lines) open.unmarked.push_back(0);
  return open.record;
}

std::uint32_t parameter_handle(Codegen& c, std::uint32_t index, bool inout) {
  if (c.open.record == 0) c.refuse_code();
  const FunctionRecord& function = c.functions[c.open.record];
  if (index >= function.parameters.size() || function.parameters[index].inout != inout) {
    refuse(codes::builder_range, "'{}' has no {} parameter {}", function.name, inout ? "inout" : "value",
           index);
  }
  return function.parameters[index].handle;
}

}  // namespace

void Codegen::end_function() {
  FunctionRecord& function = functions[open.record];
  if (open.reachable) {
    if (function.result != Type{}) {
      refuse(codes::builder_missing_return, "'{}' can end without returning its {}", function.name,
             name(function.result));
    }
    open.body.emit(Spv::Return);
  }
  open.body.emit(Spv::FunctionEnd);

  spirv::Code& out = module[Section::functions];
  out.append(open.head.words());
  std::ranges::stable_sort(open.splices, {}, &Splice::body_at);
  std::size_t copied = 0;
  for (const Splice& splice : open.splices) {
    out.append(open.body.words().subspan(copied, splice.body_at - copied));
    out.append(open.spliced.at(splice.spliced_at).words());
    copied = splice.body_at;
  }
  out.append(open.body.words().subspan(copied));

  function.ended = true;
  scope_owners[open.scope] = closed;
  open.clear();
  if (suspended.empty()) return;
  spare = std::exchange(open, std::move(suspended.back()));
  suspended.pop_back();
}

Function Emitter::begin_function(std::string_view name, Type result, List<Parameter> parameters) {
  return codegen_->run(
      [&](Codegen& c) { return Function{this, open_function(c, name, result, parameters)}; });
}

void Emitter::begin_entry_point(EntryPoint entry, std::string_view name) {
  codegen_->run([&](Codegen& c) {
    EntryRecord& record = c.look_up(c.entries, entry);
    if (record.function != 0)
      refuse(codes::builder_declaration, "entry point '{}' has a body already", record.name);
    if (name.empty()) refuse(codes::builder_declaration, "an entry point needs a name");
    for (const EntryRecord& other : c.entries) {
      if (other.stage == record.stage && other.name == name) {
        refuse(codes::builder_declaration, "two {} entry points are named '{}'", to_string(record.stage),
               name);
      }
    }
    FunctionRecord& function = c.functions[open_function(c, name, {}, {})];
    function.demands.entry = entry.index;
    record.function = function.id;
    record.name = name;
  });
}

Value Emitter::parameter(std::uint32_t index) {
  return codegen_->run([&](Codegen& c) { return Value{this, parameter_handle(c, index, false)}; });
}

Place Emitter::inout_parameter(std::uint32_t index) {
  return codegen_->run([&](Codegen& c) { return Place{this, parameter_handle(c, index, true)}; });
}

Value Emitter::call(Function function, List<Operand> arguments) {
  return codegen_->run([&](Codegen& c) {
    const FunctionRecord& callee = c.look_up(c.functions, function);
    if (!callee.ended)
      refuse(codes::builder_recursion, "'{}' is called before it has ended, and shaders cannot recurse",
             callee.name);
    if (arguments.size() != callee.parameters.size()) {
      refuse(codes::builder_type, "'{}' takes {} arguments, not {}", callee.name, callee.parameters.size(),
             arguments.size());
    }
    c.demand(callee.demands);

    // Only a whole local variable can be passed by pointer, so inout arguments go through copies, as in GLSL.
    std::vector<std::pair<PlaceRecord, PlaceRecord>> copies;
    std::array<Id, max_parameters> ids;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Operand& argument = arguments[i];
      const Computed value = c.resolve_as(argument, callee.parameters[i].type, "an argument");
      ids[i] = value.id;
      if (!callee.parameters[i].inout) continue;
      if (argument.kind != Operand::Kind::place)
        refuse(codes::builder_access, "an inout argument of '{}' must be a place", callee.name);
      const PlaceRecord copy = c.add_local({}, value.type);
      c.store(copy, value);
      copies.emplace_back(c.place(as_place(argument)), copy);
      ids[i] = c.roots[copy.root].id;
    }
    const Computed result =
        c.compute(Spv::FunctionCall, callee.result, callee.id, spirv::Words(ids.data(), arguments.size()));
    for (const auto& [original, copy] : copies) c.store(original, c.load(copy));
    return callee.result == Type{} ? Value{this, 0} : c.publish(result);
  });
}

void Emitter::mark_line(std::string_view file, std::uint32_t line) {
  if (std::exchange(codegen_->error_awaits_line, false)) {
    codegen_->error->file = file;
    codegen_->error->line = line;
  }
  if (!codegen_->options.lines) return;
  codegen_->run([&](Codegen& c) {
    OpenFunction& open = c.open;
    if (open.record == 0) return;
    auto known = c.source_files.find(file);
    if (known == c.source_files.end()) {
      check_name(file);
      known = c.source_files.emplace(file, c.module.new_id()).first;
      c.module[Section::sources].emit(Spv::String, known->second, file);
    }
    for (const std::size_t start : open.unmarked) {
      if (start == open.body.size()) continue;
      open.splices.push_back({start, open.spliced.size()});
      open.spliced.emit(Spv::Line, known->second, line, 0);
    }
    open.unmarked.assign(open.reachable ? 1 : 0, open.body.size());
  });
}

}  // namespace kiln::emit
