; Loops that only read, as the reader of a sequence lock does. Each failed round may be paired with the same few reads.
target triple = "aarch64-unknown-linux-gnu"

define i32 @reader(ptr %sequence, ptr %data) {
  br label %again
again:
  %first = load atomic i32, ptr %sequence acquire, align 4
  %value = load atomic i32, ptr %data monotonic, align 4
  fence acquire
  %is_odd = trunc i32 %first to i1
  br i1 %is_odd, label %again, label %compare
compare:
  %second = load atomic i32, ptr %sequence monotonic, align 4
  %is_same = icmp eq i32 %first, %second
  br i1 %is_same, label %done, label %again
done:
  ret i32 %value
}

define i32 @reader_without_barrier(ptr %sequence, ptr %data) {
  br label %again
again:
  %first = load atomic i32, ptr %sequence acquire, align 4
  %value = load atomic i32, ptr %data monotonic, align 4
  fence acquire
  %is_odd = trunc i32 %first to i1
  br i1 %is_odd, label %again, label %compare
compare:
  %second = load atomic i32, ptr %sequence monotonic, align 4
  %is_same = icmp eq i32 %first, %second
  br i1 %is_same, label %done, label %again
done:
  ret i32 %value
}

define i32 @reader_that_takes_data_first(ptr %sequence, ptr %data) {
  br label %again
again:
  %first = load atomic i32, ptr %sequence acquire, align 4
  %value = load atomic i32, ptr %data monotonic, align 4
  fence acquire
  %is_odd = trunc i32 %first to i1
  br i1 %is_odd, label %again, label %compare
compare:
  %second = load atomic i32, ptr %sequence monotonic, align 4
  %is_same = icmp eq i32 %first, %second
  br i1 %is_same, label %done, label %again
done:
  ret i32 %value
}

; The lowering's failed rounds may trap unless the source makes them too.
define void @follows_pointer(ptr %head) {
  br label %again
again:
  %node = load atomic ptr, ptr %head monotonic, align 8
  %state = load atomic i32, ptr %node acquire, align 4
  %is_free = icmp eq i32 %state, 0
  br i1 %is_free, label %done, label %again
done:
  ret void
}
