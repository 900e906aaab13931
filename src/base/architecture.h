/* The instruction sets whose stacks can be unwound. */
#pragma once

enum architecture { ARCHITECTURE_OTHER, ARCHITECTURE_X86_64, ARCHITECTURE_AARCH64 };
