# DWARF in the manner of `perf inject --jit`: a unit without ranges, and a file that the line program defines.
    .text
page.cold:
    .skip 8

    .section .debug_abbrev
    .byte 1, 0x11, 0, 0x10, 0x06, 0, 0, 0   # a unit with only DW_AT_stmt_list

    .section .debug_info
    .long 12
    .short 2
    .long 0
    .byte 8, 1
    .long 0

    .section .debug_line
    .long 3f - 1f
1:  .short 2
    .long 2f - 0f
0:  .byte 1, 1, -5, 14, 10
    .byte 0, 1, 1, 1, 1, 0, 0, 0, 1         # operand counts
    .byte 0, 0                              # no directories and no files
2:  .byte 0, 9, 2                           # set the address
    .quad page.cold
    .byte 0, 11, 3                          # define a file
    .asciz "app.js"
    .byte 0, 0, 0
    .byte 1                                 # a row
    .byte 2, 4, 3, 11, 1                    # another, 4 bytes and 11 lines on
    .byte 2, 4, 0, 1, 1                     # the end, 4 bytes on
3:
