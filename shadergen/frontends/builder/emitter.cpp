// An Emitter's life: its errors, and the way from its tables to a finished module.
#include <utility>

#include "shadergen/base/try.hpp"
#include "shadergen/frontends/builder/codegen.hpp"
#include "shadergen/passes/finish.hpp"

namespace kiln::emit {
namespace {

Result<spirv::Module> take_module(Codegen& codegen) {
  codegen.run([](Codegen& c) {
    if (c.open.record != 0)
      refuse(codes::builder_control_flow, "'{}' has not ended", c.functions[c.open.record].name);
    c.declare_blocks();
    c.declare_entry_points();
    check_limit(c.module.bound, spirv::max_id_bound - 1024, "results in a module");
  });
  codegen.error_awaits_line = false;
  if (codegen.error) return tl::unexpected(Diagnostics{*codegen.error});
  codegen.finished = true;
  return std::move(codegen.module);
}

}  // namespace

Emitter::Emitter(const Target& target, Options options)
    : codegen_(std::make_unique<Codegen>(this, target, options)) {}

Emitter::~Emitter() = default;

Type Emitter::type_of(Operand operand) const {
  return codegen_->run([&](Codegen& c) { return c.peek_type(operand); });
}

std::string Emitter::name_of(Type type) const { return codegen_->name(type); }

void Emitter::set_name(Value value, std::string_view name) {
  codegen_->run([&](Codegen& c) {
    check_name(name);
    // Equal constants are one, so a name would fall on all of them.
    if (const Computed named = c.resolve(value); named.constancy == Constancy::varying)
      c.declare.name(named.id, name);
  });
}

void Emitter::fail(std::string code, std::string message) {
  if (!codegen_->error) codegen_->keep_error({.code = std::move(code), .message = std::move(message)});
}

const Diagnostic* Emitter::error() const { return codegen_->error ? &*codegen_->error : nullptr; }

Result<Shader> Emitter::finish() {
  KILN_TRY(spirv::Module module, take_module(*codegen_));
  return kiln::finish(std::move(module), codegen_->target, {.provenance = Provenance::built});
}

Result<std::vector<std::uint32_t>> Emitter::finish_words() {
  KILN_TRY(spirv::Module module, take_module(*codegen_));
  KILN_TRY(Shader finished,
           kiln::finish(std::move(module), codegen_->target,
                        {.provenance = Provenance::built, .validate = false, .reflect = false}));
  return std::move(finished.words);
}

}  // namespace kiln::emit
