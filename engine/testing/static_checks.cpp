// Expectations that need no drawing: reflection, and errors.
#include <algorithm>
#include <map>

#include <fmt/ranges.h>

#include "engine/testing/checks.hpp"
#include "shadergen/base/spelling.hpp"

namespace kiln::test_suite {
namespace {

using Words = std::vector<std::string>;

/// A reflection under the keys of `kiln reflect --json`, with the items of each list under their names.
class FlatReflection {
 public:
  explicit FlatReflection(const Reflection& shader) {
    put("entry_point", shader.entry_point);
    put("stage", to_string(shader.stage));
    put("spirv", to_string(shader.spirv));
    const auto [x, y, z] = shader.workgroup_size;
    values["workgroup_size"] = {std::to_string(x), std::to_string(y), std::to_string(z)};
    values["execution_modes"] = shader.execution_modes;
    values["required_features"] = shader.required_features;
    values["required_extensions"] = shader.required_extensions;
    add_list("inputs", shader.inputs);
    add_list("outputs", shader.outputs);
    add_list("bindings", shader.bindings);
    add_list("spec_constants", shader.spec_constants);
    const PushConstants push = shader.push_constants.value_or(PushConstants{});
    put("push_constants.name", push.name);
    put("push_constants.offset", push.offset);
    put("push_constants.size", push.size);
    add_list("push_constants.members", push.members);
  }

  std::map<std::string, Words> values;

 private:
  template <class T>
  void put(const std::string& path, const T& value) {
    values[path] = {fmt::format("{}", value)};
  }

  template <class Item>
  void add_list(const std::string& path, const std::vector<Item>& items) {
    values[path] = project::names_of(items);
    for (const Item& item : items) add(fmt::format("{}.{}.", path, item.name), item);
  }

  void add(const std::string& prefix, const InterfaceVariable& variable) {
    put(prefix + "type", variable.type.name);
    put(prefix + "component", variable.component);
    put(prefix + "built_in", variable.built_in);
    if (variable.location) put(prefix + "location", *variable.location);
  }

  void add(const std::string& prefix, const Binding& binding) {
    put(prefix + "set", binding.set);
    put(prefix + "binding", binding.binding);
    put(prefix + "type", to_string(binding.type));
    put(prefix + "count", binding.count);
    put(prefix + "size", binding.size);
    put(prefix + "used", binding.used);
    put(prefix + "readable", binding.readable);
    put(prefix + "writable", binding.writable);
    if (binding.image) put(prefix + "image.format", binding.image->format);
    add_list(prefix + "members", binding.members);
  }

  void add(const std::string& prefix, const Member& member) {
    put(prefix + "type", member.type.name);
    put(prefix + "offset", member.offset);
    put(prefix + "size", member.size);
    put(prefix + "matrix_stride", member.matrix_stride);
    put(prefix + "row_major", member.row_major);
    if (!member.array.empty()) put(prefix + "array_stride", member.array[0].stride);
    add_list(prefix + "members", member.members);
  }

  void add(const std::string& prefix, const SpecConstant& constant) {
    put(prefix + "id", constant.id);
    put(prefix + "type", constant.type.name);
  }
};

std::string spelt_words(const Words& words) {
  return words.size() == 1 ? words[0] : fmt::format("[{}]", fmt::join(words, ", "));
}

}  // namespace

Diagnostics check_reflection(const FoundTest& test, const Reflection& reflection) {
  const FlatReflection flat(reflection);
  Words paths;
  for (const auto& [path, value] : flat.values) paths.push_back(path);
  Diagnostics failures;
  for (const project::ReflectionCheck& check : test.reflection) {
    const auto found = flat.values.find(check.path);
    if (found != flat.values.end() && found->second == check.value) continue;
    failures.push_back(
        test.failure(codes::test_reflection,
                     found == flat.values.end()
                         ? fmt::format("the reflection has no '{}'{}", check.path, suggest(check.path, paths))
                         : fmt::format("'{}' is {}, not {}", check.path, spelt_words(found->second),
                                       spelt_words(check.value)),
                     check.line));
  }
  return failures;
}

Diagnostics check_error(const FoundTest& test, const Diagnostics& errors) {
  const project::ErrorCheck& wanted = *test.error;
  const auto matches = [&](const Diagnostic& error) {
    return error.severity == Severity::error && error.message.find(wanted.text) != std::string::npos &&
           (wanted.code.empty() || error.code == wanted.code) &&
           (wanted.line == 0 || error.line == wanted.line) &&
           (wanted.file.empty() || ('/' + error.file).ends_with('/' + wanted.file));
  };
  if (std::ranges::any_of(errors, matches)) return {};
  Diagnostics failures{test.failure(codes::test_error, errors.empty()
                                                           ? "an error was expected, and there was none"
                                                           : "none of these is the error that was expected")};
  failures.insert(failures.end(), errors.begin(), errors.end());
  return failures;
}

}  // namespace kiln::test_suite
