#![allow(named_asm_labels)]

#[inline(always)]
fn brick(n: u64) -> u64 {
    unsafe { std::arch::asm!(".globl stone0", "stone0: nop") }; // @stone is here
    n * 3
}

#[inline(never)]
fn build(n: u64) -> u64 {
    brick(n) + 1 // @brick_call is here
}

fn main() {
    std::process::exit(build(std::env::args().count() as u64) as i32);
}
