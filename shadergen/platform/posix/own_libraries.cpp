// The dynamic linker looks in the program before it looks in a library's own dependencies. RTLD_DEEPBIND
// would turn that round, but for the allocator too, which the whole process must share. So the few bindings
// that went astray are mended here.
#include <algorithm>
#include <set>
#include <span>
#include <string_view>

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include "shadergen/platform/guest.hpp"

namespace kiln::platform {
namespace {

using Libraries = std::set<const link_map*>;

Elf64_Xword dynamic_value(const link_map& library, Elf64_Sxword tag) {
  for (const auto* entry = library.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) return entry->d_un.d_val;
  }
  return 0;
}

template <class Element>
Element* at_address(std::uintptr_t address) {
  return reinterpret_cast<Element*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// On some machines the linker leaves these addresses relative.
template <class Element>
const Element* dynamic_table(const link_map& library, Elf64_Sxword tag) {
  const Elf64_Addr address = dynamic_value(library, tag);
  return at_address<const Element>(address < library.l_addr ? address + library.l_addr : address);
}

/// Of one that is loaded already, or of the program if the name is null.
const link_map* loaded_library(const char* name) {
  void* handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
  link_map* library = nullptr;
  if (handle == nullptr) return nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, &library);
  dlclose(handle);
  return library;
}

const link_map* library_around(const void* address) {
  Dl_info info{};
  link_map* library = nullptr;
  dladdr1(address, &info, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP);
  return library;
}

bool is_language_runtime(std::string_view name) {
  constexpr std::string_view runtimes[] = {"ld-",       "libc.",   "libc++",     "libdl.",
                                           "libgcc_s.", "libm.",   "libpthread", "librt.",
                                           "libstdc++", "libasan", "libtsan",    "libubsan"};
  return std::ranges::any_of(runtimes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

void add_with_dependencies(const link_map* library, Libraries& libraries) {
  if (library == nullptr || !libraries.insert(library).second) return;
  for (const auto* entry = library->l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag != DT_NEEDED) continue;
    const char* name = dynamic_table<char>(*library, DT_STRTAB) + entry->d_un.d_val;
    if (!is_language_runtime(name)) add_with_dependencies(loaded_library(name), libraries);
  }
}

struct Scopes {
  void* program;
  void* own;
  Libraries own_libraries;
};

void rebind(const link_map& library, Elf64_Sxword table, Elf64_Sxword size, const Scopes& scopes) {
  const auto* symbols = dynamic_table<Elf64_Sym>(library, DT_SYMTAB);
  const char* names = dynamic_table<char>(library, DT_STRTAB);
  const auto page_size = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  for (const Elf64_Rela& relocation : std::span(dynamic_table<Elf64_Rela>(library, table),
                                                dynamic_value(library, size) / sizeof(Elf64_Rela))) {
    if (ELF64_R_SYM(relocation.r_info) == 0) continue;
    const char* name = names + symbols[ELF64_R_SYM(relocation.r_info)].st_name;
    const auto* foreign = static_cast<const char*>(dlsym(scopes.program, name));
    const auto* own = foreign != nullptr ? static_cast<const char*>(dlsym(scopes.own, name)) : nullptr;
    if (own == nullptr || own == foreign || !scopes.own_libraries.contains(library_around(own))) continue;

    const std::uintptr_t place = library.l_addr + relocation.r_offset;
    const char*& bound = *at_address<const char*>(place);
    // A call may not be bound until it is first made. Anything else holds an address by now, or is of another
    // kind.
    if (table != DT_JMPREL && bound != foreign + relocation.r_addend) continue;
    if (mprotect(at_address<void>(place / page_size * page_size), page_size, PROT_READ | PROT_WRITE) == 0)
      bound = own + relocation.r_addend;
  }
}

}  // namespace

void prefer_own_libraries() {
  const link_map* self = library_around(reinterpret_cast<const void*>(prefer_own_libraries));
  if (self == nullptr) return;
  Scopes scopes{dlopen(nullptr, RTLD_LAZY), dlopen(self->l_name, RTLD_LAZY | RTLD_NOLOAD)};
  add_with_dependencies(self, scopes.own_libraries);
  Libraries of_program;
  add_with_dependencies(loaded_library(nullptr), of_program);
  std::erase_if(scopes.own_libraries, [&](const link_map* library) { return of_program.contains(library); });
  for (const link_map* library : scopes.own_libraries) {
    rebind(*library, DT_RELA, DT_RELASZ, scopes);
    rebind(*library, DT_JMPREL, DT_PLTRELSZ, scopes);
  }
  // The program must not find the error of a search that it never made.
  dlerror();
}

}  // namespace kiln::platform
