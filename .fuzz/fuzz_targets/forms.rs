#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| ninegrid::properties::check_generated_form(data));
