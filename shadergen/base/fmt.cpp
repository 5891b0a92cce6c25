// The compiled part of fmt. Kiln has a copy in a namespace of its own (see cmake/fmt.cmake), so it links
// beside any other. Compiling that once is far quicker than using fmt as a header-only library.
#include <locale>

#include <fmt/format-inl.h>

// fmt's headers declare these templates, and leave their instances to the library.
FMT_BEGIN_NAMESPACE
namespace detail {

template auto dragonbox::to_decimal(float) noexcept -> dragonbox::decimal_fp<float>;
template auto dragonbox::to_decimal(double) noexcept -> dragonbox::decimal_fp<double>;
template auto thousands_sep_impl<char>(locale_ref) -> thousands_sep_result<char>;
template auto decimal_point_impl<char>(locale_ref) -> char;
#if FMT_VERSION < 110100
template void buffer<char>::append(const char*, const char*);
template void vformat_to<char>(buffer<char>&, string_view, format_args, locale_ref);
#endif

}  // namespace detail
FMT_END_NAMESPACE
