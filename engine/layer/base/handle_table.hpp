// From Vulkan's dispatchable handles to what the layer keeps for them.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>

namespace kiln::layer {

/// The loader's table, which a device shares with its queues and command buffers, and an instance with its
/// physical devices.
[[nodiscard]] inline const void* dispatch_key(const void* handle) {
  return *static_cast<const void* const*>(handle);
}

/// `find` takes no lock. Nodes are used again but never freed, so a reader is always on firm ground. It is
/// meant for tables that last as long as the process.
template <class Value, unsigned bucket_bits>
class HandleTable {
 public:
  /// Null if there is none.
  [[nodiscard]] Value* find(const void* key) const {
    const Node* node = node_of(key, key);
    return node != nullptr ? node->value : nullptr;
  }

  void insert(const void* key, Value* value) {
    const std::lock_guard lock(writers);
    Node* node = node_of(key, key);
    if (node == nullptr) node = node_of(key, nullptr);
    if (node == nullptr) {
      std::atomic<Node*>& bucket = buckets_[bucket_of(key)];
      node = new Node{.next = bucket.load(std::memory_order_relaxed)};
      bucket.store(node, std::memory_order_release);
    }
    node->value = value;
    node->key.store(key, std::memory_order_release);
  }

  void erase(const void* key) {
    const std::lock_guard lock(writers);
    if (Node* node = node_of(key, key)) node->key.store(nullptr, std::memory_order_relaxed);
  }

 private:
  struct Node {
    std::atomic<const void*> key{};
    Value* value = nullptr;
    Node* next = nullptr;
  };

  static std::size_t bucket_of(const void* key) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    return reinterpret_cast<std::uintptr_t>(key) * golden_ratio >> (64 - bucket_bits);
  }

  /// The first in the key's bucket that holds `wanted`.
  Node* node_of(const void* key, const void* wanted) const {
    Node* node = buckets_[bucket_of(key)].load(std::memory_order_acquire);
    while (node != nullptr && node->key.load(std::memory_order_acquire) != wanted) node = node->next;
    return node;
  }

  std::array<std::atomic<Node*>, std::size_t{1} << bucket_bits> buckets_{};
  // As a member it would keep tables from being constants, since MinGW's has no constexpr constructor.
  static inline std::mutex writers;
};

}  // namespace kiln::layer
