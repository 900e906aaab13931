/* libbfd and libopcodes keep global state, so every call into them is made under this lock. */
#pragma once

/* The first call also initializes libbfd. */
void bfd_lock_acquire(void);
void bfd_lock_release(void);
