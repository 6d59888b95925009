#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some((options, &[first, later, ref text @ ..])) = data.split_first_chunk() {
        let options = u32::from_le_bytes(*options);
        ninegrid::properties::bulk(options, first.into(), 8 * usize::from(later), text);
    }
});
