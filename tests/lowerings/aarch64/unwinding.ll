declare void @work()
declare i32 @__gxx_personality_v0(...)

define void @unlocks(ptr %p) personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %cleanup
done:
  store atomic i32 0, ptr %p release, align 4
  ret void
cleanup:
  %e = landingpad { ptr, i32 } cleanup
  store atomic i32 0, ptr %p release, align 4
  resume { ptr, i32 } %e
}

define void @unlocks_without_release(ptr %p) personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %cleanup
done:
  store atomic i32 0, ptr %p release, align 4
  ret void
cleanup:
  %e = landingpad { ptr, i32 } cleanup
  store atomic i32 0, ptr %p release, align 4
  resume { ptr, i32 } %e
}

define void @stays_locked(ptr %p) personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %cleanup
done:
  store atomic i32 0, ptr %p release, align 4
  ret void
cleanup:
  %e = landingpad { ptr, i32 } cleanup
  store atomic i32 0, ptr %p release, align 4
  resume { ptr, i32 } %e
}

define void @has_no_landing_pad(ptr %p) personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %cleanup
done:
  store atomic i32 0, ptr %p release, align 4
  ret void
cleanup:
  %e = landingpad { ptr, i32 } cleanup
  store atomic i32 0, ptr %p release, align 4
  resume { ptr, i32 } %e
}

define void @table_not_named(ptr %p) personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %cleanup
done:
  store atomic i32 0, ptr %p release, align 4
  ret void
cleanup:
  %e = landingpad { ptr, i32 } cleanup
  store atomic i32 0, ptr %p release, align 4
  resume { ptr, i32 } %e
}

define void @catches(ptr %p) personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %cleanup
done:
  store atomic i32 0, ptr %p release, align 4
  ret void
cleanup:
  %e = landingpad { ptr, i32 } catch ptr null
  store atomic i32 0, ptr %p release, align 4
  ret void
}

define void @unwinds_through_callee(ptr %p) personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %cleanup
done:
  store atomic i32 0, ptr %p release, align 4
  ret void
cleanup:
  %e = landingpad { ptr, i32 } cleanup
  store atomic i32 0, ptr %p release, align 4
  resume { ptr, i32 } %e
}
