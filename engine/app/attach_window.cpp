#include "engine/app/attach_window.hpp"

#include <mutex>

#include "engine/app/attach_view.hpp"
#include "engine/ui/common/style.hpp"

namespace kiln::app {

class AttachWindow::Impl {
 public:
  AttachWindowDesc desc;
  std::string channel_name;
  /// Held while the window is destroyed, and by other threads while they use it.
  std::mutex mutex;
  std::unique_ptr<Window> window;
  /// After the window, which its thread wakes.
  std::unique_ptr<channel::Channel> channel;
};

Result<std::unique_ptr<AttachWindow>> AttachWindow::open(AttachWindowDesc desc) {
  auto impl = std::make_unique<Impl>();
  KILN_TRY(impl->window, Window::open(desc.program + " - Kiln", {1280, 720}));
  Window& window = *impl->window;
  ui::apply_style(window.content_scale(), window.framebuffer_scale());
  window.keep_input();
  KILN_TRY(impl->channel, channel::Channel::listen([&window] { window.wake(); }));
  impl->channel_name = impl->channel->name();
  impl->desc = std::move(desc);
  return std::unique_ptr<AttachWindow>(new AttachWindow(std::move(impl)));
}

AttachWindow::AttachWindow(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
AttachWindow::~AttachWindow() = default;

const std::string& AttachWindow::channel() const { return impl_->channel_name; }

Result<void> AttachWindow::run() {
  Result<void> viewed = AttachView(impl_->desc, *impl_->window, *impl_->channel).run();
  impl_->channel.reset();
  const std::lock_guard lock(impl_->mutex);
  impl_->window.reset();
  return viewed;
}

void AttachWindow::end() {
  const std::lock_guard lock(impl_->mutex);
  if (impl_->window) impl_->window->interrupt();
}

}  // namespace kiln::app
