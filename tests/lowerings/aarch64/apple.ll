@own = global i32 0, align 4
@foreign = external global i32
@table = private constant [2 x i32] [i32 5, i32 7], align 4

define i32 @own_variable(i32 %v) nounwind {
  %r = atomicrmw add ptr @own, i32 %v acq_rel
  ret i32 %r
}

define i32 @foreign_variable() nounwind {
  %r = load atomic i32, ptr @foreign acquire, align 4
  ret i32 %r
}

define i32 @table_not_followed() nounwind {
  %r = load atomic i32, ptr @foreign acquire, align 4
  ret i32 %r
}

define void @private_constant(ptr %p, i1 zeroext %which) nounwind {
  %index = zext i1 %which to i64
  %entry = getelementptr [2 x i32], ptr @table, i64 0, i64 %index
  %v = load i32, ptr %entry, align 4
  store atomic i32 %v, ptr %p release, align 4
  ret void
}

define void @extended_argument(ptr %p, i8 signext %v) nounwind {
  %wide = sext i8 %v to i32
  store atomic i32 %wide, ptr %p release, align 4
  ret void
}

define signext i8 @result_not_extended(ptr %p) nounwind {
  %r = load atomic i8, ptr %p acquire, align 1
  ret i8 %r
}

define i32 @red_zone(ptr %p) nounwind {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define i32 @below_red_zone(ptr %p) nounwind {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define i32 @platform_register(ptr %p) nounwind {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}
