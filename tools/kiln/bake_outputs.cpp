#include "tools/kiln/bake_outputs.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/export/cpp_header.hpp"
#include "shadergen/pack/variants.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

/// A build system then sees only real changes.
Result<void> write_if_changed(const fs::path& file, const std::string& bytes) {
  if (read_file(file) == bytes) return {};
  return write_file(file, bytes);
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const bool plain = is_word_character(c) || c == '.' || c == '-' || c == '+';
    encoded += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

/// "lit.frag.FOG=1,QUALITY=2"
std::string loose_name(const PackedShader& shader, std::uint32_t variant) {
  std::string name = shader.name;
  for (char separator = '.'; const auto& [macro, value] : pack::defines_of(shader.axes, variant))
    name += std::exchange(separator, ',') + percent_encoded(macro) + '=' + percent_encoded(value);
  return name;
}

/// Goes on past a shader that a language cannot express, so as to report them all.
Result<void> write_loose(const BakeOutputs& outputs, const bake::BakedPack& contents) {
  KILN_TRY(const Form form, form_named(outputs.form));
  Diagnostics errors;
  for (const auto& [record, variants] : contents.shaders) {
    if (record.name.starts_with("../") || !platform::root_of(utf8_path(record.name)).empty() ||
        record.name.find("/../") != std::string::npos)
      return fail(codes::bake_name, "its loose file would lie outside the folder: give a --root above it",
                  record.name);
    KILN_CHECK(make_folder_for(outputs.loose_folder / utf8_path(record.name)));
    for (const bake::BakedVariant& variant : variants) {
      KILN_TRY(const Shader shader, contents.shader(variant));
      std::string name = loose_name(record, variant.number);
      Result<std::string> bytes = in_form(form, shader, name, outputs.header);
      if (!bytes) {
        blame(bytes.error(), name);
        errors.push_back(std::move(bytes.error().front()));
        break;
      }
      KILN_CHECK(write_if_changed(outputs.loose_folder / utf8_path(name.append(extension_of(form))), *bytes));
    }
  }
  if (!errors.empty()) return tl::unexpected(std::move(errors));
  return {};
}

Result<std::string> header_of(const bake::BakedPack& contents, const HeaderFlags& flags) {
  CppHeader header(flags.outer_namespace, flags.embed);
  for (const auto& [record, variants] : contents.shaders) {
    if (variants.empty()) continue;
    const auto preferred =
        std::ranges::find(variants, pack::number_of(record, {}).value_or(0), &bake::BakedVariant::number);
    KILN_TRY(const Shader plain,
             contents.shader(preferred != variants.end() ? *preferred : variants.front()));
    header.add_shader(record.name, plain);
    for (const bake::BakedVariant& variant :
         record.axes.empty() ? std::span<const bake::BakedVariant>() : variants) {
      KILN_TRY(const Shader shader, contents.shader(variant));
      header.add_variant(pack::defines_of(record.axes, variant.number), shader);
    }
  }
  return header.finish();
}

/// Returns the size of the pack.
Result<std::uint64_t> write_files(const BakeOutputs& outputs, const bake::BakedPack& contents) {
  if (!outputs.loose_folder.empty()) {
    KILN_CHECK(write_loose(outputs, contents));
  }
  if (!outputs.header_file.empty()) {
    KILN_TRY(const std::string header, header_of(contents, outputs.header));
    KILN_CHECK(write_if_changed(outputs.header_file, header));
  }
  return outputs.pack.empty() ? 0 : bake::write_pack(contents, outputs.pack);
}

}  // namespace

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::vector<Argument> BakeOutputs::arguments() {
  return {{"-o,--output", "OUT.kpack", "Write a pack", &pack},
          {"--loose", "DIR", "Write a file for each variant", &loose_folder},
          {"--emit", "FORM", std::string("For --loose: ") + form_help, &form},
          {"--header", "OUT.hpp", "Write C++ structs and constants for all the shaders", &header_file},
          {"--namespace", "NAME", "For the header (default: shaders)", &header.outer_namespace},
          {"--embed", "", "For the header: include the words", &header.embed},
          {"--report", "", "Print what each variant axis costs", &report},
          {"-q,--quiet", "", "Print no summary and no progress", &quiet}};
}

Result<void> BakeOutputs::check() const {
  KILN_CHECK(form_named(form));
  if (pack.empty() && loose_folder.empty() && header_file.empty() && !report)
    return fail(codes::usage,
                "there is nothing to write: give -o OUT.kpack, --loose DIR or --header OUT.hpp");
  if (loose_folder == "-")
    return fail(codes::usage, "--loose takes a folder, and cannot write to standard output");
  if (form != "spv" && loose_folder.empty()) return fail(codes::usage, "--emit needs --loose DIR");
  if (header.embed && header_file.empty() && form != "cpp")
    return fail(codes::usage, "--embed needs --header OUT.hpp");
  // What can be refused before a long bake, is.
  OutputGuard guard;
  return claim({}, guard);
}

Result<void> BakeOutputs::claim(const bake::BakedPack& contents, OutputGuard& guard) const {
  if (!pack.empty()) {
    KILN_CHECK(guard.claim(pack, OutputFormat::pack));
  }
  if (!header_file.empty()) {
    KILN_CHECK(guard.claim(header_file, OutputFormat::cpp_header));
  }
  if (loose_folder.empty()) return {};
  KILN_TRY(const Form loose_form, form_named(form));
  for (const auto& [record, variants] : contents.shaders) {
    for (const bake::BakedVariant& variant : variants) {
      const std::string name = loose_name(record, variant.number).append(extension_of(loose_form));
      KILN_CHECK(guard.claim(loose_folder / utf8_path(name), format_of(loose_form)));
    }
  }
  return {};
}

Exit BakeOutputs::write(const bake::BakedPack& contents, const std::string& remark) const {
  const Result<std::uint64_t> size = write_files(*this, contents);
  if (!size) return failure(size.error());

  std::string text = report ? axis_report(contents) : "";
  if (quiet) return print(text);
  std::size_t variants = 0;
  std::set<bake::ChunkStore::Id> modules;
  for (const bake::BakedShader& shader : contents.shaders) {
    variants += shader.variants.size();
    for (const bake::BakedVariant& variant : shader.variants) modules.insert(variant.code);
  }
  text += fmt::format("{}, {}, {} distinct{}", counted(contents.shaders.size(), "shader"),
                      counted(variants, "variant"), modules.size(), remark);
  return print(text + (pack.empty() ? "\n" : fmt::format("; {} is {} bytes\n", to_utf8(pack), *size)));
}

}  // namespace kiln::cli
