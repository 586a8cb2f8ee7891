;> gate --target ir --max-threads 2 no-op-stores.ll

;> plain: sound
define i32 @plain(ptr %p, ptr %q) {
  %r = load i32, ptr %p
  store atomic i32 1, ptr %q release, align 4
  ret i32 %r
}

;> with_its_load: sound
define i32 @with_its_load(ptr %p, ptr %q) {
  store atomic i32 1, ptr %q release, align 4
  ret i32 0
}

;> unordered: sound
define i32 @unordered(ptr %p, ptr %q) {
  ret i32 0
}

;> stored_twice: sound
define i32 @stored_twice(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %r = load atomic i32, ptr %q monotonic, align 4
  ret i32 %r
}

;> past_another_store: unsound (value)
define i32 @past_another_store(ptr %p, ptr %q) {
  store i32 1, ptr %q
  ret i32 0
}

;> past_a_fence: not sound
define i32 @past_a_fence(ptr %p, ptr %q) {
  %r = load i32, ptr %p
  fence acq_rel
  ret i32 %r
}

;> releasing: not sound
define i32 @releasing(ptr %p, ptr %q) {
  %r = load atomic i32, ptr %p monotonic, align 4
  ret i32 %r
}

;> merged_unordered_loads: sound
define i32 @merged_unordered_loads(ptr %p, ptr %q) {
  %r = load atomic i32, ptr %p unordered, align 4
  %e = sdiv i32 1, %r
  ret i32 %e
}

;> merged_unordered_loads_vanish: sound
define i32 @merged_unordered_loads_vanish(ptr %p, ptr %q) {
  ret i32 0
}
