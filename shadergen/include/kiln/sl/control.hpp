// Functions, and the cases of a switch.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include <kiln/sl/values.hpp>

namespace kiln::sl {
namespace detail {

template <class Parameter>
struct Passing {
  using Argument = Arg<TypeOf<Parameter>>;
  static constexpr bool inout = false;
  static Operand operand(const Argument& argument) { return argument.operand; }
  static Parameter receive(emit::Emitter& emitter, uint index) {
    return Made<emit::Value>{emitter.parameter(index)};
  }
};
template <class T>
struct Passing<Ref<T>> {
  using Argument = Ref<T>;
  static constexpr bool inout = true;
  static Operand operand(const Argument& argument) { return argument; }
  static Ref<T> receive(emit::Emitter& emitter, uint index) {
    return Made<emit::Place>{emitter.inout_parameter(index)};
  }
};

}  // namespace detail

template <class Signature>
class Function;

/// A function of the shader, from Builder::function. `Result` is void or a Value.
template <class Result, class... Parameters>
class Function<Result(Parameters...)> {
 public:
  Function(emit::Emitter& emitter, std::string_view name, const auto& body) {
    emit::Type result;
    if constexpr (!std::is_void_v<Result>) result = detail::type_in<detail::TypeOf<Result>>(emitter);
    function_ = emitter.begin_function(
        name, result,
        std::initializer_list<emit::Parameter>{
            {detail::type_in<detail::TypeOf<Parameters>>(emitter), detail::Passing<Parameters>::inout}...});
    define(emitter, body, std::make_integer_sequence<uint, sizeof...(Parameters)>());
    emitter.end();
  }

  Result operator()(const typename detail::Passing<Parameters>::Argument&... arguments) const {
    [[maybe_unused]] const emit::Value result = function_.owner->call(
        function_, std::initializer_list<emit::Operand>{detail::Passing<Parameters>::operand(arguments)...});
    if constexpr (!std::is_void_v<Result>) return detail::Made<emit::Value>{result};
  }

 private:
  template <uint... Index>
  static void define(emit::Emitter& emitter, const auto& body,
                     std::integer_sequence<uint, Index...> /*indices*/) {
    if constexpr (std::is_void_v<Result>) {
      body(detail::Passing<Parameters>::receive(emitter, Index)...);
    } else {
      // The lambda must return something even if every path has returned early.
      const emit::Operand result = body(detail::Passing<Parameters>::receive(emitter, Index)...);
      if (emitter.reachable()) emitter.return_from_function(result);
    }
  }

  emit::Function function_;
};

namespace detail {

/// Declared only to read a lambda's signature. A Ref that it returns is loaded.
template <class Lambda, class Result, class... Parameters>
  requires(std::is_void_v<Result> || Expression<Result>) &&
          (Expression<std::remove_cvref_t<Parameters>> && ...)
auto function_for(Result (Lambda::*)(Parameters...) const)
    -> Function<std::conditional_t<std::is_void_v<Result>, void, Value<TypeOf<Result>>>(
        std::remove_cvref_t<Parameters>...)>;

template <class Body>
struct Case {
  emit::List<Operand> values;
  const Body& body;
};

}  // namespace detail

/// These two are written in the call to Builder::switch_on that takes them.
template <class Body>
detail::Case<Body> on(emit::List<emit::Operand> values, const Body& body) {
  return {values, body};
}
template <class Body>
detail::Case<Body> otherwise(const Body& body) {
  return {{}, body};
}

}  // namespace kiln::sl
