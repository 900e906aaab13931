/* Interned keys are hashed and compared as bytes, so padding would make equal keys differ. A struct that is
 * defined between these two marks does not compile if it has any. */
#pragma once

#define BEGIN_INTERNED_KEY _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wpadded\"")
#define END_INTERNED_KEY _Pragma("GCC diagnostic pop")
