/* An address space for the unwinder, and its stacks as text. Failures fail the test. */
#pragma once

#include "unwind/unwinder.h"

struct mock_process;

struct mock_process *mock_process_new(void);
void mock_process_free(struct mock_process *process);

/* `binary` is NULL for code that is in no file. It stays the caller's. */
void mock_process_map(struct mock_process *process, struct address_range range, uint64_t file_offset,
                      struct binary *binary);

/* It is at first. Without a stamp the unwinder cannot use its fast walk. */
void mock_process_set_stamped(struct mock_process *process, bool is_stamped);

/* "leaf main _start", with "?" for a frame without a name. A stack that is truncated ends in "..." if the
 * dump was too small, and else in its cause, such as "<no cfi>". The text is valid until the next call. */
const char *mock_process_unwind(struct mock_process *process, const struct unwind_sample *sample,
                                uint32_t capacity);

/* The run-time address of a frame of the last stack. */
uint64_t mock_process_frame_address(const struct mock_process *process, uint32_t depth);
