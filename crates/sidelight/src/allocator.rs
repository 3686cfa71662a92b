//! Giving the memory of large messages back.

/// glibc raises its threshold with each large block that is freed, and from then on keeps such blocks for good: some
/// 100 MiB after a few answers of 6 MB. Setting the threshold, to its default, stops that.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "glibc has no other way to set it from inside")]
pub(crate) fn return_large_blocks() {
    // SAFETY: it takes no pointer, and is called before any other thread is started.
    unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 128 * 1024) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(crate) fn return_large_blocks() {}
