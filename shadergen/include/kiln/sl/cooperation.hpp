// What invocations do together: atomic operations, and those of subgroups.
#pragma once

#include <kiln/sl/functions.hpp>

namespace kiln::sl {
namespace detail {

template <class T>
using Given = Arg<std::type_identity_t<T>>;

template <class T>
Value<T> atomic(emit::Atomic op, const Ref<T>& place, Operand value = {}, Operand expected = {}) {
  return Made<emit::Value>{place.emitter().atomic(op, place.handle(), value, expected)};
}

template <class E>
Same<E> fold(emit::Fold op, const E& x, Scan scan, uint cluster) {
  return Made<emit::Value>{x.emitter().subgroup_fold(op, x, scan, cluster)};
}

}  // namespace detail

// Atomics work on storage buffers, workgroup memory and texels. Each is relaxed, and returns the value from
// before.

template <class T>
Value<T> atomic_load(const Ref<T>& place) {
  return detail::atomic(emit::Atomic::load, place);
}
template <class T>
void atomic_store(const Ref<T>& place, detail::Given<T> value) {
  detail::atomic(emit::Atomic::store, place, value.operand);
}
template <detail::Number T>
Value<T> atomic_exchange(const Ref<T>& place, detail::Given<T> value) {
  return detail::atomic(emit::Atomic::exchange, place, value.operand);
}
template <detail::Number T>
Value<T> atomic_add(const Ref<T>& place, detail::Given<T> value) {
  return detail::atomic(emit::Atomic::add, place, value.operand);
}
template <detail::Number T>
Value<T> atomic_min(const Ref<T>& place, detail::Given<T> value) {
  return detail::atomic(emit::Atomic::min, place, value.operand);
}
template <detail::Number T>
Value<T> atomic_max(const Ref<T>& place, detail::Given<T> value) {
  return detail::atomic(emit::Atomic::max, place, value.operand);
}
template <detail::Integer T>
Value<T> atomic_and(const Ref<T>& place, detail::Given<T> value) {
  return detail::atomic(emit::Atomic::bit_and, place, value.operand);
}
template <detail::Integer T>
Value<T> atomic_or(const Ref<T>& place, detail::Given<T> value) {
  return detail::atomic(emit::Atomic::bit_or, place, value.operand);
}
template <detail::Integer T>
Value<T> atomic_xor(const Ref<T>& place, detail::Given<T> value) {
  return detail::atomic(emit::Atomic::bit_xor, place, value.operand);
}
template <detail::Integer T>
Value<T> atomic_compare_exchange(const Ref<T>& place, detail::Given<T> expected, detail::Given<T> value) {
  return detail::atomic(emit::Atomic::compare_exchange, place, value.operand, expected.operand);
}

// Subgroups need Vulkan 1.1. A `cluster` other than 0 reduces each run of that many invocations apart.

template <class A>
detail::Numbers<A> subgroup_add(const A& x, Scan scan = Scan::reduce, uint cluster = 0) {
  return detail::fold(emit::Fold::add, x, scan, cluster);
}
template <class A>
detail::Numbers<A> subgroup_multiply(const A& x, Scan scan = Scan::reduce, uint cluster = 0) {
  return detail::fold(emit::Fold::multiply, x, scan, cluster);
}
template <class A>
detail::Numbers<A> subgroup_min(const A& x, Scan scan = Scan::reduce, uint cluster = 0) {
  return detail::fold(emit::Fold::min, x, scan, cluster);
}
template <class A>
detail::Numbers<A> subgroup_max(const A& x, Scan scan = Scan::reduce, uint cluster = 0) {
  return detail::fold(emit::Fold::max, x, scan, cluster);
}
template <class A>
detail::Same<A> subgroup_and(const A& x, Scan scan = Scan::reduce, uint cluster = 0) {
  return detail::fold(emit::Fold::bit_and, x, scan, cluster);
}
template <class A>
detail::Same<A> subgroup_or(const A& x, Scan scan = Scan::reduce, uint cluster = 0) {
  return detail::fold(emit::Fold::bit_or, x, scan, cluster);
}
template <class A>
detail::Same<A> subgroup_xor(const A& x, Scan scan = Scan::reduce, uint cluster = 0) {
  return detail::fold(emit::Fold::bit_xor, x, scan, cluster);
}

inline Value<bool> subgroup_all(Value<bool> x) { return detail::apply(emit::Op::subgroup_all, {x}); }
inline Value<bool> subgroup_any(Value<bool> x) { return detail::apply(emit::Op::subgroup_any, {x}); }
Value<bool> subgroup_all_equal(const detail::Plain auto& x) {
  return detail::apply(emit::Op::subgroup_all_equal, {x});
}

inline Value<uvec4> subgroup_ballot(Value<bool> x) { return detail::apply(emit::Op::subgroup_ballot, {x}); }
inline Value<bool> subgroup_inverse_ballot(Value<uvec4> x) {
  return detail::apply(emit::Op::subgroup_inverse_ballot, {x});
}
inline Value<uint> subgroup_ballot_find_lsb(Value<uvec4> x) {
  return detail::apply(emit::Op::subgroup_ballot_find_lsb, {x});
}
inline Value<uint> subgroup_ballot_find_msb(Value<uvec4> x) {
  return detail::apply(emit::Op::subgroup_ballot_find_msb, {x});
}
inline Value<uint> subgroup_ballot_bit_count(Value<uvec4> x) {
  return detail::apply(emit::Op::subgroup_ballot_bit_count, {x});
}
inline Value<uint> subgroup_ballot_inclusive_bit_count(Value<uvec4> x) {
  return detail::apply(emit::Op::subgroup_ballot_inclusive_bit_count, {x});
}
inline Value<uint> subgroup_ballot_exclusive_bit_count(Value<uvec4> x) {
  return detail::apply(emit::Op::subgroup_ballot_exclusive_bit_count, {x});
}
inline Value<bool> subgroup_ballot_bit_extract(Value<uvec4> x, Arg<uint> index) {
  return detail::apply(emit::Op::subgroup_ballot_bit_extract, {x, index.operand});
}

auto subgroup_broadcast_first(const detail::Plain auto& x) {
  return detail::unary(emit::Op::subgroup_broadcast_first, x);
}
auto quad_swap_horizontal(const detail::Plain auto& x) {
  return detail::unary(emit::Op::quad_swap_horizontal, x);
}
auto quad_swap_vertical(const detail::Plain auto& x) {
  return detail::unary(emit::Op::quad_swap_vertical, x);
}
auto quad_swap_diagonal(const detail::Plain auto& x) {
  return detail::unary(emit::Op::quad_swap_diagonal, x);
}
template <class A>
detail::Same<A> subgroup_broadcast(const A& x, Arg<uint> index) {
  return detail::apply(emit::Op::subgroup_broadcast, {x, index.operand});
}
template <class A>
detail::Same<A> quad_broadcast(const A& x, Arg<uint> index) {
  return detail::apply(emit::Op::quad_broadcast, {x, index.operand});
}
template <class A>
detail::Same<A> subgroup_shuffle(const A& x, Arg<uint> index) {
  return detail::apply(emit::Op::subgroup_shuffle, {x, index.operand});
}
template <class A>
detail::Same<A> subgroup_shuffle_xor(const A& x, Arg<uint> mask) {
  return detail::apply(emit::Op::subgroup_shuffle_xor, {x, mask.operand});
}
template <class A>
detail::Same<A> subgroup_shuffle_up(const A& x, Arg<uint> delta) {
  return detail::apply(emit::Op::subgroup_shuffle_up, {x, delta.operand});
}
template <class A>
detail::Same<A> subgroup_shuffle_down(const A& x, Arg<uint> delta) {
  return detail::apply(emit::Op::subgroup_shuffle_down, {x, delta.operand});
}

}  // namespace kiln::sl
