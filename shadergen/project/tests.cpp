#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/project/parse.hpp"

namespace kiln::project {
namespace {

constexpr double max_frames = 1e6;
constexpr double max_timeout = 1e6;
constexpr NumberRange any_number{-1e300, any_float.most};
constexpr NumberRange any_side{1, max_image_side, true};

std::string read_text(Table& table, std::string_view key, std::string otherwise = {}) {
  Mention text{std::move(otherwise)};
  table.read(key, text);
  return text.name;
}

std::vector<double> read_channels(Table& table, std::string_view key) {
  std::vector<double> channels(4, NAN);
  table.read(key, channels, 1, any_number);
  std::erase_if(channels, [](double channel) { return std::isnan(channel); });
  return channels;
}

RegionCheck read_region(Table& table) {
  RegionCheck region{table.line()};
  region.image = read_text(table, "image", region.image);
  if (std::array<double, 2> at{}; table.read("at", at, 2, {0, max_count, true})) region.at = at;
  if (table.read("size", region.size, 2, any_side) && !region.at) region.at.emplace();
  region.value = read_channels(table, "value");
  region.mean = read_channels(table, "mean");
  region.min = read_channels(table, "min");
  region.max = read_channels(table, "max");
  table.read("within", region.within, {0, 1e30});
  if (!table.has("value") && !table.has("mean") && !table.has("min") && !table.has("max"))
    table.fault("each of the 'pixels' needs a 'value', 'mean', 'min' or 'max'");
  return region;
}

void read_reflection_checks(Table& table, const toml::node& node, const std::string& path,
                            std::vector<ReflectionCheck>& checks) {
  if (const toml::table* inner = node.as_table()) {
    for (const auto& [key, entry] : *inner)
      read_reflection_checks(table, entry, fmt::format("{}{}{}", path, path.empty() ? "" : ".", key.str()),
                             checks);
    return;
  }
  ReflectionCheck& check = checks.emplace_back(ReflectionCheck{line_of(node), path});
  for (const toml::node* item : items_of(node)) {
    const toml::value<bool>* truth = item->as_boolean();
    check.value.push_back(truth != nullptr ? fmt::format("{}", truth->get())
                                           : table.define_value(path, *item));
  }
}

/// Whether it is a table with nothing in it, or holds one.
bool has_empty_table(const toml::node& node) {
  const toml::table* table = node.as_table();
  if (table == nullptr) return false;
  bool found = table->empty();
  for (const auto& [key, entry] : *table) found |= has_empty_table(entry);
  return found;
}

/// Such a key would hold whatever the shader does. It fails its own test, and lets the file's others run.
void refuse_empty_keys(Table& table, TestSpec& test) {
  for (const std::string_view key : {"error", "pixels", "buffers", "reflection", "variants", "sweep"}) {
    const toml::node* node = table.find(key);
    if (node == nullptr) continue;
    const toml::node* text = node->is_table() && key == "error" ? node->as_table()->get("text") : node;
    const bool is_blank = text != nullptr && text->is_string() &&
                          text->as_string()->get().find_first_not_of(" \t\r\n") == std::string::npos;
    if (!is_blank && !has_empty_table(*node) && !items_of(*node).empty()) continue;
    test.faults.push_back(test.failure(
        codes::scene_value, fmt::format("'{}' is empty, or a part of it is, and so would check nothing", key),
        line_of(*node)));
  }
}

void read_error(Table& table, TestSpec& test) {
  const toml::node* node = table.find("error");
  if (node == nullptr) return;
  table.forbid({"reference", "pixels", "buffers", "finite", "reflection"},
               "to a test that expects an 'error'");
  ErrorCheck& error = test.error.emplace();
  if (!node->is_table()) {
    error.text = read_text(table, "error");
    return;
  }
  table.enter(*node, "'error'", [&](Table& inner) {
    error = {read_text(inner, "text"), read_text(inner, "code"), read_text(inner, "file")};
    inner.read("line", error.line, 1e9);
  });
}

void read_expectations(Table& table, TestSpec& test) {
  if (Mention reference; table.read_path("reference", reference)) {
    test.reference = platform::joined(test.file.parent_path(), utf8_path(reference.name));
    // Out of a linked folder, ".." does not lead where the path's text says.
    if (reference.name.find("..") == std::string::npos)
      test.reference = platform::normal_path(test.reference);
    if (lower_case_extension(test.reference) != ".png")
      table.fault("reference", "'reference' must be a .png file");
  }
  table.enter("tolerance", "'tolerance'", [&](Table& inner) {
    if (double most = 0; inner.read("pixel", most, {0, 255})) test.pixel_tolerance = most;
    if (double most = 0; inner.read("outliers", most, {0, 1})) test.outlier_tolerance = most;
    if (double most = 0; inner.read("perceptual", most, {0, 2})) test.perceptual_tolerance = most;
    inner.read("buffers", test.buffer_tolerance, {0, 1e30});
  });
  if (const toml::node* pixels = table.find("pixels")) {
    for (const toml::node* item : items_of(*pixels))
      table.enter(*item, "each of the 'pixels'",
                  [&](Table& inner) { test.regions.push_back(read_region(inner)); });
  }
  table.read("buffers", test.buffers);
  table.read("finite", test.finite);
  table.for_each("reflection", [&](const std::string& key, const toml::node& node) {
    read_reflection_checks(table, node, key, test.reflection);
  });
  read_error(table, test);
  if (!table.has("finite") && !test.checks_drawing() && test.reflection.empty() && !test.error)
    test.finite = true;
}

void read_sweep(Table& table, TestSpec& test) {
  table.for_each("variants", [&](const std::string& name, const toml::node& node) {
    TestedMacro& axis = test.variants.emplace_back(TestedMacro{name, line_of(node)});
    for (const toml::node* item : items_of(node)) axis.values.push_back(table.define_value(name, *item));
    if (axis.values.empty()) table.fault(node, fmt::format("the variant '{}' needs a value", name));
  });
  std::vector<Mention> sweeps;
  table.read("sweep", sweeps);
  for (const Mention& sweep : sweeps) {
    test.sweeps_variants |= sweep.name == "variants";
    test.sweeps_spirv |= sweep.name == "spirv";
    if (sweep.name == "variants" || sweep.name == "spirv") continue;
    table.fault("sweep", fmt::format("'sweep' cannot be '{}'{}", sweep.name,
                                     suggest(sweep.name, {"variants", "spirv"})));
  }
}

void read_conditions(Table& table, TestSpec& test) {
  table.read("size", test.size, 2, any_side);
  table.read("time", test.time, any_float);
  table.read("fps", test.frames_per_second, {1e-3, 1e6});
  table.read("frames", test.frames, max_frames);
  if (std::array<double, 2> mouse{}; table.read("mouse", mouse, 2, any_float)) test.mouse = mouse;
  std::vector<double> keys(key_codes, -1);
  table.read("keys", keys, 0, {0, key_codes - 1, true});
  for (const double key : keys) {
    if (key >= 0) test.keys.set(static_cast<std::size_t>(key));
  }
  if (std::array<double, 3> threads{1, 1, 1}; table.read("threads", threads, 1, {1, max_count, true}))
    std::ranges::copy(threads, test.threads.emplace().numbers.begin());
  table.read("parameters", test.parameters);
  table.read("timeout", test.timeout, {0.01, max_timeout});
}

void read_staging(Table& table, TestSpec& test) {
  const std::filesystem::path folder = test.file.parent_path();
  if (Mention mesh; table.read_path("mesh", mesh)) {
    const std::filesystem::path given = utf8_path(mesh.name);
    test.staging.mesh = given.has_extension() ? folder / given : given;
  }
  if (Mention file; table.read_path("environment", file))
    test.staging.environment = folder / utf8_path(file.name);
}

void read_subject(Table& table, const Description& own, TestSpec& test) {
  const std::filesystem::path folder = test.file.parent_path();
  Mention name;
  if (table.read_path("shader", name)) {
    table.forbid({"scene"}, "to a test of a 'shader'");
    const ShaderSpec* declared = find_named(own.shaders, name.name);
    test.shader = platform::joined(folder, utf8_path(name.name));
    test.input = declared != nullptr ? platform::joined(folder, declared->file) : *test.shader;
    return;
  }
  table.forbid({"reflection", "threads"}, "to a test without a 'shader'");
  test.input = table.read_path("scene", name) ? platform::joined(folder, utf8_path(name.name)) : test.file;
  if (!table.has("scene") && !table.has("shader") && own.passes.empty())
    table.fault("the test needs a 'shader' or a 'scene', since this file has no passes");
}

}  // namespace

void read_test(Table& table, Manifest& manifest) {
  TestSpec test{.name = read_text(table, "name"), .file = manifest.scene.file, .line = table.line()};
  if (!table.has("name")) table.fault("the test needs a 'name'");
  if (std::ranges::any_of(test.name, [](unsigned char letter) { return letter < ' '; }))
    table.fault("a test's name must be one line of text");
  if (!test.name.empty() && has_named(manifest.tests, test.name))
    table.fault(fmt::format("two tests are named '{}'", test.name));
  read_subject(table, manifest.scene, test);
  read_staging(table, test);
  read_conditions(table, test);
  read_sweep(table, test);
  read_expectations(table, test);
  refuse_empty_keys(table, test);
  manifest.tests.push_back(std::move(test));
}

}  // namespace kiln::project
