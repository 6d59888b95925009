#![no_main]

libfuzzer_sys::fuzz_target!(|source: &str| ninegrid::properties::check_template(source));
