/* The debug sections of one ELF file, in a form that libdw can read without copying them for each handle. A
 * file without compression is used as it is. Otherwise the image is a small ELF file in reserved memory,
 * whose sections are zeros, and cost nothing, until they are filled. Any thread. */
#pragma once

#include "binary/elf/elf_file.h"

#include <elfutils/libdw.h>

enum dwarf_section {
    SECTION_INFO,
    SECTION_TYPES,
    SECTION_ABBREV,
    SECTION_STR,
    SECTION_STR_OFFSETS,
    SECTION_LINE_STR,
    SECTION_ADDR,
    SECTION_RANGES,
    SECTION_RNGLISTS,
    SECTION_LINE,
    SECTION_LOC,
    SECTION_LOCLISTS,
    SECTION_ARANGES,
    SECTION_FRAME,
    SECTION_COUNT
};

/* Sets of sections. */
enum {
    SECTIONS_FOR_ENTRIES = (1 << SECTION_LINE) - 1,
    SECTIONS_FOR_LINES = 1 << SECTION_LINE | 1 << SECTION_LINE_STR | 1 << SECTION_STR,
    SECTIONS_FOR_LOCATIONS = 1 << SECTION_LOC | 1 << SECTION_LOCLISTS,
};

struct dwarf_image;

/* `hide_links` keeps libdw from looking for the file's dwz companion, which it would take unchecked. */
struct dwarf_image *dwarf_image_new(const struct elf_file *file, bool hide_links);
void dwarf_image_free(struct dwarf_image *image);

/* Inflates those of a set of sections that have not been. False if one of them is damaged. */
bool dwarf_image_fill(struct dwarf_image *image, unsigned sections);

/* Over a filled section; empty when the file has none. */
struct cursor dwarf_image_section(const struct dwarf_image *image, enum dwarf_section section);

/* For one thread at a time. Sections may be filled after it is opened. */
struct dwarf_handle {
    Elf *elf;
    Dwarf *dwarf;
};

bool dwarf_handle_open(struct dwarf_handle *handle, const struct dwarf_image *image);
void dwarf_handle_close(struct dwarf_handle *handle);
