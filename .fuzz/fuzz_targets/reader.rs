#![no_main]

use ninegrid::properties::{FragmentedReader, check_scalar_parser};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some((id_bytes, &[first_size, later_size, ref text @ ..])) = data.split_first_chunk() {
        let reader = FragmentedReader::new(text, first_size.into(), later_size.into());
        check_scalar_parser(u32::from_le_bytes(*id_bytes), reader);
    }
});
