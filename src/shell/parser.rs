//! Builds statements from the lexer's tokens, by recursive descent.
//!
//! There are no syntax errors, since a shell runs the lines before one. A block that is never
//! closed runs to the end, a stray keyword or bracket is skipped, and what only resembles a test,
//! a pattern or a function's name is read as a command.

use std::iter::Peekable;

use super::{Block, Command, Lexer, Redirect, Separator, Statement, Token};

/// No statement lies inside more blocks than this, functions aside, so code that reads statements
/// may recurse. A block that lies deeper is empty, and its statements follow it.
pub(super) const MAX_NESTING: usize = 32;
/// A command with more words and redirects is cut into several, as `xargs` would run it.
pub const MAX_WORDS: usize = 1024;
/// How many first words the pieces of such a command share.
const REPEATED_WORDS: usize = 3;

const ESAC: Token = Token::Word("esac");

/// The statements of `script`, each parsed when it is asked for.
pub fn parse(script: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut parser = Parser {
        tokens: Lexer::new(script).peekable(),
        closers: Vec::new(),
        repeated_words: Vec::new(),
    };
    std::iter::from_fn(move || parser.statement())
}

type Tokens<'a> = Peekable<Lexer<'a>>;

struct Parser<'a> {
    tokens: Tokens<'a>,
    /// The token that would close each open block, the innermost last.
    closers: Vec<Token<'a>>,
    /// The first words of a command that was cut at [`MAX_WORDS`], to begin its next piece.
    repeated_words: Vec<&'a str>,
}

impl<'a> Parser<'a> {
    /// The next statement of the innermost open block.
    fn statement(&mut self) -> Option<Statement<'a>> {
        let mut statement = Statement::new(self.command()?);
        self.words_and_redirects(&mut statement);
        if let Some(&Token::Separator(separator)) = self.tokens.peek() {
            self.tokens.next();
            statement.separator = separator;
        }
        Some(statement)
    }

    /// The next command. The words of a simple one are still to be read.
    fn command(&mut self) -> Option<Command<'a>> {
        if !self.repeated_words.is_empty() {
            return Some(Command::Simple(std::mem::take(&mut self.repeated_words)));
        }
        loop {
            let token = *self.tokens.peek()?;
            if self.closes_a_block(token) {
                return None;
            }
            if self.attempt(function_name).is_some() {
                let body = Statement::new(self.compound_command()?);
                return Some(Command::Block(Block::Function, vec![body]));
            }
            if self.attempt(time_keyword).is_some() {
                continue;
            }
            if let Some(command) = self.compound_command() {
                return Some(command);
            }
            let begins_simple_command = match token {
                Token::Word(word) => !is_reserved(word),
                Token::Redirect(_) | Token::Heredoc { .. } => true,
                _ => false,
            };
            if begins_simple_command {
                return Some(Command::Simple(Vec::new()));
            }
            self.tokens.next();
        }
    }

    fn words_and_redirects(&mut self, statement: &mut Statement<'a>) {
        let redirects = &mut statement.redirects;
        while let Some(&token) = self.tokens.peek() {
            match (token, &mut statement.command) {
                (
                    Token::Word(_) | Token::Redirect(_) | Token::Heredoc { .. },
                    Command::Simple(words),
                ) if words.len() + redirects.len() >= MAX_WORDS => {
                    self.repeated_words = words.iter().take(REPEATED_WORDS).copied().collect();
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
                    if let Some(target) = word(&mut self.tokens) {
                        redirects.push(Redirect::Word { operator, target });
                    }
                }
                _ => return,
            }
        }
    }

    /// Reads the block or the test that the next token opens, if it opens one.
    fn compound_command(&mut self) -> Option<Command<'a>> {
        if let Some(words) = self.attempt(test) {
            return Some(Command::Test(words));
        }
        let opener = *self.tokens.peek()?;
        let closer = closer_of(opener)?;
        self.tokens.next();
        let block = match opener {
            Token::OpenParen => Block::Subshell,
            Token::Word("{") => Block::Group,
            Token::Word("for" | "select") => loop_head(&mut self.tokens),
            _ => Block::Conditional,
        };
        if self.closers.len() == MAX_NESTING {
            return Some(Command::Block(block, Vec::new()));
        }
        self.closers.push(closer);
        let body = if closer == ESAC {
            self.case_body()
        } else {
            self.statements()
        };
        self.closers.pop();
        skip(&mut self.tokens, closer);
        Some(Command::Block(block, body))
    }

    fn statements(&mut self) -> Vec<Statement<'a>> {
        std::iter::from_fn(|| self.statement()).collect()
    }

    /// Reads what lies between `case` and `esac`.
    fn case_body(&mut self) -> Vec<Statement<'a>> {
        let mut body = Vec::new();
        if let Some(subject) = self.attempt(case_subject) {
            body.push(Statement::new(Command::Test(vec![subject])));
        }
        loop {
            if let Some(patterns) = self.attempt(case_patterns) {
                body.push(Statement::new(Command::Test(patterns)));
            }
            body.extend(self.statements());
            if !skip(&mut self.tokens, Token::EndOfCaseItem) {
                return body;
            }
        }
    }

    /// Whether the token ends the innermost block, by closing it or one around it. No keyword
    /// closes a block from inside a subshell.
    fn closes_a_block(&self, token: Token) -> bool {
        let closer = match token {
            Token::CloseParen => return self.closers.contains(&token),
            Token::EndOfCaseItem => ESAC,
            _ => token,
        };
        self.closers
            .iter()
            .rev()
            .take_while(|&&open| open != Token::CloseParen)
            .any(|&open| open == closer)
    }

    /// Applies a rule of the grammar. If it does not match, no token is consumed.
    fn attempt<T>(&mut self, rule: fn(&mut Tokens<'a>) -> Option<T>) -> Option<T> {
        let mut ahead = self.tokens.clone();
        let matched = rule(&mut ahead)?;
        self.tokens = ahead;
        Some(matched)
    }
}

/// The token that closes the block which `opener` opens.
fn closer_of(opener: Token) -> Option<Token<'static>> {
    match opener {
        Token::OpenParen => Some(Token::CloseParen),
        Token::Word("{") => Some(Token::Word("}")),
        Token::Word("if") => Some(Token::Word("fi")),
        Token::Word("case") => Some(ESAC),
        Token::Word("for" | "select" | "while" | "until") => Some(Token::Word("done")),
        _ => None,
    }
}

/// Whether the word is grammar, and no program, at the start of a command.
fn is_reserved(word: &str) -> bool {
    const RESERVED: [&str; 17] = [
        "!", "{", "}", "if", "then", "elif", "else", "fi", "case", "esac", "for", "select",
        "while", "until", "do", "done", "function",
    ];
    RESERVED.contains(&word)
}

/// Consumes the next token if it is `token`, and returns whether it was.
fn skip<'a>(tokens: &mut Tokens<'a>, token: Token<'a>) -> bool {
    tokens.next_if_eq(&token).is_some()
}

fn skip_newlines(tokens: &mut Tokens) {
    while skip(tokens, Token::Newline) {}
}

fn word<'a>(tokens: &mut Tokens<'a>) -> Option<&'a str> {
    let Token::Word(word) = *tokens.peek()? else {
        return None;
    };
    tokens.next();
    Some(word)
}

/// `name()`, `function name` or `function name()`, before a block.
fn function_name<'a>(tokens: &mut Tokens<'a>) -> Option<&'a str> {
    let has_keyword = skip(tokens, Token::Word("function"));
    let name = word(tokens).filter(|name| !is_reserved(name))?;
    let has_parentheses = skip(tokens, Token::OpenParen) && skip(tokens, Token::CloseParen);
    if !has_keyword && !has_parentheses {
        return None;
    }
    skip_newlines(tokens);
    closer_of(*tokens.peek()?)?;
    Some(name)
}

/// `time` before a block. Before a simple command it is left as that command's first word.
fn time_keyword(tokens: &mut Tokens) -> Option<()> {
    tokens.next_if_eq(&Token::Word("time"))?;
    skip(tokens, Token::Word("-p"));
    closer_of(*tokens.peek()?)?;
    Some(())
}

/// The words of `(( ... ))` or `[[ ... ]]`, inside which `>` compares and `&&` joins conditions.
fn test<'a>(tokens: &mut Tokens<'a>) -> Option<Vec<&'a str>> {
    match tokens.next()? {
        Token::Arithmetic(expression) => return Some(vec![expression]),
        Token::Word("[[") => skip_newlines(tokens),
        _ => return None,
    }
    let mut words = Vec::new();
    loop {
        match tokens.next()? {
            Token::Word("]]") => return Some(words),
            // Giving up here keeps the search for `]]` linear.
            Token::Word("[[") => return None,
            Token::Word(word) | Token::Arithmetic(word) => words.push(word),
            Token::Separator(Separator::And | Separator::Or) => skip_newlines(tokens),
            Token::Separator(Separator::Pipe)
            | Token::Redirect(_)
            | Token::OpenParen
            | Token::CloseParen => {}
            Token::Newline => {
                // A line may end only before an operator or the closing brackets.
                skip_newlines(tokens);
                if matches!(tokens.peek()?, Token::Word(word) if *word != "]]") {
                    return None;
                }
            }
            _ => return None,
        }
    }
}

/// What follows `for`. The arithmetic of `for (( ... ))` is left as the loop's first statement.
fn loop_head<'a>(tokens: &mut Tokens<'a>) -> Block<'a> {
    let Some(variable) = word(tokens) else {
        return Block::Conditional;
    };
    skip_newlines(tokens);
    let mut values = Vec::new();
    if skip(tokens, Token::Word("in")) {
        while let Some(value) = word(tokens) {
            values.push(value);
        }
    }
    Block::For { variable, values }
}

/// The `WORD in` after `case`.
fn case_subject<'a>(tokens: &mut Tokens<'a>) -> Option<&'a str> {
    let subject = word(tokens)?;
    skip_newlines(tokens);
    tokens.next_if_eq(&Token::Word("in"))?;
    Some(subject)
}

/// The `a | b)` or `(a | b)` that begins an item of a `case`.
fn case_patterns<'a>(tokens: &mut Tokens<'a>) -> Option<Vec<&'a str>> {
    skip_newlines(tokens);
    if tokens.peek() == Some(&ESAC) {
        return None;
    }
    skip(tokens, Token::OpenParen);
    let mut patterns = vec![word(tokens)?];
    while skip(tokens, Token::Separator(Separator::Pipe)) {
        patterns.push(word(tokens)?);
    }
    tokens.next_if_eq(&Token::CloseParen)?;
    Some(patterns)
}
