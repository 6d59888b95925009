//! Splits a segment into words and punctuation.

use crate::input::syntax::{Class, Syntax};

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// The class of the first byte. It is never [`Class::Separator`].
    pub class: Class,
    pub text: &'a [u8],
    pub offset: usize,
}

impl Token<'_> {
    #[inline]
    pub fn is_word(&self) -> bool {
        self.class < Class::Separator
    }

    pub fn end_offset(&self) -> usize {
        self.offset + self.text.len()
    }
}

/// Iterates over the tokens of normalized text. Clone it for lookahead.
#[derive(Clone)]
pub struct Tokenizer<'a> {
    syntax: &'a Syntax,
    text: &'a [u8],
    pub offset: usize,
}

impl<'a> Tokenizer<'a> {
    pub fn new(syntax: &'a Syntax, text: &'a [u8]) -> Tokenizer<'a> {
        Tokenizer {
            syntax,
            text,
            offset: 0,
        }
    }

    /// Iterates over the words before any comment.
    pub fn into_words(self) -> impl Iterator<Item = Token<'a>> {
        self.take_while(|token| token.class != Class::Hash)
            .filter(Token::is_word)
    }

    /// The fast path of `next`, for a number of up to `max_digit_count` digits. Returns its value
    /// and its offset. For any other token, returns `None` and consumes at most the preceding
    /// separators.
    #[inline(always)]
    pub fn read_number(&mut self, max_digit_count: usize) -> Option<(u64, usize)> {
        while self.syntax.get_class(*self.text.get(self.offset)?) == Class::Separator {
            self.offset += 1;
        }
        let start_offset = self.offset;
        let mut end_offset = start_offset;
        let mut value = 0u64;
        while let Some(digit @ b'0'..=b'9') = self.text.get(end_offset) {
            value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
            end_offset += 1;
        }
        let ends_word = self
            .text
            .get(end_offset)
            .is_none_or(|&byte| self.syntax.get_class(byte) >= Class::Separator);
        if !ends_word || !(1..=max_digit_count).contains(&(end_offset - start_offset)) {
            return None;
        }
        self.offset = end_offset;
        Some((value, start_offset))
    }

    /// Returns the class of the byte at `offset`. The dash of `->` is a separator.
    #[inline(always)]
    fn get_class(&self, offset: usize) -> Option<Class> {
        match *self.text.get(offset)? {
            b'-' if self.text.get(offset + 1) == Some(&b'>') => Some(Class::Separator),
            byte => Some(self.syntax.get_class(byte)),
        }
    }
}

impl<'a> Iterator for Tokenizer<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        let mut class = self.get_class(self.offset)?;
        while class == Class::Separator {
            self.offset += 1;
            class = self.get_class(self.offset)?;
        }
        let offset = self.offset;
        self.offset += 1;
        if class < Class::Separator {
            while self
                .get_class(self.offset)
                .is_some_and(|class| class < Class::Separator)
            {
                self.offset += 1;
            }
        }
        Some(Token {
            class,
            text: &self.text[offset..self.offset],
            offset,
        })
    }
}
