/* Looks up a batch of one binary's addresses on all cores. For one thread, which waits for the answers. */
#pragma once

#include "binary/addr2line.h"

/* The answers live as long as the binary. */
struct resolved_address {
    uint64_t address;
    struct symbol symbol; /* all zero where there is none */
    struct source_location location;
};

struct batch_resolver;

struct batch_resolver *batch_resolver_new(struct binary *binary);
void batch_resolver_free(struct batch_resolver *resolver);

/* Fills in each element for its address. */
void batch_resolver_resolve(struct batch_resolver *resolver, struct resolved_address *batch, size_t count);
