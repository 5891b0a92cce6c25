#include "engine/testing/worker.hpp"

#include <map>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/try.hpp"
#include "shadergen/pack/archive.hpp"
#include "shadergen/pack/reader.hpp"
#include "shadergen/platform/programs.hpp"
#include "shadergen/platform/workers.hpp"

namespace kiln {

void fields(auto& archive, DeviceSupport& value) {
  auto& [enabled, size, invocations] = value;
  archive(enabled, size[0], size[1], size[2], invocations);
}

void fields(auto& archive, Target& value) {
  auto& [vulkan, spirv, device, scalar_block_layout] = value;
  archive(vulkan, spirv, device, scalar_block_layout);
}

void fields(auto& archive, GlslOptions& value) {
  auto& [version, auto_bind_uniforms, auto_map_locations, embed_source] = value;
  archive(version, auto_bind_uniforms, auto_map_locations, embed_source);
}

/// All but `read_file` and `graph_nodes`.
void fields(auto& archive, CompileOptions& value) {
  auto& [target, include_dirs, defines, stage, entry_point, optimize, debug_lines, read_file, strip, glsl,
         compiler, graph_nodes, preamble_file, preamble, keep_names, language] = value;
  archive(target, include_dirs, defines, stage, entry_point, optimize, debug_lines, strip, glsl,
          compiler.command, compiler.folder, preamble_file, preamble, keep_names, language);
}

/// All but `pack`.
void fields(auto& archive, TestOptions& value) {
  auto& [compile, device, validation, update, keep_pictures, vulkan, optimize, pack, pack_root] = value;
  archive(compile, device, validation, update, keep_pictures, vulkan, optimize, pack_root);
}

/// All but `test`, which the receiver has.
void fields(auto& archive, TestResult& value) {
  archive(value.seconds, value.driver, value.diagnostics);
  for (Picture* picture : {&value.expected, &value.actual, &value.difference})
    archive(picture->width, picture->height, picture->pixels);
}

namespace test_suite {

void fields(auto& archive, TestSearch::File& value) { archive(value.path, value.text, value.faults); }

void fields(auto& archive, TestSearch& value) { archive(value.place, value.files); }

namespace {

struct WorkerSetup {
  TestOptions options;
  /// At most one of these two is not empty.
  std::filesystem::path pack_file;
  std::string pack_bytes;
};

void fields(auto& archive, WorkerSetup& value) { archive(value.options, value.pack_file, value.pack_bytes); }

struct TestRequest {
  /// Stands for a search, which comes only with the first of its tests.
  std::uintptr_t search_id = 0;
  std::optional<TestSearch> search;
  std::size_t number = 0;
  /// The caller may have changed these.
  ShaderTest test;
};

void fields(auto& archive, TestRequest& value) {
  archive(value.search_id, value.search, value.number, value.test.name, value.test.file, value.test.line);
}

/// Both ends are on one machine, so the length that starts a message travels as it lies in memory.
using MessageSize = std::uint64_t;

template <class T>
std::string message_of(const T& value) {
  std::string bytes = pack::encode(value);
  return bytes.insert(0, pack::bytes_of(MessageSize{bytes.size()}));
}

template <class T>
std::optional<T> receive_message() {
  MessageSize size = 0;
  if (!platform::receive_from_parent({reinterpret_cast<char*>(&size), sizeof size})) return std::nullopt;
  std::string bytes(size, '\0');
  return platform::receive_from_parent(bytes) ? pack::decode<T>(bytes) : std::nullopt;
}

/// A worker opens the pack's file, unless the pack has none or a later bake has replaced it.
Result<void> describe_pack(const pack::Reader& reader, WorkerSetup& setup) {
  const Result<pack::Reader> on_disk = pack::Reader::open(utf8_path(reader.file_name()));
  if (on_disk && pack::bytes_of(on_disk->header()) == pack::bytes_of(reader.header())) {
    setup.pack_file = utf8_path(reader.file_name());
    return {};
  }
  setup.pack_bytes.resize(reader.header().file_size);
  return reader.read(0, setup.pack_bytes);
}

Result<void> open_pack(WorkerSetup& setup) {
  if (setup.pack_file.empty() && setup.pack_bytes.empty()) return {};
  KILN_TRY(setup.options.pack, setup.pack_bytes.empty()
                                   ? Pack::open(setup.pack_file)
                                   : Pack::from_memory(std::as_bytes(std::span(setup.pack_bytes))));
  return {};
}

}  // namespace

std::vector<std::string> worker_command(const std::filesystem::path& kiln) {
  return {to_utf8(kiln), std::string(worker_subcommand), KILN_VERSION};
}

Result<std::string> options_message(const TestOptions& options) {
  if (options.compile.read_file || options.compile.graph_nodes) {
    return fail(
        codes::usage,
        "`read_file` and `graph_nodes` cannot reach another process: run such tests with a TestRunner");
  }
  WorkerSetup setup{options};
  if (options.pack) KILN_CHECK(describe_pack(reader_of(*options.pack), setup));
  return message_of(setup);
}

std::string test_message(const ShaderTest& test, std::set<const TestSearch*>& known) {
  const TestSearch* const search = test.definition->search.get();
  TestRequest request{
      .search_id = reinterpret_cast<std::uintptr_t>(search), .number = test.definition->number, .test = test};
  if (known.insert(search).second) request.search = *search;
  return message_of(request);
}

bool take_answer(std::string& received, TestResult& result) {
  const std::string_view body =
      std::string_view(received).substr(std::min(received.size(), sizeof(MessageSize)));
  if (!received.starts_with(pack::bytes_of(MessageSize{body.size()}))) return false;
  pack::Decoder answer(body);
  answer(result);
  received.clear();
  return true;
}

Result<void> serve_tests(std::string_view version) {
  if (version != KILN_VERSION)
    return fail(codes::usage,
                fmt::format("this is Kiln " KILN_VERSION ", and cannot run tests for {}", version));
  platform::depend_on_parent();
  std::optional<WorkerSetup> setup = receive_message<WorkerSetup>();
  if (!setup) return {};
  KILN_CHECK(open_pack(*setup));
  TestRunner runner(setup->options);
  std::map<std::uintptr_t, std::vector<ShaderTest>> found;
  while (std::optional<TestRequest> request = receive_message<TestRequest>()) {
    if (request->search) found[request->search_id] = tests_of(std::move(*request->search));
    request->test.definition = found.at(request->search_id).at(request->number).definition;
    platform::send_to_parent(message_of(runner.run(request->test)));
  }
  return {};
}

}  // namespace test_suite
}  // namespace kiln
