//! Parses input bytes into cases. Each module depends only on those listed after it.
//!
//! | Module | Responsibility |
//! |---|---|
//! | [`queries`], [`words`], [`stream`] | Read Cantor queries, words or cases from a source |
//! | `suggestions` | Finds options that make a rejected input valid |
//! | [`reader`] | Detects the file format, and passes lines to its parser |
//! | `records` | CSV and JSON: one case per record |
//! | [`text`] | Free text, which is also the grammar of each field, argument and `--goal` |
//! | `names`, [`tokenizer`], [`syntax`] | Roles of names, tokens of a line, cells of a word |
//! | [`lines`], [`chunks`], [`source`] | Line splitting, chunked reads, decoding |

pub mod cases;
pub mod chunks;
pub mod error;
pub mod format;
pub mod lines;
mod names;
pub mod queries;
pub mod reader;
pub mod records;
pub mod source;
pub mod stream;
mod suggestions;
pub mod syntax;
pub mod text;
pub mod tokenizer;
pub mod words;
