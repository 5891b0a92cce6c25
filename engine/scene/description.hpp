// A scene draws a project's Description, so this folder uses that namespace's names as its own.
#pragma once

#include "shadergen/project/description.hpp"

namespace kiln::scene {
using namespace project;
}
