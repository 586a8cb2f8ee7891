target triple = "i686-unknown-linux-gnu"

@g = dso_local global i32 0

define float @difference(ptr %p, float %a, float %b) {
  store atomic i32 1, ptr %p release, align 4
  %r = fsub float %a, %b
  ret float %r
}

define float @difference_in_registers(ptr %p, float %a, float %b) {
  store atomic i32 1, ptr %p release, align 4
  %r = fsub float %a, %b
  ret float %r
}

define float @difference_reversed(ptr %p, float %a, float %b) {
  store atomic i32 1, ptr %p release, align 4
  %r = fsub float %a, %b
  ret float %r
}

define double @difference_of_doubles(ptr %p, double %a, double %b) {
  store atomic i32 1, ptr %p release, align 4
  %r = fsub double %a, %b
  ret double %r
}

define float @operand_left_on_x87(ptr %p, float %a, float %b) {
  store atomic i32 1, ptr %p release, align 4
  %r = fsub float %a, %b
  ret float %r
}

define float @float_returned_twice(ptr %p) {
  %r = load atomic float, ptr %p acquire, align 4
  ret float %r
}

define i32 @clobbers_esi(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define i32 @uses_red_zone(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define { i64, i64 } @in_memory(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  %w = zext i32 %v to i64
  %r = insertvalue { i64, i64 } zeroinitializer, i64 %w, 1
  ret { i64, i64 } %r
}

define { i64, i64 } @pointer_not_popped(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  %w = zext i32 %v to i64
  %r = insertvalue { i64, i64 } zeroinitializer, i64 %w, 1
  ret { i64, i64 } %r
}

define { i64, i64 } @pointer_not_returned(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  %w = zext i32 %v to i64
  %r = insertvalue { i64, i64 } zeroinitializer, i64 %w, 1
  ret { i64, i64 } %r
}

define { i64, i64 } @beyond_the_result(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  %w = zext i32 %v to i64
  %r = insertvalue { i64, i64 } zeroinitializer, i64 %w, 1
  ret { i64, i64 } %r
}

define i32 @absolute() {
  %r = load atomic i32, ptr @g acquire, align 4
  ret i32 %r
}

define i32 @by_offset() {
  %r = load atomic i32, ptr @g acquire, align 4
  ret i32 %r
}

define i32 @by_table() {
  %r = load atomic i32, ptr @g acquire, align 4
  ret i32 %r
}

define i32 @table_from_wrong_place() {
  %r = load atomic i32, ptr @g acquire, align 4
  ret i32 %r
}
