// Frames of known shape, for stacks that the tests build. It is never run. A label that ends in _return is a
// return address.
        .text
        .macro function name
        .p2align 4
        .globl \name
        .type \name, %function
\name:
        .endm
        .macro end name
        .size \name, . - \name
        .endm

function _start
        .cfi_startproc
        .cfi_undefined x30
        bl outer
start_return:
        brk 0
        .cfi_endproc
end _start

// 48 bytes, with the frame record at the bottom.
function outer
        .cfi_startproc
        stp x29, x30, [sp, -48]!
        .cfi_def_cfa_offset 48
        .cfi_offset x29, -48
        .cfi_offset x30, -40
        mov x29, sp
        blr x1
outer_return:
        brk 0
        .cfi_endproc
end outer

// 32 bytes, with a signed return address.
function signs
        .cfi_startproc
        hint 25
        .cfi_window_save
        stp x29, x30, [sp, -32]!
        .cfi_def_cfa_offset 32
        .cfi_offset x29, -32
        .cfi_offset x30, -24
        bl leaf
signs_return:
        ldp x29, x30, [sp], 32
        .cfi_def_cfa_offset 0
signs_leaving:
        hint 29
        ret
        .cfi_endproc
end signs

function leaf
        .cfi_startproc
        nop
leaf_middle:
        ret
        .cfi_endproc
end leaf

function without_cfi
        stp x29, x30, [sp, -64]!
        mov x29, sp
bare_middle:
        brk 0
end without_cfi

function stub
        adrp x16, leaf
        ldr x17, [x16]
stub_middle:
        add x16, x16, 0
        br x17
end stub

        nop
function trampoline
        mov x8, 139
        svc 0
end trampoline

// Hand-written code without CFI.
function bare_leaf
        subs x0, x0, 1
        b.ne bare_leaf
        ret
end bare_leaf

function saves_late
        sub sp, sp, 48
late_unsaved:
        stp x29, x30, [sp, 16]
        bl bare_leaf
late_return:
        cbz x0, 1f
        brk 0
1:      ldp x29, x30, [sp, 16]
        add sp, sp, 48
        ret
end saves_late
