//! SIMD level detection, and a table lookup shared by the SIMD kernels.

use fearless_simd::{Level, prelude::*, u8x16};

/// Returns the widest SIMD level that the CPU supports, or at most 128 bits if `NINEGRID_PORTABLE`
/// is set.
pub fn detect_simd_level() -> Level {
    if std::env::var_os("NINEGRID_PORTABLE").is_none() {
        return Level::new();
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = Level::new().as_sse4_2() {
        return Level::Sse4_2(sse);
    }
    Level::baseline()
}

/// Returns `table[index]` for each byte of `indexes`, a vector of any width. Each index must be
/// less than 16.
#[inline(always)]
pub fn look_up_bytes<S: Simd, V>(simd: S, table: &[u8; 16], indexes: V) -> V
where
    V: SimdBase<S, Element = u8, Block = u8x16<S>, ByteVector = V>,
{
    V::block_splat(u8x16::from_slice(simd, table)).swizzle_dyn_within_blocks(indexes)
}

/// Returns every SIMD level that the CPU supports. The list is never empty.
#[cfg(test)]
pub fn list_simd_levels() -> Vec<Level> {
    let mut levels = vec![Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    {
        levels.extend(Level::new().as_sse4_2().map(Level::Sse4_2));
        levels.extend(Level::new().as_avx2().map(Level::Avx2));
    }
    levels.push(Level::new());
    levels
}
