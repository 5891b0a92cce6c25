// A program that this one feeds through its standard input, such as an encoder.
#pragma once

#include <atomic>
#include <memory>

#include "shadergen/platform/process.hpp"

namespace kiln::platform {

class FedProcess {
 public:
  /// Runs `command` in `folder`. Once any thread sets `cancelled`, a call that waits for it kills it.
  [[nodiscard]] static Expected<FedProcess> start(std::span<const std::string> command,
                                                  const std::filesystem::path& folder,
                                                  const std::atomic<bool>& cancelled);

  FedProcess(FedProcess&& other) noexcept;
  /// Kills it if it still runs, and waits until it has let go of its files.
  ~FedProcess();

  /// Waits until it has taken the bytes. Returns false if it ends first.
  [[nodiscard]] bool write(std::span<const std::uint8_t> bytes);
  /// Ends its input, and waits for it to end.
  [[nodiscard]] ProcessEnd finish();

 private:
  struct Loop;

  explicit FedProcess(std::unique_ptr<Loop> loop);

  std::unique_ptr<Loop> loop_;
};

}  // namespace kiln::platform
