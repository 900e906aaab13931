macro_rules! spin {
    ($mark:expr) => {{
        let mut turn: u64 = $mark;
        while unsafe { std::ptr::read_volatile(&turn) } < 60_000_000 {
            unsafe { std::ptr::write_volatile(&mut turn, turn + 1) }
        }
    }};
}

#[inline(never)]
fn call(work: &dyn Fn()) {
    unsafe { std::ptr::read_volatile(&work)() }
}

fn main() {
    call(&|| spin!(1)); // the first closure
    call(&|| spin!(2)); // the second closure
}
