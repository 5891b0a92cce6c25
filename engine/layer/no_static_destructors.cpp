// A program may exit while Kiln's threads compile, or destroy its device from a static destructor of its own.
// So the layer's static objects, glslang's among them, are never destroyed: the linker sends their
// registrations here.

// NOLINTNEXTLINE(readability-identifier-naming): the linker gives the name.
extern "C" int __wrap___cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/, void* /*library*/) {
  return 0;
}
