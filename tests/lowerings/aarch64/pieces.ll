target triple = "aarch64-unknown-linux-gnu"

define void @store_in_halves(ptr noalias %p, i64 %v, ptr %f) {
  store i64 %v, ptr %p
  store atomic i32 1, ptr %f release, align 4
  ret void
}

define void @half_after_the_release(ptr noalias %p, i64 %v, ptr %f) {
  store i64 %v, ptr %p
  store atomic i32 1, ptr %f release, align 4
  ret void
}

define void @halves_exchanged(ptr noalias %p, i64 %v, ptr %f) {
  store i64 %v, ptr %p
  store atomic i32 1, ptr %f release, align 4
  ret void
}

define void @half_left_out(ptr noalias %p, i64 %v, ptr %f) {
  store i64 %v, ptr %p
  store atomic i32 1, ptr %f release, align 4
  ret void
}

define i64 @load_in_halves(ptr %p, ptr %f) {
  %flag = load atomic i32, ptr %f acquire, align 4
  %set = icmp ne i32 %flag, 0
  br i1 %set, label %read, label %skip
read:
  %v = load i64, ptr %p
  ret i64 %v
skip:
  ret i64 0
}

define i64 @half_before_the_acquire(ptr %p, ptr %f) {
  %flag = load atomic i32, ptr %f acquire, align 4
  %set = icmp ne i32 %flag, 0
  br i1 %set, label %read, label %skip
read:
  %v = load i64, ptr %p
  ret i64 %v
skip:
  ret i64 0
}

define void @only_the_changed_byte(ptr %p, ptr %f) {
  %old = load i32, ptr %p
  %new = or i32 %old, 256
  store i32 %new, ptr %p
  store atomic i32 1, ptr %f release, align 4
  ret void
}

define void @only_another_byte(ptr %p, ptr %f) {
  %old = load i32, ptr %p
  %new = or i32 %old, 256
  store i32 %new, ptr %p
  store atomic i32 1, ptr %f release, align 4
  ret void
}

define void @overlapping_words(ptr noalias %to, ptr noalias %from, ptr %f) {
  %v = load i56, ptr %from, align 1
  store i56 %v, ptr %to, align 1
  store atomic i32 1, ptr %f release, align 4
  ret void
}

define void @one_byte_too_many(ptr noalias %to, ptr noalias %from, ptr %f) {
  %v = load i56, ptr %from, align 1
  store i56 %v, ptr %to, align 1
  store atomic i32 1, ptr %f release, align 4
  ret void
}

define void @overlap_after_the_release(ptr noalias %to, ptr noalias %from, ptr %f) {
  %v = load i56, ptr %from, align 1
  store i56 %v, ptr %to, align 1
  store atomic i32 1, ptr %f release, align 4
  ret void
}

define void @fill_and_field_merged(ptr %p, ptr %f) {
  store i64 0, ptr %p
  %at = getelementptr i8, ptr %p, i64 2
  store i16 7, ptr %at
  store atomic i32 1, ptr %f release, align 4
  ret void
}

define void @field_misplaced(ptr %p, ptr %f) {
  store i64 0, ptr %p
  %at = getelementptr i8, ptr %p, i64 2
  store i16 7, ptr %at
  store atomic i32 1, ptr %f release, align 4
  ret void
}

define void @volatile_wider_than_a_register(ptr %p) {
  store volatile i128 0, ptr %p, align 16
  ret void
}

define void @volatile_word_in_halves(ptr %p) {
  store volatile i64 0, ptr %p, align 8
  ret void
}

define void @store_back_dropped_after_a_hand_over(ptr %p, ptr %f) {
  %old = load i32, ptr %p
  %r = atomicrmw xchg ptr %f, i32 1 acq_rel
  store i32 %old, ptr %p
  ret void
}
