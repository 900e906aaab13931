/* Functions for made-up stacks, for x86-64 and AArch64. It is never run. A label "after_X" is a return address. */
#ifdef __aarch64__
#define CALL bl
#define JUMP b
#define CALL_POINTER blr x1
#define ENTER stp x29, x30, [sp, -16]!; mov x29, sp
#else
#define CALL call
#define JUMP jmp
#define CALL_POINTER call *%rax
#define ENTER push %rbp; mov %rsp, %rbp
#endif
#define BEGIN(name) .type name, %function; name:
#define END(name) .size name, . - name

    .text
    .globl _start
BEGIN(_start)
    CALL leaf; after_leaf:
    CALL once; after_once:
    CALL twice; after_twice:
    CALL unrolled; after_unrolled:
    CALL forwards; after_forwards:
    CALL both_ways; after_both_ways:
    CALL with_pointer; after_with_pointer:
    CALL only_pointer; after_only_pointer:
    CALL split; after_split:
    CALL other_name; after_other_name:
    CALL __once_veneer; after_veneer:
    CALL inside_once; after_inside:
    CALL_POINTER; after_pointer:
#ifndef __aarch64__
    /* The last five bytes of call *DISPLACEMENT(%rax,%rbp,8) spell a direct call of `once`. */
    .byte 0xff, 0x94, 0xe8; .long once - . - 4; after_lookalike:
#endif
    ret
END(_start)

BEGIN(leaf)
    .set other_name, leaf
    nop
    ret
END(leaf)

BEGIN(bystander)
    ret
END(bystander)

BEGIN(once)
    ENTER
inside_once:
    CALL bystander
    CALL leaf /* the only call */
    ret
END(once)

BEGIN(twice)
    ENTER
    CALL leaf
    CALL leaf
    ret
END(twice)

BEGIN(unrolled)
    ENTER
    CALL leaf; CALL leaf /* two copies */
    ret
END(unrolled)

BEGIN(forwards)
    nop
    JUMP leaf /* the tail call */
END(forwards)

BEGIN(both_ways)
    ENTER
    CALL leaf
    CALL forwards
    ret
END(both_ways)

BEGIN(with_pointer)
    ENTER
    CALL leaf
    CALL_POINTER
    ret
END(with_pointer)

BEGIN(only_pointer)
    ENTER
    CALL bystander
    CALL_POINTER /* nothing else can lead on */
    ret
END(only_pointer)

BEGIN(split)
    ENTER
    JUMP split.cold
END(split)

BEGIN(split.cold)
    CALL leaf /* in the cold part */
    ret
END(split.cold)

BEGIN(__once_veneer)
    JUMP once
END(__once_veneer)

BEGIN(runtime.asyncPreempt)
    ret
END(runtime.asyncPreempt)

#ifdef __aarch64__
BEGIN(__kernel_rt_sigreturn)
signal_return:
    mov x8, 139
    svc 0
END(__kernel_rt_sigreturn)
#else
BEGIN(restorer)
signal_return:
    mov $15, %rax
    syscall
END(restorer)
#endif
