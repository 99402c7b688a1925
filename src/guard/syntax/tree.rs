//! The tokens of a script as tree-sitter-bash parses it.

use std::ops::ControlFlow;
use std::time::Instant;

use tree_sitter::{Node, ParseOptions, ParseState, Parser};

use super::scan::heredoc;
use super::{Lexer, Token, expands};
use crate::guard::words::slice;

const MAX_DEPTH: usize = 128;

/// The script's tokens; none if the grammar rejects it, it nests too deep, or time runs out.
pub fn tokens(script: &str, deadline: Instant) -> Option<Vec<Token<'_>>> {
    // The grammar's scanner hands characters to C's `isdigit`, which crashes on wide ones, so it is
    // shown ASCII only. Offsets stay the same.
    let ascii: Vec<u8> = script.bytes().map(|byte| if (b'\t'..=b'~').contains(&byte) { byte } else { b'x' }).collect();
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
    let mut progress = |state: &ParseState| {
        if state.has_error() || Instant::now() > deadline { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let tree = parser.parse_with_options(
        &mut |offset, _| ascii.get(offset..).unwrap_or_default(),
        None,
        Some(ParseOptions::new().progress_callback(&mut progress)),
    )?;
    let root = Some(tree.root_node()).filter(|root| !root.has_error())?;
    let mut walk = Walk { script, tokens: Vec::new(), end: 0 };
    walk.node(root, 0)?;
    Some(walk.tokens)
}

struct Walk<'a> {
    script: &'a str,
    tokens: Vec<Token<'a>>,
    /// The offset after the last leaf.
    end: usize,
}

impl<'a> Walk<'a> {
    fn node(&mut self, node: Node, depth: usize) -> Option<()> {
        let text = self.text(node);
        match node.kind() {
            _ if depth > MAX_DEPTH => return None,
            "comment" | "<<" | "<<-" | "file_descriptor" => self.pass(node),
            "heredoc_start" => self.heredoc(node)?,
            "heredoc_body" | "heredoc_end" | ";" | ";;" | ";&" | ";;&" | "&" | "&&" | "||" => {
                self.push(node, Token::Break)
            }
            "|" | "|&" => self.push(node, Token::Pipe),
            "(" => self.push(node, Token::Open),
            ")" => self.push(node, Token::Close),
            ">&-" | "<&-" => self.pass(node),
            "<" | ">" | ">>" | ">|" | "&>" | "&>>" | "<&" | ">&" | "<<<" => {
                let descriptor = node.prev_sibling().filter(|before| before.kind() == "file_descriptor");
                let start = descriptor.unwrap_or(node).start_byte();
                self.push(node, Token::Redirect(slice(self.script, start, node.end_byte())));
            }
            "test_command" if text.starts_with("[[") => self.word(node),
            // In single brackets `>` redirects, which the grammar does not know.
            "test_command" if text.contains(" > ") => return None,
            "test_command" => self.word(node),
            "compound_statement" if text.starts_with("((") => self.word(node),
            "c_style_for_statement" => {
                self.push(node, Token::Word("while"));
                self.node(node.child_by_field_name("body")?, depth + 1)?;
            }
            "case_item" => {
                self.tokens.push(Token::Break);
                let mut cursor = node.walk();
                for child in node.children(&mut cursor).skip_while(|child| child.kind() != ")").skip(1) {
                    self.node(child, depth + 1)?;
                }
            }
            // The grammar lets some words run on over a blank or the end of a line.
            "word" | "concatenation" | "simple_expansion" | "variable_assignment"
                if Lexer::new(text).nth(1).is_some() =>
            {
                return None;
            }
            "word"
            | "string"
            | "raw_string"
            | "ansi_c_string"
            | "translated_string"
            | "concatenation"
            | "number"
            | "expansion"
            | "simple_expansion"
            | "command_substitution"
            | "process_substitution"
            | "brace_expression"
            | "arithmetic_expansion"
            | "variable_assignment" => self.word(node),
            _ if node.child_count() == 0 => self.word(node),
            _ => {
                let mut cursor = node.walk();
                for child in node.children(&mut cursor) {
                    self.node(child, depth + 1)?;
                }
            }
        }
        Some(())
    }

    fn text(&self, node: Node) -> &'a str {
        slice(self.script, node.start_byte(), node.end_byte())
    }

    /// Moves past a leaf. Newlines are not in the tree, so one before the leaf becomes a break here.
    fn pass(&mut self, node: Node) {
        let gap = slice(self.script, self.end, node.start_byte());
        if gap.split_inclusive('\n').any(|line| line.ends_with('\n') && !line.ends_with("\\\n")) {
            self.tokens.push(Token::Break);
        }
        self.end = node.end_byte();
    }

    fn push(&mut self, node: Node, token: Token<'a>) {
        self.pass(node);
        self.tokens.push(token);
    }

    /// Adds a word, joined to the one before it if nothing parts them.
    fn word(&mut self, node: Node) {
        let touches = matches!(slice(self.script, self.end, node.start_byte()), "" | "\\\n");
        match self.tokens.last_mut() {
            Some(Token::Word(word)) if touches && slice(self.script, 0, self.end).ends_with(*word) => {
                *word = slice(self.script, self.end - word.len(), node.end_byte());
                self.end = node.end_byte();
            }
            _ if node.byte_range().is_empty() => {}
            _ => self.push(node, Token::Word(self.text(node))),
        }
    }

    /// Adds a here-document, unless the grammar closes it on another line than a shell would.
    fn heredoc(&mut self, start: Node) -> Option<()> {
        let redirect = start.parent()?;
        let parsed = redirect.children(&mut redirect.walk()).find(|child| child.kind() == "heredoc_body")?;
        let first_line = slice(self.script, 0, parsed.start_byte()).rfind('\n')? + 1;
        let (body, end) = heredoc(self.script, first_line, self.text(start));
        self.push(start, Token::Heredoc { body, expands: expands(self.text(start)) });
        (end.abs_diff(redirect.end_byte()) <= 1).then_some(())
    }
}
