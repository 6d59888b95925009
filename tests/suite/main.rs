//! Integration tests of the binary and the library's public API. Tests marked `ignore` are slow or
//! need other compilers, and run in CI.

mod boards;
mod command;
mod oracle;

mod bulk;
mod bundles;
mod cantor;
mod check;
mod compare;
mod documentation;
mod eight;
mod errors;
mod fifteen;
mod generate;
mod input;
mod judges;
mod languages;
mod library;
mod limits;
mod methods;
mod notation;
mod paths;
mod pictures;
mod quick;
mod race;
mod records;
mod shapes;
mod tables;
mod typed_boards;
mod wrong_solutions;
