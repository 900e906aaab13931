# Frames of known shape, for stacks that the tests build. It is never run. A label that ends in _return is a
# return address.
        .text
        .macro function name
        .p2align 4
        .globl \name
        .type \name, @function
\name:
        .endm
        .macro end name
        .size \name, . - \name
        .endm

function _start
        .cfi_startproc
        .cfi_undefined rip
        call plain
start_return:
        hlt
        .cfi_endproc
end _start

# 24 bytes and the return address.
function plain
        .cfi_startproc
        sub $24, %rsp
        .cfi_def_cfa_offset 32
        call *%rax
plain_return:
        nop
plain_middle:
        ud2
        .cfi_endproc
end plain

# Its last instruction is a call, so its return address is the next function.
function never_returns
        .cfi_startproc
        .nops 11
        call plain
        .cfi_endproc
end never_returns

function based_on_rbx
        .cfi_startproc
        .cfi_def_cfa rbx, 16
        call pops_rbx
rbx_return:
        ud2
        .cfi_endproc
end based_on_rbx

function pops_rbx
        .cfi_startproc
        push %rbx
        .cfi_def_cfa_offset 16
        .cfi_offset rbx, -16
rbx_pushed:
        pop %rbx
        .cfi_def_cfa_offset 8
rbx_popped:
        ret
        .cfi_endproc
end pops_rbx

# As vfork does, it holds its return address in a register.
function holds_return
        .cfi_startproc
        .cfi_def_cfa_offset 0
        .cfi_register rip, rdi
        nop
holds_middle:
        ud2
        .cfi_endproc
end holds_return

# Its rules claim that it is its own caller.
function stands_still
        .cfi_startproc
        .cfi_def_cfa_offset 0
        .cfi_offset rip, 0
        call stands_still
still_return:
        ud2
        .cfi_endproc
end stands_still

function without_cfi
        push %rbp
bare_pushed:
        mov %rsp, %rbp
        call *8(%rax,%rbx,8)
bare_return:
        pop %rbp
bare_leaving:
        ret
end without_cfi

function trampoline
        mov $15, %rax
        syscall
end trampoline

# Hand-written code with neither CFI nor a frame pointer.
function saves_and_loops
        push %rbx
        sub $16, %rsp
loop_middle:
        dec %rdi
        jz 1f
        jmp loop_middle
1:      add $16, %rsp
        pop %rbx
        ret
end saves_and_loops

function calls_without_cfi
        sub $8, %rsp
        call saves_and_loops
frameless_return:
        add $8, %rsp
        jmp plain
end calls_without_cfi

function aligns_later
        nop
aligns_middle:
        push %rbp
        mov %rsp, %rbp
        and $-32, %rsp
aligned:
        sub $64, %rsp
        leave
        ret
end aligns_later

# Its CFA goes by the frame pointer, and it saves another register below that.
function based_on_rbp
        .cfi_startproc
        .cfi_def_cfa rbp, 16
        .cfi_offset rbp, -16
        .cfi_offset rbx, -24
        call *%rax
rbp_return:
        ud2
        .cfi_endproc
end based_on_rbp

# It uses the frame pointer as any other register.
function saves_rbp
        .cfi_startproc
        push %rbp
        .cfi_def_cfa_offset 16
        .cfi_offset rbp, -16
        call *%rax
saves_return:
        ud2
        .cfi_endproc
end saves_rbp
