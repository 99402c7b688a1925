//! Statements from the lexer's tokens: linear, one at a time, and never refusing a script.
//!
//! A block that is never closed runs to the end, and a stray keyword or bracket is passed over.
//! The patterns of a `case` are taken for commands.

use std::iter::Peekable;

use super::{
    Block, Command, Joint, Lexer, MAX_NESTING, MAX_WORDS, Redirect, Statement, Token, is_reserved,
};

/// How many first words the pieces of an overlong command share.
const REPEATED_WORDS: usize = 3;

pub struct Fallback<'a> {
    tokens: Peekable<Lexer<'a>>,
    /// What would close each open block, the innermost last.
    closers: Vec<Token<'a>>,
    /// The first words of an overlong command that is not yet read to its end.
    carried: Vec<&'a str>,
}

impl<'a> Iterator for Fallback<'a> {
    type Item = Statement<'a>;

    /// The next statement of the innermost open block.
    fn next(&mut self) -> Option<Statement<'a>> {
        let mut is_function = false;
        let mut command = loop {
            let token = *self.tokens.peek()?;
            if !self.carried.is_empty() {
                break Command::Simple(std::mem::take(&mut self.carried));
            }
            if self.closes_a_block(token) {
                return None;
            }
            if matches!(token, Token::Word(_)) && self.skip_function_name() {
                is_function = true;
                continue;
            }
            if let Some(block) = self.block(token) {
                break block;
            }
            match token {
                Token::Word("!") => {}
                Token::Word(word) if is_reserved(word) => {}
                Token::Word(_) | Token::Redirect(_) | Token::Heredoc { .. } => {
                    break Command::Simple(Vec::new());
                }
                Token::Joint(_) | Token::Open | Token::Close => {}
            }
            self.tokens.next();
        };
        if is_function && matches!(command, Command::Block(..)) {
            command = Command::Block(Block::Conditional, vec![Statement::new(command)]);
        }
        let mut statement = Statement::new(command);
        self.complete(&mut statement);
        Some(statement)
    }
}

impl<'a> Fallback<'a> {
    pub fn new(script: &'a str) -> Self {
        Self {
            tokens: Lexer::new(script).peekable(),
            closers: Vec::new(),
            carried: Vec::new(),
        }
    }

    fn skip(&mut self, token: Token<'a>) -> bool {
        self.tokens.next_if_eq(&token).is_some()
    }

    fn word(&mut self) -> Option<&'a str> {
        let Token::Word(word) = *self.tokens.peek()? else {
            return None;
        };
        self.tokens.next();
        Some(word)
    }

    /// A `)` ends a pattern in a `case`, and no keyword closes a block from inside a subshell.
    fn closes_a_block(&self, token: Token) -> bool {
        if token == Token::Close {
            return self.closers.last() != Some(&Token::Word("esac"))
                && self.closers.contains(&token);
        }
        self.closers
            .iter()
            .rev()
            .take_while(|&&closer| closer != Token::Close)
            .any(|&closer| closer == token)
    }

    /// Moves past `function name` or `name()`, if the definition of a function begins here.
    fn skip_function_name(&mut self) -> bool {
        let mut ahead = self.tokens.clone();
        let has_keyword = ahead.next_if_eq(&Token::Word("function")).is_some();
        let has_name = matches!(ahead.next(), Some(Token::Word(name)) if !is_reserved(name));
        if !has_name {
            return false;
        }
        let has_brackets =
            ahead.next_if_eq(&Token::Open).is_some() && ahead.next_if_eq(&Token::Close).is_some();
        ahead.next_if_eq(&Token::Joint(Joint::Then));
        let is_definition = (has_keyword || has_brackets)
            && matches!(ahead.peek(), Some(Token::Word("{") | Token::Open));
        if is_definition {
            self.tokens = ahead;
        }
        is_definition
    }

    /// Reads the block that the next token opens, if it opens one. One that lies too deep is left empty,
    /// and what it holds is read as following it.
    fn block(&mut self, opener: Token<'a>) -> Option<Command<'a>> {
        let closer = match opener {
            Token::Open => Token::Close,
            Token::Word("{") => Token::Word("}"),
            Token::Word("if") => Token::Word("fi"),
            Token::Word("case") => Token::Word("esac"),
            Token::Word("for" | "select" | "while" | "until") => Token::Word("done"),
            _ => return None,
        };
        self.tokens.next();
        let block = match opener {
            Token::Open => Block::Subshell,
            Token::Word("{") => Block::Group,
            Token::Word("for" | "select") => self.loop_head(),
            _ => Block::Conditional,
        };
        if opener == Token::Word("case") {
            self.carried.push("case");
        }
        let mut body = Vec::new();
        if self.closers.len() < MAX_NESTING {
            self.closers.push(closer);
            body.extend(self.by_ref());
            self.closers.pop();
            self.skip(closer);
        }
        Some(Command::Block(block, body))
    }

    /// Reads what follows `for`.
    fn loop_head(&mut self) -> Block<'a> {
        let Some(variable) = self.word().filter(|word| !word.starts_with("((")) else {
            return Block::Conditional;
        };
        let mut values = Vec::new();
        if self.skip(Token::Word("in")) {
            while let Some(value) = self.word() {
                values.push(value);
            }
        }
        Block::For { variable, values }
    }

    /// Reads a statement's words, its redirects and its joint.
    fn complete(&mut self, statement: &mut Statement<'a>) {
        let Statement {
            command,
            redirects,
            joint,
            ..
        } = statement;
        while let Some(&token) = self.tokens.peek() {
            match (token, &mut *command) {
                (Token::Joint(found), _) => {
                    self.tokens.next();
                    *joint = found;
                    return;
                }
                (Token::Open | Token::Close, _) | (Token::Word(_), Command::Block(..)) => return,
                (_, Command::Simple(words)) if words.len() + redirects.len() >= MAX_WORDS => {
                    self.carried = words.iter().take(REPEATED_WORDS).copied().collect();
                    return;
                }
                (Token::Word(word), Command::Simple(words)) => {
                    self.tokens.next();
                    words.push(word);
                }
                (Token::Heredoc { body, expands }, _) => {
                    self.tokens.next();
                    redirects.push(Redirect::Heredoc { body, expands });
                }
                (Token::Redirect(operator), _) => {
                    self.tokens.next();
                    if let Some(target) = self.word() {
                        redirects.push(Redirect::Word { operator, target });
                    }
                }
            }
        }
    }
}
