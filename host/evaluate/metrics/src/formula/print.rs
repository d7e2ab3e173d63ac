//! Turns a syntax tree back into text, with no more brackets than it needs.

use super::{BINARY_FUNCTIONS, Binary, Expr, Index, PRECEDENCE, REDUCTIONS, UNARY_FUNCTIONS, spelling};

/// `substitute` may give other text for any part, such as its value.
pub fn print(expr: &Expr, substitute: &mut dyn FnMut(&Expr) -> Option<String>) -> String {
    print_within(expr, 0, substitute)
}

/// Brackets `expr` if its operator is looser than `level`.
fn print_within(expr: &Expr, level: usize, substitute: &mut dyn FnMut(&Expr) -> Option<String>) -> String {
    if let Some(text) = substitute(expr) {
        return text;
    }
    let mut call = |name: &str| {
        let arguments: Vec<_> = expr.children().into_iter().map(|argument| print(argument, substitute)).collect();
        format!("{name}({})", arguments.join(", "))
    };
    match expr {
        Expr::Number(number) if *number >= 1e6 && number.log10().fract() == 0.0 => format!("{number:e}"),
        Expr::Number(number) => number.to_string(),
        Expr::Counter { name, index: Some(Index::Fixed(index)) } => format!("{name}[{index}]"),
        Expr::Counter { name, index: Some(Index::Along(dimension)) } => format!("{name}[{dimension}]"),
        Expr::Counter { name, index: None } | Expr::Name(name) => name.clone(),
        Expr::Fact(name) => format!("${name}"),
        Expr::Dispatch(property) => property.name().to_owned(),
        Expr::Binary(function @ (Binary::Min | Binary::Max), left, right) => {
            let name = spelling(&BINARY_FUNCTIONS, *function).unwrap_or("?");
            let (first, last) = (print(left, substitute), print(right, substitute));
            // `max(a, b, c)` was parsed as `max(max(a, b), c)`.
            let is_chain = matches!(**left, Expr::Binary(inner, ..) if inner == *function);
            match first.strip_prefix(name).and_then(|rest| rest.strip_suffix(')')).filter(|_| is_chain) {
                Some(earlier) => format!("{name}{earlier}, {last})"),
                None => format!("{name}({first}, {last})"),
            }
        }
        Expr::If(_) => call("if"),
        Expr::Either(_) => call("either"),
        Expr::Over { combine, dimension, body } => {
            format!("{}({dimension}, {})", spelling(&REDUCTIONS, *combine).unwrap_or("?"), print(body, substitute))
        }
        Expr::Unary(function, operand) => match spelling(&UNARY_FUNCTIONS, *function) {
            Some(name) => call(name),
            None => format!("-{}", print_within(operand, PRECEDENCE.len(), substitute)),
        },
        Expr::Binary(operator, left, right) => {
            let infix = PRECEDENCE.iter().enumerate().find_map(|(own, words)| Some((own, spelling(words, *operator)?)));
            let Some((own, symbol)) = infix else { return call(spelling(&BINARY_FUNCTIONS, *operator).unwrap_or("?")) };
            let is_comparison = spelling(PRECEDENCE[own], Binary::Less).is_some();
            let left = print_within(left, own + usize::from(is_comparison), substitute);
            let text = format!("{left} {symbol} {}", print_within(right, own + 1, substitute));
            if own < level { format!("({text})") } else { text }
        }
    }
}
