#include "engine/scene/buffer_requests.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/scene/mesh.hpp"

namespace kiln::scene {
namespace {

/// A lone shader's unsized array has an element for each pixel, within these bounds.
constexpr std::uint64_t least_stand_in_elements = 65536;
constexpr std::uint64_t most_stand_in_bytes = std::uint64_t{64} << 20;

struct BufferUse {
  Pass* pass;
  const Binding* block;
};

/// Each buffer's uses, led by its first writer. One that gives no layout comes last.
std::map<std::string, std::vector<BufferUse>> uses_of_buffers(std::span<Pass> passes) {
  std::map<std::string, std::vector<BufferUse>> uses;
  for (Pass& pass : passes) {
    if (!pass.plan) continue;
    pass.errors.clear();
    for (const PassSlot& slot : pass.plan->slots) {
      if (!slot.is_buffer()) continue;
      for (const Descriptor& descriptor : slot.descriptors)
        uses[descriptor.resource].push_back({&pass, &slot.binding});
    }
    for (const AddressPlan::View& view : pass.plan->addresses.views)
      uses[view.buffer].push_back({&pass, &view.block});
  }
  for (auto& [name, list] : uses) {
    std::ranges::stable_sort(
        list, {}, [](BufferUse use) { return std::pair(use.block->members.empty(), !use.block->writable); });
  }
  return uses;
}

void refuse_buffer_use(const Description& scene, Pass& pass, DiagnosticCode code, std::string message) {
  pass.errors.push_back(
      {.code = code, .message = std::move(message), .file = to_utf8(scene.file), .line = pass.spec->line});
}

std::uint32_t stand_in_elements(std::uint32_t stride, VkExtent2D picture) {
  const std::uint64_t pixels =
      std::max(std::uint64_t{picture.width} * picture.height, least_stand_in_elements);
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(most_stand_in_bytes / stride, 1, pixels));
}

/// Makes room for every use, and refuses those that disagree with the first.
void fit_uses(const Description& scene, const std::string& name, std::span<const BufferUse> uses,
              BufferRequest& request) {
  request.bytes = std::max<std::uint64_t>(request.layout.bytes(), 1);
  for (const auto& [pass, block] : uses) {
    request.bytes = std::max<std::uint64_t>(request.bytes, block->size);
    if (request.layout.members.empty()) {
      refuse_buffer_use(
          scene, *pass, codes::scene_buffer_layout,
          fmt::format("no pass gives the buffer '{}' a layout: declare the member that holds its "
                      "address as a buffer reference",
                      name));
    } else if (!layouts_agree(request.layout.members, block->members)) {
      refuse_buffer_use(scene, *pass, codes::scene_buffer_layout,
                        fmt::format("the pass lays out the buffer '{}' differently from the pass '{}'; "
                                    "declare its block in a file that both include",
                                    name, uses[0].pass->spec->name));
    }
  }
}

void request_mesh(const LoadedScene& loaded, const BufferSpec& declared, BufferRequest& request) {
  if (declared.mesh.empty() || request.layout.members.empty()) return;
  Result<Member> array = array_in_mesh(request.layout.members, declared);
  if (!array) return;
  request.mesh = loaded.mesh_of(declared);
  if (declared.holds_indices()) array->offset = static_cast<std::uint32_t>(request.mesh->index_offset);
  request.mesh_layout = {{std::move(*array)}, request.layout.count};
}

void request_addresses(const Description& scene, std::span<Pass> passes, BufferRequests& requests) {
  std::set<std::string> written;
  for (Pass& pass : passes) {
    if (!pass.plan) continue;
    const AddressPlan& plan = pass.plan->addresses;
    for (const AddressPlan::View& view : plan.views) requests[view.buffer].needs_address = true;
    for (const auto& [holder, members] : plan.in_buffers) {
      AddressMembers& all = requests[holder].addresses;
      std::ranges::copy_if(members, std::back_inserter(all), [&](const AddressMember& member) {
        return std::ranges::count(all, member.offset, &AddressMember::offset) == 0;
      });
    }
    written.insert(pass.plan->written_buffers.begin(), pass.plan->written_buffers.end());
    for (const std::string& holder : plan.with_own_addresses) {
      requests[holder].has_own_addresses = true;
      if (written.contains(holder)) continue;
      refuse_buffer_use(
          scene, pass, codes::scene_binding,
          fmt::format("no pass writes the buffer '{}' ahead of this one, so its references would "
                      "be null: store them, or name each after a buffer",
                      holder));
    }
  }
}

}  // namespace

BufferRequests request_buffers(const LoadedScene& loaded, std::span<Pass> passes, VkExtent2D picture,
                               const std::function<std::uint32_t(const CountSpec&)>& count_of) {
  const Description& scene = loaded.description;
  BufferRequests requests;
  for (const BufferSpec& declared : scene.buffers)
    requests[declared.name].layout.count = count_of(declared.count.value_or(CountSpec{}));
  for (const auto& [name, uses] : uses_of_buffers(passes)) {
    const BufferSpec* declared = find_named(scene.buffers, name);
    BufferRequest& request = requests[name];
    BufferLayout& layout = request.layout;
    layout.members = uses[0].block->members;
    if (layout.stride() == 0) {
      layout.count = 0;
    } else if (declared == nullptr) {
      layout.count = stand_in_elements(layout.stride(), picture);
    }
    fit_uses(scene, name, uses, request);
    if (declared != nullptr) request_mesh(loaded, *declared, request);
  }
  request_addresses(scene, passes, requests);
  return requests;
}

}  // namespace kiln::scene
