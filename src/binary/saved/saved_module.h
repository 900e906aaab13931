/* What a .grove file holds of one module. A binary that has one answers from it alone, and opens no file. The
 * sections stay packed until they are needed. Any thread, once it is made. */
#pragma once

#include "base/grove/section_reader.h"
#include "binary/addr2line.h"
#include "binary/machine_code.h"
#include "binary/outline.h"

/* Whole sections, as they are in the file. */
struct saved_sections {
    GBytes *names; /* or NULL, as is the next */
    GBytes *code;
    GPtrArray *texts; /* GBytes */
};

struct saved_module;

/* Reads the status and the list of source files from the module's own section. */
struct saved_module *saved_module_new(struct section_reader *section, const struct saved_sections *sections);
void saved_module_free(struct saved_module *module);

/* These answer as the functions of a binary do, for the addresses that were sampled. */
struct binary_status saved_status(struct saved_module *module);
void saved_load_names(struct saved_module *module);
uint64_t saved_address_of_place(struct saved_module *module, uint64_t place);
bool saved_find_symbol(struct saved_module *module, uint64_t address, struct symbol *symbol);
/* NULL for a symbol that needs none. */
const struct function_label *saved_label(struct saved_module *module, const struct symbol *symbol);
/* enum code_fault, and SAVED_AMBIGUOUS_JIT_NAME. */
unsigned saved_faults(struct saved_module *module, uint64_t address);

/* And these for all the code of the functions that were sampled. */
struct source_location saved_locate(struct saved_module *module, uint64_t address);
void saved_fill_outline(struct saved_module *module, uint64_t address, uint32_t level,
                        struct outline *outline);
void saved_add_unit_lines(struct saved_module *module, uint64_t address, GArray *lines);
uint64_t saved_unit_key(struct saved_module *module, uint64_t address);
void saved_add_instances(struct saved_module *module, uint64_t address, uint32_t level, GArray *instances);
struct machine saved_machine(struct saved_module *module);
const uint8_t *saved_code_at(struct saved_module *module, uint64_t address, size_t *size);

/* What the disassembler took from other parts of the binary. Either may be NULL. */
struct instruction_names {
    const char *operand;
    const char *member;
};

struct instruction_names saved_instruction_names(struct saved_module *module, uint64_t address);

/* False if source text and instructions were left out. */
bool saved_has_source(const struct saved_module *module);

struct saved_file {
    const char *read_from; /* on the machine that saved it; NULL if it was not found there */
    const char *problem;
    GBytes *text; /* a whole section, or NULL */
};

/* NULL for a file that no sampled code comes from. */
const struct saved_file *saved_find_file(const struct saved_module *module, const char *path);
