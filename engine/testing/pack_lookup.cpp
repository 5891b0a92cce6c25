#include "engine/testing/pack_lookup.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/try.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::test_suite {
namespace {

namespace fs = std::filesystem;

fs::path full_folder(const fs::path& folder) {
  return utf8_path(project::absolute_name(folder / ".")).parent_path();
}

/// The folder, then those above it.
void add_ancestors(fs::path folder, std::vector<fs::path>& folders) {
  for (; std::ranges::count(folders, folder) == 0; folder = folder.parent_path()) folders.push_back(folder);
}

std::string name_from(const fs::path& root, const std::string& path) {
  const fs::path name = platform::relative_path(utf8_path(path), root);
  return name.empty() ? path : to_utf8(name);
}

}  // namespace

std::optional<PackedShader> PackLookup::record_of(const TestSubject& subject, const StageUnderTest& stage,
                                                  const fs::path& root) const {
  const std::string name = name_from(root, stage.source.record.name);
  const std::string file = name_from(root, stage.source.record.file);
  std::vector<PackedShader> records = options_.pack->shaders(name).value_or(std::vector<PackedShader>());
  // A file that the test names may be baked under the name that another manifest gives it.
  std::erase_if(records, [&](const PackedShader& record) {
    return record.file != file || (record.name != name && !subject.description.lone);
  });
  if (records.empty()) return std::nullopt;
  return std::ranges::min(records, {}, [&](const PackedShader& record) {
    return std::pair(record.name != name, record.defines.size());
  });
}

/// The root is where most of the pack's sources lie. Where there are none, it is the highest folder from
/// which the pack has the test's shaders. Of equals it is the first: the searched folder, or the nearest
/// above it.
fs::path PackLookup::likeliest_root(const FoundTest& test, const TestSubject& subject,
                                    std::span<const PackedShader> records) {
  std::vector<fs::path> folders;
  add_ancestors(full_folder(test.searched_folder), folders);
  add_ancestors(utf8_path(subject.stages[0].source.record.name).parent_path(), folders);
  add_ancestors(utf8_path(subject.stages[0].source.record.file).parent_path(), folders);
  const auto merit = [&](const fs::path& folder) {
    const auto [found, is_new] = files_found_.try_emplace(folder);
    if (is_new) {
      found->second = std::ranges::count_if(records, [&](const PackedShader& record) {
        return platform::is_present(folder / utf8_path(record.file));
      });
    }
    const bool goes_by_name = found->second == 0 && record_of(subject, subject.stages[0], folder);
    return std::tuple(found->second, goes_by_name, goes_by_name ? -std::ssize(to_utf8(folder)) : 0);
  };
  return *std::ranges::max_element(folders, {}, merit);
}

Result<void> PackLookup::locate(const FoundTest& test, TestSubject& subject) {
  // A scene may have only built-in shaders.
  if (subject.stages.empty()) return {};
  if (!records_) {
    KILN_TRY(records_, options_.pack->shaders());
  }
  const fs::path root =
      options_.pack_root.empty() ? likeliest_root(test, subject, *records_) : full_folder(options_.pack_root);
  subject.settings.target = options_.pack->target();
  for (StageUnderTest& stage : subject.stages) {
    stage.packed = record_of(subject, stage, root);
    if (!stage.packed) {
      return test.fail(
          codes::pack_no_shader,
          fmt::format("the pack has no shader \"{}\" made from \"{}\", where names start at '{}'",
                      name_from(root, stage.source.record.name), name_from(root, stage.source.record.file),
                      to_utf8(root)));
    }
    std::vector<VariantAxis>& axes = stage.source.record.axes;
    for (const VariantAxis& axis : stage.packed->axes) {
      if (!project::has_named(axes, axis.name) && !project::has_named(stage.defines, axis.name))
        axes.push_back(axis);
    }
  }
  return {};
}

Result<PackedShader> PackLookup::pass_of(const FoundTest& test, const PackedShader& shader,
                                         std::string_view pass) const {
  const std::string name = fmt::format("{}@{}", shader.name, pass);
  std::vector<PackedShader> records = options_.pack->shaders(name).value_or(std::vector<PackedShader>());
  if (records.empty()) {
    return test.fail(
        codes::pack_no_shader,
        fmt::format("the pack has no shader \"{}\", though the source asks for that pass", name));
  }
  return std::move(records.front());
}

}  // namespace kiln::test_suite
