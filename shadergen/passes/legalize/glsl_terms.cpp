#include "shadergen/passes/legalize/glsl_terms.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "shadergen/base/text.hpp"

namespace kiln::passes {
namespace {

struct Wording {
  /// A part of the message about SPIR-V.
  std::string_view sign;
  /// {0} is the culprit.
  std::string_view message;
  /// The word of the source to blame, where the module keeps no trace of it.
  std::string_view keyword;
};

/// The faults that GLSL which glslang accepts is known to have. The first that fits is taken.
constexpr std::array<Wording, 18> wordings{{
    {"Rect, but",
     "{0} is a rectangle sampler or image, which Vulkan does not have; use a 2D one, with texelFetch or "
     "normalized coordinates"},
    {"has PixelCenterInteger", "Vulkan does not have {0}; remove it, and subtract 0.5 from gl_FragCoord.xy",
     "pixel_center_integer"},
    {"SPV_KHR_vulkan_memory_model, but that", "the Vulkan memory model needs Vulkan 1.1 and SPIR-V 1.3"},
    {"has a workgroup of", "", "local_size_x"},
    {"has an empty workgroup", "", "local_size_x"},
    {"takes derivatives in", "", "local_size_x"},
    {"is a second variable for", "{0} is declared a second time, under another name and with another type"},
    {"%gl_Frag", "Vulkan does not have {0}; declare an output with layout(location = 0)"},
    {"must be decorated with a location", "{0} needs a layout(location = N)"},
    {"conflicting input location", "the location of {0} overlaps that of another input"},
    {"conflicting output location", "the location of {0} overlaps that of another output"},
    {"None-04667",
     "{0} holds a sampler or an image, which Vulkan allows in no struct; make that a uniform of its own"},
    {"Offset can only be used with",
     "the offset in {0} must be a constant expression; only textureGatherOffset takes others"},
    {"SpecId decoration on target",
     "{0} has a constant_id, so its value must not come from another specialization constant"},
    {"overlaps previous member", "the members of {0} overlap; correct their layout(offset = N)"},
    {"storage class is read-only", "{0} writes to memory that is read-only on this target"},
    {"require DerivativeGroup", "{0} takes derivatives, which need a derivative_group layout in this stage"},
    {"whole rows of an array of arrays",
     "{0} takes a whole row of an array of arrays of descriptors, which Vulkan does not "
     "have; index it down to one descriptor"},
}};

void replace_each(std::string& text, std::string_view old, std::string_view replacement) {
  for (std::size_t at = text.find(old); !old.empty() && at != std::string::npos;
       at = text.find(old, at + replacement.size()))
    text.replace(at, old.size(), replacement);
}

std::optional<std::string_view> text_after(std::string_view text, std::string_view lead) {
  const std::size_t at = text.find(lead);
  return at == std::string_view::npos ? std::nullopt : std::optional(text.substr(at + lead.size()));
}

/// The validator's first line, without the VUID and without the way that leads to the function.
std::string validators_reason(std::string_view message) {
  message = text_after(message, "SPIRV-Tools: ").value_or(message);
  message = text_after(message, "cannot be used with the current execution mode").value_or(message);
  if (message.starts_with("l:") || message.starts_with("s:")) message = trimmed(message.substr(2));
  while (message.starts_with("[VUID-")) message = trimmed(text_after(message, "]").value_or(""));
  return without_ids(std::string(trimmed(take_line(message))));
}

/// Of a capability or an extension that cannot be had, only the reason matters.
std::optional<std::string> reword_requirement(const Finding& finding, const std::string& culprit) {
  const bool is_forbidden =
      finding.code == codes::capability_forbidden || finding.code == codes::extension_forbidden;
  if (is_forbidden) return culprit + " is not available in Vulkan";
  if (const auto feature = text_after(finding.message, ", but the target lacks "))
    return fmt::format("{} needs {}, which the target lacks", culprit, *feature);
  if (const auto version = text_after(finding.message, "needs SPIR-V 1."); version && !version->empty()) {
    const char minor = version->front();
    const char vulkan = minor <= '3' ? '1' : minor <= '5' ? '2' : '3';
    if (finding.code == codes::version_too_low ||
        finding.message.find(", but that needs") != std::string::npos)
      return fmt::format("{} needs SPIR-V 1.{}, which comes with Vulkan 1.{}", culprit, minor, vulkan);
  }
  return std::nullopt;
}

std::string reworded(const Finding& finding, const std::string& culprit) {
  if (finding.code == codes::validator)
    return fmt::format("{} is not valid in Vulkan: {}", culprit, validators_reason(finding.message));
  if (std::optional<std::string> requirement = reword_requirement(finding, culprit))
    return std::move(*requirement);
  std::string message = finding.message;
  replace_each(message, finding.object, culprit);
  return without_ids(std::move(message));
}

}  // namespace

std::string without_ids(std::string text) {
  constexpr std::string_view digits = "0123456789";
  replace_each(text, "<id> ", "");
  for (std::size_t at = text.find("[%"); at != std::string::npos; at = text.find("[%")) {
    const std::size_t start = at == 0 ? 0 : text.find_last_not_of(digits, at - 1) + 1;
    const std::size_t end = std::min(text.find(']', at), text.size());
    const std::string name = text.substr(at + 2, end - at - 2);
    text.replace(start, end + 1 - start, name.empty() || is_digit(name[0]) || name[0] == '_' ? "?" : name);
  }
  replace_each(text, " '?'", "");
  for (std::size_t at = text.find(" (%"); at != std::string::npos; at = text.find(" (%", at))
    text.erase(at, std::min(text.find(')', at), text.size()) + 1 - at);
  return text;
}

void tell_in_glsl_terms(Finding& finding, Culprit culprit) {
  const auto wording = std::ranges::find_if(
      wordings, [&](const Wording& one) { return finding.message.find(one.sign) != std::string::npos; });
  const bool is_known = wording != wordings.end();
  const std::string object =
      is_known && !wording->keyword.empty() ? fmt::format("'{}'", wording->keyword) : culprit.description;
  finding.message = is_known && !wording->message.empty()
                        ? fmt::format(fmt::runtime(wording->message), object)
                        : reworded(finding, culprit.description);
  if (finding.code == codes::validator && finding.rule.starts_with("VUID-"))
    finding.message += " [" + finding.rule + ']';
  finding.object = object;
  finding.file = std::move(culprit.file);
  finding.line = culprit.line;
}

}  // namespace kiln::passes
