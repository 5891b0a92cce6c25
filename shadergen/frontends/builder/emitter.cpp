// An Emitter's life: its errors, and the way from its tables to a finished module.
#include <utility>

#include "shadergen/base/error.hpp"
#include "shadergen/frontends/builder/context.hpp"
#include "shadergen/passes/finish.hpp"

namespace kiln::emit {
namespace {

Result<spirv::Module> take_module(Context& context) {
  context.run([](Context& c) {
    if (c.open.record != 0)
      refuse("builder-control-flow", "'{}' has not ended", c.functions[c.open.record].name);
    c.declare_blocks();
    c.declare_entry_points();
    check_limit(c.module.bound, spirv::max_id_bound - 1024, "results in a module");
  });
  context.error_awaits_line = false;
  if (context.error) return tl::unexpected(Diagnostics{*context.error});
  context.finished = true;
  return std::move(context.module);
}

}  // namespace

Emitter::Emitter(const Target& target, Options options)
    : context_(std::make_unique<Context>(this, target, options)) {}

Emitter::~Emitter() = default;

Type Emitter::type_of(Operand operand) const {
  return context_->run([&](Context& c) { return c.peek_type(operand); });
}

std::string Emitter::name_of(Type type) const { return context_->name(type); }

void Emitter::set_name(Value value, std::string_view name) {
  context_->run([&](Context& c) {
    check_name(name);
    // Equal constants are one, so a name would fall on all of them.
    if (const Computed named = c.resolve(value); named.constancy == Constancy::varying)
      c.declare.name(named.id, name);
  });
}

void Emitter::fail(std::string code, std::string message) {
  if (!context_->error) context_->stick({.code = std::move(code), .message = std::move(message)});
}

const Diagnostic* Emitter::error() const { return context_->error ? &*context_->error : nullptr; }

Result<Shader> Emitter::finish() {
  Result<spirv::Module> module = take_module(*context_);
  if (!module) return errors_of(module);
  return kiln::finish(std::move(*module), context_->target, {.provenance = Provenance::built});
}

Result<std::vector<std::uint32_t>> Emitter::finish_words() {
  Result<spirv::Module> module = take_module(*context_);
  if (!module) return errors_of(module);
  Result<Shader> finished =
      kiln::finish(std::move(*module), context_->target,
                   {.provenance = Provenance::built, .validate = false, .reflect = false});
  if (!finished) return errors_of(finished);
  return std::move(finished->words);
}

}  // namespace kiln::emit
