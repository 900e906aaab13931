// main > Cloth::weave > (inlined) pick.
struct Cloth {
    pattern: u64,
}

#[inline(always)]
fn pick(mut pattern: u64) -> u64 {
    let mut left = 24_000_000u64;
    while left != 0 {
        pattern = (pattern ^ 0x5851_f42d_4c95_7f2d) / (left | 1);
        left -= 1;
    }
    pattern
}

impl Cloth {
    #[inline(never)]
    fn weave(&mut self) {
        self.pattern = pick(self.pattern);
    }
}

fn main() {
    let mut cloth = Cloth { pattern: std::env::args().count() as u64 };
    cloth.weave();
    unsafe { std::ptr::read_volatile(&cloth.pattern) };
}
