// What the builders of all stages share: resources, values, functions and control flow.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <source_location>
#include <string_view>
#include <type_traits>
#include <vector>

#include <kiln/emitter.hpp>
#include <kiln/sl/control.hpp>
#include <kiln/sl/operators.hpp>
#include <kiln/sl/resources.hpp>

namespace kiln::sl {

/// What every stage can do. It stands for one entry point of a module, as do its copies.
class Builder {
 public:
  using Here = std::source_location;

  Builder(const Builder&) = default;
  Builder& operator=(const Builder&) = default;

  // Resources belong to the module, so all its entry points can use them.

  Block uniform_buffer(std::string_view name, Slot slot, Layout layout = Layout::standard) const {
    return Block(emitter_->uniform_block(name, slot, layout));
  }
  Block storage_buffer(std::string_view name, Slot slot, Layout layout = Layout::standard) const {
    return Block(emitter_->storage_block(name, slot, layout));
  }
  /// The same name gives the same block.
  Block push_constants(std::string_view name, Layout layout = Layout::standard) const {
    return Block(emitter_->push_constants(name, layout));
  }
  /// A Texture, SampledImage, Sampler or StorageImage. The last takes a format as GLSL spells it: "rgba16f".
  template <class Item>
  Item bind(std::string_view name, Slot slot, std::string_view format = {}) const {
    return descriptor<Item>(name, slot, format, {});
  }

  /// Arrays of descriptors. A `count` of 0 leaves it to the host.
  Blocks uniform_buffers(std::string_view name, Slot slot, uint count,
                         Layout layout = Layout::standard) const {
    return Blocks(emitter_->uniform_block(name, slot, layout, {true, count}));
  }
  Blocks storage_buffers(std::string_view name, Slot slot, uint count,
                         Layout layout = Layout::standard) const {
    return Blocks(emitter_->storage_block(name, slot, layout, {true, count}));
  }
  template <class Item>
  Descriptors<Item> bind_array(std::string_view name, Slot slot, uint count,
                               std::string_view format = {}) const {
    return descriptor<Item>(name, slot, format, {true, count});
  }

  /// Outside functions, + - * and / on those of int or uint give further specialization constants.
  template <class T>
  Value<T> spec_constant(std::string_view name, uint id, detail::LiteralFor<T> auto initial) const {
    return MadeValue{emitter_->spec_constant(name, detail::scalar_of<T>(), id, initial)};
  }

  // Values and variables.

  /// As GLSL's constructors, but parts are not converted: use to<>() for that. No parts make a zero.
  template <class T, class... Parts>
    requires((detail::Expression<Parts> || std::is_arithmetic_v<Parts>) && ...)
  Value<T> make(const Parts&... parts) const {
    if constexpr (sizeof...(Parts) == 0) {
      return MadeValue{emitter_->zero(type<T>())};
    } else {
      return MadeValue{emitter_->construct(type<T>(), std::initializer_list<emit::Operand>{parts...})};
    }
  }
  /// In a function it is a local, and outside one it is private to each invocation.
  template <class T>
  Ref<T> var(std::string_view name, Arg<T> initial) const {
    const emit::Place place = emitter_->variable(name, type<T>(), initial.operand);
    initial.mark(*emitter_);
    return MadePlace{place};
  }
  /// Starts at zero.
  template <class T>
  Ref<T> var(std::string_view name) const {
    return MadePlace{emitter_->variable(name, type<T>())};
  }
  /// Gives a value a name for debuggers.
  template <class T>
  Value<T> named(std::string_view name, Value<T> value) const {
    emitter_->set_name(value.handle(), name);
    return value;
  }

  // Functions.

  void main(const std::invocable auto& body, Here here = Here::current()) const {
    entry_point("main", body, here);
  }
  void entry_point(std::string_view name, const std::invocable auto& body,
                   Here here = Here::current()) const {
    emitter_->begin_entry_point(entry_, name);
    body();
    end(here);
  }
  /// The lambda takes a Value for each parameter, or a Ref for one that is inout, and returns a Value or
  /// nothing.
  template <class Body>
  auto function(std::string_view name, const Body& body, Here here = Here::current()) const {
    decltype(detail::function_for(&Body::operator())) made(*emitter_, name, body);
    mark(here);
    return made;
  }
  /// Leaves the function from within a branch or a loop.
  void return_early(emit::Operand value = {}, Here here = Here::current()) const {
    emitter_->return_from_function(value);
    mark(here);
  }

  // Control flow.

  void when(Arg<bool> condition, const std::invocable auto& then) const {
    emitter_->begin_if(condition.operand);
    condition.mark(*emitter_);
    then();
    end(condition.where);
  }
  void when(Arg<bool> condition, const std::invocable auto& then,
            const std::invocable auto& else_body) const {
    when(condition, [&] {
      then();
      emitter_->begin_else();
      else_body();
    });
  }
  /// `m.switch_on(kind, on({1, 2}, [&] { ... }), otherwise([&] { ... }))`. Cases do not fall through.
  template <class... Bodies>
  void switch_on(const detail::Index auto& selector, const detail::Case<Bodies>&... cases) const {
    emitter_->begin_switch(selector);
    ((emitter_->begin_case(cases.values), cases.body()), ...);
    emitter_->end();
  }
  /// Repeats until it is left.
  void loop(const std::invocable auto& body, Here here = Here::current()) const {
    emitter_->begin_loop();
    body();
    end(here);
  }
  /// The first lambda returns the condition.
  void loop_while(const std::invocable auto& condition, const std::invocable auto& body,
                  Here here = Here::current()) const {
    loop(
        [&] {
          emitter_->break_unless(condition());
          mark(here);
          body();
        },
        here);
  }
  /// As `for (; condition; step) body`, so continue_loop() goes on to the step.
  void loop_for(const std::invocable auto& condition, const std::invocable auto& step,
                const std::invocable auto& body, Here here = Here::current()) const {
    loop_while(
        condition,
        [&] {
          body();
          emitter_->begin_step();
          step();
        },
        here);
  }
  /// Counts from `first` up to but not including `last`, which is read once. The body takes the count, whose
  /// type is that of the bounds.
  template <class First, class Last, class Body>
  void for_range(const First& first, const Last& last, const Body& body, Here here = Here::current()) const {
    using T = std::conditional_t<detail::Alike<First, Last>, detail::Common<First, Last>, Last>;
    static_assert(detail::Integer<T> && detail::Gives<First, T>, "the bounds must be integers of one type");
    const Value<T> limit = make<T>(last);
    const Ref<T> counter = var<T>({}, {first, here});
    loop(
        [&] {
          const Value<T> count = counter;
          emitter_->break_unless(count < limit);
          mark(here);
          body(count);
          emitter_->begin_step();
          counter += {1, here};
        },
        here);
  }
  /// These two act on the innermost loop, even from within a switch.
  void break_loop(Here here = Here::current()) const {
    emitter_->break_loop();
    mark(here);
  }
  void continue_loop(Here here = Here::current()) const {
    emitter_->continue_loop();
    mark(here);
  }

  // Other invocations.

  /// Orders this invocation's accesses, and waits for nobody.
  void memory_barrier(Memory memory) const { emitter_->barrier(emit::Barrier::memory, memory); }
  void subgroup_barrier(Memory memory = Memory::all) const {
    emitter_->barrier(emit::Barrier::subgroup, memory);
  }
  [[nodiscard]] Value<bool> subgroup_elect() const {
    return MadeValue{emitter_->apply(emit::Op::subgroup_elect, {})};
  }
  [[nodiscard]] Ref<uint> subgroup_size() const { return built_in(BuiltIn::subgroup_size); }
  [[nodiscard]] Ref<uint> subgroup_invocation_id() const { return built_in(BuiltIn::subgroup_invocation_id); }
  [[nodiscard]] Ref<uvec4> subgroup_eq_mask() const { return built_in(BuiltIn::subgroup_eq_mask); }
  [[nodiscard]] Ref<uvec4> subgroup_ge_mask() const { return built_in(BuiltIn::subgroup_ge_mask); }
  [[nodiscard]] Ref<uvec4> subgroup_gt_mask() const { return built_in(BuiltIn::subgroup_gt_mask); }
  [[nodiscard]] Ref<uvec4> subgroup_le_mask() const { return built_in(BuiltIn::subgroup_le_mask); }
  [[nodiscard]] Ref<uvec4> subgroup_lt_mask() const { return built_in(BuiltIn::subgroup_lt_mask); }

  // The run-time-typed core, which may be mixed freely with all this.

  [[nodiscard]] emit::Emitter& emitter() const { return *emitter_; }
  [[nodiscard]] emit::EntryPoint entry() const { return entry_; }
  template <class T>
  [[nodiscard]] emit::Type type() const {
    return detail::type_in<T>(*emitter_);
  }
  /// It is an error if the operand is of another type.
  template <class T>
  Value<T> typed(emit::Operand operand) const {
    return MadeValue{emitter_->load(operand, type<T>())};
  }

  // Results. Either call ends the work on the whole module.

  /// The legal module, validated and with its first entry point reflected.
  [[nodiscard]] Result<Shader> finish() const { return emitter_->finish(); }
  /// The same words, without the time that validation and reflection take.
  [[nodiscard]] Result<std::vector<std::uint32_t>> finish_words() const { return emitter_->finish_words(); }

 protected:
  using BuiltIn = emit::BuiltIn;
  using MadeValue = detail::Made<emit::Value>;
  using MadePlace = detail::Made<emit::Place>;

  Builder(Stage stage, const Target& target, emit::Options options)
      : emitter_(std::make_shared<emit::Emitter>(target, options)), entry_(emitter_->entry_point(stage)) {}
  Builder(Stage stage, const Builder& sibling)
      : emitter_(sibling.emitter_), entry_(emitter_->entry_point(stage)) {}

  [[nodiscard]] MadePlace built_in(BuiltIn which, uint length = 1) const {
    return {emitter_->built_in(entry_, which, length)};
  }
  void mark(Here here) const { emitter_->mark_line(here.file_name(), here.line()); }

 private:
  void end(Here here) const {
    emitter_->end();
    mark(here);
  }

  template <class Item>
  [[nodiscard]] MadePlace descriptor(std::string_view name, Slot slot, std::string_view format,
                                     emit::Count count) const {
    ImageType image = Item::type();
    image.format = format;
    return {emitter_->descriptor(name, Item::descriptor_type, image, slot, count)};
  }

  std::shared_ptr<emit::Emitter> emitter_;
  emit::EntryPoint entry_;
};

}  // namespace kiln::sl
