/* A binary's share of the addr2line layer: its back ends and its answers. The binary owns it. */
#pragma once

struct locator *locator_new(void);
void locator_free(struct locator *locator);
