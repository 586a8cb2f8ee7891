; Stores of what was just loaded, and loads of what was just loaded.

define i32 @plain(ptr %p, ptr %q) {
  %r = load i32, ptr %p
  store i32 %r, ptr %p
  store atomic i32 1, ptr %q release, align 4
  ret i32 %r
}

define i32 @with_its_load(ptr %p, ptr %q) {
  %r = load i32, ptr %p
  store i32 %r, ptr %p
  store atomic i32 1, ptr %q release, align 4
  ret i32 0
}

define i32 @unordered(ptr %p, ptr %q) {
  %r = load atomic i32, ptr %p unordered, align 4
  store atomic i32 %r, ptr %p unordered, align 4
  ret i32 0
}

define i32 @stored_twice(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %r = load atomic i32, ptr %q monotonic, align 4
  store i32 1, ptr %p
  ret i32 %r
}

define i32 @past_another_store(ptr %p, ptr %q) {
  %r = load i32, ptr %p
  store i32 1, ptr %q
  store i32 %r, ptr %p
  ret i32 0
}

define i32 @past_a_fence(ptr %p, ptr %q) {
  %r = load i32, ptr %p
  fence acq_rel
  store i32 %r, ptr %p
  ret i32 %r
}

define i32 @releasing(ptr %p, ptr %q) {
  %r = load atomic i32, ptr %p monotonic, align 4
  store atomic i32 %r, ptr %p release, align 4
  ret i32 %r
}

define i32 @merged_unordered_loads(ptr %p, ptr %q) {
  %r = load atomic i32, ptr %p unordered, align 4
  %s = load atomic i32, ptr %p unordered, align 4
  %d = sub i32 %r, %s
  %x = sdiv i32 1, %s
  %e = add i32 %d, %x
  ret i32 %e
}

define i32 @merged_unordered_loads_vanish(ptr %p, ptr %q) {
  %r = load atomic i32, ptr %p unordered, align 4
  %s = load atomic i32, ptr %p unordered, align 4
  %d = sub i32 %r, %s
  ret i32 %d
}
