// Expectations of the numbers in images and buffers.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <kiln/member_values.hpp>

#include "engine/testing/checks.hpp"
#include "shadergen/base/spelling.hpp"

namespace kiln::test_suite {
namespace {

using Numbers = std::span<const double>;

/// Errors are given the test's file and line.
void add_failure(Diagnostics& failures, const FoundTest& test, std::uint32_t line,
                 const Result<void>& checked) {
  if (!checked) failures.push_back(test.failure(checked.error()[0].code, checked.error()[0].message, line));
}

/// Written so that a NaN fails.
bool lies_between(Numbers texel, Numbers least, Numbers most, double within) {
  for (std::size_t channel = 0; channel < texel.size(); ++channel) {
    if (channel < least.size() && !(texel[channel] >= least[channel] - within)) return false;
    if (channel < most.size() && !(texel[channel] <= most[channel] + within)) return false;
  }
  return true;
}

/// What the texel should have been. Empty if it is right.
std::string wanted_instead(const project::RegionCheck& region, Numbers texel) {
  if (!lies_between(texel, region.value, region.value, region.within)) return spelt(region.value);
  if (!lies_between(texel, region.min, {}, region.within)) return "at least " + spelt(region.min);
  return lies_between(texel, {}, region.max, region.within) ? "" : "at most " + spelt(region.max);
}

Result<void> check_region(const project::RegionCheck& region, const scene::ImageCopy& image) {
  const auto [left, top] = region.at.value_or(std::array<double, 2>{});
  const double width = region.at ? region.size[0] : image.width;
  const double height = region.at ? region.size[1] : image.height;
  if (left + width > image.width || top + height > image.height)
    return fail(codes::test_pixels, fmt::format("the region lies outside '{}', which is {}x{}", region.image,
                                                image.width, image.height));

  std::array<double, 4> mean{};
  for (auto y = static_cast<std::uint32_t>(top); y < top + height; ++y) {
    for (auto x = static_cast<std::uint32_t>(left); x < left + width; ++x) {
      const std::array<double, 4> texel = image.at(x, y);
      for (std::size_t channel = 0; channel < mean.size(); ++channel) mean[channel] += texel[channel];
      const std::string wanted = wanted_instead(region, texel);
      if (wanted.empty()) continue;
      return fail(codes::test_pixels, fmt::format("'{}' at [{}, {}] is {}, not {} within {}", region.image, x,
                                                  y, spelt(texel), wanted, region.within));
    }
  }
  for (double& channel : mean) channel /= width * height;
  if (lies_between(mean, region.mean, region.mean, region.within)) return {};
  return fail(codes::test_pixels, fmt::format("the mean of '{}' there is {}, not {} within {}", region.image,
                                              spelt(mean), spelt(region.mean), region.within));
}

Result<scene::ImageCopy> read_named_image(app::OfflineRun& run, const std::string& wanted) {
  std::vector<std::string> valid;
  for (auto& [name, image] : run.scene().resources().images()) {
    if (users_name(name) == wanted) {
      // The picture has a check of its own.
      const bool is_blank = image.written() < 0 && !image.shape().texture && name != project::picture_name &&
                            name != project::keyboard_name && name.find('.') == std::string::npos;
      if (is_blank) return fail(codes::test_pixels, fmt::format("nothing draws the image '{}'", wanted));
      return run.offscreen().read(image);
    }
    if (!name.starts_with('/')) valid.emplace_back(users_name(name));
  }
  return fail(codes::scene_unknown_name,
              fmt::format("no image is named '{}'{}", wanted, suggest(wanted, valid)));
}

/// The path of the first member that holds a NaN or an infinity. Empty if none does.
std::string first_not_finite(const Member& member, std::size_t dimension, std::size_t offset,
                             const scene::BufferCopy& buffer) {
  if (dimension < member.array.size()) {
    const auto [length, stride] = member.array[dimension];
    for (std::size_t at = 0; at < (length != 0 ? length : buffer.layout.count); ++at) {
      const std::string rest = first_not_finite(member, dimension + 1, offset + at * stride, buffer);
      if (!rest.empty()) return fmt::format("[{}]{}", at, rest);
    }
    return {};
  }
  for (const Member& inner : member.members) {
    const std::string rest = first_not_finite(inner, 0, offset + inner.offset, buffer);
    if (!rest.empty()) return fmt::format(".{}{}", inner.name, rest);
  }
  if (member.type.base != BaseType::floating) return {};
  const std::vector<double> value = read_member({&member, offset}, buffer.contents.bytes);
  return std::ranges::all_of(value, [](double number) { return std::isfinite(number); })
             ? ""
             : " is " + spelt(value);
}

Result<void> check_buffer_is_finite(std::string_view name, const scene::BufferCopy& buffer) {
  const Member block{.type = {.base = BaseType::structure}, .members = buffer.layout.members};
  const std::string found = first_not_finite(block, 0, 0, buffer);
  if (found.empty()) return {};
  return fail(codes::test_finite, fmt::format("a buffer is not finite: {}{}", name, found));
}

Result<void> check_image_is_finite(std::string_view name, const scene::ImageCopy& image) {
  for (std::uint32_t y = 0; y < image.height; ++y) {
    for (std::uint32_t x = 0; x < image.width; ++x) {
      const std::array<double, 4> texel = image.at(x, y);
      if (std::isfinite(texel[0] + texel[1] + texel[2] + texel[3])) continue;
      return fail(codes::test_finite,
                  fmt::format("an image is not finite: '{}' at [{}, {}] is {}", name, x, y, spelt(texel)));
    }
  }
  return {};
}

/// An array's name stands for its elements from the first on, and more numbers than one element has run on
/// too.
Result<void> check_member(const scene::BufferCopy& buffer, std::string path, Numbers expected,
                          double tolerance) {
  const std::vector<Member>& members = buffer.layout.members;
  if (!find_member(members, path)) path += "[0]";
  while (!expected.empty()) {
    const std::optional<MemberPlace> place = find_member(members, path);
    const std::vector<double> actual =
        place ? read_member(*place, buffer.contents.bytes) : std::vector<double>();
    if (actual.empty())
      return fail(codes::test_buffer, fmt::format("'{}' is past the end of its array", path));
    if (expected.size() < actual.size()) {
      return fail(codes::test_buffer, fmt::format("'{}' holds {} numbers, and is given {}", path,
                                                  actual.size(), expected.size()));
    }
    const Numbers part = expected.first(actual.size());
    const double slack = place->member->type.base == BaseType::floating ? tolerance : 0;
    const auto close = [&](double wanted, double found) {
      return wanted == found ||
             (std::isfinite(wanted) && std::abs(found - wanted) <= slack * std::max(1.0, std::abs(wanted)));
    };
    if (!std::ranges::equal(part, actual, close))
      return fail(codes::test_buffer, fmt::format("'{}' is {}, not {}", path, spelt(actual), spelt(part)));

    expected = expected.subspan(part.size());
    if (expected.empty()) break;
    if (!path.ends_with(']'))
      return fail(codes::test_buffer, fmt::format("'{}' holds fewer numbers than are expected", path));
    const std::size_t bracket = path.rfind('[');
    path = fmt::format("{}[{}]", path.substr(0, bracket), std::stoul(path.substr(bracket + 1)) + 1);
  }
  return {};
}

void list_members(std::span<const Member> members, const std::string& prefix,
                  std::vector<std::string>& paths) {
  for (const Member& member : members) {
    if (member.members.empty()) paths.push_back(prefix + member.name);
    list_members(member.members, prefix + member.name + (member.array.empty() ? "." : "[0]."), paths);
  }
}

/// The name is a member's path, after its buffer's name and a dot if several buffers have such a member.
Result<void> check_named_member(app::OfflineRun& run, const project::ParameterSpec& expected,
                                double tolerance) {
  std::vector<std::pair<scene::StorageBuffer*, std::string>> found;
  std::vector<std::string> valid;
  for (auto& [name, buffer] : run.scene().resources().buffers()) {
    const std::string prefix = std::string(users_name(name)) + '.';
    const bool prefixed = expected.name.starts_with(prefix);
    const std::string path = expected.name.substr(prefixed ? prefix.size() : 0);
    list_members(buffer.layout.members, prefixed ? prefix : "", valid);
    if (find_member(buffer.layout.members, path) || find_member(buffer.layout.members, path + "[0]"))
      found.emplace_back(&buffer, path);
  }
  if (found.empty()) {
    return fail(codes::scene_unknown_name, fmt::format("no buffer has a scalar, vector or matrix at '{}'{}",
                                                       expected.name, suggest(expected.name, valid)));
  }
  if (found.size() > 1)
    return fail(codes::test_buffer,
                fmt::format("several buffers have '{}': put one's name and a dot before it", expected.name));
  if (expected.value.empty())
    return fail(codes::test_buffer, fmt::format("no numbers are given for '{}'", expected.name));
  KILN_TRY(const scene::BufferCopy copy, run.offscreen().read(*found[0].first));
  return check_member(copy, found[0].second, expected.value, tolerance);
}

}  // namespace

std::string spelt(Numbers numbers) {
  constexpr std::size_t most = 16;
  std::string list;
  for (const double number : numbers.first(std::min(numbers.size(), most)))
    list += fmt::format("{}{:.{}g}", list.empty() ? "" : ", ", number, number == std::floor(number) ? 17 : 7);
  return numbers.size() == 1 ? list : fmt::format("[{}{}]", list, numbers.size() > most ? ", ..." : "");
}

std::string_view users_name(std::string_view resource) {
  return resource.ends_with("/0") ? resource.substr(0, resource.size() - 2) : resource;
}

Diagnostics check_regions(const FoundTest& test, app::OfflineRun& run) {
  Diagnostics failures;
  for (const project::RegionCheck& region : test.regions) {
    const auto check = [&](const scene::ImageCopy& image) { return check_region(region, image); };
    add_failure(failures, test, region.line, read_named_image(run, region.image).and_then(check));
  }
  return failures;
}

Diagnostics check_buffers(const FoundTest& test, app::OfflineRun& run) {
  Diagnostics failures;
  for (const project::ParameterSpec& expected : test.buffers)
    add_failure(failures, test, expected.line, check_named_member(run, expected, test.buffer_tolerance));
  return failures;
}

Diagnostics check_finite(const FoundTest& test, app::OfflineRun& run) {
  Diagnostics failures;
  scene::Resources& resources = run.scene().resources();
  for (auto& entry : resources.buffers()) {
    if (!entry.second.memory) continue;
    const auto check = [&](const scene::BufferCopy& copy) {
      return check_buffer_is_finite(users_name(entry.first), copy);
    };
    add_failure(failures, test, 0, run.offscreen().read(entry.second).and_then(check));
  }
  for (auto& entry : resources.images()) {
    if (entry.second.written() < 0 || !entry.second.shape().format->name.ends_with('f')) continue;
    const auto check = [&](const scene::ImageCopy& copy) {
      return check_image_is_finite(users_name(entry.first), copy);
    };
    add_failure(failures, test, 0, run.offscreen().read(entry.second).and_then(check));
  }
  return failures;
}

}  // namespace kiln::test_suite
