// Debian ships volk as source only.
#define VOLK_IMPLEMENTATION
#include <volk.h>
