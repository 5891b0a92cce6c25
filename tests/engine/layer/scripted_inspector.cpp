#include "engine/layer/inspect/inspector.hpp"
#include "tests/engine/layer/script.hpp"

namespace kiln::layer {

class Inspector::Impl {
 public:
  InspectedDevice& device;
  attach_test::Script& script;
};

Inspector::Inspector(InspectedDevice& device,
                     InspectorDesc desc)  // NOLINT(performance-unnecessary-value-param)
                                          // NOLINTNEXTLINE(performance-no-int-to-ptr)
    : impl_(new Impl{device, *reinterpret_cast<attach_test::Script*>(std::stoull(desc.channel))}) {}

Inspector::~Inspector() = default;

Inspector::Clock::time_point Inspector::update() {
  attach_test::Script& script = impl_->script;
  const std::lock_guard lock(script.mutex);
  if (script.step && script.step(impl_->device)) script.step = nullptr;
  return Clock::now() + std::chrono::milliseconds(5);
}

}  // namespace kiln::layer
