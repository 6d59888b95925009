//! How a judge builds and runs a submission. Unconfirmed properties are left unrestricted.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interface {
    /// A program that reads standard input.
    Stdin,
    /// A program that also receives the input file's path as its argument.
    FileArgument,
    /// A method of the class `Solution`, which the judge's own driver calls.
    Method,
}

#[derive(Clone, Copy, Debug)]
pub struct Platform {
    /// The years of the supported standards and editions, with the default first.
    pub cpp_standards: &'static [u32],
    pub rust_editions: &'static [u32],
    pub interface: Interface,
    /// The multiplier of the time and memory limits for Java, if known.
    pub java_limit_factor: Option<u32>,
}

impl Platform {
    pub const UNRESTRICTED: Platform = Platform {
        cpp_standards: &[2017, 2020, 2023, 2026, 2014, 2011, 1998],
        rust_editions: &[2021, 2024, 2018, 2015],
        interface: Interface::Stdin,
        java_limit_factor: None,
    };
    pub const CODEFORCES: Platform = Platform {
        rust_editions: &[2021, 2024],
        ..Platform::UNRESTRICTED
    };
    pub const CSES: Platform = Platform::with_cpp_standards(&[2017, 2020, 2011]);
    pub const HDU_1043: Platform = Platform {
        java_limit_factor: Some(2),
        ..Platform::UNRESTRICTED
    };
    pub const LEETCODE: Platform = Platform {
        interface: Interface::Method,
        ..Platform::UNRESTRICTED
    };
    pub const LIGHTOJ: Platform = Platform::with_cpp_standards(&[2017, 2014, 2011]);
    pub const LUOGU: Platform = Platform {
        rust_editions: &[2024],
        ..Platform::with_cpp_standards(&[2014, 2017, 2020, 2023, 2011, 1998])
    };
    pub const POJ: Platform = Platform::with_cpp_standards(&[1998]);
    pub const PRINCETON: Platform = Platform {
        interface: Interface::FileArgument,
        ..Platform::UNRESTRICTED
    };
    pub const UVA: Platform = Platform::with_cpp_standards(&[2011, 1998]);
    pub const ZOJ: Platform = Platform::with_cpp_standards(&[2017]);

    const fn with_cpp_standards(cpp_standards: &'static [u32]) -> Platform {
        Platform {
            cpp_standards,
            ..Platform::UNRESTRICTED
        }
    }
}
