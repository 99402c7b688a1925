//! Statements from tree-sitter-bash's tree.
//!
//! Blocks and joints are as the tree has them. Its grouping of lists and pipelines is not kept, since the
//! grammar hangs a redirect on all that comes before it: here it goes to the last command, as in a shell.
//! Wherever else the grammar is known to differ from a shell, the script is left to the fallback.

use std::ops::ControlFlow;
use std::time::Instant;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::scan::heredoc;
use super::{
    Block, Command, Joint, Lexer, MAX_NESTING, MAX_WORDS, Redirect, Statement, expands, is_reserved,
};
use crate::guard::words::slice;
use crate::model::text::listed;

/// The script's statements; none if the grammar rejects or misreads it, it nests too deep, or time runs out.
pub fn parse(script: &str, deadline: Instant) -> Option<Vec<Statement<'_>>> {
    let tree = tree(script, deadline).filter(|tree| !tree.root_node().has_error())?;
    let mut reader = Reader {
        script,
        statements: Vec::new(),
        depth: 0,
        end: 0,
    };
    reader.node(tree.root_node())?;
    Some(reader.statements)
}

fn tree(script: &str, deadline: Instant) -> Option<Tree> {
    // The grammar's scanner hands characters to C's `isdigit`, which crashes on wide ones, so it is
    // shown ASCII only. Offsets stay the same.
    let ascii: Vec<u8> = script
        .bytes()
        .map(|byte| {
            if (b'\t'..=b'~').contains(&byte) {
                byte
            } else {
                b'x'
            }
        })
        .collect();
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_bash::LANGUAGE.into())
        .ok()?;
    let mut progress = |state: &ParseState| {
        if state.has_error() || Instant::now() > deadline {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    parser.parse_with_options(
        &mut |offset, _| ascii.get(offset..).unwrap_or_default(),
        None,
        Some(ParseOptions::new().progress_callback(&mut progress)),
    )
}

fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

/// Each method that reads gives none to leave the script to the fallback.
struct Reader<'a> {
    script: &'a str,
    /// Those of the innermost open block.
    statements: Vec<Statement<'a>>,
    depth: usize,
    /// The offset after what was last read.
    end: usize,
}

impl<'a> Reader<'a> {
    fn text(&self, node: Node) -> &'a str {
        slice(self.script, node.start_byte(), node.end_byte())
    }

    /// All recursion passes through here.
    fn nodes(&mut self, nodes: &[Node]) -> Option<()> {
        if self.depth == MAX_NESTING {
            return None;
        }
        self.depth += 1;
        for &node in nodes {
            self.node(node)?;
        }
        self.depth -= 1;
        Some(())
    }

    fn node(&mut self, node: Node) -> Option<()> {
        let text = self.text(node);
        match node.kind() {
            "program" | "list" | "pipeline" | "negated_command" | "do_group" | "elif_clause"
            | "else_clause" => {
                self.nodes(&children(node))?;
            }
            "&&" => self.statements.last_mut()?.joint = Joint::And,
            "||" => self.statements.last_mut()?.joint = Joint::Or,
            "|" | "|&" => self.statements.last_mut()?.joint = Joint::Pipe,
            "&" => self.statements.last_mut()?.joint = Joint::Background,

            // In single brackets `>` redirects, which the grammar does not know.
            "test_command" if !text.starts_with("[[") && text.contains(" > ") => return None,
            "test_command" | "variable_assignment" => self.simple(&[node])?,
            "compound_statement" if text.starts_with("((") => self.simple(&[node])?,
            "command" | "declaration_command" | "unset_command" | "variable_assignments" => {
                self.simple(&children(node))?;
            }

            "subshell" => self.block(Block::Subshell, &children(node))?,
            "compound_statement" => self.block(Block::Group, &children(node))?,
            "if_statement" | "while_statement" => {
                self.block(Block::Conditional, &children(node))?
            }
            "c_style_for_statement" => {
                self.block(Block::Conditional, &[node.child_by_field_name("body")?])?
            }
            "function_definition" => self.function(node)?,
            "for_statement" => self.for_loop(node)?,
            "case_statement" => self.case(node)?,
            "case_item" => {
                let parts = children(node);
                let patterns_end = parts.iter().position(|part| part.kind() == ")")?;
                self.nodes(parts.get(patterns_end..)?)?;
            }

            "redirected_statement" => match node.child_by_field_name("body") {
                Some(_) => self.nodes(&children(node))?,
                None => self.simple(&children(node))?,
            },
            "file_redirect" | "herestring_redirect" => self.redirect(node)?,
            "heredoc_redirect" => self.heredoc(node)?,

            "comment" | ";" | ";;" | ";&" | ";;&" | "(" | ")" => {}
            keyword if is_reserved(keyword) => {}
            _ => return None,
        }
        self.end = node.end_byte();
        Some(())
    }

    fn block(&mut self, block: Block<'a>, nodes: &[Node]) -> Option<()> {
        let outer = std::mem::take(&mut self.statements);
        self.nodes(nodes)?;
        let body = std::mem::replace(&mut self.statements, outer);
        self.statements
            .push(Statement::new(Command::Block(block, body)));
        Some(())
    }

    fn function(&mut self, node: Node) -> Option<()> {
        self.block(Block::Conditional, &[node.child_by_field_name("body")?])?;
        match node.child_by_field_name("redirect") {
            Some(redirect) => self.redirect(redirect),
            None => Some(()),
        }
    }

    fn for_loop(&mut self, node: Node) -> Option<()> {
        let variable = self.text(node.child_by_field_name("variable")?);
        let mut values = Vec::new();
        for value in node.children_by_field_name("value", &mut node.walk()) {
            values.push(self.word(value, values.is_empty())?);
        }
        self.block(
            Block::For { variable, values },
            &[node.child_by_field_name("body")?],
        )
    }

    /// The subject becomes a command `case SUBJECT`, so that what it substitutes is read.
    fn case(&mut self, node: Node) -> Option<()> {
        let subject = self.word(node.child_by_field_name("value")?, true)?;
        let mut items = children(node);
        items.retain(|item| item.kind() == "case_item");
        self.block(Block::Conditional, &items)?;
        if let Command::Block(_, body) = &mut self.statements.last_mut()?.command {
            body.insert(0, Statement::new(Command::Simple(vec!["case", subject])));
        }
        Some(())
    }

    fn simple(&mut self, parts: &[Node]) -> Option<()> {
        self.statements
            .push(Statement::new(Command::Simple(Vec::new())));
        self.end = parts.first()?.start_byte();
        for &part in parts {
            match part.kind() {
                "file_redirect" | "herestring_redirect" => self.redirect(part)?,
                // As in `time (make)`.
                "subshell" | "comment" => self.nodes(&[part])?,
                "command_name" => self.argument(part.child(0)?)?,
                _ => self.argument(part)?,
            }
        }
        Some(())
    }

    /// Adds a word to the last command.
    fn argument(&mut self, node: Node) -> Option<()> {
        let is_first =
            matches!(&self.statements.last()?.command, Command::Simple(words) if words.is_empty());
        self.only_blanks_before(node)?;
        let word = self.word(node, is_first)?;
        let Command::Simple(words) = &mut self.statements.last_mut()?.command else {
            return None;
        };
        if words.len() == MAX_WORDS || (is_first && is_reserved(word)) {
            return None;
        }
        words.push(word);
        Some(())
    }

    /// The text of a word. The grammar cuts some words in two, and lets others run on over a blank.
    fn word(&mut self, node: Node, is_first: bool) -> Option<&'a str> {
        let text = self.text(node);
        let is_cut =
            !is_first && matches!(slice(self.script, self.end, node.start_byte()), "" | "\\\n");
        let may_run_on = listed(
            "word concatenation simple_expansion variable_assignment",
            node.kind(),
        );
        if text.is_empty() || is_cut || (may_run_on && Lexer::new(text).nth(1).is_some()) {
            return None;
        }
        self.end = node.end_byte();
        Some(text)
    }

    /// Checks that only blanks come before the next part of a command. The grammar lets some commands run on
    /// over the end of their line, and drops a lone `-` before a here-document.
    fn only_blanks_before(&self, next: Node) -> Option<()> {
        let gap = slice(self.script, self.end, next.start_byte());
        gap.split("\\\n")
            .all(|piece| piece.trim_matches([' ', '\t']).is_empty())
            .then_some(())
    }

    /// Adds a redirect to the last command. The grammar takes the arguments after it for further targets.
    fn redirect(&mut self, node: Node) -> Option<()> {
        self.only_blanks_before(node)?;
        let mut parts = children(node)
            .into_iter()
            .skip_while(|part| part.kind() == "file_descriptor");
        self.end = parts.next()?.end_byte();
        let operator = slice(self.script, node.start_byte(), self.end);
        let redirect = match operator.strip_suffix('-') {
            Some(operator) => Redirect::Word {
                operator,
                target: "-",
            },
            None => Redirect::Word {
                operator,
                target: self.word(parts.next()?, true)?,
            },
        };
        self.statements.last_mut()?.redirects.push(redirect);
        parts.try_for_each(|part| self.argument(part))
    }

    /// Adds a here-document to the last command, and reads the rest of its line, which the grammar puts inside it.
    fn heredoc(&mut self, node: Node) -> Option<()> {
        self.only_blanks_before(node)?;
        let parts = children(node);
        let start = parts
            .iter()
            .position(|part| part.kind() == "heredoc_start")?;
        let body = parts
            .iter()
            .position(|part| part.kind() == "heredoc_body")?;

        self.end = parts.get(start)?.end_byte();
        let delimiter = self.text(*parts.get(start)?);
        let first_line = slice(self.script, 0, parts.get(body)?.start_byte()).rfind('\n')? + 1;
        let (text, end) = heredoc(self.script, first_line, delimiter);
        let ends_where_a_shell_would = end.abs_diff(node.end_byte()) <= 1;
        if !ends_where_a_shell_would {
            return None;
        }
        self.statements
            .last_mut()?
            .redirects
            .push(Redirect::Heredoc {
                body: text,
                expands: expands(delimiter),
            });
        self.nodes(parts.get(start + 1..body)?)
    }
}
