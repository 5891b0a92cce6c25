// MinGW's own sin and cos use the x87, whose pi has only 66 bits, so glslang would fold cos(radians(90.0)) to
// another float than on Linux. The linker's --wrap sends the command's calls here, and so to Windows's own.
#include <bit>

#include <windows.h>

namespace {

using Trigonometric = double (*)(double);

/// Importing it would lead back here, since the linker wraps imports too.
Trigonometric from_windows(const char* name) {
  return std::bit_cast<Trigonometric>(GetProcAddress(LoadLibraryW(L"msvcrt.dll"), name));
}

}  // namespace

extern "C" double __wrap_sin(double angle) {
  static const Trigonometric sine = from_windows("sin");
  return sine(angle);
}

extern "C" double __wrap_cos(double angle) {
  static const Trigonometric cosine = from_windows("cos");
  return cosine(angle);
}
