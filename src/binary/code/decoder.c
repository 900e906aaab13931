#include "binary/code/decoder.h"

#include "binary/bfd/bfd_lock.h"

/* bfd.h refuses to be included without it. */
#define PACKAGE "callgrove"
#include <dis-asm.h>

enum { LONGEST_PIECE = 256 };

struct decoder {
    struct disassemble_info info;
    disassembler_ftype print;
    bool is_x86;
    GString *text;
    bool has_address;
    uint64_t address;
};

G_GNUC_PRINTF(2, 0) static int append_formatted(GString *text, const char *format, va_list arguments)
{
    char piece[LONGEST_PIECE];
    const int length = g_vsnprintf(piece, sizeof piece, format, arguments);
    for (const char *at = piece; *at; at++) {
        const bool is_blank = (unsigned char)*at <= ' ';
        if (!is_blank || (text->len && text->str[text->len - 1] != ' '))
            g_string_append_c(text, is_blank ? ' ' : *at);
    }
    return length;
}

G_GNUC_PRINTF(2, 3) static int print_plain(void *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = append_formatted(text, format, arguments);
    va_end(arguments);
    return length;
}

/* The style is an enum that older headers lack. */
G_GNUC_PRINTF(3, 4) static int print_styled(void *text, unsigned style G_GNUC_UNUSED, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = append_formatted(text, format, arguments);
    va_end(arguments);
    return length;
}

/* binutils 2.39 added a parameter for styled printing, and no macro that says so: the type has to tell. */
static void init_info(struct disassemble_info *info, GString *text)
{
    typedef void plain_init(struct disassemble_info *, void *, fprintf_ftype);
    typedef void styled_init(struct disassemble_info *, void *, fprintf_ftype, __typeof__(&print_styled));
    void (*init)(void) = (void (*)(void))init_disassemble_info;
    if (__builtin_types_compatible_p(__typeof__(init_disassemble_info), plain_init))
        ((plain_init *)init)(info, text, print_plain);
    else
        ((styled_init *)init)(info, text, print_plain, print_styled);
}

static void mark_address(bfd_vma address, struct disassemble_info *info)
{
    struct decoder *decoder = info->application_data;
    if (decoder->has_address) {
        print_plain(decoder->text, "0x%" G_GINT64_MODIFIER "x", (guint64)address);
        return;
    }
    g_string_append_c(decoder->text, DECODED_ADDRESS_MARK);
    decoder->has_address = true;
    decoder->address = address;
}

static void configure(struct decoder *decoder, const bfd_arch_info_type *architecture, bool big_endian)
{
    struct disassemble_info *info = &decoder->info;
    init_info(info, decoder->text);
    info->application_data = decoder;
    info->print_address_func = mark_address;
    info->arch = architecture->arch;
    info->mach = architecture->mach;
    info->endian = info->endian_code = big_endian ? BFD_ENDIAN_BIG : BFD_ENDIAN_LITTLE;
    disassemble_init_for_target(info);
}

struct decoder *decoder_new(const struct instruction_set *set, bool big_endian, const uint8_t *bytes,
                            struct address_range range)
{
    bfd_lock_acquire();
    const bfd_arch_info_type *architecture = bfd_scan_arch(set->bfd_name);
    const disassembler_ftype print =
        architecture ? disassembler(architecture->arch, big_endian, architecture->mach, NULL) : NULL;
    struct decoder *decoder = print ? g_new(struct decoder, 1) : NULL;
    if (decoder) {
        *decoder = (struct decoder){
            .print = print, .is_x86 = instruction_set_is_x86(set), .text = g_string_new(NULL)};
        configure(decoder, architecture, big_endian);
        decoder->info.buffer = (bfd_byte *)bytes;
        decoder->info.buffer_vma = range.start;
        decoder->info.buffer_length = range.end - range.start;
    }
    bfd_lock_release();
    return decoder;
}

void decoder_free(struct decoder *decoder)
{
    bfd_lock_acquire();
    disassemble_free_target(&decoder->info);
    bfd_lock_release();
    g_string_free(decoder->text, TRUE);
    g_free(decoder);
}

struct decoded decoder_decode(struct decoder *decoder, uint64_t address, enum assembly_syntax syntax)
{
    g_string_truncate(decoder->text, 0);
    decoder->has_address = false;
    if (decoder->is_x86)
        decoder->info.disassembler_options = syntax == SYNTAX_INTEL ? "intel" : "att";
    bfd_lock_acquire();
    const int size = decoder->print(address, &decoder->info);
    bfd_lock_release();
    const uint64_t left = decoder->info.buffer_vma + decoder->info.buffer_length - address;
    if (size <= 0 || decoder->text->len == 0)
        return (struct decoded){.size = decoder->is_x86 ? 1 : (uint32_t)MIN(left, sizeof(uint32_t)),
                                .text = "(bad)"};
    return (struct decoded){(uint32_t)MIN((uint64_t)size, left), g_strchomp(decoder->text->str),
                            decoder->address};
}
