/* The binary of each module of one profile, made on first request. Any thread. */
#pragma once

#include "binary/binary.h"
#include "profile/profile.h"

struct binary_set;

struct binary_set *binary_set_new(const struct profile *profile, const struct binary_settings *settings);
void binary_set_free(struct binary_set *set);

/* NULL for a module that has no file to look for. Reads nothing. */
struct binary *binary_set_get(struct binary_set *set, module_id module);
