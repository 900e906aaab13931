#include "binary/dwarf/image.h"

#include "base/containers/bulk.h"
#include "binary/elf/inflate.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

static const char *const SECTION_NAMES[SECTION_COUNT] = {
    [SECTION_INFO] = "info",
    [SECTION_TYPES] = "types",
    [SECTION_ABBREV] = "abbrev",
    [SECTION_STR] = "str",
    [SECTION_STR_OFFSETS] = "str_offsets",
    [SECTION_LINE_STR] = "line_str",
    [SECTION_ADDR] = "addr",
    [SECTION_RANGES] = "ranges",
    [SECTION_RNGLISTS] = "rnglists",
    [SECTION_LINE] = "line",
    [SECTION_LOC] = "loc",
    [SECTION_LOCLISTS] = "loclists",
    [SECTION_ARANGES] = "aranges",
    [SECTION_FRAME] = "frame",
};

/* The image starts with its ELF header, its section headers and their names, each in a place of its own. */
enum {
    HEADERS_OFFSET = 64,
    HEADER_COUNT = SECTION_COUNT + 2,
    NAMES_OFFSET = 2048,
    NAME_SIZE = 32,
    CONTENTS_OFFSET = 4096,
    SECTION_GAP = 64,
};

struct image_section {
    const struct elf_section *source;
    uint64_t offset;
    uint64_t size;
    pthread_mutex_t lock; /* held while it is inflated */
};

struct dwarf_image {
    const struct elf_file *file;
    uint8_t *memory; /* NULL when the file is used as it is */
    size_t size;
    struct image_section sections[SECTION_COUNT];
    atomic_uint filled;
    atomic_uint damaged;
};

struct field_writer {
    uint8_t *at;
    const struct elf_file *file;
};

static void write_field(struct field_writer *writer, uint64_t value, size_t size)
{
    const bool big_endian = writer->file->header.e_ident[EI_DATA] == ELFDATA2MSB;
    for (size_t i = 0; i < size; i++)
        *writer->at++ = (uint8_t)(value >> 8 * (big_endian ? size - 1 - i : i));
}

static void write_word(struct field_writer *writer, uint64_t value)
{
    write_field(writer, value, writer->file->is_64_bit ? 8 : 4);
}

static void write_file_header(const struct dwarf_image *image)
{
    const struct elf_file *file = image->file;
    memcpy(image->memory, file->header.e_ident, EI_NIDENT);
    struct field_writer writer = {image->memory + EI_NIDENT, file};
    write_field(&writer, file->header.e_type, 2);
    write_field(&writer, file->header.e_machine, 2);
    write_field(&writer, EV_CURRENT, 4);
    write_word(&writer, 0); /* entry point */
    write_word(&writer, 0); /* program headers */
    write_word(&writer, HEADERS_OFFSET);
    write_field(&writer, file->header.e_flags, 4);
    write_field(&writer, file->is_64_bit ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr), 2);
    write_field(&writer, 0, 4); /* size and number of program headers */
    write_field(&writer, file->is_64_bit ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr), 2);
    write_field(&writer, HEADER_COUNT, 2);
    write_field(&writer, HEADER_COUNT - 1, 2);
}

static void write_section_header(struct field_writer *writer, size_t name, uint32_t type, uint64_t offset,
                                 uint64_t size)
{
    write_field(writer, name, 4);
    write_field(writer, type, 4);
    write_word(writer, 0); /* flags */
    write_word(writer, 0); /* address */
    write_word(writer, offset);
    write_word(writer, size);
    write_field(writer, 0, 8); /* link and info */
    write_word(writer, 1);     /* alignment */
    write_word(writer, 0);     /* entry size */
}

static void write_section_headers(const struct dwarf_image *image)
{
    struct field_writer writer = {image->memory + HEADERS_OFFSET, image->file};
    write_section_header(&writer, 0, SHT_NULL, 0, 0);
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        const struct image_section *section = &image->sections[i];
        const size_t name = (i + 1) * NAME_SIZE;
        if (section->size)
            g_snprintf((char *)image->memory + NAMES_OFFSET + name, NAME_SIZE, ".debug_%s", SECTION_NAMES[i]);
        write_section_header(&writer, name, SHT_PROGBITS, section->offset, section->size);
    }
    write_section_header(&writer, 0, SHT_STRTAB, NAMES_OFFSET, CONTENTS_OFFSET - NAMES_OFFSET);
}

static void reserve_memory(struct dwarf_image *image)
{
    image->size = CONTENTS_OFFSET;
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        struct image_section *section = &image->sections[i];
        section->offset = image->size;
        section->size = section->source ? elf_section_inflated_size(image->file, section->source) : 0;
        /* libdw refuses a file that has only strings, as the one that dwz shares may. */
        if (i == SECTION_LINE && !image->sections[SECTION_INFO].size)
            section->size = MAX(section->size, 1);
        /* The gap ends a string that the file leaves unterminated. */
        image->size += (section->size / SECTION_GAP + 1) * SECTION_GAP;
    }
    void *memory =
        mmap(NULL, image->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        memset(image->sections, 0, sizeof image->sections);
        image->size = 0;
        image->filled = image->damaged = ~0U;
        return;
    }
    image->memory = memory;
    write_file_header(image);
    write_section_headers(image);
}

static void use_file_in_place(struct dwarf_image *image)
{
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        struct image_section *section = &image->sections[i];
        if (section->source) {
            section->offset = (uint64_t)(section->source->bytes - image->file->bytes);
            section->size = section->source->size;
        }
    }
    image->size = image->file->size;
    image->filled = ~0U;
}

/* libdw gives up on a whole file for one bad section header. And it would inflate any compressed section, and
 * write the new size into the read-only mapping. */
static bool is_usable_in_place(const struct dwarf_image *image)
{
    if (image->file->damaged)
        return false;
    for (size_t i = 1; i < image->file->section_count; i++)
        if (elf_section_is_compressed(&image->file->sections[i]) || !*image->file->sections[i].name)
            return false;
    const struct elf_section *strings = image->sections[SECTION_STR].source;
    return !strings || elf_section_string(strings, 0);
}

struct dwarf_image *dwarf_image_new(const struct elf_file *file, bool hide_links)
{
    struct dwarf_image *image = g_new0(struct dwarf_image, 1);
    image->file = file;
    for (size_t i = 0; i < SECTION_COUNT; i++)
        image->sections[i].source = elf_file_debug_section(file, SECTION_NAMES[i]);
    if (!hide_links && is_usable_in_place(image))
        use_file_in_place(image);
    else
        reserve_memory(image);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        pthread_mutex_init(&image->sections[i].lock, NULL);
    return image;
}

void dwarf_image_free(struct dwarf_image *image)
{
    if (!image)
        return;
    if (image->memory)
        munmap(image->memory, image->size);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        pthread_mutex_destroy(&image->sections[i].lock);
    g_free(image);
}

/* Faulting in small pages one by one is a good part of the time that inflating takes. */
static void ask_for_huge_pages(const uint8_t *memory, size_t size)
{
    const uintptr_t start = ((uintptr_t)memory + HUGE_PAGE_SIZE - 1) & -(uintptr_t)HUGE_PAGE_SIZE;
    const uintptr_t end = ((uintptr_t)memory + size) & -(uintptr_t)HUGE_PAGE_SIZE;
    if (start < end)
        madvise((void *)start, end - start, MADV_HUGEPAGE);
}

static void fill_section(struct dwarf_image *image, int index)
{
    const struct image_section *section = &image->sections[index];
    uint8_t *target = image->memory + section->offset;
    ask_for_huge_pages(target, section->size);
    if (section->source && !elf_section_inflate(image->file, section->source, target))
        image->damaged |= 1U << index;
    image->filled |= 1U << index;
}

static void fill_sections(struct dwarf_image *image, unsigned sections,
                          int (*take_lock)(pthread_mutex_t *lock))
{
    for (unsigned wanted = sections & ~image->filled; wanted; wanted &= wanted - 1) {
        const int index = __builtin_ctz(wanted);
        if (take_lock(&image->sections[index].lock) != 0)
            continue;
        if (!(image->filled & 1U << index))
            fill_section(image, index);
        pthread_mutex_unlock(&image->sections[index].lock);
    }
}

/* Threads that need the same sections share the work: each first takes those that no other is busy with. */
bool dwarf_image_fill(struct dwarf_image *image, unsigned sections)
{
    fill_sections(image, sections, pthread_mutex_trylock);
    fill_sections(image, sections, pthread_mutex_lock);
    return !(image->damaged & sections);
}

static const uint8_t *image_bytes(const struct dwarf_image *image)
{
    return image->memory ? image->memory : image->file->bytes;
}

struct cursor dwarf_image_section(const struct dwarf_image *image, enum dwarf_section section)
{
    const struct image_section *place = &image->sections[section];
    return cursor_over(image_bytes(image) + place->offset, place->size, image->file->swap);
}

bool dwarf_handle_open(struct dwarf_handle *handle, const struct dwarf_image *image)
{
    handle->elf = elf_begin_in_memory(image_bytes(image), image->size);
    handle->dwarf = handle->elf ? dwarf_begin_elf(handle->elf, DWARF_C_READ, NULL) : NULL;
    return handle->dwarf;
}

void dwarf_handle_close(struct dwarf_handle *handle)
{
    dwarf_end(handle->dwarf);
    elf_end(handle->elf);
    *handle = (struct dwarf_handle){0};
}
