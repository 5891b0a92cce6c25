#include "shadergen/frontends/dialects/toy_export.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/excerpt.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/dialects/detect.hpp"
#include "shadergen/frontends/dialects/shadertoy.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"

namespace kiln::glsl {
namespace {

using Json = nlohmann::json;

constexpr std::size_t max_export_passes = 16;

/// What the site can draw to, and the ways in which exports refer to each.
struct SiteBuffer {
  std::string_view name;
  std::array<std::string_view, 5> spellings;
};

constexpr std::array site_buffers{
    SiteBuffer{"buffer_a", {"257", "4dXGR8", "Buffer A", "Buf A", "/media/previz/buffer00.png"}},
    SiteBuffer{"buffer_b", {"258", "XsXGR8", "Buffer B", "Buf B", "/media/previz/buffer01.png"}},
    SiteBuffer{"buffer_c", {"259", "4sXGR8", "Buffer C", "Buf C", "/media/previz/buffer02.png"}},
    SiteBuffer{"buffer_d", {"260", "XdfGR8", "Buffer D", "Buf D", "/media/previz/buffer03.png"}},
    SiteBuffer{"cube_a", {"41", "4dX3Rr", "Cube A", "Cubemap A", "/media/previz/cubemap00.png"}}};

/// Empty for any other spelling.
std::string_view site_buffer(std::string_view spelling) {
  for (const SiteBuffer& buffer : site_buffers) {
    if (std::ranges::count(buffer.spellings, spelling) != 0) return buffer.name;
  }
  return {};
}

tl::unexpected<Diagnostics> bad_export(std::string cause) {
  return fail(codes::toy_export, std::move(cause));
}

/// Null if there is no such key.
const Json& field(const Json& object, const char* key) {
  static const Json absent;
  const auto found = object.find(key);
  return found != object.end() ? *found : absent;
}

/// Exports write one value as 257 or "257", and as true or "true".
std::string text_at(const Json& object, const char* key, const char* other_key = "") {
  const Json& value = field(object, object.contains(key) ? key : other_key);
  if (value.is_string()) return value.get<std::string>();
  if (value.is_boolean()) return value.get<bool>() ? "true" : "false";
  return value.is_number_integer() ? std::to_string(value.get<std::int64_t>()) : "";
}

std::string output_id(const Json& pass) {
  const Json& outputs = field(pass, "outputs");
  return outputs.is_array() && !outputs.empty() ? text_at(outputs[0], "id") : "";
}

class ExportReader {
 public:
  Result<ToyExport> read(const Json& shader) {
    const Json& info = field(shader, "info");
    toy_ = {text_at(info, "name"), text_at(info, "username")};
    const Json& passes = field(shader, "renderpass");
    if (!passes.is_array()) return bad_export("it is not a Shadertoy export: it has no \"renderpass\" array");
    if (passes.size() > max_export_passes)
      return bad_export(fmt::format("a shader may have {} passes", max_export_passes));

    for (const Json& pass : passes) KILN_CHECK(read_pass(pass));
    for (std::size_t at = 0; at < toy_.passes.size(); ++at) {
      for (const Json& input : field(*drawn_[at], "inputs")) KILN_CHECK(read_input(input, toy_.passes[at]));
    }
    std::ranges::stable_sort(toy_.passes, {}, &ToyPass::kind);
    if (!has_pass("image")) return bad_export("the shader has no pass of the type \"image\"");
    return std::move(toy_);
  }

 private:
  [[nodiscard]] bool has_pass(std::string_view name) const {
    return std::ranges::count(toy_.passes, name, &ToyPass::name) != 0;
  }

  void unsupported(std::string message) {
    toy_.warnings.push_back({Severity::warning, codes::toy_unsupported, std::move(message)});
  }

  [[nodiscard]] std::string name_for(const Json& pass, ToyPass::Kind kind) const {
    if (kind == ToyPass::Kind::image) return "image";
    const std::string_view stem = kind == ToyPass::Kind::buffer ? "buffer" : "cube";
    for (const std::string& spelling : {output_id(pass), text_at(pass, "name")}) {
      if (const std::string_view name = site_buffer(spelling); name.starts_with(stem))
        return std::string(name);
    }
    return fmt::format("{}_{}", stem, toy_.passes.size() + 1);
  }

  Result<void> read_pass(const Json& pass) {
    constexpr std::array<std::string_view, 3> drawn_types{"buffer", "cubemap", "image"};
    const std::string type = text_at(pass, "type");
    if (!field(pass, "code").is_string()) return bad_export("a pass has no \"code\" string");
    const auto drawn = std::ranges::find(drawn_types, type);
    if (drawn != drawn_types.end()) {
      const auto kind = static_cast<ToyPass::Kind>(drawn - drawn_types.begin());
      std::string name = name_for(pass, kind);
      if (has_pass(name)) return bad_export(fmt::format("two passes draw '{}'", name));
      toy_.passes.push_back({kind, std::move(name), text_at(pass, "code")});
      drawn_.push_back(&pass);
    } else if (type == "common") {
      toy_.common += (toy_.common.empty() ? "" : "\n") + text_at(pass, "code");
    } else {
      unsupported(fmt::format("a pass of the type \"{}\" is not supported, and is left out", type));
    }
    return {};
  }

  /// The name of the pass, of that kind, that the input reads. Empty if it reads none.
  [[nodiscard]] std::string producer(const Json& input, ToyPass::Kind kind) const {
    const std::string id = text_at(input, "id");
    for (std::size_t at = 0; at < drawn_.size(); ++at) {
      if (toy_.passes[at].kind == kind && !id.empty() && output_id(*drawn_[at]) == id)
        return toy_.passes[at].name;
    }
    for (const std::string& spelling : {id, text_at(input, "src", "filepath")}) {
      const std::string_view name = site_buffer(spelling);
      if (name.starts_with(kind == ToyPass::Kind::buffer ? "buffer" : "cube")) return std::string(name);
    }
    return {};
  }

  Result<void> read_input(const Json& json, ToyPass& pass) {
    using Kind = ToyInput::Kind;
    const std::string channel = text_at(json, "channel");
    if (channel.size() != 1 || channel[0] < '0' || channel[0] > '3')
      return bad_export(fmt::format("an input of the pass '{}' needs a \"channel\" from 0 to 3", pass.name));
    const Json& sampler = field(json, "sampler");
    const std::string filter = text_at(sampler, "filter");
    ToyInput input{.channel = static_cast<std::uint32_t>(channel[0] - '0'),
                   .source = text_at(json, "src", "filepath"),
                   .filter = filter == "linear"   ? "linear"
                             : filter == "mipmap" ? "mipmap"
                                                  : "nearest",
                   .wrap = text_at(sampler, "wrap") == "clamp" ? "clamp" : "repeat",
                   .vflip = text_at(sampler, "vflip") == "true",
                   .srgb = text_at(sampler, "srgb") == "true"};

    const std::string type = text_at(json, "ctype", "type");
    if (type == "buffer") {
      input.kind = Kind::buffer;
      input.source = producer(json, ToyPass::Kind::buffer);
    } else if (type == "cubemap") {
      std::string drawn = producer(json, ToyPass::Kind::cubemap);
      input.kind = drawn.empty() ? Kind::cube_texture : Kind::cube_buffer;
      if (!drawn.empty()) input.source = std::move(drawn);
    } else if (type == "volume" || type == "keyboard") {
      input.kind = type == "volume" ? Kind::volume : Kind::keyboard;
    } else if (type != "texture") {
      const bool sounds = type.starts_with("music") || type == "mic";
      input.kind = sounds ? Kind::sound : Kind::video;
      unsupported(fmt::format("the {}input \"{}\" is not supported: iChannel{} of the pass '{}' gets {}",
                              sounds ? "sound " : "", type, channel, pass.name,
                              sounds ? "silence" : "a stand-in"));
    }
    std::erase_if(pass.inputs, [&](const ToyInput& earlier) { return earlier.channel == input.channel; });
    pass.inputs.push_back(std::move(input));
    return {};
  }

  ToyExport toy_;
  /// The JSON of each pass, until they are sorted.
  std::vector<const Json*> drawn_;
};

Result<Json> parse_export_json(std::string_view text) {
  KILN_CHECK(refuse_utf16(text));
  KILN_CHECK(check_json_size(text, codes::toy_export));
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    const std::string_view message = error.what();
    Diagnostic diagnostic{
        .code = codes::toy_export,
        .message = fmt::format("it is not JSON: {:.200}{}", message.substr(message.find(": ") + 2),
                               json_advice(text, error.byte))};
    mark_word_in_file(diagnostic, text, std::max<std::size_t>(error.byte, 1) - 1);
    return tl::unexpected(Diagnostics{std::move(diagnostic)});
  } catch (const Json::exception& error) {
    return bad_export(fmt::format("it is not JSON: {:.200}", error.what()));
  }
}

Result<std::vector<ToyExport>> read_shaders(std::string_view text) {
  KILN_TRY(const Json root, parse_export_json(text));
  if (const std::string refusal = text_at(root, "Error"); !refusal.empty())
    return bad_export(fmt::format("the file holds no shader, but the site's answer \"{}\"", refusal));
  const Json& list = root.contains("shaders") ? field(root, "shaders") : root;
  std::vector<ToyExport> toys;
  for (std::size_t at = 0; at < (list.is_array() ? list.size() : 1); ++at) {
    const Json& item = list.is_array() ? list[at] : list;
    KILN_TRY(toys.emplace_back(),
             ExportReader().read(item.contains("Shader") ? field(item, "Shader") : item));
  }
  if (toys.empty()) return bad_export("the export holds no shader");
  return toys;
}

}  // namespace

Result<std::vector<ToyExport>> parse_export(std::string_view text, const std::filesystem::path& file) {
  Result<std::vector<ToyExport>> toys = read_shaders(text);
  if (!toys) {
    blame(toys.error(), to_utf8(file));
    return toys;
  }
  for (ToyExport& toy : *toys) blame(toy.warnings, to_utf8(file));
  return toys;
}

std::string pass_heading(const ToyExport& toy, const ToyPass& pass) {
  using Kind = ToyInput::Kind;
  std::string heading;
  for (const ToyInput& input : pass.inputs) {
    if (input.kind != Kind::volume && input.kind != Kind::cube_texture && input.kind != Kind::cube_buffer)
      continue;
    heading += fmt::format("uniform sampler{} iChannel{};\n", input.kind == Kind::volume ? "3D" : "Cube",
                           input.channel);
  }
  return toy.common.empty() ? heading : heading + fmt::format("#include \"{}\"\n", toy_common_file);
}

Result<Draft> compile_export(const std::filesystem::path& file, std::string_view text,
                             const CompileOptions& options, Unreachable unreachable) {
  KILN_TRY(const std::vector<ToyExport> toys, parse_export(text, file));
  const ToyExport& toy = toys.front();
  std::string name = "image";
  for (const Define& define : options.defines) {
    if (define.name == toy_pass_define) name = define.value;
  }
  const auto pass = std::ranges::find(toy.passes, name, &ToyPass::name);
  if (pass == toy.passes.end()) return bad_export(fmt::format("the shader has no pass '{}'", name));

  // An export is whole in itself, so nothing that it includes comes from the disk.
  const CompileOptions inner{.target = options.target,
                             .debug_lines = options.debug_lines,
                             .read_file = [&](const std::filesystem::path& path) -> Result<std::string> {
                               if (path.filename() == utf8_path(toy_common_file)) return toy.common;
                               return fail(codes::file_missing, "no such file");
                             }};
  Compilation unrecorded;
  Sources sources(inner, unrecorded);
  const std::string heading = pass_heading(toy, *pass) + "#line 1\n";
  KILN_CHECK(sources.set_main(file / utf8_path(name + ".glsl"), heading + pass->code));
  KILN_TRY(std::string defines, define_directives(options.defines));
  KILN_TRY(TokenStream stream, read_shadertoy({sources, std::move(defines)}));
  // Comments are placed by the lines of the text, and the heading's are not the user's.
  for (Diagnostic& warning : stream.warnings) {
    const bool is_of_tag = warning.code == codes::parameter_hint || warning.code == codes::parameter_default;
    if (is_of_tag && warning.file == to_utf8(sources.main().path))
      warning.line -= std::min(warning.line, static_cast<std::uint32_t>(std::ranges::count(heading, '\n')));
  }
  return compile_tokens(std::move(stream), unreachable);
}

}  // namespace kiln::glsl
