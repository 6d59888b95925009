#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some((id_bytes, payload)) = data.split_first_chunk() {
        let mut parts = payload.splitn(2, |&byte| byte == b'@');
        let input = parts.next().unwrap();
        let output = parts.next().unwrap_or_default();
        ninegrid::properties::check_verdicts(u32::from_le_bytes(*id_bytes), input, output);
    }
});
