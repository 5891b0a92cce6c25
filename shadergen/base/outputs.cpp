#include "shadergen/base/outputs.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// Each extension stands between spaces.
using Extensions = std::string_view;

constexpr Extensions glsl_extensions =
    " .glsl .essl .vert .tesc .tese .geom .frag .comp .task .mesh .rgen .rint .rahit .rchit .rmiss .rcall "
    ".vs .fs ";
constexpr Extensions cpp_extensions = " .h .hh .hpp .hxx .inc .inl .c .cc .cpp .cxx ";
constexpr Extensions never_written = " .toml .json .slang .gltf .glb .jpg .jpeg .bmp .tga .dds .ktx2 ";

struct FormatTraits {
  std::string_view name;
  Extensions extensions;
  /// How an earlier output begins, which tells it under any name. Empty if nothing does.
  std::string_view signature;
};

/// In the order of OutputFormat.
constexpr std::array<FormatTraits, 17> format_traits{{
    {"SPIR-V", " .spv ", "\x03\x02\x23\x07"},
    {"SPIR-V assembly", " .spvasm ", "; SPIR-V\n"},
    {"a list of words", cpp_extensions, "0x07230203"},
    {"GLSL", glsl_extensions, ""},
    {"HLSL", " .hlsl .hlsli ", generated_notice},
    {"Metal", " .metal .msl ", generated_notice},
    {"a C++ header", cpp_extensions, generated_notice},
    {"a pack", " .kpack ", "KILNPACK"},
    {"a depfile", " .d .dep ", ""},
    {"a PNG picture", " .png ", "\x89PNG"},
    {"an OpenEXR picture", " .exr ", "v/1\x01"},
    {"a Radiance picture", " .hdr ", "#?RADIANCE"},
    {"an MP4 clip", " .mp4 ", ""},
    {"a WebM clip", " .webm ", ""},
    {"a GIF", " .gif ", ""},
    {"a JUnit report", " .xml ", "<?xml"},
    {"an HTML report", " .html .htm ", "<!DOCTYPE html>"},
}};

const FormatTraits& traits_of(OutputFormat format) { return format_traits[static_cast<std::size_t>(format)]; }

bool has_extension(const fs::path& file, Extensions extensions) {
  return extensions.find(' ' + lower_case_extension(file) + ' ') != std::string_view::npos;
}

bool has_own_extension(const fs::path& file, OutputFormat format) {
  // glslc names its lists of words as it does its modules.
  return has_extension(file, traits_of(format).extensions) ||
         (format == OutputFormat::word_list && has_extension(file, " .spv "));
}

bool has_known_extension(const fs::path& file) {
  return has_extension(file, never_written) ||
         std::ranges::any_of(format_traits, [&](const FormatTraits& traits) {
           return has_extension(file, traits.extensions);
         });
}

bool suits_its_name(const fs::path& file, OutputFormat format) {
  // Many builds give a module the name of its source, in another folder.
  if (format == OutputFormat::spirv && has_extension(file, glsl_extensions)) return true;
  return has_own_extension(file, format) || !has_known_extension(file);
}

/// A depfile is a rule with no recipe and no comment, unlike a makefile or a source.
bool begins_like_a_depfile(std::string_view head) {
  const auto has = [&](std::string_view text) { return head.find(text) != std::string_view::npos; };
  return head.find(": ") < head.find('\n') && !head.starts_with('#') && !head.starts_with("//") &&
         !has("\n\t") && !has("\n#");
}

/// Each of `--emit essl` and `-E` leaves a mark after the #version line.
bool begins_like_generated_glsl(std::string_view head) {
  return head.substr(head.find('\n') + 1).starts_with(generated_notice) ||
         head.find("#extension GL_GOOGLE_include_directive : enable\n#line 1 \"") != std::string_view::npos;
}

/// Whether the file that begins with `head` holds what an earlier run of the command could have put there.
bool is_of_format(const fs::path& file, std::string_view head, OutputFormat format) {
  if (format == OutputFormat::word_list && head.starts_with('{')) head.remove_prefix(1);
  const std::string_view signature = traits_of(format).signature;
  if (!signature.empty() && head.starts_with(signature)) return true;
  // Declarations and directives without our signature were written by hand.
  if (has_extension(file, cpp_extensions) && head.find_first_of("#;") != std::string_view::npos) return false;
  if (format == OutputFormat::glsl) return has_extension(file, " .essl ") || begins_like_generated_glsl(head);
  if (has_known_extension(file)) return has_own_extension(file, format);
  return format == OutputFormat::depfile && begins_like_a_depfile(head);
}

Result<std::string> head_of(const fs::path& path) {
  KILN_TRY(const platform::File file, open_file(path));
  std::string head(std::size_t{64} << 10, '\0');
  head.resize(file.read_at(0, head).value_or(0));
  return head;
}

}  // namespace

void OutputGuard::protect(std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) {
    const platform::Expected<platform::FileStatus> status = platform::status_of(input);
    if (status && status->type == fs::file_type::regular) inputs_.emplace(status->size, input);
  }
}

bool OutputGuard::is_input(const fs::path& file, std::uintmax_t size) const {
  const auto [first, last] = inputs_.equal_range(size);
  return std::any_of(first, last,
                     [&](const auto& input) { return platform::is_same_file(input.second, file); });
}

Result<void> OutputGuard::claim(const fs::path& output, OutputFormat format) {
  const std::string_view name = traits_of(format).name;
  const auto refuse = [&](std::string why) {
    return fail(codes::output_refused, std::move(why), to_utf8(output));
  };
  if (output == "-") return refuse(fmt::format("{} is not written to standard output; name a file", name));

  // A path that goes through an absent folder and back by ".." leads to a file once that folder is made.
  const fs::path file = platform::real_path(platform::absolute_path(output));
  const platform::Expected<platform::FileStatus> status = platform::status_of(file);
  // What is no plain file is written in place, or fails with the system's reason.
  if (status ? status->type != fs::file_type::regular : !platform::means_absent(status.error())) return {};
  if (file.empty()) return {};

  if (!claimed_.insert(platform::name_key(to_utf8(file))).second)
    return refuse("two outputs would overwrite each other here");
  if (status && is_input(file, status->size))
    return refuse("the output would overwrite this file, which the command reads");
  if (status && status->size != 0) {
    KILN_TRY(const std::string head, head_of(file));
    if (!is_of_format(file, head, format)) {
      return refuse(fmt::format(
          "the output would overwrite this file with {}; name another, or delete this one first", name));
    }
  }
  if (suits_its_name(output, format)) return {};
  const Extensions own = traits_of(format).extensions;
  return refuse(fmt::format("the output is {}, which {} does not say; end its name in {}", name,
                            to_utf8(output.extension()), own.substr(1, own.find(' ', 1) - 1)));
}

}  // namespace kiln
