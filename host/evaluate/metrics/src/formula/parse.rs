//! Turns a formula's text into its syntax tree.

use super::{BINARY_FUNCTIONS, Expr, Index, PRECEDENCE, PROPERTIES, REDUCTIONS, UNARY_FUNCTIONS, Unary, meaning};

const LONGEST: usize = 4000;
const DEEPEST: usize = 40;

#[derive(Debug, Clone, PartialEq)]
pub struct SyntaxError {
    /// The character at fault, from 1.
    pub position: usize,
    pub cause: String,
}

type Result<T> = std::result::Result<T, SyntaxError>;

pub fn parse(text: &str) -> Result<Expr> {
    let mut parser = Parser { text, start: 0, token: "", depth: 0 };
    if text.len() > LONGEST {
        return parser.fail(format!("the formula is longer than {LONGEST} characters"));
    }
    parser.advance();
    let expr = parser.expression()?;
    if parser.token.is_empty() { Ok(expr) } else { parser.expected("an operator") }
}

struct Parser<'a> {
    text: &'a str,
    /// Where `token` starts.
    start: usize,
    /// Empty at the end of the text.
    token: &'a str,
    depth: usize,
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '$')
}

fn token_length(text: &str) -> usize {
    let word = |from: usize| text[from..].find(|character| !is_word(character)).map_or(text.len(), |end| from + end);
    let Some(first) = text.chars().next() else { return 0 };
    if !is_word(first) {
        let is_pair = matches!(first, '<' | '>' | '=' | '!') && text[1..].starts_with('=');
        return if is_pair { 2 } else { first.len_utf8() };
    }
    let end = word(0);
    let signed_exponent =
        first.is_ascii_digit() && text[..end].ends_with(['e', 'E']) && text[end..].starts_with(['+', '-']);
    if signed_exponent { word(end + 1) } else { end }
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> &'a str {
        let passed = self.token;
        let rest = self.text[self.start + passed.len()..].trim_start();
        self.start = self.text.len() - rest.len();
        self.token = &rest[..token_length(rest)];
        passed
    }

    fn fail<T>(&self, cause: String) -> Result<T> {
        Err(SyntaxError { position: self.text[..self.start].chars().count() + 1, cause })
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        match self.token {
            "" => self.fail(format!("expected {what}, but the formula ends")),
            token => self.fail(format!("expected {what}, found `{}`", rpc_model::printable(token))),
        }
    }

    fn accept(&mut self, token: &str) -> bool {
        let found = self.token == token;
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.accept(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    fn expression(&mut self) -> Result<Expr> {
        self.infix(0)
    }

    fn infix(&mut self, level: usize) -> Result<Expr> {
        let Some(operators) = PRECEDENCE.get(level) else { return self.operand() };
        let mut left = self.infix(level + 1)?;
        let mut is_first = true;
        while let Some(operator) = meaning(operators, self.token) {
            if !std::mem::take(&mut is_first) && meaning(operators, "<").is_some() {
                return self.fail("comparisons do not chain: write `a < b and b < c`".to_owned());
            }
            self.advance();
            left = Expr::Binary(operator, left.into(), self.infix(level + 1)?.into());
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expr> {
        if self.depth == DEEPEST {
            return self.fail(format!("the formula nests more than {DEEPEST} deep"));
        }
        self.depth += 1;
        let operand = match self.token.chars().next() {
            Some('-') => {
                self.advance();
                Expr::Unary(Unary::Negate, self.operand()?.into())
            }
            Some('(') => {
                self.advance();
                let inner = self.expression()?;
                self.expect(")")?;
                inner
            }
            Some('0'..='9' | '.') => self.number()?,
            Some('$') => Expr::Fact(self.advance()[1..].to_owned()),
            Some('A'..='Z') => self.counter()?,
            Some('a'..='z') => self.name_or_call()?,
            _ => return self.expected("a number, a name or `(`"),
        };
        self.depth -= 1;
        Ok(operand)
    }

    fn number(&mut self) -> Result<Expr> {
        match self.token.parse::<f64>() {
            Ok(number) if number.is_finite() => {
                self.advance();
                Ok(Expr::Number(number))
            }
            _ => self.expected("a number"),
        }
    }

    fn counter(&mut self) -> Result<Expr> {
        let name = self.advance().to_owned();
        if !self.accept("[") {
            return Ok(Expr::Counter { name, index: None });
        }
        let index = match self.token.parse() {
            Ok(fixed) => {
                self.advance();
                Index::Fixed(fixed)
            }
            Err(_) => Index::Along(self.dimension()?),
        };
        self.expect("]")?;
        Ok(Expr::Counter { name, index: Some(index) })
    }

    fn dimension(&mut self) -> Result<String> {
        if self.token.starts_with(|first: char| first.is_ascii_lowercase()) {
            Ok(self.advance().to_owned())
        } else {
            self.expected("a dimension")
        }
    }

    fn name_or_call(&mut self) -> Result<Expr> {
        let at_name = Parser { ..*self };
        let name = self.advance();
        if !self.accept("(") {
            return match meaning(&PROPERTIES, name) {
                Some(property) => Ok(Expr::Dispatch(property)),
                None if name.starts_with("dispatch.") => at_name.expected(&PROPERTIES.map(|(name, _)| name).join(", ")),
                None => Ok(Expr::Name(name.to_owned())),
            };
        }
        if let Some(combine) = meaning(&REDUCTIONS, name) {
            let dimension = self.dimension()?;
            self.expect(",")?;
            let body = self.expression()?.into();
            self.expect(")")?;
            return Ok(Expr::Over { combine, dimension, body });
        }
        let mut arguments = vec![self.expression()?];
        while self.accept(",") {
            arguments.push(self.expression()?);
        }
        self.expect(")")?;
        call(name, arguments).or_else(|cause| at_name.fail(cause))
    }
}

fn call(name: &str, mut arguments: Vec<Expr>) -> std::result::Result<Expr, String> {
    let count = arguments.len();
    let takes = |wanted: &str| format!("`{name}` takes {wanted}, not {count}");
    if let Some(function) = meaning(&UNARY_FUNCTIONS, name) {
        return if count == 1 {
            Ok(Expr::Unary(function, arguments.remove(0).into()))
        } else {
            Err(takes("1 argument"))
        };
    }
    match (name, meaning(&BINARY_FUNCTIONS, name)) {
        ("if", _) => arguments.try_into().map(Expr::If).map_err(|_| takes("3 arguments")),
        ("mod", _) if count != 2 => Err(takes("2 arguments")),
        ("either", _) | (_, Some(_)) if count < 2 => Err(takes("2 or more arguments")),
        ("either", _) => Ok(Expr::Either(arguments)),
        (_, Some(function)) => {
            let first = arguments.remove(0);
            Ok(arguments.into_iter().fold(first, |left, right| Expr::Binary(function, left.into(), right.into())))
        }
        _ => Err(format!("unknown function `{name}`")),
    }
}
